// Hills and bridges, and the queries on them.

#include <trackgen/racing.hpp>

#include "benchmarks.hpp"

namespace trackgen::perf {
namespace {

Settings with_hills(const char* name, int bridges) {
  Settings settings = default_settings();
  apply_preset(settings, name);
  return settings.set("elevation.profile", "terrain").set("banking.max", 0.1).set("bridge.count", bridges);
}

TrackBatch<> hilly_tracks(const Settings& settings, int count) {
  const Kokkos::DefaultExecutionSpace exec;
  auto pipeline = make_pipeline(exec, settings, count);
  auto tracks = pipeline.make_batch(exec);
  pipeline.generate(exec, tracks, SeedRange{});
  return tracks;
}

// One car on each track drives on by 0.8 m in each frame. Its points are up to 2 m from its location.
void time_surface(benchmark::State& state, int wheels) {
  const Kokkos::DefaultExecutionSpace space;
  constexpr int cars = detail::runs_on_host<Kokkos::DefaultExecutionSpace> ? tracks_per_batch : 16384;
  constexpr int frames = 32;
  const auto tracks = hilly_tracks(with_hills("grand-prix", 1), cars);
  std::vector<Kokkos::View<Location*>> hints;
  std::vector<Kokkos::View<Vec2*>> points;
  const Kokkos::View<Pose*> poses("poses", cars);
  for (int frame = 0; frame < frames; ++frame) {
    const float driven = 0.8F * static_cast<float>(frame);
    hints.push_back(random_view(cars, [&](auto random) {
      return Location{4000 * random() + driven, 4 * random() - 2, 0};
    }));
    ops::place(space, tracks, hints.back(), poses);
    ops::localize(space, tracks, poses, hints.back());
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), poses);
    int k = 0;
    points.push_back(random_view(poses.size() * wheels, [&](auto random) {
      return host(k++ / wheels).position + 2.8F * Vec2{random() - 0.5F, random() - 0.5F};
    }));
  }
  const Kokkos::View<Surface*> out("out", poses.size() * wheels);
  int tick = 0;
  time_call(state, cars * wheels, [&](const auto& exec) {
    tick = (tick + 1) % (2 * frames - 2);
    const int frame = tick < frames ? tick : 2 * frames - 2 - tick;
    ops::surface(exec, tracks, points[frame], out, hints[frame]);
  });
}

}  // namespace

void add_heights() {
  constexpr int count = detail::runs_on_host<Kokkos::DefaultExecutionSpace> ? 64 : 4096;
  const auto add_tracks = [](const std::string& name, const Settings& settings, int envs) {
    add("heights/" + name, [=](benchmark::State& state) {
      time_generate(state, make_pipeline(Kokkos::DefaultExecutionSpace(), settings, envs));
    });
    if (const std::string flat = name.substr(0, name.find('/')) + "/flat"; name != flat)
      compare("heights/" + name, "heights/" + flat);
  };
  for (const auto& [name, envs] : {std::pair{"default", 16 * count}, {"grand-prix", count}}) {
    add_tracks(name + std::string("/flat"), with_hills(name, 0).set("elevation.profile", "flat").set("banking.max", 0),
               envs);
    add_tracks(name + std::string("/hills"), with_hills(name, 0), envs);
  }
  add_tracks("grand-prix/bridge", with_hills("grand-prix", 1), count);
  for (const int wheels : {1, 4})
    add("heights/surface/wheels:" + std::to_string(wheels),
        [=](benchmark::State& state) { time_surface(state, wheels); });
  add("heights/terrain", [](benchmark::State& state) {
    const auto tracks = hilly_tracks(with_hills("grand-prix", 0), count / 4);
    const HeightField<> field(Kokkos::DefaultExecutionSpace(), tracks.num_envs(), 256, 256);
    time_call(state, tracks.num_envs(), [&](const auto& exec) { field.bake(exec, tracks); });
  });
}

}  // namespace trackgen::perf
