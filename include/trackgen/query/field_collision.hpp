#pragma once

// Collision with a road's borders by its baked distance, which is right to about a texel.

#include <trackgen/query/distance_field.hpp>
#include <trackgen/query/shapes.hpp>

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

// The nearest place that has texels around it.
KOKKOS_FORCEINLINE_FUNCTION Vec2 onto_field(const FieldRef& field, Vec2 point) {
  const Vec2 texel = field.to_texel(point);
  const Vec2 inside{clamp(texel.x, 0.5F, static_cast<float>(field.layout.size[0]) - 0.501F),
                    clamp(texel.y, 0.5F, static_cast<float>(field.layout.size[1]) - 0.501F)};
  return inside.x == texel.x && inside.y == texel.y ? point : field.to_world(inside);
}

KOKKOS_FORCEINLINE_FUNCTION Contact collide_field(const FieldRef& field, Vec2 point) {
  if (!is_usable(point)) return {};
  const Vec2 inside = onto_field(field, point);
  const float clearance = field.distance(inside);
  if (!is_finite(clearance)) return {};
  const Vec2 normal = unit_or(field.gradient(inside), {1, 0});
  const Vec2 nearest = inside - clearance * normal;
  if (inside.x == point.x && inside.y == point.y) return {clearance, nearest, normal};
  return {-length(nearest - point), nearest, unit_or(nearest - point, normal)};
}

KOKKOS_FORCEINLINE_FUNCTION Contact collide_field(const FieldRef& field, Disc disc) {
  return is_usable(disc) ? widened(collide_field(field, disc.center), disc.radius) : Contact{};
}

// Samples the box's outline about once per texel.
KOKKOS_FORCEINLINE_FUNCTION Contact collide_field(const FieldRef& field, Box box) {
  if (!is_usable(box) || !is_finite(field.distance(box.pose.position))) return {};
  const BoxFrame frame(box);
  const float texel = max(field.frame.texel.x, field.frame.texel.y);
  Vec2 corner = frame.half;
  Vec2 worst = frame.center;
  float least = FLT_MAX;
  TRACKGEN_GPU_UNROLL(1)
  for (int side = 0; side < 4; ++side) {
    const Vec2 next = side % 2 == 0 ? Vec2{-corner.x, corner.y} : Vec2{corner.x, -corner.y};
    const int samples = 1 + static_cast<int>(min((side % 2 == 0 ? box.length : box.width) / texel, 1024.0F));
    for (int k = 0; k < samples; ++k) {
      const Vec2 point = frame.world(corner + (static_cast<float>(k) / static_cast<float>(samples)) * (next - corner));
      const Vec2 inside = onto_field(field, point);
      const float clearance = field.distance(inside) - length(point - inside);
      if (clearance < least) worst = point;
      least = min(clearance, least);
    }
    corner = next;
  }
  return collide_field(field, worst);
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Shape is Vec2, Disc or Box.
template <class MemorySpace, class Shape>
KOKKOS_FORCEINLINE_FUNCTION Contact collide(const DistanceField<MemorySpace>& field, int env, Shape shape) {
  return detail::collide_field(field.ref(env), shape);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
