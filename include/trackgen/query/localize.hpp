#pragma once

#include <trackgen/detail/query/segments.hpp>
#include <trackgen/query/track_view.hpp>

namespace trackgen {

/// A pose in the track's own coordinates. By default it is flagged, and as a hint says nothing.
struct Location {
  float arclength = NAN;      ///< in [0, length)
  float lateral = NAN;        ///< the distance from the centerline, positive to the left
  float heading_error = NAN;  ///< from the segment's direction, in [-pi, pi], positive to the left
  std::int32_t segment = -1;
  std::int32_t shortcut = 0;  ///< 1 if the car has just come to another stretch by leaving the road

  // For the library's own use.
  std::uint32_t stamp = 0;  // of the track
  float road_width = 0;     // when it was last looked up

  KOKKOS_FORCEINLINE_FUNCTION bool ok() const { return segment >= 0; }
};

namespace detail {
inline namespace TRACKGEN_ISA {

// Whether the location is on this track, and not one that the env had earlier.
KOKKOS_FORCEINLINE_FUNCTION bool is_hint_for(const Location& at, const TrackView& track) {
  return static_cast<unsigned>(at.segment) < static_cast<unsigned>(track.count()) && at.stamp == track.stamp();
}

KOKKOS_FORCEINLINE_FUNCTION bool belongs(const Location& at, const TrackView& track) {
  return is_hint_for(at, track) && within(at.arclength, track.length());
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION int nearest_segment(const TrackView& track, Vec2 point) {
  Least<P> nearest;
  for_each_segment<P>(track.center(), [&](const SegmentPack<P>& pack) TRACKGEN_INLINE_LAMBDA {
    nearest.offer_next(squared_distance_to_segment(broadcast<P>(point) - pack.start, pack.end - pack.start),
                       pack.first);
  });
  return nearest.index();
}

// A segment from which going downhill ends where a full scan does. The nearest segment has an end that is not
// much farther than the nearest vertex, and vertices are far cheaper to compare.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION int start_without_hint(const TrackView& track, Vec2 point) {
  if constexpr (Lanes<P>::count > 1) {
    Least<P> nearest;
    P runner_up = FLT_MAX;
    P longest = 0.0F;
    for_each_segment<P>(track.center(), [&](const SegmentPack<P>& pack) TRACKGEN_INLINE_LAMBDA {
      const P square = squared_length(pack.start - broadcast<P>(point));
      runner_up = min(runner_up, max(square, nearest.keys));
      nearest.offer_next(square, pack.first);
      longest = max(longest, squared_length(pack.end - pack.start));
    });
    const float limit = 1.001F * (nearest.key() + greatest_lane(longest) / 4);
    const auto near = nearest.keys <= limit;
    const float first = least_lane(select(near, nearest.indices, P(FLT_MAX)));
    if (!any_lane((near && nearest.indices > first + 1) || runner_up <= limit)) return static_cast<int>(first);
  }
  return nearest_segment<P>(track, point);
}

// How many segments on the point would be if the hint's segment went on straight. This leap keeps the cost from
// growing with the number of points. A short segment leaps no farther than an average one.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P leap_from(BasicVec2<P> start, BasicVec2<P> end, BasicVec2<P> point, P count, P lap) {
  const P scale = count * count;
  const P ahead =
      dot(point - start, end - start) * scale / max(squared_length(end - start) * scale, lap * lap + 1e-12F);
  return floor(min(max(ahead, -0.25F * count), 0.25F * count));
}

KOKKOS_FORCEINLINE_FUNCTION int segment_after(int segment, float steps, int count) {
  const int i = segment + static_cast<int>(steps);
  return i + (i < 0 ? count : 0) - (i >= count ? count : 0);
}

// A car at one segment of the centerline. P is float, or a pack of cars.
template <class P>
struct AtSegment {
  BasicVec2<P> points[4];  // the segment runs from the second to the third
  BasicVec2<P> position;
  P heading;
  P start;  // arc lengths
  P end;
  P lap;

