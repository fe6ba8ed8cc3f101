#pragma once

// A box against single walls, and the search for the nearest of them from a car's location.

#include <trackgen/detail/query/pieces.hpp>
#include <trackgen/query/shapes.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The unit normal towards the road, which is on the left of `along`. A segment without length has any.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> inward(BasicVec2<P> along) {
  return unit_or(left_of(along), broadcast<P>({1, 0}));
}

KOKKOS_FORCEINLINE_FUNCTION Vec2 inward(const BorderSegment& segment) {
  return inward(segment.on_left ? segment.start - segment.end : segment.end - segment.start);
}

// A segment against the box from -half to half.
template <class P>
struct BoxGap {
  P fraction;     // of the segment, to its nearest point to the corner that reaches farthest towards its line
  P from_start;   // squared distances: of the segment's start from the box, ...
  P from_corner;  // ... and of that corner from the segment
  // The least of the two. The segment's end is the next one's start. In an overlap, it is minus the square of
  // the least shift that ends it.
  P signed_square;

  KOKKOS_FORCEINLINE_FUNCTION BoxGap(BasicVec2<P> half_size, BasicVec2<P> start, BasicVec2<P> end) {
    const auto edge = end - start;
    const P inverse = inverse_square(edge);
    const P side = cross(start, edge);
    const BasicVec2<P> corner{select(side * edge.y < 0.0F, -half_size.x, half_size.x),
                              select(side * edge.x > 0.0F, -half_size.y, half_size.y)};
    fraction = foot_fraction(corner - start, edge, inverse);
    from_start = squared_length(beyond_box(half_size, start));
    from_corner = squared_length(corner - start - fraction * edge);
    signed_square = min(from_start, from_corner);
    // The overlaps along the three axes that could separate the two.
    const P along_normal = half_size.x * abs(edge.y) + half_size.y * abs(edge.x) - abs(side);
    const P along_sides = min(half_size.x - max(min(start.x, end.x), -max(start.x, end.x)),
                              half_size.y - max(min(start.y, end.y), -max(start.y, end.y)));
    if (const auto overlaps = min(along_sides, along_normal) > 0.0F; any_lane(overlaps))
      signed_square =
          select(overlaps, -min(along_sides * along_sides, along_normal * inverse * along_normal), signed_square);
  }
};

template <class P>
KOKKOS_FORCEINLINE_FUNCTION P signed_square_gap(const BoxFrame& box, const SegmentPack<P>& walls) {
  return BoxGap<P>(broadcast<P>(box.half), box.local(walls.start), box.local(walls.end)).signed_square;
}

// A box and a wall. P is float, or a pack of cars.
template <class P>
struct BoxAtWall {
  BasicVec2<P> center;
  BasicVec2<P> ahead;
  BasicVec2<P> half;
  BasicVec2<P> start;
  BasicVec2<P> end;
  P road;  // 1 if that is on the wall's left, or else -1

  // Where the two are parallel, rounding chooses the corner, so the wall's end is tried as well as its start.
  KOKKOS_FORCEINLINE_FUNCTION void touch(P& clearance, BasicVec2<P>& nearest, BasicVec2<P>& normal) const {
    const auto own_start = seen_along(ahead, start - center);
    const auto own_end = seen_along(ahead, end - center);
    const BoxGap<P> gap(half, own_start, own_end);
    const P from_end = squared_length(beyond_box(half, own_end));
    const P signed_square = min(gap.signed_square, from_end);
    const P fraction = select(gap.from_corner < min(gap.from_start, from_end), gap.fraction,
                              select(from_end < gap.from_start, P(1.0F), P(0.0F)));
    const P distance = sqrt(abs(signed_square));
    clearance = select(signed_square < 0.0F, -distance, distance);
    nearest = start + fraction * (end - start);
    const auto to_vertex = beyond_box(half, select(fraction == 0.0F, own_start, own_end));
    normal = inward(select(signed_square > 1e-30F && (fraction == 0.0F || fraction == 1.0F),
                           to_vertex.x * left_of(ahead) - to_vertex.y * ahead, road * (end - start)));
  }
};

KOKKOS_FORCEINLINE_FUNCTION Contact contact_between(const BoxFrame& box, const BorderSegment& wall) {
  Contact contact;
  BoxAtWall<float>{box.center, box.ahead, box.half, wall.start, wall.end, wall.on_left ? -1.0F : 1.0F}.touch(
      contact.clearance, contact.nearest, contact.normal);
  return contact;
}

// The line from a box on the road to its nearest wall lies on the road too. So the search goes from the piece under the
// box, a pack at a time, to the first cut on each side that is farther away than a wall.
template <class P>
class NearestWall {
  static constexpr int width = Lanes<P>::count;

 public:
  KOKKOS_FORCEINLINE_FUNCTION static bool suits(const TrackView& track) {
    return !track.crosses() && !track.is_twisted() && track.count() > width;
  }

  NearestWall() = default;

  KOKKOS_FORCEINLINE_FUNCTION NearestWall(const TrackView& track, const BoxFrame& box, int piece)
      : begin_(piece - width / 2) {
    try_walls(track, box, begin_);
  }

  // Returns whether the box is clear, and its wall was found before the search went round the whole loop.
  KOKKOS_FORCEINLINE_FUNCTION bool settle(const TrackView& track, const BoxFrame& box) {
    TRACKGEN_GPU_UNROLL(1)
    for (int end = begin_ + width;;) {
      const float square = least_.key();
      if (square <= 0) return false;
      const bool goes_on = !is_farther(track, box, end, square);
      if (!goes_on && is_farther(track, box, begin_, square)) return true;
      if (end - begin_ + width > track.count()) return false;
      goes_on ? end += width : begin_ -= width;
      try_walls(track, box, goes_on ? end - width : begin_);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION int number() const { return least_.index(); }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int wrapped(const TrackView& track, int i) {
    return i < 0 ? i + track.count() : i < track.count() ? i : i - track.count();
  }

  KOKKOS_FORCEINLINE_FUNCTION void try_walls(const TrackView& track, const BoxFrame& box, int first) {
    const int i = wrapped(track, first);
    const P numbers = border_numbers<P>(i, track.count(), true);
    least_.offer(signed_square_gap(box, segments_at<P>(track.left(), i, 0)), numbers);
    least_.offer(signed_square_gap(box, segments_at<P>(track.right(), i, 0)),
                 numbers + static_cast<float>(track.count()));
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool is_farther(const TrackView& track, const BoxFrame& box, int cut,
                                                     float square) {
    const Vec2 right = track.right().points[wrapped(track, cut)];
    const Vec2 across = track.left().points[wrapped(track, cut)] - right;
    const float size = squared_length(across);
    const float gap = abs(cross(right - box.center, across)) - box.half.x * abs(cross(box.ahead, across)) -
                      box.half.y * abs(dot(box.ahead, across)) - 1e-4F * size;
    return gap > 0 && gap * gap > 1.01F * square * size;
  }

  Least<P> least_;
  int begin_ = 0;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
