#pragma once

// A car against obstacles, and against other cars.

#include <trackgen/query/localize.hpp>
#include <trackgen/query/shapes.hpp>

namespace trackgen {

struct ObstacleContact {
  Contact contact;
  std::int32_t obstacle = -1;  ///< the least clear one, which may be a car
};

inline namespace TRACKGEN_ISA {

/// A box against one obstacle.
KOKKOS_FORCEINLINE_FUNCTION Contact collide(Box box, Disc obstacle) {
  if (!detail::is_usable(box) || !detail::is_usable(obstacle)) return {};
  const detail::BoxFrame frame(box);
  const Vec2 center = frame.local(obstacle.center);
  const Vec2 outside{detail::abs(center.x) - frame.half.x, detail::abs(center.y) - frame.half.y};
  // A centre inside the box leaves it by the nearest side.
  const Vec2 exit = outside.x > outside.y ? Vec2{center.x < 0 ? -1.0F : 1.0F, 0} : Vec2{0, center.y < 0 ? -1.0F : 1.0F};
  const float distance = detail::length(frame.beyond(center)) + detail::min(detail::max(outside.x, outside.y), 0.0F);
  const Vec2 normal = -1.0F * frame.world_direction(detail::unit_or(frame.beyond(center), exit));
  return {distance - obstacle.radius, obstacle.center + obstacle.radius * normal, normal};
}

/// A box against another. The depth of an overlap is the least shift that parts them, which is along the normal.
KOKKOS_INLINE_FUNCTION Contact collide(Box box, Box other) {
  using detail::BoxFrame;
  if (!detail::is_usable(box) || !detail::is_usable(other)) return {};
  const BoxFrame mine(box);
  const BoxFrame theirs(other);
  // The widest gap along a side's normal, and the corner that is nearest to the box that it is not of.
  float widest = -FLT_MAX;
  float least_square = FLT_MAX;
  Contact overlap;
  Contact apart;
  TRACKGEN_GPU_UNROLL(1)
  for (int turn = 0; turn < 2; ++turn) {
    const BoxFrame& frame = turn == 0 ? theirs : mine;
    const BoxFrame& guest = turn == 0 ? mine : theirs;
    // From a corner of the guest, and its way out of the frame.
    const auto contact = [&](Vec2 corner, Vec2 out) TRACKGEN_INLINE_LAMBDA {
      return turn == 0 ? Contact{0, frame.world(corner - frame.beyond(corner)), frame.world_direction(out)}
                       : Contact{0, frame.world(corner), -1.0F * frame.world_direction(out)};
    };
    const Vec2 center = frame.local(guest.center);
    const Vec2 sides[] = {{center.x < 0 ? -1.0F : 1.0F, 0}, {0, center.y < 0 ? -1.0F : 1.0F}};
    Vec2 deepest[] = {center, center};
    for (int k = 0; k < 4; ++k) {
      const Vec2 corner = frame.corner_of(guest, k);
      for (int axis = 0; axis < 2; ++axis)
        deepest[axis] = dot(corner - deepest[axis], sides[axis]) < 0 ? corner : deepest[axis];
      const float square = detail::squared_length(frame.beyond(corner));
      if (square < least_square) apart = contact(corner, frame.beyond(corner));
      least_square = detail::min(square, least_square);
    }
    for (int axis = 0; axis < 2; ++axis) {
      const float gap = dot(deepest[axis], sides[axis]) - (axis == 0 ? frame.half.x : frame.half.y);
      if (gap > widest) overlap = contact(deepest[axis] - (turn == 0 ? gap : 0) * sides[axis], sides[axis]);
      widest = detail::max(gap, widest);
    }
  }
  if (widest <= 0) return {widest + 0.0F, overlap.nearest, overlap.normal};
  return {detail::sqrt(least_square), apart.nearest, detail::unit_or(apart.normal, overlap.normal)};
}

/// Whether two cars can meet and see each other. They cannot if one is on a bridge and the other under it.
KOKKOS_FORCEINLINE_FUNCTION bool on_one_level(const TrackView& track, Pose pose, const Location& at, Pose other,
                                              const Location& other_at) {
  if (!track.crosses() || !detail::belongs(at, track) || !detail::belongs(other_at, track)) return true;
  // The road between two cars that are in sight of each other is not much longer than the line between them.
  const float width = track.left_width(at.segment) + track.right_width(at.segment);
  return detail::abs(track.way_between(at.arclength, other_at.arclength)) <=
         1.6F * detail::length(other.position - pose.position) + 2 * width;
}

}  // namespace TRACKGEN_ISA

namespace detail {
inline namespace TRACKGEN_ISA {

// Of the shapes for which counts(k) holds.
template <class Shape, class Counts>
KOKKOS_FORCEINLINE_FUNCTION ObstacleContact least_clear(Box box, const Shape* shapes, int count, Counts counts) {
  if (!is_usable(box)) return {};
  ObstacleContact least{{FLT_MAX}};
  const auto distance = [&](int k) TRACKGEN_INLINE_LAMBDA {
    return is_usable(shapes[k]) && counts(k) ? length(disc_around(shapes[k]).center - box.pose.position) : never;
  };
  // A shape is no less clear than the disc around it, and no clearer than its centre.
  float at_most = never;
  for (int k = 0; k < count; ++k) at_most = min(at_most, distance(k));
  for (int k = 0; k < count && at_most < never; ++k) {
    const float away = distance(k);
    if (away == never || 0.999F * away - radius_of(box) - disc_around(shapes[k]).radius > at_most) continue;
    if (const Contact contact = collide(box, shapes[k]); contact.clearance < least.contact.clearance)
      least = {contact, k};
    at_most = min(at_most, least.contact.clearance);
  }
  return least;
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// A box against several discs or boxes. Those that are NaN are not there, and with none the clearance is FLT_MAX.
template <class Shape>
KOKKOS_FORCEINLINE_FUNCTION ObstacleContact collide(Box box, const Shape* obstacles, int count) {
  return detail::least_clear(box, obstacles, count, [](int /*k*/) { return true; });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
