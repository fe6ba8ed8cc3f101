#pragma once

// Exact collision with a road's borders.

#include <trackgen/detail/query/branch.hpp>
#include <trackgen/query/border_index.hpp>
#include <trackgen/query/localize.hpp>
#include <trackgen/query/shapes.hpp>

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

// The unit normal towards the road. A segment without length has any.
KOKKOS_FORCEINLINE_FUNCTION Vec2 inward(const BorderSegment& segment) {
  return unit_or(left_of(segment.on_left ? segment.start - segment.end : segment.end - segment.start), {1, 0});
}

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

// A segment against a box, in the box's frame.
template <class P>
struct BoxGap {
  BasicVec2<P> corner;  // the one that reaches farthest towards the segment's line
  P from_start;         // squared distances: of the segment's start from the box, ...
  P from_corner;        // ... and of that corner from the segment
  // The least of the two. The segment's end is the next one's start. In an overlap, it is minus the square of
  // the least shift that ends it.
  P signed_square;

  KOKKOS_FORCEINLINE_FUNCTION BoxGap(const BoxFrame& box, BasicVec2<P> start, BasicVec2<P> end) {
    const auto edge = end - start;
    const P inverse = inverse_square(edge);
    const P side = cross(start, edge);
    corner = {select(side * edge.y < 0.0F, P(-box.half.x), P(box.half.x)),
              select(side * edge.x > 0.0F, P(-box.half.y), P(box.half.y))};
    from_start = squared_length(box.beyond(start));
    from_corner = squared_distance_to_segment(corner - start, edge, inverse);
    // The overlaps along the three axes that could separate the two.
    const P along_sides = min(box.half.x - max(min(start.x, end.x), -max(start.x, end.x)),
                              box.half.y - max(min(start.y, end.y), -max(start.y, end.y)));
    const P along_normal = box.half.x * abs(edge.y) + box.half.y * abs(edge.x) - abs(side);
    signed_square =
        select(min(along_sides, along_normal) > 0.0F,
               -min(along_sides * along_sides, along_normal * inverse * along_normal), min(from_start, from_corner));
  }
};

// A box against a road, in three steps.
template <class P, class Search = BorderSearch>
class BoxQuery {
 public:
  KOKKOS_FORCEINLINE_FUNCTION void prepare(const Search& borders, Box box) {
    borders_ = borders;
    box_ = BoxFrame(box);
    radius_ = length(box_.half);
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch() const { borders_.template prefetch_near<P>(box_.center, radius_); }

  KOKKOS_FORCEINLINE_FUNCTION void search() {
    const BoxFrame box = box_;
    Least<P> least;
    Parity center;
    const auto visit = [&](const SegmentPack<P>& pack, P numbers, auto real) TRACKGEN_INLINE_LAMBDA {
      least.offer(select(real, BoxGap<P>(box, box.local(pack.start), box.local(pack.end)).signed_square, P(FLT_MAX)),
                  numbers);
      center.add(box.center, pack);
    };
    borders_.template for_each_near<P>(box.center, radius_, visit,
                                       [&]() TRACKGEN_INLINE_LAMBDA { return sqrt(max(least.key(), 0.0F)); });
    segment_ = least.index();
    on_road_ = center.inside();
  }

  KOKKOS_FORCEINLINE_FUNCTION Contact contact() const {
    const BoxFrame& box = box_;
    const BorderSegment segment = borders_.segment(segment_);
    const Vec2 start = box.local(segment.start);
    const Vec2 edge = box.local(segment.end) - start;
    const BoxGap<float> gap(box, start, box.local(segment.end));
    const bool apart = gap.signed_square > 0;
    const bool at_start = gap.from_start <= gap.from_corner;
    const float fraction = at_start ? 0 : foot_fraction(gap.corner - start, edge, inverse_square(edge));
    const Vec2 to_box = at_start ? -1.0F * box.beyond(start) : gap.corner - (start + fraction * edge);
    const Contact contact{::copysignf(sqrt(abs(gap.signed_square)), gap.signed_square) + 0.0F,
                          segment.start + fraction * (segment.end - segment.start),
                          apart && (fraction == 0 || fraction == 1)
                              ? unit_or(box.world_direction(to_box), inward(segment))
                              : inward(segment)};
    if (apart && on_road_) return contact;

    const Vec2 half = box.half;
    const Vec2 corners[] = {box.world(half), box.world({-half.x, half.y}), box.world({-half.x, -half.y}),
                            box.world({half.x, -half.y})};
    const Contact deepest = collide_points<P>(borders_, box.center, radius_, corners);
    return deepest.clearance < contact.clearance ? deepest : contact;
  }

 private:
  Search borders_;
  BoxFrame box_;
  float radius_;
  int segment_;
  bool on_road_;
};

template <class P, class Search>
KOKKOS_FORCEINLINE_FUNCTION Contact contact_with(const Search& borders, Vec2 point) {
  const Vec2 points[] = {point};
  return collide_points<P>(borders, point, 0, points);
}

template <class P, class Search>
KOKKOS_FORCEINLINE_FUNCTION Contact contact_with(const Search& borders, Box box) {
  BoxQuery<P, Search> query;
  query.prepare(borders, box);
  query.search();
  return query.contact();
}

KOKKOS_FORCEINLINE_FUNCTION Disc disc_around(Vec2 point) { return {point, 0}; }
KOKKOS_FORCEINLINE_FUNCTION Disc disc_around(Box box) {
  return {box.pose.position, length(Vec2{box.length, box.width}) / 2};
}

// With the branch of this segment, or for -1 with the clearest branch that the shape's center is on. If there is
// none, the contact is flagged.
template <class Shape>
KOKKOS_FUNCTION Contact contact_on_branch(Branch::Border left, Branch::Border right, Shape shape, int segment) {
  const Disc around = disc_around(shape);
  Contact best;
  const auto offer = [&](int i) {
    Branch branch(left, right, i);
    branch.reach_around(around.center, around.radius);
    const Contact contact = contact_with<float>(branch, shape);
    if (!best.ok() || contact.clearance > best.clearance) best = contact;
  };
  for_each_branch(left, right, around.center, segment, offer);
  return best;
}

template <class Shape>
KOKKOS_FORCEINLINE_FUNCTION Contact contact_on_branch(const TrackView& track, Shape shape, const Location& hint) {
  return contact_on_branch(track.left(), track.right(), shape, is_hint_for(hint, track) ? hint.segment : -1);
}

template <class Shape>
KOKKOS_FORCEINLINE_FUNCTION Contact collide_exactly(const BorderSearch& borders, Shape shape,
                                                    const Location& hint = {}) {
  const TrackView& track = borders.track;
  if (!track.ok() || !is_usable(shape)) return {};
  if constexpr (std::is_same_v<Shape, Disc>) {
    return widened(collide_exactly(borders, shape.center, hint), shape.radius);
  } else {
    if (track.crosses()) {
      if (const Contact contact = contact_on_branch(track, shape, hint); contact.ok()) return contact;
    }
    return contact_with<HostPack>(borders, shape);
  }
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Shape is Vec2, Disc or Box. The clearance is its distance from the borders, positive on the road. The depth of a
/// box that is not on it is that of its deepest corner, or if that is more, the shift that frees it from the segment
/// that cuts deepest. Where a road passes over itself, the car's location says which branch it is on.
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
