// Grand Prix circuits for a beginner: those with few corners and no tight hairpin.

#include <trackgen/racing.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 128;
  trackgen::Settings settings = trackgen::default_settings();
  trackgen::apply_preset(settings, "grand-prix");
  trackgen::Course<> course(exec, settings, envs);
  course.generate(exec);

  const Kokkos::View<trackgen::ShapeStatistics*> shapes("shapes", envs);
  const Kokkos::View<std::int32_t*> too_hard("too_hard", envs);
  const Kokkos::RangePolicy<> each_env(exec, 0, envs);
  for (int round = 0; round < 16; ++round) {
    trackgen::ops::shape_statistics(exec, course.tracks(), shapes);
    Kokkos::parallel_for(
        each_env, KOKKOS_LAMBDA(int env) {
          too_hard(env) = shapes(env).corners > 16 || shapes(env).tightest_radius_over_width < 1 ? 1 : 0;
        });
    course.regenerate(exec, too_hard);
  }

  int left = 0;
  Kokkos::parallel_reduce(
      each_env, KOKKOS_LAMBDA(int env, int& sum) { sum += too_hard(env); }, left);
  std::cout << left << " of " << envs << " tracks were still too hard in the last round\n";
  return left < envs / 10 ? 0 : 1;
}
