#pragma once

// Exact collision with a road's borders.

#include <trackgen/query/segments.hpp>
#include <trackgen/query/shapes.hpp>

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

// visit(pack, number of its first segment). The left border's segments are numbered first, and then the right one's.
template <class P, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_border_segment(const TrackView& track, Visit visit) {
  TRACKGEN_GPU_UNROLL(1)
  for (int side = 0; side < 2; ++side) {
    for_each_segment<P>(side == 0 ? track.left() : track.right(),
                        [&](const SegmentPack<P>& pack)
                            TRACKGEN_INLINE_LAMBDA { visit(pack, side * track.count() + pack.first); });
  }
}

struct BorderSegment {
  Vec2 start;
  Vec2 end;
  Vec2 inward;

  KOKKOS_FORCEINLINE_FUNCTION BorderSegment(const TrackView& track, int number) {
    const bool on_left = number < track.count();
    const int i = on_left ? number : number - track.count();
    const TrackView::Polygon border = on_left ? track.left() : track.right();
    start = border.points[i];
    end = border.points[track.next(i)];
    inward = left_of(on_left ? start - end : end - start);
    inward = unit_or(squared_length(inward) > 1e-30F ? inward : track.point(i) - start, {1, 0});
  }
};

// What a cheap pass over the borders tells about a point.
struct Survey {
  Vec2 point;
  float nearest_vertex;  // its distance
  float longest_square;  // of a segment
  bool on_road;

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION static Survey of(const TrackView& track, Vec2 point) {
    P nearest = FLT_MAX;
    P longest = 0.0F;
    Parity parity;
    for_each_border_segment<P>(track, [&](const SegmentPack<P>& pack, int /*first*/) TRACKGEN_INLINE_LAMBDA {
      const auto edge = pack.end - pack.start;
      nearest = min(nearest, squared_length(pack.start - broadcast<P>(point)));
      longest = max(longest, squared_length(edge));
      parity.add(point, pack);
    });
    return {point, sqrt(least_lane(nearest)), greatest_lane(longest), parity.inside()};
  }

  // Leaves out packs that are farther from the point than its nearest vertex by more than `margin`.
  template <class P, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_near(const TrackView& track, float margin, Visit visit) const {
    const float reach = nearest_vertex + margin + 1e-6F * (abs(point.x) + abs(point.y));
    const float limit = end_within(reach * reach, longest_square);
    for_each_border_segment<P>(track, [&](const SegmentPack<P>& pack, int first) TRACKGEN_INLINE_LAMBDA {
      const P square = squared_length(pack.start - broadcast<P>(point));
      if (any_lane(square <= limit) || squared_length(pack.last - point) <= limit) visit(pack, first);
    });
  }
};

// The contact of the least clear of some points, which lie within `radius` of the survey's.
template <class P, int Count>
KOKKOS_FORCEINLINE_FUNCTION Contact collide_points(const TrackView& track, const Survey& survey, float radius,
                                                   const Vec2 (&points)[Count]) {
  Least<P> nearest[Count];
  survey.for_each_near<P>(track, 2 * radius, [&](const SegmentPack<P>& pack, int first) TRACKGEN_INLINE_LAMBDA {
    const auto edge = pack.end - pack.start;
    const P inverse = inverse_square(edge);
    for (int k = 0; k < Count; ++k)
      nearest[k].offer(squared_distance_to_segment(broadcast<P>(points[k]) - pack.start, edge, inverse), first);
  });
  Parity parities[Count];
  if constexpr (Count > 1) {
    for_each_border_segment<P>(track, [&](const SegmentPack<P>& pack, int /*first*/) TRACKGEN_INLINE_LAMBDA {
      for (int k = 0; k < Count; ++k) parities[k].add(points[k], pack);
    });
  }
  Least<P> worst = nearest[0];
  Vec2 point = points[0];
  float signed_square = FLT_MAX;
  for (int k = 0; k < Count; ++k) {
    const float key = (Count > 1 ? parities[k].inside() : survey.on_road) ? nearest[k].key() : -nearest[k].key();
    if (key >= signed_square) continue;
    signed_square = key;
    worst = nearest[k];
    point = points[k];
  }

  const BorderSegment segment(track, worst.index());
  const Vec2 edge = segment.end - segment.start;
  const float fraction = foot_fraction(point - segment.start, edge, inverse_square(edge));
  const Vec2 foot = fraction < 1 ? segment.start + fraction * edge : segment.end;
  const float sign = signed_square < 0 ? -1.0F : 1.0F;
  return {sign * sqrt(abs(signed_square)), foot,
          fraction > 0 && fraction < 1 ? segment.inward : unit_or(sign * (point - foot), segment.inward)};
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
template <class P>
class BoxQuery {
 public:
  KOKKOS_FORCEINLINE_FUNCTION void survey(const TrackView& track, Box box) {
    track_ = track;
    box_ = BoxFrame(box);
    radius_ = length(box_.half);
    survey_ = Survey::of<P>(track, box_.center);
  }

  KOKKOS_FORCEINLINE_FUNCTION void search() {
    const BoxFrame box = box_;
    Least<P> least;
    survey_.for_each_near<P>(track_, radius_, [&](const SegmentPack<P>& pack, int first) TRACKGEN_INLINE_LAMBDA {
      least.offer(BoxGap<P>(box, box.local(pack.start), box.local(pack.end)).signed_square, first);
    });
    segment_ = least.index();
  }

  KOKKOS_FORCEINLINE_FUNCTION Contact contact() const {
    const BoxFrame& box = box_;
    const BorderSegment segment(track_, segment_);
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
                              ? unit_or(box.world_direction(to_box), segment.inward)
                              : segment.inward};
    if (apart && survey_.on_road) return contact;

    const Vec2 half = box.half;
    const Vec2 corners[] = {box.world(half), box.world({-half.x, half.y}), box.world({-half.x, -half.y}),
                            box.world({half.x, -half.y})};
    const Contact deepest = collide_points<P>(track_, survey_, radius_, corners);
    return deepest.clearance < contact.clearance ? deepest : contact;
  }

 private:
  TrackView track_;
  BoxFrame box_;
  float radius_;
  Survey survey_;
  int segment_;
};

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// The clearance is the distance to the nearer border, positive on the road.
KOKKOS_FORCEINLINE_FUNCTION Contact collide(const TrackView& track, Vec2 point) {
  if (!track.ok() || !detail::is_usable(point)) return {};
  const Vec2 points[] = {point};
  return detail::collide_points<detail::HostPack>(track, detail::Survey::of<detail::HostPack>(track, point), 0, points);
}

KOKKOS_FORCEINLINE_FUNCTION Contact collide(const TrackView& track, Disc disc) {
  return detail::is_usable(disc) ? detail::widened(collide(track, disc.center), disc.radius) : Contact{};
}

/// On the road, the clearance is the box's distance from the borders. Otherwise its depth is that of the deepest
/// corner, or if that is more, the shift that frees the box from the segment that cuts deepest into it.
KOKKOS_FORCEINLINE_FUNCTION Contact collide(const TrackView& track, Box box) {
  if (!track.ok() || !detail::is_usable(box)) return {};
  detail::BoxQuery<detail::HostPack> query;
  query.survey(track, box);
  query.search();
  return query.contact();
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
