#include <trackgen/io/config.hpp>
#include <trackgen/plugin.hpp>

#include "support/gate_batches.hpp"
#include "support/tool_events.hpp"

#include <catch2/matchers/catch_matchers_string.hpp>

using namespace trackgen;
using namespace trackgen::test;
using Catch::Matchers::ContainsSubstring;

namespace {

enum class Flaw { none, remembers, uses_env, ignores_mask, allocates, clears_all };

// A circle of a random radius. About half are too short for the default road, and are retried.
KOKKOS_INLINE_FUNCTION Vec2 circle_point(std::uint32_t seed, float largest, int i, int points) {
  const float radius = largest * ops::RandomStream(seed, 11, 3).uniform();
  return radius * ops::funcs::direction(ops::constants::TWO_PI * static_cast<float>(i) / static_cast<float>(points));
}

struct CircleParams {
  float radius = 0.3F;
  Flaw flaw = Flaw::none;

  void describe(const Parameters& p) {
    p.number("radius", radius, {0.1, 5}, "largest radius");
    p.choice("flaw", flaw, {"none", "remembers", "uses_env", "ignores_mask", "allocates", "clears_all"},
             "what it does wrong");
  }
};

struct FusedCircle {
  static constexpr const char* name = "fused";
  using Params = CircleParams;
  float radius;

  FusedCircle(const ShapeParams& /*shape*/, const Params& params) : radius(params.radius) {}
  double length_limit() const { return 8 * radius; }
  static std::size_t arena_bytes() { return 0; }

  template <class AnyTeam>
  KOKKOS_FUNCTION void operator()(const AnyTeam& team, Arena /*arena*/, std::uint32_t seed, env::Loop out) const {
    env::fill_points(team, out, [&](int i) { return circle_point(seed, radius, i, out.size); });
  }
};

struct LaunchedCircle {
  static constexpr const char* name = "launched";
  using Params = CircleParams;
  Params params;
  int points;
  std::uint32_t calls = 0;

  LaunchedCircle(const Host& /*exec*/, const ShapeParams& shape, const Params& own, int /*max_envs*/)
      : params(own), points(shape.num_points) {}
  double length_limit() const { return 8 * params.radius; }

  void operator()(const Host& exec, const Round<Kokkos::HostSpace>& round) {
    if (params.flaw == Flaw::allocates) const Kokkos::View<int*, Kokkos::HostSpace> temporary("temporary", 1);
    if (params.flaw == Flaw::clears_all) ops::fill(exec, round.out, NAN);
    const std::uint32_t drift = params.flaw == Flaw::remembers ? ++calls : 0;
    for_each_element(exec, KernelOptions<>("trackgen::test::circle"), static_cast<std::int64_t>(round.out.size()),
                     [*this, round, drift](std::int64_t k) {
                       const auto env = static_cast<int>(k / points);
                       if (round.active(env) <= 0 && params.flaw != Flaw::ignores_mask) return;
                       const std::uint32_t seed = round.seeds(env) + drift + (params.flaw == Flaw::uses_env ? env : 0);
                       round.out(k) = circle_point(seed, params.radius, static_cast<int>(k % points), points);
                     });
  }
};

Registry<Host> with_plugins() { return builtin_generators<Host>().add<FusedCircle>().add_ops<LaunchedCircle>(); }

HostTrackBatch generate_with_plugins(const Settings& settings, int max_envs, int envs) {
  auto pipeline = with_plugins().make_pipeline(Host(), settings, max_envs);
  HostTrackBatch batch(Host(), envs, pipeline.capacity());
  pipeline.generate(Host(), batch, SeedRange{4});
  Host().fence();
  return batch;
}

struct Misnamed : FusedCircle {
  static inline const char* name = "";
  using FusedCircle::FusedCircle;
};

}  // namespace

TEST_CASE("both kinds of plugin make gate courses") {
  const auto from = [registry = with_plugins()](const char* generator) {
    return generate(registry.make_gate_pipeline(Host(), registry.gate_settings().set("generator", generator), 20));
  };
  const HostGateBatch fused = from("fused");
  for (int env = 0; env < fused.num_envs(); ++env) {
    const Vec3 first = GateView(fused, env).gate(0).position;
    CHECK((fused.valid(env) && std::abs(std::hypot(first.x, first.y) - 12) < 0.1F));
  }
  CHECK(digest(from("launched")) == digest(fused));
}