  // 0 if the segment is nearer than its neighbours, or else the way to the nearest. As in a scan, the lower
  // index wins a tie.
  KOKKOS_FORCEINLINE_FUNCTION P downhill() const {
    P squares[3];
    for (int k = 0; k < 3; ++k)
      squares[k] = squared_distance_to_segment(position - points[k], points[k + 1] - points[k]);
    const auto back = squares[0] < squares[1] || (squares[0] == squares[1] && start > 0.0F);
    const auto on = squares[2] < squares[1] || (squares[2] == squares[1] && end == lap);
    const auto rather_on = squares[2] < squares[0] || (squares[2] == squares[0] && (start == 0.0F || end == lap));
    return select(on && (!back || rather_on), P(1.0F), select(back, P(-1.0F), P(0.0F)));
  }

  KOKKOS_FORCEINLINE_FUNCTION void locate(P& arclength, P& lateral, P& heading_error) const {
    const auto edge = points[2] - points[1];
    const auto offset = position - points[1];
    const P fraction = foot_fraction(offset, edge, inverse_square(edge));
    const auto aside = offset - fraction * edge;
    P side = cross(edge, aside);
    // Beyond an end, the side is that of the corner's bisector. Up to a right angle, the segment's own is the same.
    const auto other = select(fraction < 0.5F, points[1] - points[0], points[3] - points[2]);
    if (const auto sharp = dot(edge, other) <= 0.0F && (fraction == 0.0F || fraction == 1.0F); any_lane(sharp))
      side = select(sharp, cross(unit(edge) + unit(other), aside), side);
    arclength = start + fraction * (end - start);
    arclength = select(arclength < lap, arclength, P(0.0F));
    lateral = select(side < 0.0F, -length(aside), length(aside)) + 0.0F;
    heading_error = wrap_angle(heading - angle_of(edge));
  }
};

KOKKOS_FORCEINLINE_FUNCTION AtSegment<float> at_segment(const TrackView& track, Pose pose, int i) {
  const int next = track.next(i);
  return {{track.point(track.previous(i)), track.point(i), track.point(next), track.point(track.next(next))},
          pose.position,
          pose.heading,
          track.start_of(i),
          track.end_of(i),
          track.length()};
}

KOKKOS_FORCEINLINE_FUNCTION Location descend(const TrackView& track, Pose pose, int i) {
  // The bound matters only if the arc lengths are wrong.
  for (int steps = 0;; ++steps) {
    const AtSegment<float> here = at_segment(track, pose, i);
    if (const float way = here.downhill(); way != 0 && steps < track.count()) {
      i = segment_after(i, way, track.count());
      continue;
    }
    Location at{0, 0, 0, i, 0, track.stamp()};
    here.locate(at.arclength, at.lateral, at.heading_error);
    return at;
  }
}

// Whether a car is within a road's width of its hint's stretch. That width is kept in `at`, since the borders are
// seldom in the cache.
KOKKOS_FORCEINLINE_FUNCTION bool follows(const TrackView& track, const Location& hint, Location& at) {
  at.road_width = hint.road_width;
  if (abs(at.lateral) <= at.road_width) return true;
  at.road_width = length(track.left().points[at.segment] - track.right().points[at.segment]);
  return abs(at.lateral) <= at.road_width;
}

KOKKOS_FORCEINLINE_FUNCTION Location scan_for(const TrackView& track, Pose pose) {
  return descend(track, pose, start_without_hint<HostPack>(track, pose.position));
}

// For a car that does not follow. If it was still on the road a step ago, that was just a long step.
KOKKOS_FORCEINLINE_FUNCTION Location marked(Location scanned, const Location& hint, const Location& downhill) {
  scanned.shortcut = scanned.segment != downhill.segment && abs(hint.lateral) > downhill.road_width / 2 ? 1 : 0;
  return scanned;
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// The nearest point of the centerline's segments. With the car's previous location as the hint, it is the nearest
/// of that stretch of road. A hint is ignored if it is from another track, or if the car is a road's width from it.
KOKKOS_FORCEINLINE_FUNCTION Location localize(const TrackView& track, Pose pose, const Location& hint = {}) {
  if (!track.ok() || !detail::is_usable(pose)) return {};
  if (detail::is_hint_for(hint, track)) {
    const float leap = detail::leap_from(track.point(hint.segment), track.point(track.next(hint.segment)),
                                         pose.position, static_cast<float>(track.count()), track.length());
    Location at = detail::descend(track, pose, detail::segment_after(hint.segment, leap, track.count()));
    return detail::follows(track, hint, at) ? at : detail::marked(detail::scan_for(track, pose), hint, at);
  }
  return detail::scan_for(track, pose);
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
