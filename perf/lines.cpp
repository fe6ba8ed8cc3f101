// An item is a racing line.

#include <trackgen/line/racing_lines.hpp>

#include "benchmarks.hpp"

namespace trackgen::perf {
namespace {

void time_lines(benchmark::State& state, const Settings& settings, int count, LineObjective objective, int every = 1) {
  const Kokkos::DefaultExecutionSpace space;
  auto pipeline = make_pipeline(space, settings, count);
  const auto tracks = pipeline.make_batch(space);
  pipeline.generate(space, tracks, SeedRange{});
  const RacingLines<> lines(space, tracks, {objective});
  int env = 0;
  const auto mask = random_view(count, [&](auto /*random*/) { return env++ % every == 0 ? 1 : 0; });
  time_call(state, count / every, [&](const auto& exec) { lines.update(exec, mask); });
}

Settings preset(const char* name) {
  Settings settings = default_settings();
  apply_preset(settings, name);
  return settings;
}

}  // namespace

void add_lines() {
  constexpr int count = detail::runs_on_host<Kokkos::DefaultExecutionSpace> ? 64 : 2048;
  const auto add_case = [](const std::string& name, const Settings& settings, int envs, LineObjective objective,
                           int every) {
    add("line/" + name, [=](benchmark::State& state) { time_lines(state, settings, envs, objective, every); });
    if (name.find("grand-prix/") == 0) compare("line/" + name, "line/grand-prix");
  };
  const Settings circuit = preset("grand-prix");
  add_case("bezier", default_settings(), 4 * count, LineObjective::time, 1);
  add_case("f1tenth", preset("f1tenth"), count, LineObjective::time, 1);
  add_case("grand-prix", circuit, count, LineObjective::time, 1);
  add_case("grand-prix/curvature", circuit, count, LineObjective::curvature, 1);
  add_case("grand-prix/points:x10", Settings(circuit).set("spacing", 0.375), count / 2, LineObjective::time, 1);
  add_case("grand-prix/alone", circuit, count, LineObjective::time, count);
}

}  // namespace trackgen::perf
