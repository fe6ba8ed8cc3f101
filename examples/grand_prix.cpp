// A race in one launch: your car and three of the built-in driver's, among obstacles. Then it is saved, and restored.

#include <trackgen/racing.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 16;
  constexpr int cars = 4;
  auto settings = trackgen::default_settings();
  trackgen::apply_preset(settings, "f1tenth");

  trackgen::RaceRules rules;
  rules.drivers = cars - 1;
  const auto options = trackgen::CourseOptions().race(rules).cars(cars).obstacles(8).lidar({/*rays=*/64});
  trackgen::Course<> course(exec, settings, envs, options);
  course.generate(exec, trackgen::SeedRange{/*base=*/42});

  const Kokkos::View<trackgen::Action*> actions("actions", std::size_t{envs} * cars);
  const Kokkos::View<int[2], Kokkos::MemoryTraits<Kokkos::Atomic>> totals("totals");
  const trackgen::CourseRef all = course.ref();
  // Your policy would read env.observation(0). This one copies the built-in driver.
  const auto policy = KOKKOS_LAMBDA(int e) {
    const trackgen::CourseView env(all, e);
    actions(e * cars) = env.driver_action(0);
    totals(0) += env.outcome(0) == trackgen::Outcome::finished ? 1 : 0;
    totals(1) += trackgen::is_crash(env.outcome(0)) ? 1 : 0;
  };
  for (int step = 0; step < 2500; ++step) {
    Kokkos::parallel_for(Kokkos::RangePolicy<>(exec, 0, envs), policy);
    course.step(exec, actions);  // observations, rewards, outcomes, and new episodes
  }

  const std::vector<std::byte> records = course.save(exec);
  trackgen::Course<> resumed(exec, settings, envs, options);
  resumed.restore(exec, records.data(), records.size());

  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), totals);
  std::cout << result(0) << " races finished, and " << result(1) << " ended in a crash\n";
  return resumed.save(exec) == records ? 0 : 1;
}
