#pragma once

// A recipe's stages without a runner, in arenas of exactly the sizes that it asks for.

#include <trackgen/pipeline/registry.hpp>

#include "batches.hpp"
#include "workbench.hpp"

namespace trackgen::test {

inline Recipe recipe_for(const Settings& settings, const Registry<Host>& registry = builtin_generators<Host>()) {
  return Access::parts(registry).recipe("test", settings, {}, nullptr);
}

// make(attempts, kept, scratch, env) for each env.
template <class Make>
HostTrackBatch make_by_hand(const Recipe& recipe, int count, Make make) {
  HostTrackBatch batch(Host(), count, recipe.planner.rules.capacity, recipe.channels);
  Host().fence();
  const TrackJob job{TrackRows(batch)};
  for (int env = 0; env < count; ++env) {
    Workbench kept(recipe.bytes.kept);
    Workbench scratch(recipe.bytes.scratch);
    make(Attempts{recipe.planner, job}, kept.arena(), scratch.arena(), env);
  }
  return batch;
}

// With the library's own code for a CPU.
inline HostTrackBatch make_by_calls(const Recipe& recipe, int count) {
  return make_by_hand(recipe, count, [&](const Attempts& attempts, Arena kept, Arena scratch, int env) {
    recipe.make_on_cpu(attempts, kept, scratch, env);
  });
}

// With the body of a GPU's fused kernel. on_team(body) calls body(team).
template <class Generator, class OnTeam>
HostTrackBatch make_fused(const Recipe& recipe, int count, OnTeam on_team) {
  return make_by_hand(recipe, count, [&](const Attempts& attempts, Arena kept, Arena scratch, int env) {
    FusedStages<Generator, Stores::roads> stages{
        recipe.stages[0].as<Generator>(), recipe.stages[0].varied, {}, attempts};
    if (stages.take(recipe)) on_team([&](const auto& team) { stages(team, kept, scratch, env); });
  });
}

}  // namespace trackgen::test
