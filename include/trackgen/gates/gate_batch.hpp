#pragma once

// Gate courses for drones. See docs/gates.md.

#include <trackgen/track/track_batch.hpp>

namespace trackgen {

inline constexpr int max_course_gates = 64;

/// A generated course's path has this many points for each gate.
inline constexpr int path_points_per_gate = 16;

/// Four bars around a rectangular opening. Its own axes are x forward, y left and z up.
struct Gate {
  Vec3 position;  ///< of the opening's centre
  Quat orientation;
  Vec2 size;    ///< the opening's width and height
  float bar;    ///< how far the frame reaches beyond the opening, ...
  float depth;  ///< ... and how long it is along x
};

/// One gate course for each env, in flat Views, as a TrackBatch has tracks. Env e owns the gates from first_gate(e) on,
/// and the points from first_point(e) on. Those past its counts are NaN. Treat the Views as read-only.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class GateBatch : public detail::BatchParameters<MemorySpace> {
 public:
  using memory_space = MemorySpace;
  template <class T>
  using View = Kokkos::View<T*, MemorySpace>;

  GateBatch() = default;

  /// Allocates the batch, with no course in it.
  template <class ExecSpace>
  GateBatch(const ExecSpace& exec, int num_envs, int max_gates, int path_stride) {
    const detail::Call check(exec, "trackgen::GateBatch");
    check.between("num_envs", views_.num_envs = num_envs, 0, INT32_MAX);
    check.between("max_gates", views_.max_gates = max_gates, 1, max_course_gates);
    check.between("path_stride", views_.path_stride = path_stride, 1, detail::max_stride);
    detail::allocate_columns<MemorySpace>(exec, check.call(), views_);
    this->allocate_parameters(exec, check.call(), num_envs);
  }

  KOKKOS_FUNCTION int num_envs() const { return views_.num_envs; }
  KOKKOS_FUNCTION int max_gates() const { return views_.max_gates; }
  KOKKOS_FUNCTION int path_stride() const { return views_.path_stride; }
  KOKKOS_FUNCTION std::size_t first_gate(int env) const { return views_.first_row(detail::Group::gates, env); }
  KOKKOS_FUNCTION std::size_t first_point(int env) const { return views_.first_row(detail::Group::path, env); }
  KOKKOS_FUNCTION bool valid(int env) const { return views_.status(env) == TrackStatus::valid; }

  // Per gate, in the order of flight.
  KOKKOS_FUNCTION const View<Vec3>& position() const { return views_.position; }
  KOKKOS_FUNCTION const View<Quat>& orientation() const { return views_.orientation; }
  /// Width and height.
  KOKKOS_FUNCTION const View<Vec2>& size() const { return views_.size; }
  /// Bar and depth.
  KOKKOS_FUNCTION const View<Vec2>& frame() const { return views_.frame; }

  // Per point of the closed path, which begins before gate 0.
  KOKKOS_FUNCTION const View<Vec3>& path() const { return views_.path; }
  KOKKOS_FUNCTION const View<float>& arclength() const { return views_.arclength; }

  // Per env.
  KOKKOS_FUNCTION const View<std::int32_t>& count() const { return views_.count; }
  KOKKOS_FUNCTION const View<std::int32_t>& path_count() const { return views_.path_count; }
  /// Of the path.
  KOKKOS_FUNCTION const View<float>& length() const { return views_.length; }
  KOKKOS_FUNCTION const View<std::int32_t>& seed() const { return views_.seed; }
  KOKKOS_FUNCTION const View<std::int32_t>& attempts() const { return views_.attempts; }
  KOKKOS_FUNCTION const View<TrackStatus>& status() const { return views_.status; }
  /// For which the path was proven.
  KOKKOS_FUNCTION const View<float>& drone_radius() const { return views_.drone_radius; }

 private:
  friend struct detail::Access;

  KOKKOS_FORCEINLINE_FUNCTION const auto& inner() const { return views_; }

  detail::GateColumns<View> views_;
};

using HostGateBatch = GateBatch<Kokkos::HostSpace>;

/// Copies a batch to another of the same shape, in order on `exec`. Fence it before reading on the host.
template <class ExecSpace, class ToSpace, class FromSpace>
void deep_copy(const ExecSpace& exec, const GateBatch<ToSpace>& to, const GateBatch<FromSpace>& from) {
  const detail::Call check(exec, "trackgen::deep_copy");
  const auto shape = [](const auto& batch) {
    return std::to_string(batch.num_envs()) + " envs of " + std::to_string(batch.max_gates()) + " gates and " +
           std::to_string(batch.path_stride()) + " points";
  };
  if (to.num_envs() != from.num_envs() || to.max_gates() != from.max_gates() || to.path_stride() != from.path_stride())
    check.fail("to has " + shape(to), shape(from));
  detail::copy_columns(exec, detail::Access::inner(to), detail::Access::inner(from));
  detail::Parameterized::copy(exec, to, from);
}

}  // namespace trackgen
