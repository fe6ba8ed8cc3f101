// An item is a gate course, or one drone's step.

#include <trackgen/drones.hpp>

#include "benchmarks.hpp"

namespace trackgen::perf {
namespace {

constexpr int gate_envs = detail::runs_on_host<Kokkos::DefaultExecutionSpace> ? tracks_per_batch : 65536;

void time_courses(benchmark::State& state, const Settings& settings) {
  const Kokkos::DefaultExecutionSpace space;
  auto pipeline = make_gate_pipeline(space, settings, gate_envs);
  const auto batch = pipeline.make_batch(space);
  SeedRange seeds;
  time_call(state, gate_envs, [&](const auto& exec) {
    pipeline.generate(exec, batch, seeds);
    seeds.first += gate_envs;
  });
}

// Drones fly along their paths and back, 0.2 m in a step and up to 0.4 m off it. The time includes writing the poses.
void time_flight(benchmark::State& state) {
  const Kokkos::DefaultExecutionSpace space;
  constexpr int frames = 64;
  GateCourse<> course(space, gate_settings(), gate_envs);
  course.generate(space);
  std::vector<Kokkos::View<DronePose*>> poses;
  for (int frame = 0; frame < frames; ++frame) {
    const Kokkos::View<DronePose*> on_path("on_path", gate_envs);
    ops::place(space, course.gates(),
               random_view(gate_envs, [&](auto random) { return 20 * random() + 0.2F * static_cast<float>(frame); }),
               on_path);
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), on_path);
    int k = 0;
    poses.push_back(random_view(gate_envs, [&](auto random) {
      const DronePose pose = host(k++);
      return DronePose{pose.position + 0.8F * Vec3{random() - 0.5F, random() - 0.5F, random() - 0.5F},
                       pose.orientation};
    }));
  }
  course.reset(space, {}, poses[0]);
  int tick = 0;
  time_call(state, gate_envs, [&](const auto& exec) {
    tick = (tick + 1) % (2 * frames - 2);
    Kokkos::deep_copy(exec, course.poses(), poses[tick < frames ? tick : 2 * frames - 2 - tick]);
    course.step(exec, 0.02F);
  });
}

}  // namespace

void add_gates() {
  for (const std::string& preset : gate_preset_names()) {
    Settings settings = gate_settings();
    apply_preset(settings, preset);
    add("gates/" + preset, [=](benchmark::State& state) { time_courses(state, settings); });
  }
  add("gates/shuffled",
      [](benchmark::State& state) { time_courses(state, gate_settings().set("gates.order", "shuffled")); });
  add("gates/step", time_flight);
}

}  // namespace trackgen::perf
