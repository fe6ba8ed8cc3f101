// A volume that follows a moving cloud of particles, without a trip to the host.

#include <trackgen/volumes.hpp>

#include <cstdio>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int particles = 1000;
  const Kokkos::View<trackgen::Vec3i*> voxels("voxels", particles);

  const auto capacity = trackgen::VolumeCapacity::for_box({0, 0, 0}, {499, 499, 9}, particles);
  const trackgen::VolumeBuilder<> builder(exec, capacity);
  for (int step = 0; step < 10; ++step) {
    Kokkos::parallel_for(
        "move", particles, KOKKOS_LAMBDA(int i) {
          voxels(i) = trackgen::Vec3i{i % 100 + 40 * step, i / 200, 0};
        });
    builder.rebuild(exec, voxels);  // builder.volume() now has these voxels
  }

  const auto usage = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), builder.usage());
  std::printf("%d voxels in %d leaves\n", usage(0).needed.voxels, usage(0).needed.leaves);
  return usage(0).fits == 1 ? 0 : 1;
}
