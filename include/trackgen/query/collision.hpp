#pragma once

// Exact collision with a road's borders.

#include <trackgen/detail/query/box_and_wall.hpp>
#include <trackgen/query/border_index.hpp>
#include <trackgen/query/localize.hpp>
#include <trackgen/query/shapes.hpp>

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

// The contact of the least clear of some points, which lie within `radius` of the center.
template <class P, class Search, int Count>
KOKKOS_FORCEINLINE_FUNCTION Contact collide_points(const Search& borders, Vec2 center, float radius,
                                                   const Vec2 (&points)[Count]) {
  Least<P> nearest[Count];
  Parity parities[Count];
  const auto visit = [&](const SegmentPack<P>& pack, P numbers, auto real) TRACKGEN_INLINE_LAMBDA {
    const auto edge = pack.end - pack.start;
    const P inverse = inverse_square(edge);
    for (int k = 0; k < Count; ++k) {
      nearest[k].offer(
          select(real, squared_distance_to_segment(broadcast<P>(points[k]) - pack.start, edge, inverse), P(FLT_MAX)),
          numbers);
      parities[k].add(points[k], pack);
    }
  };
  borders.template for_each_near<P>(center, radius, visit, [&]() TRACKGEN_INLINE_LAMBDA {
    float square = 0;
    for (int k = 0; k < Count; ++k) square = max(square, nearest[k].key());
    return sqrt(square);
  });
  Least<P> worst = nearest[0];
  Vec2 point = points[0];
  float signed_square = FLT_MAX;
  for (int k = 0; k < Count; ++k) {
    const float key = parities[k].inside() ? nearest[k].key() : -nearest[k].key();
    if (key >= signed_square) continue;
    signed_square = key;
    worst = nearest[k];
    point = points[k];
  }

  const BorderSegment segment = borders.segment(worst.index());
  const Vec2 edge = segment.end - segment.start;
  const float fraction = foot_fraction(point - segment.start, edge, inverse_square(edge));
  const Vec2 foot = fraction < 1 ? segment.start + fraction * edge : segment.end;
  const float sign = signed_square < 0 ? -1.0F : 1.0F;
  return {sign * sqrt(abs(signed_square)), foot,
          fraction > 0 && fraction < 1 ? inward(segment) : unit_or(sign * (point - foot), inward(segment))};
}

template <class P, class Search>
KOKKOS_FORCEINLINE_FUNCTION Contact contact_with(const Search& borders, Vec2 point) {
  const Vec2 points[] = {point};
  return collide_points<P>(borders, point, 0, points);
}

template <class P, class Search>
KOKKOS_FORCEINLINE_FUNCTION Contact contact_with(const Search& borders, Box shape) {
  const BoxFrame box(shape);
  const float radius = length(box.half);
  Least<P> least;
  Parity center;
  const auto visit = [&](const SegmentPack<P>& pack, P numbers, auto real) TRACKGEN_INLINE_LAMBDA {
    least.offer(select(real, signed_square_gap(box, pack), P(FLT_MAX)), numbers);
    center.add(box.center, pack);
  };
  borders.template for_each_near<P>(box.center, radius, visit,
                                    [&]() TRACKGEN_INLINE_LAMBDA { return sqrt(max(least.key(), 0.0F)); });
  const Contact contact = contact_between(box, borders.segment(least.index()));
  if (contact.clearance > 0 && center.inside()) return contact;

  const Vec2 corners[] = {box.world(box.corner(0)), box.world(box.corner(1)), box.world(box.corner(2)),
                          box.world(box.corner(3))};
  const Contact deepest = collide_points<P>(borders, box.center, radius, corners);
  return deepest.clearance < contact.clearance ? deepest : contact;
}

// With the branch of this segment, or for -1 with the clearest branch that the shape's center is on. If there is
// none, the contact is flagged.
template <class Shape>
TRACKGEN_OUT_OF_LINE Contact contact_on_branch(Branch::Border left, Branch::Border right, Shape shape, int segment) {
  const Disc around = disc_around(shape);
  Contact best;
  const auto offer = [&](int i) {
    Branch branch(left, right, i);
    branch.reach_around(around.center, around.radius);
    const Contact contact = contact_with<HostPack>(branch, shape);
    if (!best.ok() || contact.clearance > best.clearance) best = contact;
  };
  for_each_branch(left, right, around.center, segment, offer);
  return best;
}

TRACKGEN_OUT_OF_LINE int piece_anywhere(const TrackView& track, Vec2 point) {
  return piece_under(track, point, start_without_hint<HostPack>(track, point));
}

// Where a NearestWall can begin. The guess is a segment, or -1, and may be of another stretch.
KOKKOS_FORCEINLINE_FUNCTION int piece_to_search_from(const TrackView& track, Vec2 point, int guess) {
  if (!NearestWall<HostPack>::suits(track)) return no_piece;
  const int piece = guess >= 0 ? piece_under(track, point, guess) : no_piece;
  return piece != no_piece ? piece : piece_anywhere(track, point);
}

// For a usable shape, anywhere.
template <class Shape>
TRACKGEN_OUT_OF_LINE Contact search_for_contact(const BorderSearch& borders, Shape shape, int segment) {
  const TrackView& track = borders.track;
  if (track.crosses()) {
    if (const Contact contact = contact_on_branch(track.left(), track.right(), shape, segment); contact.ok())
      return contact;
  }
  return contact_with<HostPack>(borders, shape);
}

KOKKOS_FORCEINLINE_FUNCTION Contact search_for_contact(const BorderSearch& borders, Disc disc, int segment) {
  return widened(search_for_contact(borders, disc.center, segment), disc.radius);
}

template <class Shape>
KOKKOS_FORCEINLINE_FUNCTION Contact collide_exactly(const BorderSearch& borders, Shape shape,
                                                    const Location& hint = {}) {
  const TrackView& track = borders.track;
  if (!track.ok() || !is_usable(shape)) return {};
  const int segment = segment_of(hint, track);
  if constexpr (std::is_same_v<Shape, Box>) {
    const Vec2 center = shape.pose.position;
    const int guess = segment >= 0 ? segment : borders.segment_near<HostPack>(center);
    if (const int piece = piece_to_search_from(track, center, guess); piece != no_piece) {
      const BoxFrame box(shape);
      NearestWall<HostPack> nearest(track, box, piece);
      if (nearest.settle(track, box))
        return contact_between(box, border_segment(track.left(), track.right(), nearest.number()));
    }
  }
  return search_for_contact(borders, shape, segment);
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Shape is Vec2, Disc or Box. The clearance is its distance from the borders, positive on the road. The depth of a
/// box that is not on it is that of its deepest corner, or if that is more, the shift that frees it from the segment
/// that cuts deepest. The car's location makes a box's test faster, and where a road passes over itself it says
/// which branch the car is on.
template <class Shape>
KOKKOS_FORCEINLINE_FUNCTION Contact collide(const TrackView& track, Shape shape, const Location& hint = {}) {
  return detail::collide_exactly(detail::BorderSearch(track), shape, hint);
}

/// The same, faster.
template <class MemorySpace, class Shape>
KOKKOS_FORCEINLINE_FUNCTION Contact collide(const BorderIndex<MemorySpace>& index, int env, Shape shape,
                                            const Location& hint = {}) {
  return detail::collide_exactly({detail::Access::inner(index), env}, shape, hint);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
