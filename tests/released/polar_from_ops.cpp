// The built-in generator `polar`, rebuilt as a sequence of public ops. Its tracks are the same bytes.

#include <trackgen/plugin.hpp>

#include <cstring>
#include <iostream>

namespace ops = trackgen::ops;
using trackgen::Vec2;
using Exec = Kokkos::DefaultExecutionSpace;

class PolarFromOps {
 public:
  static constexpr const char* name = "my_polar";

  struct Params {
    int num_knots = 12;
    float radial_jitter = 0.6F;
    float angular_jitter = 0.3F;

    void describe(const trackgen::Parameters& p) {
      p.number("num_knots", num_knots, {4, 512}, "knots round the circle");
      p.number("radial_jitter", radial_jitter, {0, 0.85}, "most that a knot moves in or out");
      p.number("angular_jitter", angular_jitter, {0, 0.45}, "most that a knot moves along");
    }
  };

  PolarFromOps(const Exec& exec, const trackgen::ShapeParams& shape, const Params& params, int max_envs)
      : shape_(shape),
        params_(params),
        samples_per_env_(params.num_knots * shape.num_points_per_segment),
        knots_("knots", std::size_t{1} * max_envs * params.num_knots),
        samples_("samples", std::size_t{1} * max_envs * samples_per_env_),
        counts_("counts", max_envs),
        scratch_(ops::ArcScratch<>::alloc(exec, max_envs, samples_per_env_)) {}

  double length_limit() const { return shape_.scale * (8.0 + 1.0 * params_.num_knots * params_.radial_jitter); }

  void operator()(const Exec& exec, const trackgen::Round<>& round) const {
    draw_knots(exec, round);
    ops::closed_catmull_rom(exec, knots_, params_.num_knots, shape_.num_points_per_segment, samples_,
                            ops::CurveOptions().active(round.active));
    ops::arc_resample(exec, samples_, samples_per_env_, shape_.num_points, scratch_, round.out, counts_,
                      ops::Options().active(round.active));
    ops::normalize_extent(exec, round.out, shape_.num_points, ops::constants::TARGET_EXTENT * shape_.scale,
                          ops::ExtentOptions().active(round.active));
  }

  void draw_knots(const Exec& exec, const trackgen::Round<>& round) const {
    const Params p = params_;
    const auto knots = knots_;
    const auto options = trackgen::KernelOptions<128>("my_polar::knots").team_size(64).max_blocks(1024);
    trackgen::for_each_element(
        exec, options, static_cast<std::int64_t>(round.seeds.size()), KOKKOS_LAMBDA(std::int64_t env) {
          if (round.active(env) <= 0) return;
          ops::RandomStream random(round.seeds(env), /*salt=*/7919, /*offset=*/17);
          for (int i = 0; i < p.num_knots; ++i) {
            const float radius = 1 + random.symmetric() * p.radial_jitter;
            const float turn =
                (static_cast<float>(i) + random.symmetric() * p.angular_jitter) / static_cast<float>(p.num_knots);
            knots(env * p.num_knots + i) = radius * ops::funcs::direction(ops::constants::TWO_PI * turn);
          }
        });
  }

 private:
  trackgen::ShapeParams shape_;
  Params params_;
  int samples_per_env_;
  Kokkos::View<Vec2*> knots_;
  Kokkos::View<Vec2*> samples_;
  Kokkos::View<int*> counts_;
  ops::ArcScratch<> scratch_;
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Exec exec;
  auto registry = trackgen::builtin_generators<Exec>();
  registry.add_ops<PolarFromOps>();

  // A wide road and few sweeps, so that many tracks need a retry.
  auto settings = registry.default_settings();
  settings.set("half_width", 0.15).set("relax.iters", 8).set("max_attempts", 4);
  const auto generate = [&](const char* generator) {
    auto pipeline = registry.make_pipeline(exec, settings.set("generator", generator), 1000);
    const auto tracks = pipeline.make_batch(exec);
    pipeline.generate(exec, tracks, trackgen::SeedRange{7});
    trackgen::HostTrackBatch copy(Kokkos::DefaultHostExecutionSpace(), tracks.num_envs(), tracks.stride());
    trackgen::deep_copy(exec, copy, tracks);
    exec.fence();
    return copy;
  };
  const auto built_in = generate("polar");
  const auto rebuilt = generate("my_polar");

  bool same = built_in.stride() == rebuilt.stride();
  built_in.zip_views(rebuilt, [&](const auto& a, const auto& b) {
    same = same && std::memcmp(a.data(), b.data(), a.size() * sizeof a(0)) == 0;
  });
  const auto report = trackgen::check_generator(exec, registry, settings);
  std::cout << report.problems << (same && report.passed() ? "the same, bit for bit\n" : "different\n");
  return same && report.passed() ? 0 : 1;
}
