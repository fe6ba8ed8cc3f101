#pragma once

// Walking along a road from piece to piece. Cut i joins the borders' points i, and piece i lies between that cut and
// the next. Unless the road is twisted each piece is convex, so a straight line leaves it once.

#include <trackgen/detail/query/borders.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline constexpr int no_piece = -1;

KOKKOS_FORCEINLINE_FUNCTION bool is_past_cut(const TrackView& track, int cut, Vec2 point) {
  const Vec2 right = track.right().points[cut];
  return cross(point - right, track.left().points[cut] - right) >= 0;
}

// By at least `margin` times each wall's length.
KOKKOS_FORCEINLINE_FUNCTION bool is_between_walls(const TrackView& track, int piece, Vec2 point, float margin = 0) {
  const auto on_left_of = [&](Vec2 from, Vec2 to) TRACKGEN_INLINE_LAMBDA {
    return cross(to - from, point - from) >= margin * squared_length(to - from);
  };
  const int next = track.next(piece);
  return on_left_of(track.right().points[piece], track.right().points[next]) &&
         on_left_of(track.left().points[next], track.left().points[piece]);
}

// The piece near `guess` between whose cuts the point lies, on the road or beside it.
KOKKOS_FORCEINLINE_FUNCTION int piece_abreast(const TrackView& track, Vec2 point, int guess) {
  const int farthest = max(64, track.count() / 16);
  int piece = guess;
  TRACKGEN_GPU_UNROLL(1)
  for (int steps = 0; steps < farthest; ++steps) {
    if (!is_past_cut(track, piece, point)) {
      piece = track.previous(piece);
    } else if (is_past_cut(track, track.next(piece), point)) {
      piece = track.next(piece);
    } else {
      return piece;
    }
  }
  return no_piece;
}

// The piece near `guess` that holds the point.
KOKKOS_FORCEINLINE_FUNCTION int piece_under(const TrackView& track, Vec2 point, int guess, float margin = 0) {
  const int piece = piece_abreast(track, point, guess);
  return piece != no_piece && is_between_walls(track, piece, point, margin) ? piece : no_piece;
}

// The piece in which the line from a point of this one ends, unless it leaves the road.
KOKKOS_FORCEINLINE_FUNCTION int piece_reached(const TrackView& track, int piece, Vec2 from, Vec2 to) {
  const bool forward = is_past_cut(track, track.next(piece), to);
  for (int steps = 0; steps < track.count(); ++steps) {
    const int cut = forward ? track.next(piece) : piece;
    if (is_past_cut(track, cut, to) != forward) return is_between_walls(track, piece, to) ? piece : no_piece;
    if (cross(to - from, track.left().points[cut] - from) * cross(to - from, track.right().points[cut] - from) > 0)
      break;
    piece = forward ? cut : track.previous(piece);
  }
  return no_piece;
}

// Whether the line between two points lies on the road, and leads from the stretch of the one's segment to that of
// the other's.
TRACKGEN_OUT_OF_LINE bool stays_on_road(const TrackView& track, Vec2 from, int from_segment, Vec2 to, int to_segment) {
  if (track.is_twisted() && !track.crosses()) {
    using P = HostPack;
    Parity start;
    bool leaves = false;
    for_each_border_segment<P>(track, [&](const SegmentPack<P>& wall, int number) TRACKGEN_INLINE_LAMBDA {
      start.add(from, wall);
      leaves |= any_lane(time_through_wall(wall.start - broadcast<P>(from), wall.end - broadcast<P>(from),
                                           P(number < track.count() ? -1.0F : 1.0F), broadcast<P>(to - from)) < never);
    });
    return start.inside() && !leaves;
  }
  const int first = piece_under(track, from, from_segment);
  const int last = piece_under(track, to, to_segment);
  return first != no_piece && last != no_piece && piece_reached(track, first, from, to) == last;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