TEST_CASE("rounds of ops retry like the fused kernel, up to their number") {
  Settings settings = with_plugins().default_settings();
  CHECK(settings.get<std::int64_t>("launched.rounds") == 4);
  for (const int attempts : {1, 4, 9}) {
    const HostTrackBatch fused =
        generate_with_plugins(Settings(settings).set("generator", "fused").set("max_attempts", attempts), 300, 300);
    const HostTrackBatch launched = generate_with_plugins(
        Settings(settings).set("generator", "launched").set("launched.rounds", attempts), 333, 300);
    CHECK(digest(launched) == digest(fused));
    int last_chance = 0;
    for (int env = 0; env < 300; ++env) last_chance += launched.attempts()(env) == std::min(attempts, 4) ? 1 : 0;
    CHECK(last_chance > 3);
  }
}

TEST_CASE("a plugin's parameters come from TOML and assignments, within their ranges") {
  Settings settings = with_plugins().default_settings();
  apply_toml(settings, "generator = 'fused'\n[fused]\nradius = 2");
  const float length = generate_with_plugins(settings, 1, 1).length()(0);
  apply_assignment(settings, "fused.radius=4");
  CHECK(std::abs(generate_with_plugins(settings, 1, 1).length()(0) / length - 2) < 0.02);
  CHECK_THAT(to_toml(settings),
             ContainsSubstring("[fused]\nflaw = \"none\"\nradius = 4.0") && !ContainsSubstring("[launched]"));
  CHECK_THROWS_WITH(apply_assignment(settings, "fused.radius=6"), "fused.radius is 6, expected a number from 0.1 to 5");
  CHECK_THROWS_WITH(make_pipeline(Host(), settings, 1), ContainsSubstring("a plugin needs Registry::make_pipeline"));
}

TEST_CASE("check_generator passes sound generators, and names each flaw", "[long]") {
  const Registry<Host> registry = with_plugins();
  Settings settings = registry.default_settings();
  for (const std::string& generator : settings.at("generator").choices) {
    const GeneratorReport report = check_generator(Host(), registry, settings.set("generator", generator));
    CAPTURE(generator, report.problems);
    CHECK((report.passed() && report.problems.empty() && report.valid > 50));
  }
  const auto verdicts = [&](const char* flaw) {
    const GeneratorReport report =
        check_generator(Host(), registry, settings.set("generator", "launched").set("launched.flaw", flaw));
    CHECK((!report.passed() && !report.problems.empty()));
    return std::vector{report.deterministic, report.respects_masks, report.allocation_free};
  };
  CHECK(verdicts("remembers") == std::vector{false, true, true});
  CHECK(verdicts("uses_env") == std::vector{false, true, true});
  CHECK(verdicts("ignores_mask") == std::vector{true, false, true});
  CHECK(verdicts("clears_all") == std::vector{true, false, true});
  CHECK(verdicts("allocates") == std::vector{true, true, false});
}

TEST_CASE("rounds of ops only launch kernels") {
  const Host exec = own_instance();
  auto pipeline = with_plugins().make_pipeline(exec, with_plugins().default_settings().set("generator", "launched"), 9);
  const HostTrackBatch batch = pipeline.make_batch(exec);
  record_events([&] { pipeline.generate(exec, batch, SeedRange{}); }).check_only_kernels(exec, "trackgen::");
  exec.fence();
}

TEST_CASE("a registry refuses a name that is repeated or cannot be a table") {
  Registry<Host> registry = with_plugins();
  CHECK_THROWS_WITH(registry.add<FusedCircle>(), ContainsSubstring("not registered already"));
  for (const char* name : {"polar", "", "My.Generator", "relax", "scale"}) {
    Misnamed::name = name;
    CHECK_THROWS_WITH(registry.add<Misnamed>(), ContainsSubstring(std::string("the name is \"") + name));
  }
  CHECK_THROWS_WITH(Registry<Host>().default_settings(), ContainsSubstring("the registry is empty"));
}
