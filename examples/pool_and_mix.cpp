// Courses that draw their tracks from part of a base seed, from a pool, and from a mix of pipelines.

#include <trackgen/racing.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 100;
  const auto settings = trackgen::default_settings();

  // Tracks 0 to 99 are kept for the test.
  trackgen::Course<> test(exec, settings, envs, trackgen::CourseOptions().track_range({0, 100}));
  trackgen::Course<> training(exec, settings, envs, trackgen::CourseOptions().track_range({100, 1000000}));
  test.generate(exec, trackgen::SeedRange{/*base=*/1});
  training.generate(exec, trackgen::SeedRange{/*base=*/1});

  trackgen::Course<> pooled(exec, trackgen::TrackPool{test.tracks()}, /*num_envs=*/1000);
  pooled.generate(exec);

  trackgen::PipelineMix<> mix;
  mix.add(trackgen::make_pipeline(exec, settings, envs), /*weight=*/3);
  mix.add(trackgen::make_pipeline(exec, trackgen::default_settings().set("scale", 10), envs), /*weight=*/1);
  trackgen::Course<> mixed(exec, std::move(mix));
  mixed.generate(exec);

  const auto lengths = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), mixed.tracks().length());
  int large = 0;
  for (int env = 0; env < envs; ++env) large += lengths(env) > 15 ? 1 : 0;
  std::cout << large << " of " << envs << " mixed tracks are large\n";
}
