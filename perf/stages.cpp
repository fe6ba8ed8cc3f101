// Each stage alone on one thread, as the library compiled it. After generation, the drafts are bezier's.

#include <trackgen/pipeline/registry.hpp>

#include "benchmarks.hpp"

#include <vector>

namespace trackgen::perf {
namespace {

detail::Recipe recipe_for(const Settings& settings) {
  return detail::builtin_catalog<true>().recipe("perf", settings, {}, nullptr);
}

// Times the recipe's stage with this index, or past the last one the storing of the road.
void time_stage(benchmark::State& state, const Settings& settings, std::size_t index) {
  const detail::Recipe recipe = recipe_for(settings);
  const int count = tracks_for(settings.get<std::string>("generator"));
  const Kokkos::View<char*, Kokkos::HostSpace> memory("perf::arenas",
                                                      (count + 1) * (recipe.bytes.kept + recipe.bytes.scratch));
  const detail::Arenas arenas{memory.data(), recipe.bytes};
  const HostTrackBatch row(Kokkos::DefaultHostExecutionSpace(), 1, recipe.planner.rules.capacity, recipe.channels);
  Kokkos::fence();
  const detail::TrackJob job{detail::TrackRows(row)};
  const detail::Attempts attempts{recipe.planner, job};

  std::vector<detail::DraftState> drafts;
  for (std::uint32_t seed = 0; static_cast<int>(drafts.size()) < count; ++seed) {
    detail::DraftState draft = attempts.start({0, seed, 1}, arenas.kept(static_cast<int>(drafts.size())));
    for (std::size_t k = 0; k < index; ++k) recipe.stages[k].call(recipe.stages[k], arenas.scratch(count), draft);
    if (draft.is_alive()) drafts.push_back(draft);
  }
  while (state.KeepRunning()) {
    for (detail::DraftState draft : drafts) {
      draft.arena = arenas.kept(count);  // in the cache, as in a pipeline
      if (index == recipe.stages.size()) {
        recipe.finish.call(attempts, draft);
      } else {
        recipe.stages[index].call(recipe.stages[index], arenas.scratch(count), draft);
      }
    }
  }
  count_items(state, count);
}

void add_stage(const std::string& name, const Settings& settings, std::size_t index) {
  add("stage/" + name, [=](benchmark::State& state) { time_stage(state, settings, index); });
}

}  // namespace

void add_stages() {
  const Settings defaults = default_settings();
  for (const std::string& generator : defaults.at("generator").choices)
    add_stage("generate/" + generator, Settings(defaults).set("generator", generator), 0);
  add_stage("random_width", Settings(defaults).set("width.left", Interval{0.5, 1.5}), 1);
  const Settings settings = Settings(defaults).set("friction.range", Interval{0.5, 1});
  const detail::Recipe recipe = recipe_for(settings);
  for (std::size_t index = 1; index < recipe.stages.size(); ++index)
    add_stage(recipe.stages[index].label.substr(recipe.label.size() + 2), settings, index);
  add_stage("store", defaults, recipe_for(defaults).stages.size());
}

}  // namespace trackgen::perf
