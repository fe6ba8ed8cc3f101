// Finds each circuit's racing line, and then races three of the built-in driver's cars along such lines.

#include <trackgen/racing.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  trackgen::Settings settings = trackgen::default_settings();
  trackgen::apply_preset(settings, "f1tenth");
  constexpr int envs = 16;
  auto pipeline = trackgen::make_pipeline(exec, settings, envs);
  const auto tracks = pipeline.make_batch(exec);
  pipeline.generate(exec, tracks, trackgen::SeedRange{});

  trackgen::LineOptions car;
  car.margin = 0.3F;
  car.lateral = car.braking = 9;
  const trackgen::RacingLines<> lines(exec, tracks, car);
  lines.update(exec);  // and again, with a mask, after some envs get new tracks

  const auto results = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), lines.results());
  std::cout << "track 0: " << name(results(0).status) << ", with a lap of " << results(0).lap_time << " s\n";

  trackgen::RaceRules rules;
  rules.drivers = 3;
  const auto options = trackgen::CourseOptions().cars(3).race(rules).racing_line().line_look_ahead({5, 2.0F});
  trackgen::Course<> course(exec, settings, envs, options);
  course.generate(exec);
  for (int step = 0; step < 500; ++step) course.step(exec, trackgen::ViewOf<const trackgen::Action>());

  const auto beside = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), course.line_locations());
  int near = 0;
  for (std::size_t k = 0; k < beside.size(); ++k) near += std::abs(beside(k).offset) < 0.3F ? 1 : 0;
  std::cout << near << " of " << beside.size() << " cars are on their line\n";
}
