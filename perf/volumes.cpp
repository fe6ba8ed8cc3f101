// Sampling a spherical shell at random points, on the default execution space.

#include <trackgen/volumes.hpp>

#include "benchmarks.hpp"

namespace trackgen::perf {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

Volume<> shell() {
  std::vector<Vec3i> voxels;
  for (int x = -118; x <= 118; ++x) {
    for (int y = -118; y <= 118; ++y) {
      for (int z = -118; z <= 118; ++z) {
        if (const int square = x * x + y * y + z * z; square >= 112 * 112 && square <= 118 * 118)
          voxels.push_back({x, y, z});
      }
    }
  }
  return Volume<>::from_voxels(Space(), Kokkos::View<Vec3i*, Kokkos::HostSpace>(voxels.data(), voxels.size()));
}

void time_shell(benchmark::State& state, bool adjoint) {
  constexpr int samples = 1000000;
  const Volume<> volume = shell();
  const auto data = random_view(volume.voxel_count(), [](auto random) { return random(); });
  const auto points = random_view(samples, [](auto random) {
    const float z = 2 * random() - 1;
    const Vec2 around = std::sqrt(1 - z * z) * detail::direction(detail::two_pi * random());
    return (113 + 4 * random()) * Vec3{around.x, around.y, z};
  });
  const auto values = random_view(samples, [](auto random) { return random(); });
  const auto gradients = VolumeAdjoint<float>::alloc(Space(), volume, samples);
  state.counters["voxels"] = volume.voxel_count();
  time_call(state, samples, [&](const Space& exec) {
    if (adjoint)
      return ops::volume_sample_index_adjoint(exec, volume, points, Filter::linear, data, 0.0F, values, gradients);
    ops::volume_sample_index(exec, volume, points, Filter::linear, data, 0.0F, values);
  });
}

}  // namespace

void add_volumes() {
  add("volume/linear/shell", [](benchmark::State& state) { time_shell(state, false); });
  add("volume/adjoint/shell", [](benchmark::State& state) { time_shell(state, true); });
}

}  // namespace trackgen::perf
