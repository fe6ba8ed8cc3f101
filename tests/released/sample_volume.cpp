#include <trackgen/volumes.hpp>

#include <cstdio>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  const Kokkos::View<trackgen::Vec3i*, Kokkos::HostSpace> voxels("voxels", 2);
  voxels(1) = {1, 0, 0};
  const auto volume = trackgen::Volume<>::from_voxels(exec, voxels);

  const Kokkos::View<float*> data("data", volume.voxel_count());
  Kokkos::parallel_for(
      "fill", 2, KOKKOS_LAMBDA(int x) {
        data(volume.lookup({x, 0, 0})) = 10.0F * static_cast<float>(x);
      });

  float value = 0;
  Kokkos::parallel_reduce(
      "sample", 1,
      KOKKOS_LAMBDA(int, float& sum) {
        sum += volume.sample_index({0.5F, 0, 0}, trackgen::Filter::linear, data, 0.0F);
      },
      value);
  std::printf("%.1f\n", value);
}
