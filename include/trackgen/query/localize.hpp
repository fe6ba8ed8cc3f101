#pragma once

#include <trackgen/detail/query/branch.hpp>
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
    constexpr int width = Lanes<P>::count;
    if (track.count() < width || track.longest_run() == 0) return nearest_segment<P>(track, point);
    Least<P> nearest;
    P runner_up = FLT_MAX;
    // The last pack overlaps the one before, so a vertex may come twice, but in another lane.
    const int last = track.count() - width;
    const auto offer = [&](int i, P indices) TRACKGEN_INLINE_LAMBDA {
      const P square = squared_length(Lanes<P>::load_pairs(track.center().points.run(i, width)) - broadcast<P>(point));
      runner_up = min(runner_up, max(square, nearest.keys));
      nearest.offer_later(square, indices);
    };
    P indices = lane_index<P>(0);
    for (int i = 0; i < last; i += width, indices = indices + float{width}) offer(i, indices);
    offer(last, lane_index<P>(last));
    const float limit = 1.001F * (nearest.key() + track.longest_run() * track.longest_run() / 4);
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

// The tangent of half the turn from one segment to the next, positive to the left.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P half_turn(BasicVec2<P> in, BasicVec2<P> out) {
  const P both = sqrt(squared_length(in) * squared_length(out));
  return cross(in, out) / max(both + dot(in, out), 1e-6F * both + 1e-30F);
}

// A car at one segment of the centerline. P is float, or a pack of cars.
//
// A segment owns the strip between the bisectors of its two corners, and its arc length is spread evenly from the one
// to the other at each distance from it. That of the nearest point would stand still on the outside of a corner, and
// jump on the inside.
template <class P>
struct AtSegment {
  BasicVec2<P> points[4];  // the segment runs from the second to the third
  BasicVec2<P> position;
  P heading;
  P start;  // arc lengths
  P end;
  P lap;

  // 0 if the segment is nearer than its neighbours, or else the way to the nearest. Outside a corner its bisector
  // decides, and elsewhere the lower index wins a tie, as in a scan.
  KOKKOS_FORCEINLINE_FUNCTION P downhill() const {
    P squares[3];
    P inverses[3];
    for (int k = 0; k < 3; ++k) {
      inverses[k] = inverse_square(edge(k));
      squares[k] = squared_distance_to_segment(position - points[k], edge(k), inverses[k]);
    }
    // Whether the segment that ends at this corner has the car, and not the one that begins there.
    const auto before = [&](int corner, auto wraps) TRACKGEN_INLINE_LAMBDA {
      const P past_end = dot(position - points[corner], edge(corner - 1));
      const P past_start = dot(position - points[corner], edge(corner));
      const auto outside = past_end >= 0.0F && past_start <= 0.0F;
      const P earlier = select(outside, past_end * inverses[corner - 1] * past_end, squares[corner - 1]);
      const P later = select(outside, past_start * inverses[corner] * past_start, squares[corner]);
      return earlier < later || (earlier == later && !(outside || wraps));
    };
    const auto back = before(1, start == 0.0F);
    const auto on = !before(2, end == lap);
    const auto rather_on = squares[2] < squares[0] || (squares[2] == squares[0] && (start == 0.0F || end == lap));
    return select(on && (!back || rather_on), P(1.0F), select(back, P(-1.0F), P(0.0F)));
  }

  KOKKOS_FORCEINLINE_FUNCTION void locate(P& arclength, P& lateral, P& heading_error) const {
    const auto offset = position - points[1];
    const auto seen = seen_along(edge(1), offset);
    const P entry = seen.y * half_turn(edge(0), edge(1));
    const P strip = max(squared_length(edge(1)) - entry - seen.y * half_turn(edge(1), edge(2)), P(1e-30F));
    const P fraction = min(max(seen.x - entry, P(0.0F)), strip) / strip;
    // Short of the end, so that the arc length names this segment again.
    arclength = max(min(start + fraction * (end - start), end * (1 - 0x1p-24F)), start);
    arclength = select(arclength < lap, arclength, P(0.0F));
    const P distance = sqrt(squared_distance_to_segment(offset, edge(1)));
    lateral = select(seen.y < 0.0F, -distance, distance) + 0.0F;
    heading_error = wrap_angle(heading - angle_of(edge(1)));
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> edge(int k) const { return points[k + 1] - points[k]; }
};

// The inverse of AtSegment::locate.
KOKKOS_FORCEINLINE_FUNCTION Vec2 position_at(const TrackView& track, Station at, float lateral) {
  const Vec2 start = track.point(at.segment);
  const Vec2 edge = track.point(at.next) - start;
  const float lean = at.mix(half_turn(start - track.point(track.previous(at.segment)), edge),
                            -half_turn(edge, track.point(track.next(at.next)) - track.point(at.next)));
  const float size = length(edge);
  float height = lateral;
  // Outside a corner, the lateral offset is the distance from its vertex.
  if (const float foot = at.fraction * size + lateral * lean; foot < 0 || foot > size) {
    const float from_vertex = (foot < 0 ? at.fraction : at.fraction - 1) * size;
    const float slant = 1 + lean * lean;
    const float root = sqrt(max(lateral * lateral * slant - from_vertex * from_vertex, 0.0F));
    height = ((lateral < 0 ? -root : root) - from_vertex * lean) / slant;
  }
  const Vec2 ahead = unit(edge);
  return start + at.fraction * edge + height * (left_of(ahead) + lean * ahead);
}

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

// Where the search for a car without a hint begins.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION int first_guess(const TrackView& track, Pose pose) {
  const int branch = track.crosses() ? branch_faced(track, pose) : no_piece;
  return branch != no_piece ? branch : start_without_hint<P>(track, pose.position);
}

