#pragma once

// Where a drone is along a course's path, and what it has ahead.

#include <trackgen/gates/gate_view.hpp>

namespace trackgen {

/// The nearest point of the path. By default it is flagged, and as a hint says nothing.
struct PathLocation {
  float arclength = NAN;  ///< in [0, length)
  float distance = NAN;
  std::int32_t segment = -1;
  std::uint32_t stamp = 0;  // of the course, for the library's own use

  KOKKOS_FORCEINLINE_FUNCTION bool ok() const { return segment >= 0; }
};

/// A gate that is ahead has its centre, its forward axis and its up axis, all in the drone's axes, and then its width
/// and height.
inline constexpr int values_per_gate = 11;

namespace detail {
inline namespace TRACKGEN_ISA {

struct Foot {
  float square;  // of the distance
  float fraction;
};

KOKKOS_FORCEINLINE_FUNCTION Foot foot_on(const GateView& course, int segment, Vec3 position) {
  const Vec3 offset = position - course.point(segment);
  const Vec3 edge = course.point(course.next_point(segment)) - course.point(segment);
  const float square = max(dot(edge, edge), 1e-30F);
  const float fraction = clamp(dot(offset, edge), 0, square) / square;
  const Vec3 rest = offset - fraction * edge;
  return {dot(rest, rest), fraction};
}

TRACKGEN_OUT_OF_LINE int nearest_on_path(const GateView& course, Vec3 position) {
  int nearest = 0;
  float least = FLT_MAX;
  for (int i = 0; i < course.path_count(); ++i) {
    const float square = foot_on(course, i, position).square;
    nearest = square < least ? i : nearest;
    least = min(square, least);
  }
  return nearest;
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// With the drone's previous location as the hint, this is the nearest point of that stretch of the path, so the drone
/// keeps to its own where two of them cross.
KOKKOS_FORCEINLINE_FUNCTION PathLocation localize(const GateView& course, Vec3 position,
                                                  const PathLocation& hint = {}) {
  if (!course.has_path() || !detail::is_usable(position)) return {};
  const int count = course.path_count();
  const bool is_hint =
      hint.stamp == course.stamp() && static_cast<unsigned>(hint.segment) < static_cast<unsigned>(count);
  int segment = is_hint ? hint.segment : detail::nearest_on_path(course, position);
  detail::Foot foot = detail::foot_on(course, segment, position);
  const auto moves_to = [&](int other) TRACKGEN_INLINE_LAMBDA {
    const detail::Foot there = detail::foot_on(course, other, position);
    if (there.square >= foot.square) return false;
    foot = there;
    segment = other;
    return true;
  };
  while (moves_to(course.next_point(segment)) || moves_to((segment > 0 ? segment : count) - 1)) continue;
  const float start = course.start_of(segment);
  const float arclength = start + foot.fraction * (course.end_of(segment) - start);
  return {arclength < course.length() ? arclength : 0, detail::sqrt(foot.square), segment, course.stamp()};
}

/// The path's point at any arc length, facing along it. It is NaN without a path, or for a NaN.
KOKKOS_FORCEINLINE_FUNCTION DronePose place(const GateView& course, float arclength) {
  if (!course.has_path() || !detail::within(arclength, detail::greatest_length))
    return {{NAN, NAN, NAN}, {NAN, NAN, NAN, NAN}};
  const float s = arclength - detail::floor(arclength / course.length()) * course.length();
  int low = 0;
  for (int high = course.path_count() - 1; low < high;) {
    const int middle = (low + high + 1) / 2;
    course.start_of(middle) <= s ? low = middle : high = middle - 1;
  }
  const Vec3 edge = course.point(course.next_point(low)) - course.point(low);
  const float run = detail::max(course.end_of(low) - course.start_of(low), 1e-20F);
  return {course.point(low) + (detail::clamp(s - course.start_of(low), 0, run) / run) * edge,
          detail::orientation_along(edge, 0)};
}

/// Writes values_per_gate for each of this many gates, from `next_gate` on. They are all NaN for a flagged drone.
KOKKOS_FORCEINLINE_FUNCTION void look_ahead(const GateView& course, const DronePose& pose, int next_gate, int gates,
                                            float* out) {
  const Quat q = pose.orientation;
  if (next_gate < 0 || next_gate >= course.count() || !detail::is_usable(pose.position) ||
      !detail::is_usable(Vec3{q.x, q.y, q.z}) || !detail::within(q.w, detail::greatest_length) ||
      q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w < 1e-20F) {
    for (int k = 0; k < values_per_gate * gates; ++k) out[k] = NAN;
    return;
  }
  const detail::Axes own = detail::axes_of(q);
  for (int k = 0; k < gates; ++k, next_gate = course.next_gate(next_gate)) {
    const Gate gate = course.gate(next_gate);
    const detail::Axes axes = detail::axes_of(gate.orientation);
    const Vec3 seen[] = {own.seen(gate.position - pose.position), own.seen(axes.forward), own.seen(axes.up)};
    for (const Vec3& v : seen) {
      *out++ = v.x;
      *out++ = v.y;
      *out++ = v.z;
    }
    *out++ = gate.size.x;
    *out++ = gate.size.y;
  }
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
