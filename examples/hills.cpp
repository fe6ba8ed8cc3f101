// Races on hilly circuits with a bridge, and then asks for the road under each car's wheels and for the ground beside
// it.

#include <trackgen/racing.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  trackgen::Settings settings = trackgen::default_settings();
  trackgen::apply_preset(settings, "f1tenth");
  settings.set("elevation.profile", "terrain").set("banking.max", 0.1).set("bridge.count", 1);

  constexpr int envs = 16;
  trackgen::RaceRules rules;
  rules.drivers = 1;
  trackgen::Course<> course(exec, settings, envs, trackgen::CourseOptions().race(rules).terrain(256, 256));
  course.generate(exec);
  for (int step = 0; step < 500; ++step) course.step(exec, trackgen::ViewOf<const trackgen::Action>());

  const trackgen::CourseRef ref = course.ref();
  const auto terrain = course.terrain();
  int tilted = 0;
  Kokkos::parallel_reduce(
      "wheels", Kokkos::RangePolicy<>(exec, 0, envs),
      KOKKOS_LAMBDA(int env, int& count) {
        const trackgen::CourseView view(ref, env);
        const trackgen::Vec2 wheel = view.pose(0).position + trackgen::Vec2{0.2F, 0.15F};
        const trackgen::Surface road = trackgen::surface(view.track(), wheel, view.location(0));
        const float ground = terrain.height(env, wheel);
        count += road.normal.z < 1 && ground < road.height + 0.05F ? 1 : 0;
      },
      tilted);
  std::cout << tilted << " of " << envs << " wheels are on a slope, and not under the ground\n";
}