TRACKGEN_OUT_OF_LINE Location scan_for(const TrackView& track, Pose pose) {
  const int i = first_guess<HostPack>(track, pose);
  const float step_back = leap_from(track.point(i), track.point(track.next(i)), pose.position, 1.0F, track.length());
  return descend(track, pose, segment_after(i, step_back, track.count()));
}

// For a car that is not on its hint's stretch. If it kept to the road all the way, that was just a long step.
KOKKOS_FORCEINLINE_FUNCTION void note_shortcut(const TrackView& track, Pose pose, const Location& hint, Location& at) {
  if (!belongs(hint, track) || !within(hint.lateral, greatest_length)) return;
  const Vec2 before = position_at(track, track.station(hint.arclength), hint.lateral);
  at.shortcut = stays_on_road(track, before, hint.segment, pose.position, at.segment) ? 0 : 1;
}

// For a car that does not follow.
TRACKGEN_OUT_OF_LINE Location relocate(const TrackView& track, Pose pose, const Location& hint, int downhill) {
  Location at = scan_for(track, pose);
  if (at.segment != downhill) note_shortcut(track, pose, hint, at);
  return at;
}

// The piece of road from which a walk finds all the walls that matter to a car. `segment` is -1 without a hint.
KOKKOS_FORCEINLINE_FUNCTION int foothold(const TrackView& track, Pose pose, int segment, float margin = 0) {
  if (track.is_twisted() && !track.crosses()) return no_piece;
  TRACKGEN_GPU_UNROLL(1)
  for (bool hinted = segment >= 0;; hinted = false) {
    const int piece = piece_under(track, pose.position, hinted ? segment : scan_for(track, pose).segment, margin);
    // A hint keeps to its stretch for a while after the car has come to another.
    if (piece != no_piece || !hinted || track.crosses()) return piece;
  }
}

KOKKOS_FORCEINLINE_FUNCTION int segment_of(const Location& hint, const TrackView& track) {
  return is_hint_for(hint, track) ? hint.segment : -1;
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Where a car is beside the nearest of the centerline's segments. With its previous location as the hint, that is the
/// nearest of that stretch of road. A hint is ignored if it is from another track, or if the car is a road's width from
/// it.
KOKKOS_FORCEINLINE_FUNCTION Location localize(const TrackView& track, Pose pose, const Location& hint = {}) {
  if (!track.ok() || !detail::is_usable(pose)) return {};
  if (detail::is_hint_for(hint, track)) {
    const float leap = detail::leap_from(track.point(hint.segment), track.point(track.next(hint.segment)),
                                         pose.position, static_cast<float>(track.count()), track.length());
    Location at = detail::descend(track, pose, detail::segment_after(hint.segment, leap, track.count()));
    return detail::follows(track, hint, at) ? at : detail::relocate(track, pose, hint, at.segment);
  }
  return detail::scan_for(track, pose);
}

/// The inverse of localize, for any arc length. A flagged pose is NaN.
KOKKOS_FORCEINLINE_FUNCTION Pose place(const TrackView& track, float arclength, float lateral = 0,
                                       float heading_error = 0) {
  if (!track.ok() || !detail::is_usable(Pose{{arclength, lateral}, heading_error})) return {{NAN, NAN}, NAN};
  const detail::Station at = track.station(arclength);
  return {detail::position_at(track, at, lateral),
          detail::wrap_angle(detail::angle_of(track.point(at.next) - track.point(at.segment)) + heading_error)};
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
