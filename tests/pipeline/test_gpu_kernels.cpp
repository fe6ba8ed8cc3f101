// The kernels that a GPU launches, here on blocks of one-lane warps.

#include "generators/polar.hpp"
#include "support/by_hand.hpp"
#include "support/example_stages.hpp"
#include "support/fiber_warp.hpp"
#include "support/variants.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace trackgen;
using namespace trackgen::test;

namespace {

// What add and add_stage give a GPU's registry. The built-in stages are the library's, and are called.
Registry<Host> registry_with_kernels() {
  Catalog catalog = builtin_stages<true>();
  catalog.add("test", entry_of<DrawPoints<Polar>, false>());
  catalog.add("test", entry_of<own_stages::Zone, false>());
  catalog.add("test", entry_of<own_stages::EnoughStraight, false>());
  return Access::make<Registry<Host>>(catalog);
}

template <class Stage, class Team>
void run_if_it_is(const AnyStage& any, const Team& team, Arena scratch, DraftState& draft) {
  if (*any.type == typeid(Stage)) run_stage(any.as<Stage>(), any.channel, team, scratch, draft);
}

}  // namespace

TEST_CASE("a GPU's kernels make each selected env once, fused or in rounds", "[warp]") {
  constexpr int count = 11;
  const Kokkos::View<std::int32_t*, Kokkos::HostSpace> mask("mask", count);
  for (int env = 0; env < count; ++env) mask(env) = env % 3;
  const Registry<Host> by_calls = own_stages::make_registry();
  for (const bool own : {false, true}) {
    CAPTURE(own);
    Settings settings = by_calls.default_settings().set("generator", "polar").set("friction.range", Interval{0, 1});
    settings.set("zone.enable", own).set("straights.enable", own).set("straights.share", 0.2).set("max_attempts", 6);
    const Recipe recipe = recipe_for(settings, registry_with_kernels());
    CHECK((recipe.stages[0].fuse(Host(), recipe, count) == nullptr) == own);

    auto pipeline = registry_with_kernels().make_pipeline(Host(), settings, count);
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

TEST_CASE("the example's stages give the same bytes on a warp of 32 lanes", "[warp]") {
  const Registry<Host> registry = own_stages::make_registry();
  const Settings settings = own_stages::make_settings(registry).set("max_attempts", 1);
  const Recipe recipe = recipe_for(settings, registry);
  const auto make = [&](const Attempts& attempts, Arena kept, Arena scratch, int env) {
    DraftState draft = attempts.start(attempts.first(env), kept);
    for (const AnyStage& any : recipe.stages) {
      const DraftState before = draft;
      const auto is_own = [&](const char* name) { return any.label == recipe.label + "::" + name; };
      if (!is_own("waves") && !is_own("smoothing") && !is_own("zone") && !is_own("straights")) {
        any.call(any, scratch, draft);
        continue;
      }
      FiberWarp::run(32, [&] {
        const WarpTeam<FiberWarp> team;
        DraftState own = before;
        run_if_it_is<own_stages::Waves>(any, team, scratch, own);
        run_if_it_is<own_stages::Smoothing>(any, team, scratch, own);
        run_if_it_is<own_stages::Zone>(any, team, scratch, own);
        run_if_it_is<own_stages::EnoughStraight>(any, team, scratch, own);
        draft = own;
      });
    }
    recipe.finish(attempts, draft);
  };
  const HostTrackBatch expected = generate(registry.make_pipeline(Host(), settings, 8));
  CHECK(std::count(expected.status().data(), expected.status().data() + 8, TrackStatus::valid) > 0);
  CHECK(digest(make_by_hand(recipe, 8, make)) == digest(expected));
}
