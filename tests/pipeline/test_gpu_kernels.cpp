// The kernels that a GPU launches, here on emulated warps. Each must give the bytes of the library's code for a CPU.

#include <trackgen/io/config.hpp>

#include "generators/builtin.hpp"
#include "pipeline/builtin_stages.hpp"
#include "support/by_hand.hpp"
#include "support/example_stages.hpp"
#include "support/fiber_warp.hpp"
#include "support/gate_batches.hpp"
#include "support/spaces.hpp"
#include "support/variants.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace trackgen;
using namespace trackgen::test;

namespace {

using Emulated = LaunchShape<FiberWarp>;

// What builtin_generators, add and add_stage give a GPU's registry.
Registry<Host> registry_with_kernels() {
  Catalog catalog = with_builtin_generators<false, Emulated>(compile_builtin_stages<false, Emulated>());
  catalog.add("test", entry_of<own_stages::Waves, false, Emulated>());
  catalog.add("test", entry_of<own_stages::Smoothing, false, Emulated>());
  catalog.add("test", entry_of<own_stages::Ridge, false, Emulated>());
  catalog.add("test", entry_of<own_stages::Oval, false, Emulated>());
  catalog.add("test", entry_of<own_stages::Zone, false, Emulated>());
  catalog.add("test", entry_of<own_stages::EnoughStraight, false, Emulated>());
  return Access::make<Registry<Host>>(catalog);
}

// make(registry, runner) gives a pipeline.
template <class Make>
void check_on_warps(std::initializer_list<int> lane_counts, std::initializer_list<Runner> runners, Make make) {
  const Registry<Host> kernels = registry_with_kernels();
  const std::uint64_t expected = digest(generate(make(own_stages::make_registry(), Runner::fastest)));
  on_each_warp(lane_counts, [&] {
    for (const Runner runner : runners) {
      CAPTURE(runner);
      CHECK(digest(generate(make(kernels, runner))) == expected);
    }
  });
}

void check_settings(std::initializer_list<int> lane_counts, std::initializer_list<Runner> runners,
                    const Settings& settings, int envs = 1) {
  INFO(to_toml(settings));
  check_on_warps(lane_counts, runners, [&](const Registry<Host>& registry, Runner runner) {
    Settings all = registry.default_settings();
    apply_toml(all, to_toml(settings));
    return registry.make_pipeline(Host(), all, envs, {}, runner);
  });
}

}  // namespace

TEST_CASE("each generator's kernels give the CPU's bytes on warps of 8 to 64 lanes", "[warp]") {
  for (const std::string& generator : generator_names()) {
    const std::vector<Settings> variants = variants_of(generator);
    // A round is launched for every attempt.
    Settings rich = is_quick(generator) ? with_varying_width(generator) : variants[1];
    rich.set("friction.range", Interval{0.5, 1}).set("max_attempts", 3);
    check_settings({32, 64}, {Runner::fastest, Runner::rounds}, rich);
    if (!is_quick(generator)) continue;
    for (const Settings& settings : variants) check_settings({32, 64}, {Runner::fastest}, settings);
    check_settings({8, 16}, {Runner::fastest}, variants[0]);
  }
}

TEST_CASE("hills and bridges have the CPU's bytes on warps", "[warp]") {
  for (const std::string& profile : hill_profiles) check_settings({32}, {Runner::fastest}, hilly("default", profile));
  check_settings({32, 64}, {Runner::fastest, Runner::rounds}, hilly("deepracer", "terrain", 1).set("max_attempts", 2));
}

TEST_CASE("parameters that vary give the CPU's bytes on warps", "[warp]") {
  Settings settings = hilly("default", "noise").set("generator", "hull").set("max_attempts", 3);
  settings.set("hull.displacement", Interval{0, 0.4}).set("hull.min_point_distance", Interval{0.03, 0.08});
  settings.set("relax.margin", Interval{0.1, 0.3}).set("elevation.span", Interval{5, 20});
  check_settings({32}, {Runner::fastest, Runner::rounds}, settings, 2);
}

