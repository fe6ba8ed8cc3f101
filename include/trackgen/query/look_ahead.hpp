#pragma once

#include <trackgen/query/localize.hpp>

namespace trackgen {

/// Points of the centerline, the first abreast of the car and each next one `spacing` further on.
struct LookAhead {
  /// A point's x (forward) and y (left) in the car's frame, its left and right width, and its curvature.
  static constexpr int values_per_point = 5;
  std::int32_t points = 10;
  float spacing = 0.1F;

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return values_per_point * points; }
};

inline namespace TRACKGEN_ISA {

/// Writes ahead.size() values, point after point. They are all NaN for a flagged car.
KOKKOS_FORCEINLINE_FUNCTION void look_ahead(const TrackView& track, Pose pose, const Location& at, LookAhead ahead,
                                            float* out) {
  if (!detail::belongs(at, track) || !detail::is_usable(pose)) {
    for (int k = 0; k < ahead.size(); ++k) out[k] = NAN;
    return;
  }
  const Vec2 forward = detail::facing(pose.heading);
  for (int k = 0; k < ahead.points; ++k, out += LookAhead::values_per_point) {
    const detail::Station s = track.station(at.arclength + static_cast<float>(k) * ahead.spacing);
    const Vec2 point = detail::seen_along(forward, s.mix(track.point(s.segment), track.point(s.next)) - pose.position);
    out[0] = point.x;
    out[1] = point.y;
    out[2] = s.mix(track.left_width(s.segment), track.left_width(s.next));
    out[3] = s.mix(track.right_width(s.segment), track.right_width(s.next));
    out[4] = s.mix(track.curvature(s.segment), track.curvature(s.next));
  }
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
