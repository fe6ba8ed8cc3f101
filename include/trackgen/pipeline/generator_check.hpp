#pragma once

#include <trackgen/pipeline/registry.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string>

namespace trackgen {

/// What check_generator found.
struct GeneratorReport {
  bool deterministic = true;    ///< a seed gives the same bytes again, in another env and in another pipeline
  bool respects_masks = true;   ///< a masked call makes the selected tracks, and writes no other env's centerline
  bool allocation_free = true;  ///< generating allocates no Kokkos memory
  int tracks = 0;
  int valid = 0;         ///< how many of them were sound
  std::string problems;  ///< a line for each failure

  bool passed() const { return deterministic && respects_masks && allocation_free && valid > 0; }
};

namespace detail {

struct PipelineAccess {
  template <class ExecSpace>
  static auto raw_rows(const Pipeline<ExecSpace>& pipeline) {
    return pipeline.kernel_->raw_rows();
  }
};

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

inline bool same_track(const HostTrackBatch& a, int env_a, const HostTrackBatch& b, int env_b) {
  bool same = true;
  a.zip_views(b, [&](const auto& mine, const auto& theirs) {
    const std::size_t per_env = mine.size() / a.num_envs();
    same = same && std::memcmp(&mine(env_a * per_env), &theirs(env_b * per_env), per_env * sizeof mine(0)) == 0;
  });
  return same;
}

}  // namespace detail

/// Runs the generator that `settings` chooses on 64 envs, a few times over. For tests: it allocates and fences.
template <class ExecSpace>
GeneratorReport check_generator(const ExecSpace& exec, const Registry<ExecSpace>& registry, const Settings& settings) {
  constexpr int envs = 64;
  constexpr int shift = 5;
  GeneratorReport report;
  const auto require = [&](bool holds, bool& verdict, const char* problem) {
    if (holds || report.problems.find(problem) != std::string::npos) return;
    verdict = false;
    report.problems += std::string(problem) + '\n';
  };
  const auto run = [&](const auto& batch, auto call) {
    require(detail::count_allocations(call) == 0, report.allocation_free,
            "it allocates while generating; allocate in its constructor");
    HostTrackBatch copy(Kokkos::DefaultHostExecutionSpace(), batch.num_envs(), batch.stride());
    Kokkos::fence();
    deep_copy(exec, copy, batch);
    exec.fence();
    return copy;
  };

  auto pipeline = registry.make_pipeline(exec, settings, envs);
  const auto batch = pipeline.make_batch(exec);
  const HostTrackBatch first = run(batch, [&] { pipeline.generate(exec, batch, SeedRange{1}); });
  const HostTrackBatch second = run(batch, [&] { pipeline.generate(exec, batch, SeedRange{2}); });
  const HostTrackBatch again = run(batch, [&] { pipeline.generate(exec, batch, SeedRange{1}); });
  auto smaller = registry.make_pipeline(exec, settings, envs - shift);
  const auto smaller_batch = smaller.make_batch(exec);
  const HostTrackBatch moved = run(smaller_batch, [&] { smaller.generate(exec, smaller_batch, SeedRange{1, shift}); });

  const Kokkos::View<std::int32_t*, typename ExecSpace::memory_space> mask("trackgen::check_generator::mask", envs);
  const auto selected = Kokkos::create_mirror_view(mask);
  for (int env = 0; env < envs; ++env) selected(env) = env % 3 == 1 ? 1 : 0;
  Kokkos::deep_copy(mask, selected);
  // A mark in every raw row shows a write even where it would repeat the old values.
  constexpr Vec2 mark{12345, -6789};
  const auto raw = detail::PipelineAccess::raw_rows(pipeline);
  Kokkos::deep_copy(raw, mark);
  const HostTrackBatch mixed = run(batch, [&] { pipeline.regenerate(exec, batch, mask, SeedRange{2}); });
  const auto raw_after = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), raw);

  report.tracks = envs;
  for (int env = 0; env < envs; ++env) {
    report.valid += first.valid(env) ? 1 : 0;
    require(detail::same_track(first, env, again, env), report.deterministic,
            "the same seed gives another track in a later call");
    require(env < shift || detail::same_track(first, env, moved, env - shift), report.deterministic,
            "the same seed gives another track in another env or batch");
  }
  const std::size_t row = raw.size() / envs;
  for (int env = 0; env < envs; ++env) {
    if (selected(env) > 0) {
      require(!report.deterministic || detail::same_track(mixed, env, second, env), report.respects_masks,
              "a selected env gets another track than it does without a mask");
    } else {
      const Vec2* points = raw_after.data() + env * row;
      const bool raw_kept =
          std::all_of(points, points + row, [&](Vec2 point) { return point.x == mark.x && point.y == mark.y; });
      require(raw_kept && detail::same_track(mixed, env, again, env), report.respects_masks,
              "it writes envs that are not active; pass `active` to each op");
    }
  }
  if (report.valid == 0) report.problems += std::string("no track is sound: ") + explain(first.status()(0)) + '\n';
  return report;
}

}  // namespace trackgen
