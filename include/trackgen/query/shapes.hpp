#pragma once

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

// In its own frame, a box runs from -half to half.
struct BoxFrame {
  Vec2 center;
  Vec2 ahead;
  Vec2 half;

  BoxFrame() = default;
  KOKKOS_FORCEINLINE_FUNCTION explicit BoxFrame(Box box)
      : center(box.pose.position), ahead(facing(box.pose.heading)), half{box.length / 2, box.width / 2} {}

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> local(BasicVec2<P> point) const {
    return seen_along(broadcast<P>(ahead), point - broadcast<P>(center));
  }
  KOKKOS_FORCEINLINE_FUNCTION Vec2 world_direction(Vec2 v) const { return v.x * ahead + v.y * left_of(ahead); }
  KOKKOS_FORCEINLINE_FUNCTION Vec2 world(Vec2 point) const { return center + world_direction(point); }

  // To a local point, from the box's nearest.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> beyond(BasicVec2<P> point) const {
    return {point.x - clamp(point.x, -half.x, half.x), point.y - clamp(point.y, -half.y, half.y)};
  }
};

// For a vector of any size but 0, which gives `otherwise`.
KOKKOS_FORCEINLINE_FUNCTION Vec2 unit_or(Vec2 v, Vec2 otherwise) {
  const float size = length(v);
  return size > 1e-18F ? v / size : otherwise;
}

KOKKOS_FORCEINLINE_FUNCTION Contact widened(Contact contact, float radius) {
  if (contact.ok()) contact.clearance -= radius;
  return contact;
}

}  // namespace TRACKGEN_ISA
}  // namespace detail
}  // namespace trackgen