TEST_CASE("gate courses have the CPU's bytes on warps", "[warp]") {
  for (const Settings& settings : gate_variants()) {
    check_on_warps({8, 32, 64}, {Runner::fastest}, [&](const Registry<Host>& registry, Runner runner) {
      return registry.make_gate_pipeline(Host(), settings, 2, {}, runner);
    });
  }
}

TEST_CASE("the kernels of a user's stages give the CPU's bytes on warps", "[warp]") {
  const Registry<Host> registry = own_stages::make_registry();
  const Settings settings = own_stages::make_settings(registry).set("max_attempts", 4);
  const HostTrackBatch tracks = generate(registry.make_pipeline(Host(), settings, 3));
  CHECK(std::count(tracks.status().data(), tracks.status().data() + 3, TrackStatus::valid) > 0);
  check_settings({32, 64}, {Runner::fastest}, settings, 3);
}

TEST_CASE("the kernels for given centerlines give the CPU's bytes on warps", "[warp]") {
  constexpr int size = 70;
  const auto points = zeros<Vec2>(size);
  const auto grip = zeros<float>(size);
  const auto widths = zeros<float>(size);
  for (int i = 0; i < size; ++i) {
    widths(i) = i % 9 == 0 ? 0.05F : 0.15F;
    const Vec2 unit = direction(two_pi * static_cast<float>(i) / size);
    points(i) = {2 * unit.x, unit.y};
    grip(i) = unit.x;
  }
  for (const bool has_channel : {false, true}) {
    Centerlines lines(points, size, 12);
    if (has_channel) lines.channel("grip", grip).half_widths(widths, widths, {0.04, 0.2});
    check_on_warps({32, 64}, {Runner::fastest, Runner::rounds}, [&](const Registry<Host>& registry, Runner runner) {
      return registry.make_external_pipeline(Host(), registry.default_settings(), lines, {}, runner);
    });
  }
}

TEST_CASE("a GPU's kernels make each selected env once, fused or in rounds", "[warp]") {
  constexpr int count = 11;
  const Kokkos::View<std::int32_t*, Kokkos::HostSpace> mask("mask", count);
  for (int env = 0; env < count; ++env) mask(env) = env % 3;
  const Registry<Host> by_calls = own_stages::make_registry();
  const Registry<Host> kernels = registry_with_kernels();
  FiberWarp::lanes = 32;
  for (const bool own : {false, true}) {
    CAPTURE(own);
    Settings settings = by_calls.default_settings().set("generator", "polar").set("friction.range", Interval{0, 1});
    settings.set("zone.enable", own).set("straights.enable", own).set("max_attempts", 6);
    if (own) settings.set("straights.share", 0.2);
    const Recipe recipe = recipe_for(settings, kernels);
    CHECK((recipe.stages[0].fuse(Host(), recipe, count) == nullptr) == own);

    auto pipeline = kernels.make_pipeline(Host(), settings, count);
    const HostTrackBatch batch = pipeline.make_batch(Host());
    pipeline.generate(Host(), batch, SeedRange{1});
    pipeline.regenerate(Host(), batch, mask, SeedRange{2});
    Host().fence();
    const HostTrackBatch expected[] = {generate(by_calls.make_pipeline(Host(), settings, count), {1}),
                                       generate(by_calls.make_pipeline(Host(), settings, count), {2})};
    for (int env = 0; env < count; ++env)
      CHECK((bytes_of(batch, env) == bytes_of(expected[mask(env) > 0 ? 1 : 0], env)));
  }
}

TEST_CASE("arenas in a block's shared memory give the same bytes", "[warp]") {
  const Settings settings = settings_for("polar").set("half_width", 0.15);
  const Recipe recipe = recipe_for(settings);
  const auto kernel = fuse<DrawPoints<Polar>, LaunchShape<MachineWarp<>, 0, true>>(Host(), recipe, 9);
  const HostTrackBatch batch(Host(), 9, recipe.planner.rules.capacity);
  kernel->launch(Host(), TrackJob{TrackRows(batch)});
  Host().fence();
  CHECK(digest(batch) == digest(generate<Host>(settings, 9)));
}
