#include <trackgen/racing.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 256;
  constexpr int most_cones = 128;

  auto pipeline = trackgen::make_pipeline(exec, trackgen::default_settings(), envs);
  const auto tracks = pipeline.make_batch(exec);
  pipeline.generate(exec, tracks, trackgen::SeedRange{});

  const Kokkos::View<trackgen::BorderMark*> blue("blue", std::size_t{envs} * most_cones);
  const Kokkos::View<int*> counts("counts", envs);
  const trackgen::MarkSpacing spacing{/*gap=*/0.2F, /*tolerance=*/0.004F};
  trackgen::ops::mark_border(exec, tracks, trackgen::BorderSide::left, spacing, blue, counts);

  exec.fence();
  const auto needed = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), counts);
  int whole = 0;
  for (int env = 0; env < envs; ++env) whole += needed(env) >= 3 && needed(env) <= most_cones ? 1 : 0;
  std::cout << whole << " of " << envs << " tracks have all their blue cones\n";
}
