#pragma once

#include <trackgen/detail/track/track_rows.hpp>
#include <trackgen/fields/volume.hpp>

#include <vector>

namespace trackgen {

/// Lengths are in the track's units.
class BandOptions {
 public:
  explicit BandOptions(float voxel_size) : voxel_size_(voxel_size), band_(4 * voxel_size), height_(4 * voxel_size) {}

  /// How far the voxels reach beyond the road's edges; 4 voxels by default.
  BandOptions& band(float width) { return set(band_, width); }
  /// The voxels reach from z = 0 up to this, and every layer has the same values; 4 voxels by default.
  BandOptions& height(float top) { return set(height_, top); }
  /// 1 and 0.5 by default.
  BandOptions& friction(float on_road, float off_road) { return set(on_road_, on_road).set(off_road_, off_road); }

  float voxel_size() const { return voxel_size_; }
  float band() const { return band_; }
  float height() const { return height_; }
  float friction_on_road() const { return on_road_; }
  float friction_off_road() const { return off_road_; }

 private:
  BandOptions& set(float& field, float value) {
    field = value;
    return *this;
  }

  float voxel_size_;
  float band_;
  float height_;
  float on_road_ = 1;
  float off_road_ = 0.5F;
};

/// The road of one track and a band beside it, with two fields on one set of voxels.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct TrackVolume {
  Volume<MemorySpace> volume;
  Kokkos::View<float*, MemorySpace> distance;  ///< to the nearer edge, positive on the road
  Kokkos::View<float*, MemorySpace> friction;
  float distance_background = 0;  ///< minus the band
  float friction_background = 0;

  /// Trilinear, at a point in the world.
  KOKKOS_FORCEINLINE_FUNCTION float distance_at(Vec3 point) const {
    return volume.sample_index(volume.world_to_index(point), Filter::linear, distance, distance_background);
  }
  KOKKOS_FORCEINLINE_FUNCTION float friction_at(Vec3 point) const {
    return volume.sample_index(volume.world_to_index(point), Filter::linear, friction, friction_background);
  }

  std::size_t bytes() const { return volume.grid_bytes() + (distance.size() + friction.size()) * sizeof(float); }
};

namespace detail {

struct HostBand {
  HostGrid grid;
  std::vector<float> distance;
  std::vector<float> friction;
};

HostBand bake_band(const Check& check, const std::vector<Vec2>& left, const std::vector<Vec2>& right, bool crosses,
                   const BandOptions& options);

}  // namespace detail

/// Works on the host, and allocates and fences. An env without a drivable track throws std::invalid_argument.
template <class ExecSpace, class TrackSpace>
TrackVolume<typename ExecSpace::memory_space> bake_volume(const ExecSpace& exec, const TrackBatch<TrackSpace>& tracks,
                                                          int env, const BandOptions& options) {
  using MemorySpace = typename ExecSpace::memory_space;
  const detail::Call check(exec, "trackgen::bake_volume");
  check.between("env", env, 0, tracks.num_envs() - 1);
  exec.fence();
  const auto read = [&](const auto& view, std::size_t first, std::size_t count) {
    using T = typename std::decay_t<decltype(view)>::value_type;
    return detail::to_vector<T>(check, "tracks", Kokkos::subview(view, std::pair(first, first + count)));
  };
  const TrackStatus status = read(tracks.status(), env, 1)[0];
  if (!is_drivable(status))
    check.fail("the status of env " + std::to_string(env) + " is " + name(status), "valid or crossing");
  const int count = read(tracks.count(), env, 1)[0];
  const detail::HostBand band = detail::bake_band(
      check, read(tracks.left(), tracks.first_point(env), count), read(tracks.right(), tracks.first_point(env), count),
      status == TrackStatus::crossing || read(tracks.bridges(), env, 1)[0] > 0, options);
  const auto upload = [&](const char* label, const std::vector<float>& values) {
    return detail::to_view<float, MemorySpace>(exec, label, values.data(), values.size());
  };
  return {detail::Access::make<Volume<MemorySpace>>(exec, band.grid),
          upload("trackgen::TrackVolume::distance", band.distance),
          upload("trackgen::TrackVolume::friction", band.friction), -options.band(), options.friction_off_road()};
}

}  // namespace trackgen
