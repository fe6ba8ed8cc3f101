// A generator that fuses into trackgen's kernel. Try: --set flower.petals=7 --config my.toml

#include <trackgen/io/config.hpp>
#include <trackgen/plugin.hpp>

#include <iostream>
#include <string>

namespace env = trackgen::env;
namespace ops = trackgen::ops;

class Flower {
 public:
  static constexpr const char* name = "flower";

  struct Params {
    int petals = 5;
    float depth = 0.5F;

    void describe(const trackgen::Parameters& p) {
      p.number("petals", petals, {2, 32}, "lobes round the loop");
      p.number("depth", depth, {0, 0.9}, "most that the loop dips between two lobes");
    }
  };

  Flower(const trackgen::ShapeParams& shape, const Params& params) : shape_(shape), params_(params) {}

  // With this, flower.depth may be a range, or differ from env to env.
  KOKKOS_FUNCTION Params& live_params() { return params_; }

  double length_limit() const { return shape_.scale * (8.0 + 2.0 * params_.petals); }

  std::size_t arena_bytes() const {
    return env::loop_bytes(2 * params_.petals) + env::spline_loop_bytes(shape_, 2 * params_.petals);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, trackgen::Arena arena, std::uint32_t seed, env::Loop out) const {
    const env::Loop knots = env::take_loop(arena, 2 * params_.petals);
    ops::RandomStream random(seed, /*salt=*/1237, /*offset=*/1);
    env::fill_in_order(team, knots, [&](int i) {
      const float radius = i % 2 == 0 ? 1 : 1 - params_.depth * random.uniform();
      const float turn = static_cast<float>(i) / static_cast<float>(knots.size);
      return radius * ops::funcs::direction(ops::constants::TWO_PI * turn);
    });
    env::spline_loop(team, arena, knots, shape_.num_points_per_segment, env::SegmentEnd::excluded, out);
    env::normalize_extent(team, out, ops::constants::TARGET_EXTENT * shape_.scale);
  }

 private:
  trackgen::ShapeParams shape_;
  Params params_;
};

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  auto registry = trackgen::builtin_generators();
  registry.add<Flower>();
  auto settings = registry.default_settings();
  settings.set("generator", "flower");
  for (int i = 1; i + 1 < argc; i += 2) {
    if (std::string(argv[i]) == "--config") trackgen::apply_toml_file(settings, argv[i + 1]);
    if (std::string(argv[i]) == "--set") trackgen::apply_assignment(settings, argv[i + 1]);
  }

  const trackgen::GeneratorReport report = trackgen::check_generator(exec, registry, settings);
  std::cout << report.problems << report.valid << " of " << report.tracks << " tracks are sound\n";
  return report.passed() ? 0 : 1;
} catch (const std::invalid_argument& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
