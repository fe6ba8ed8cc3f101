#pragma once

#include <trackgen/query/segments.hpp>
#include <trackgen/query/track_view.hpp>

namespace trackgen {

/// A pose in the track's own coordinates. By default it is flagged, and as a hint says nothing.
struct Location {
  float arclength = NAN;      ///< in [0, length)
  float lateral = NAN;        ///< the distance from the centerline, positive to the left
  float heading_error = NAN;  ///< from the segment's direction, in [-pi, pi], positive to the left
  std::int32_t segment = -1;
  std::uint32_t stamp = 0;  ///< of the track

  KOKKOS_FORCEINLINE_FUNCTION bool ok() const { return segment >= 0; }
};

namespace detail {
inline namespace TRACKGEN_ISA {

// Whether the location is on this track, and not one that the env had earlier.
KOKKOS_FORCEINLINE_FUNCTION bool belongs(const Location& at, const TrackView& track) {
  return at.segment >= 0 && at.segment < track.count() && at.stamp == track.stamp() &&
         within(at.arclength, track.length()) && within(at.lateral, 4 * greatest_length);
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION int nearest_segment(const TrackView& track, Vec2 point) {
  Least<P> nearest;
  for_each_segment<P>(track.center(), [&](const SegmentPack<P>& pack) TRACKGEN_INLINE_LAMBDA {
    nearest.offer(squared_distance_to_segment(broadcast<P>(point) - pack.start, pack.end - pack.start), pack.first);
  });
  return nearest.index();
}

// Goes downhill along the centerline, from where the point would be if the hint's segment went on straight.
// That first leap keeps the cost from growing with the number of points.
KOKKOS_FORCEINLINE_FUNCTION int nearest_segment_from(const TrackView& track, Vec2 point, int hint) {
  const Vec2 edge = track.point(track.next(hint)) - track.point(hint);
  const float ahead = dot(point - track.point(hint), edge) / max(track.end_of(hint) - track.start_of(hint), 1e-10F);
  const auto square = [&](int i, int next) TRACKGEN_INLINE_LAMBDA {
    return squared_distance_to_segment(point - track.point(i), track.point(next) - track.point(i));
  };
  for (int i = track.segment_at(track.wrap(track.start_of(hint) + ahead));;) {
    const int before = track.previous(i);
    const int after = track.next(i);
    const float behind = square(before, i);
    const float here = square(i, after);
    const float beyond = square(after, track.next(after));
    if (here < min(behind, beyond)) return i;
    // As in a scan, the lower index wins a tie.
    const bool back = behind < here || (behind == here && before < i);
    const bool on = beyond < here || (beyond == here && after < i);
    if (!back && !on) return i;
    i = on && (!back || beyond < behind) ? after : before;
  }
}

KOKKOS_FORCEINLINE_FUNCTION Location locate_on(const TrackView& track, Pose pose, int i) {
  const int next = track.next(i);
  const Vec2 edge = track.point(next) - track.point(i);
  const Vec2 offset = pose.position - track.point(i);
  const float fraction = foot_fraction(offset, edge, inverse_square(edge));
  const Vec2 aside = offset - fraction * edge;
  float side = cross(edge, aside);
  // Beyond an end, the side is that of the corner's bisector. Up to a right angle, the segment's own is the same.
  const Vec2 other = fraction < 0.5F ? track.point(i) - track.point(track.previous(i))
                                     : track.point(track.next(next)) - track.point(next);
  if (dot(edge, other) <= 0 && (fraction == 0 || fraction == 1)) side = cross(unit(edge) + unit(other), aside);
  const float arclength = track.start_of(i) + fraction * (track.end_of(i) - track.start_of(i));
  return {arclength < track.length() ? arclength : 0, ::copysignf(length(aside), side) + 0.0F,
          wrap_angle(pose.heading - angle_of(edge)), i, track.stamp()};
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// The nearest point of the centerline's segments. With the car's previous location as the hint, it is the nearest
/// of that stretch of road. A hint is ignored if it is from another track, or if the car has since leapt off the road.
KOKKOS_FORCEINLINE_FUNCTION Location localize(const TrackView& track, Pose pose, const Location& hint = {}) {
  if (!track.ok() || !detail::is_usable(pose)) return {};
  if (detail::belongs(hint, track)) {
    const Location at =
        detail::locate_on(track, pose, detail::nearest_segment_from(track, pose.position, hint.segment));
    const float leap = detail::abs(at.lateral) - detail::abs(hint.lateral);
    const Vec2 across = track.left().points[at.segment] - track.right().points[at.segment];
    if (leap * detail::abs(leap) <= detail::squared_length(across)) return at;
  }
  return detail::locate_on(track, pose, detail::nearest_segment<detail::HostPack>(track, pose.position));
}

/// The inverse of localize, for any arc length. A flagged pose is NaN.
KOKKOS_FORCEINLINE_FUNCTION Pose place(const TrackView& track, float arclength, float lateral = 0,
                                       float heading_error = 0) {
  if (!track.ok() || !detail::is_usable(Pose{{arclength, lateral}, heading_error})) return {{NAN, NAN}, NAN};
  const detail::Station at = track.station(arclength);
  const Vec2 edge = track.point(at.next) - track.point(at.segment);
  return {track.point(at.segment) + at.fraction * edge + lateral * detail::left_of(detail::unit(edge)),
          detail::wrap_angle(detail::angle_of(edge) + heading_error)};
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
