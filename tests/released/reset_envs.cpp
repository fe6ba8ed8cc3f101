#include <trackgen/trackgen.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 1024;

  auto settings = trackgen::default_settings();
  settings.set("generator", "polar").set("half_width", 0.05).set("direction", "random");
  auto pipeline = trackgen::make_pipeline(exec, settings, envs);
  const auto tracks = pipeline.make_batch(exec);
  pipeline.generate(exec, tracks, trackgen::SeedRange{/*base=*/42});

  // When some episodes end, give only those envs new tracks. Nothing allocates or waits.
  const Kokkos::RangePolicy<> each_env(exec, 0, envs);
  const Kokkos::View<int*> done("done", envs);
  Kokkos::parallel_for(
      "end_episodes", each_env, KOKKOS_LAMBDA(int e) { done(e) = e % 10 == 0 ? 1 : 0; });
  pipeline.regenerate(exec, tracks, done, trackgen::SeedRange{/*base=*/42, /*first=*/envs});

  int sound = 0;
  Kokkos::parallel_reduce(
      "count_sound", each_env, KOKKOS_LAMBDA(int e, int& sum) { sum += tracks.valid(e) ? 1 : 0; }, sound);
  std::cout << sound << " of " << envs << " tracks are sound\n";
}
