#include "mppi.hpp"

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 8;
  constexpr int steps = 400;
  trackgen::Course<> course = mppi::make_course(exec, envs);
  mppi::Planner planner(course);

  const Kokkos::Timer timer;
  for (int step = 0; step < steps; ++step) course.step(exec, planner.plan(exec));
  exec.fence();
  const double seconds = timer.seconds();

  // A crash would have begun a new episode.
  const auto ages = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), course.steps());
  const auto progress = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), course.progress());
  const auto lengths = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), course.tracks().length());
  int clean = 0;
  for (int env = 0; env < envs; ++env)
    clean += ages(env) == steps && progress(env).distance * lengths(env) > 100 ? 1 : 0;
  std::cout << clean << " of " << envs << " cars drove 100 m in 16 s without a crash\n"
            << seconds / mppi::steps_taken(planner) * 1e9 << " ns for each step of a rollout\n";
}
