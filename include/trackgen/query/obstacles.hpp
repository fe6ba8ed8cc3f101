#pragma once

#include <trackgen/query/shapes.hpp>

namespace trackgen {

struct ObstacleContact {
  Contact contact;
  std::int32_t obstacle = -1;  ///< the least clear one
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

/// A box against several. Those that are NaN are not there, and with none the clearance is FLT_MAX.
KOKKOS_FORCEINLINE_FUNCTION ObstacleContact collide(Box box, const Disc* obstacles, int count) {
  if (!detail::is_usable(box)) return {};
  const detail::BoxFrame frame(box);
  ObstacleContact least{{FLT_MAX}};
  for (int k = 0; k < count; ++k) {
    if (!detail::is_usable(obstacles[k])) continue;
    const float at_least = detail::length(frame.beyond(frame.local(obstacles[k].center)));
    if (at_least > 0 && at_least - obstacles[k].radius >= least.contact.clearance) continue;
    if (const Contact contact = collide(box, obstacles[k]); contact.clearance < least.contact.clearance)
      least = {contact, k};
  }
  return least;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
