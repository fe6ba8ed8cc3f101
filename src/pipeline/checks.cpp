#include <trackgen/pipeline/checks.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>

namespace trackgen {
namespace {

constexpr int checked_envs = 64;

// Counts Kokkos' allocations during call(), in place of any tool that is loaded.
template <class Call>
int count_allocations(Call call) {
  namespace tools = Kokkos::Tools::Experimental;
  static std::atomic<int> allocations;
  struct Restore {
    tools::EventSet events = tools::get_callbacks();
    ~Restore() { tools::set_callbacks(events); }
  } const restore;
  allocations = 0;
  tools::set_allocate_data_callback(
      [](Kokkos::Profiling::SpaceHandle, const char*, const void*, std::uint64_t) { ++allocations; });
  call();
  return allocations;
}

bool same_track(const HostTrackBatch& a, int env_a, const HostTrackBatch& b, int env_b) {
  bool same = true;
  a.zip_views(b, [&](const auto& mine, const auto& theirs) {
    const std::size_t per_env = mine.size() / a.num_envs();
    same = same && std::memcmp(&mine(env_a * per_env), &theirs(env_b * per_env), per_env * sizeof mine(0)) == 0;
  });
  return same;
}

template <class ExecSpace, class Batch>
HostTrackBatch host_copy(const ExecSpace& exec, const Batch& batch) {
  HostTrackBatch copy(Kokkos::DefaultHostExecutionSpace(), batch.num_envs(), batch.stride(), batch.channels());
  Kokkos::fence();
  deep_copy(exec, copy, batch);
  exec.fence();
  return copy;
}

}  // namespace

template <class ExecSpace>
GeneratorReport check_generator(const ExecSpace& exec, const Registry<ExecSpace>& registry, const Settings& settings) {
  const detail::Call call(exec, "trackgen::check_generator");
  constexpr int shift = 5;
  GeneratorReport report;
  const auto require = [&](bool holds, bool& verdict, const char* problem) {
    if (holds || report.problems.find(problem) != std::string::npos) return;
    verdict = false;
    report.problems += std::string(problem) + '\n';
  };
  const auto run = [&](const auto& batch, auto generate) {
    require(count_allocations(generate) == 0, report.allocation_free,
            "it allocates while generating; allocate in its constructor");
    return host_copy(exec, batch);
  };

  auto pipeline = registry.make_pipeline(exec, settings, checked_envs);
  const auto batch = pipeline.make_batch(exec);
  const HostTrackBatch first = run(batch, [&] { pipeline.generate(exec, batch, SeedRange{1}); });
  const HostTrackBatch second = run(batch, [&] { pipeline.generate(exec, batch, SeedRange{2}); });
  const HostTrackBatch again = run(batch, [&] { pipeline.generate(exec, batch, SeedRange{1}); });
  auto smaller = registry.make_pipeline(exec, settings, checked_envs - shift);
  const auto smaller_batch = smaller.make_batch(exec);
  const HostTrackBatch moved = run(smaller_batch, [&] { smaller.generate(exec, smaller_batch, SeedRange{1, shift}); });

  const auto mask = detail::filled_view<typename ExecSpace::memory_space>(exec, "trackgen::check_generator::mask",
                                                                          checked_envs, std::int32_t{0});
  const auto selected = Kokkos::create_mirror_view(mask);
  exec.fence();
  for (int env = 0; env < checked_envs; ++env) selected(env) = env % 3 == 1 ? 1 : 0;
  Kokkos::deep_copy(exec, mask, selected);
  // A mark in every raw row shows a write even where it would repeat the old values.
  const Vec2 mark{12345, -6789};
  const auto raw = detail::Access::parts(pipeline).raw_rows();
  detail::fill_elements(exec, raw.data(), raw.size(), &mark, sizeof mark);
  const HostTrackBatch mixed = run(batch, [&] { pipeline.regenerate(exec, batch, mask, SeedRange{2}); });
  const auto raw_after = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), raw);

  report.tracks = checked_envs;
  for (int env = 0; env < checked_envs; ++env) {
    report.valid += first.valid(env) ? 1 : 0;
    require(same_track(first, env, again, env), report.deterministic,
            "the same seed gives another track in a later call");
    require(env < shift || same_track(first, env, moved, env - shift), report.deterministic,
            "the same seed gives another track in another env or batch");
  }
  const std::size_t row = raw.size() / checked_envs;
  for (int env = 0; env < checked_envs; ++env) {
    if (selected(env) > 0) {
      require(!report.deterministic || same_track(mixed, env, second, env), report.respects_masks,
              "a selected env gets another track than it does without a mask");
    } else {
      const Vec2* points = raw_after.data() + env * row;
      const bool raw_kept =
          std::all_of(points, points + row, [&](Vec2 point) { return point.x == mark.x && point.y == mark.y; });
      require(raw_kept && same_track(mixed, env, again, env), report.respects_masks,
              "it writes envs that are not active; pass `active` to each op");
    }
  }
  if (report.valid == 0) report.problems += std::string("no track is sound: ") + explain(first.status()(0)) + '\n';
  return report;
}

template <class ExecSpace>
StageReport check_stage(const ExecSpace& exec, const Registry<ExecSpace>& registry, const Settings& settings) {
  const detail::Call check(exec, "trackgen::check_stage");
  const auto stages = detail::Access::parts(registry).stages_after_generator(settings);
  if (std::all_of(stages.begin(), stages.end(), [](const detail::StageEntry* stage) { return stage->is_builtin; })) {
    check.fail("the settings run no stage of yours", "a profile, relax.method or NAME.enable to be set");
  }
  StageReport report{check_generator(exec, registry, settings)};
  const auto made_by = [&](Runner runner) {
    auto pipeline = registry.make_pipeline(exec, settings, checked_envs, {}, runner);
    const auto batch = pipeline.make_batch(exec);
    pipeline.generate(exec, batch, SeedRange{1});
    return host_copy(exec, batch);
  };
  const HostTrackBatch fastest = made_by(Runner::fastest);
  const HostTrackBatch rounds = made_by(Runner::rounds);
  for (int env = 0; env < checked_envs; ++env)
    report.runners_agree = report.runners_agree && same_track(fastest, env, rounds, env);
  if (!report.runners_agree)
    report.problems += "the two runners give other tracks; does it read memory that it has not written?\n";
  return report;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define TRACKGEN_INSTANTIATE_CHECKS(Space)                                                         \
  template GeneratorReport check_generator(const Space&, const Registry<Space>&, const Settings&); \
  template StageReport check_stage(const Space&, const Registry<Space>&, const Settings&);
// NOLINTEND(bugprone-macro-parentheses)
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_CHECKS)

}  // namespace trackgen
