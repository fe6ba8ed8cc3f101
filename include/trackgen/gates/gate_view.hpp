#pragma once

#include <trackgen/detail/gates/gate_rows.hpp>
#include <trackgen/detail/query/track_geometry.hpp>

namespace trackgen {

/// An argument that takes a GateBatch in any memory. It does not keep the batch alive.
struct GateBatchRef : detail::GateBatchInfo {
  template <class MemorySpace>
  GateBatchRef(const GateBatch<MemorySpace>& batch) : GateBatchInfo() {
    rows = detail::GateRows(batch);
    storage = detail::info_of(batch.length());
  }
};

/// A drone's own axes are x forward, y left and z up.
struct DronePose {
  Vec3 position;
  Quat orientation{0, 0, 0, 1};  ///< from those axes to the world's, of any length but 0
};

namespace detail {
inline namespace TRACKGEN_ISA {

KOKKOS_FORCEINLINE_FUNCTION bool is_usable(Vec3 point) {
  return within(point.x, greatest_length) && within(point.y, greatest_length) && within(point.z, greatest_length);
}

// The part of a GateView that only the queries use.
class GateGeometry {
 public:
  GateGeometry() = default;

  template <template <class> class Array>
  KOKKOS_FORCEINLINE_FUNCTION GateGeometry(const GateColumns<Array>& courses, int env) {
    if (env < 0 || env >= courses.num_envs) return;
    const TrackStatus status = courses.status[env];
    if (status != TrackStatus::valid && status != TrackStatus::gates_clash && status != TrackStatus::path_blocked)
      return;
    const std::size_t first_gate = courses.first_row(Group::gates, env);
    const std::size_t first_point = courses.first_row(Group::path, env);
    count_ = courses.count[env];
    path_count_ = courses.path_count[env];
    position_ = {&courses.position[first_gate], count_};
    orientation_ = {&courses.orientation[first_gate], count_};
    size_ = {&courses.size[first_gate], count_};
    frame_ = {&courses.frame[first_gate], count_};
    path_ = {&courses.path[first_point], path_count_};
    arclength_ = {&courses.arclength[first_point], path_count_};
    length_ = courses.length[env];
    drone_radius_ = courses.drone_radius[env];
    reach_ = courses.reach[env];
    stamp_ = stamp_of(length_, courses.seed[env], courses.fingerprint[env]);
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3 center(int i) const { return position_[i]; }
  KOKKOS_FORCEINLINE_FUNCTION int next_gate(int i) const { return i + 1 < count_ ? i + 1 : 0; }
  KOKKOS_FORCEINLINE_FUNCTION int next_point(int i) const { return i + 1 < path_count_ ? i + 1 : 0; }
  KOKKOS_FORCEINLINE_FUNCTION bool has_path() const { return count_ > 0 && path_count_ > 1 && length_ > 0; }
  KOKKOS_FORCEINLINE_FUNCTION float start_of(int segment) const { return arclength_[segment]; }
  KOKKOS_FORCEINLINE_FUNCTION float end_of(int segment) const {
    return segment + 1 < path_count_ ? arclength_[segment + 1] : length_;
  }

  // A bit for each gate, among which are all that a sphere can touch on its way.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t gates_near(Vec3 from, Vec3 to, float radius) const {
    const Vec3 middle = 0.5F * (from + to);
    const float reach = 1.001F * (reach_ + radius + 0.5F * detail::length(to - from)) +
                        1e-6F * (abs(middle.x) + abs(middle.y) + abs(middle.z));
    std::uint64_t near = 0;
    for (int i = 0; i < count_; ++i) {
      const Vec3 apart = position_[i] - middle;
      near |= static_cast<std::uint64_t>(dot(apart, apart) <= reach * reach) << i;
    }
    return near;
  }

 protected:
  Span<const Vec3> position_;
  Span<const Quat> orientation_;
  Span<const Vec2> size_;
  Span<const Vec2> frame_;
  Span<const Vec3> path_;
  Span<const float> arclength_;
  int count_ = 0;
  int path_count_ = 0;
  float length_ = 0;
  float drone_radius_ = 0;
  float reach_ = 0;
  std::uint32_t stamp_ = 0;
};

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// One env's gate course, for the queries. Make it inside your kernel.
class GateView : public detail::GateGeometry {
 public:
  using GateGeometry::GateGeometry;

  /// Without a course.
  GateView() = default;

  template <class MemorySpace>
  KOKKOS_FORCEINLINE_FUNCTION GateView(const GateBatch<MemorySpace>& batch, int env)
      : GateGeometry(detail::Access::inner(batch), env) {}

  /// Whether the env has gates: a valid course, or an imported one that is flagged. Without them, every query gives a
  /// flagged result.
  KOKKOS_FORCEINLINE_FUNCTION bool ok() const { return count_ > 0; }
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }
  KOKKOS_FORCEINLINE_FUNCTION int path_count() const { return path_count_; }
  /// Of the path.
  KOKKOS_FORCEINLINE_FUNCTION float length() const { return length_; }
  KOKKOS_FORCEINLINE_FUNCTION float drone_radius() const { return drone_radius_; }
  /// Changes when the env gets another course.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t stamp() const { return stamp_; }

  /// For 0 <= i < count().
  KOKKOS_FORCEINLINE_FUNCTION Gate gate(int i) const {
    return {position_[i], orientation_[i], size_[i], frame_[i].x, frame_[i].y};
  }
  /// For 0 <= i < path_count().
  KOKKOS_FORCEINLINE_FUNCTION Vec3 point(int i) const { return path_[i]; }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
