// A host code that owns Kokkos, asks trackgen for tracks, and reads them in a kernel of its own.

#include <trackgen/ops.hpp>
#include <trackgen/trackgen.hpp>

#include <cstring>
#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 256;

  auto pipeline = trackgen::make_pipeline(exec, trackgen::default_settings(), envs);
  const auto tracks = pipeline.make_batch(exec);
  pipeline.generate(exec, tracks, trackgen::SeedRange{/*base=*/1});

  // Sound tracks, points, and the sum of the bits of the left borders' x.
  const Kokkos::View<unsigned*> totals("totals", 3);
  trackgen::for_each_env(
      exec, trackgen::KernelOptions<>("embed::totals"), envs,
      KOKKOS_LAMBDA(const trackgen::Team<>& team, trackgen::Arena /*arena*/, int env) {
        const unsigned checksum = team.reduce(trackgen::Sum{}, tracks.count()(env), [&](int i) {
          unsigned bits = 0;
          memcpy(&bits, &tracks.left()(tracks.first_point(env) + i).x, sizeof bits);
          return bits;
        });
        team.single([&] {
          Kokkos::atomic_add(&totals(0), tracks.valid(env) ? 1U : 0U);
          Kokkos::atomic_add(&totals(1), static_cast<unsigned>(tracks.count()(env)));
          Kokkos::atomic_add(&totals(2), checksum);
        });
      });
  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), totals);
  std::cout << result(0) << " of " << envs << " tracks are sound, with " << result(1) << " points, checksum "
            << result(2) << '\n';
  return result(0) == envs ? 0 : 1;
}
