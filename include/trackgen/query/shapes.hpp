#pragma once

#include <trackgen/detail/query/segments.hpp>
#include <trackgen/query/track_view.hpp>

namespace trackgen {

struct Disc {
  Vec2 center;
  float radius;
};

/// Centred on its pose, with its length along the heading.
struct Box {
  Pose pose;
  float length;
  float width;
};

/// How a shape stands to a border or an obstacle. By default it is flagged, and all NaN.
struct Contact {
  float clearance = NAN;   ///< the gap, or minus the depth of an overlap
  Vec2 nearest{NAN, NAN};  ///< on the border or the obstacle
  Vec2 normal{NAN, NAN};   ///< there, towards the road or away from the obstacle

  KOKKOS_FORCEINLINE_FUNCTION bool ok() const { return detail::is_finite(clearance); }
  /// Wholly on the road, or free of the obstacle. Touching counts as clear, and a flagged contact does not.
  KOKKOS_FORCEINLINE_FUNCTION bool clear() const { return ok() && clearance >= 0; }
};

namespace detail {
inline namespace TRACKGEN_ISA {

KOKKOS_FORCEINLINE_FUNCTION bool is_usable(Disc disc) { return is_usable(disc.center) && is_size(disc.radius); }
KOKKOS_FORCEINLINE_FUNCTION bool is_usable(Box box) {
  return is_usable(box.pose) && is_size(box.length) && is_size(box.width);
}

// To a point, from the nearest of the box from -half to half.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> beyond_box(BasicVec2<P> half, BasicVec2<P> point) {
  return {point.x - min(max(point.x, -half.x), half.x), point.y - min(max(point.y, -half.y), half.y)};
}

// In its own frame, a box runs from -half to half.
struct BoxFrame {
  Vec2 center;
  Vec2 ahead;
  Vec2 half;

  BoxFrame() = default;
  KOKKOS_FORCEINLINE_FUNCTION explicit BoxFrame(Box box)
      : center(box.pose.position), ahead(facing(box.pose.heading)), half{box.length / 2, box.width / 2} {}

  KOKKOS_FORCEINLINE_FUNCTION BoxFrame(Vec2 middle, Vec2 forward, Vec2 half_size)
      : center(middle), ahead(forward), half(half_size) {}

  // In its own frame, for k from 0 to 3.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 corner(int k) const {
    return {k == 0 || k == 3 ? half.x : -half.x, k < 2 ? half.y : -half.y};
  }

  // A corner of another box, in this one's frame.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 corner_of(const BoxFrame& other, int k) const {
    return seen_along(ahead, other.center - center + other.world_direction(other.corner(k)));
  }

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> local(BasicVec2<P> point) const {
    return seen_along(broadcast<P>(ahead), point - broadcast<P>(center));
  }
  KOKKOS_FORCEINLINE_FUNCTION Vec2 world_direction(Vec2 v) const { return v.x * ahead + v.y * left_of(ahead); }
  KOKKOS_FORCEINLINE_FUNCTION Vec2 world(Vec2 point) const { return center + world_direction(point); }

  KOKKOS_FORCEINLINE_FUNCTION Vec2 beyond(Vec2 point) const { return beyond_box(half, point); }
};

// The least t in [0, limit) for which from + t * way is inside the box from -half to half, or else `never`.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P time_into_box(Vec2 half, BasicVec2<P> from, BasicVec2<P> way, P limit) {
  P enters = 0.0F;
  P leaves = limit;
  for (int axis = 0; axis < 2; ++axis) {
    const P speed = axis == 0 ? way.x : way.y;
    const P pace = 1.0F / max(abs(speed), P(1e-20F));
    const P place = axis == 0 ? from.x : from.y;
    const P to_middle = select(speed < 0.0F, place, -place);
    const float reach = axis == 0 ? half.x : half.y;
    enters = max((to_middle - reach) * pace, enters);
    leaves = min((to_middle + reach) * pace, leaves);
  }
  return select(enters < leaves, enters, P(never));
}

// The same for a disc about the origin.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P time_into_disc(float radius, BasicVec2<P> from, BasicVec2<P> way, P limit) {
  const P speed = max(length(way), P(1e-20F));
  const auto seen = seen_along(select(speed > 1e-18F, way / speed, broadcast<P>({1, 0})), from);
  const P half_chord = sqrt(max(radius * radius - seen.y * seen.y, P(0.0F)));
  const P enters = max(-seen.x - half_chord, P(0.0F)) / speed;
  return select(half_chord > 0.0F && seen.x < half_chord && enters < limit, enters, P(never));
}

KOKKOS_FORCEINLINE_FUNCTION float radius_of(Box box) { return length(Vec2{box.length, box.width}) / 2; }
KOKKOS_FORCEINLINE_FUNCTION Disc disc_around(Vec2 point) { return {point, 0}; }
KOKKOS_FORCEINLINE_FUNCTION Disc disc_around(Disc disc) { return disc; }
KOKKOS_FORCEINLINE_FUNCTION Disc disc_around(Box box) { return {box.pose.position, radius_of(box)}; }

// For a vector of any size but 0, which gives `otherwise`.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> unit_or(BasicVec2<P> v, BasicVec2<P> otherwise) {
  const P size = length(v);
  return select(size > 1e-18F, v / max(size, P(1e-18F)), otherwise);
}

KOKKOS_FORCEINLINE_FUNCTION Contact widened(Contact contact, float radius) {
  if (contact.ok()) contact.clearance -= radius;
  return contact;
}

}  // namespace TRACKGEN_ISA
}  // namespace detail
}  // namespace trackgen
