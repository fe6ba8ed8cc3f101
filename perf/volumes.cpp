// Sampling a spherical shell at random points, on the default execution space.

#include <trackgen/volumes.hpp>

#include "benchmarks.hpp"

namespace trackgen::perf {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

Kokkos::View<Vec3i*> shell() {
  std::vector<Vec3i> voxels;
  for (int x = -118; x <= 118; ++x) {
    for (int y = -118; y <= 118; ++y) {
      for (int z = -118; z <= 118; ++z) {
        if (const int square = x * x + y * y + z * z; square >= 112 * 112 && square <= 118 * 118)
          voxels.push_back({x, y, z});
      }
    }
  }
  return detail::to_view<Vec3i, Space::memory_space>(Space(), "shell", voxels.data(), voxels.size());
}

void time_building(benchmark::State& state, bool on_device) {
  const auto voxels = shell();
  const auto size = static_cast<int>(voxels.size());
  const VolumeBuilder<> builder(Space(), VolumeCapacity::for_box({-118, -118, -118}, {118, 118, 118}, size));
  time_call(state, size, [&](const Space& exec) {
    if (on_device) return builder.rebuild(exec, voxels);
    Volume<>::from_voxels(exec, voxels);
  });
}

void time_shell(benchmark::State& state, bool adjoint) {
  constexpr int samples = 1000000;
  const auto volume = Volume<>::from_voxels(Space(), shell());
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
  add("volume/rebuild/shell", [](benchmark::State& state) { time_building(state, true); });
  add("volume/from_voxels/shell", [](benchmark::State& state) { time_building(state, false); });
  compare("volume/rebuild/shell", "volume/from_voxels/shell");
  add("volume/linear/shell", [](benchmark::State& state) { time_shell(state, false); });
  add("volume/adjoint/shell", [](benchmark::State& state) { time_shell(state, true); });
}

}  // namespace trackgen::perf
