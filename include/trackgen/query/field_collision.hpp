#pragma once

// Collision with a road's borders by its baked distance, which is right to about a texel.

#include <trackgen/detail/query/segments.hpp>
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

TRACKGEN_OUT_OF_LINE Contact collide_field(const FieldRef& field, Vec2 point) {
  if (!is_usable(point)) return {};
  const Vec2 inside = onto_field(field, point);
  const float clearance = field.value(inside);
  if (!is_finite(clearance)) return {};
  const Vec2 normal = unit_or(field.gradient(inside), Vec2{1, 0});
  const Vec2 nearest = inside - clearance * normal;
  if (inside.x == point.x && inside.y == point.y) return {clearance, nearest, normal};
  return {-length(nearest - point), nearest, unit_or(nearest - point, normal)};
}

KOKKOS_FORCEINLINE_FUNCTION Contact collide_field(const FieldRef& field, Disc disc) {
  return is_usable(disc) ? widened(collide_field(field, disc.center), disc.radius) : Contact{};
}

// Samples the box's outline about once per texel, a pack at a time.
KOKKOS_FORCEINLINE_FUNCTION Contact collide_field(const FieldRef& field, Box box) {
  using P = HostPack;
  if (!is_usable(box)) return {};
  const TextureLayout layout = field.known_layout();
  const std::size_t first = layout.first_element(0, field.env);
  const BoxFrame frame(box);
  const float per_texel = 1 / max(field.frame.texel.x, field.frame.texel.y);
  const float along = 1 + floor(min(box.length * per_texel, 1024.0F));
  const float across = 1 + floor(min(box.width * per_texel, 1024.0F));
  const auto outline = [&](auto k) TRACKGEN_INLINE_LAMBDA {
    using Real = decltype(k);
    // The second half mirrors the first.
    const auto second = k >= along + across;
    const Real step = select(second, k - (along + across), k);
    const Real sign = select(second, Real(-1.0F), Real(1.0F));
    const Real x = sign * frame.half.x * (1.0F - min(step * (2 / along), Real(2.0F)));
    const Real y = sign * frame.half.y * (1.0F - clamp((step - along) * (2 / across), 0, 2));
    return broadcast<Real>(frame.center) + x * broadcast<Real>(frame.ahead) + y * broadcast<Real>(left_of(frame.ahead));
  };
  Least<P> least;
  const int samples = 2 * static_cast<int>(along + across);
  for (int k = 0; k < samples; k += Lanes<P>::count) {
    const auto offset =
        outline(min(lane_index<P>(k), P(static_cast<float>(samples - 1)))) - broadcast<P>(field.frame.origin);
    const P texel[] = {offset.x / field.frame.texel.x, offset.y / field.frame.texel.y};
    const BasicVec2<P> beyond{
        (texel[0] - clamp(texel[0], 0, static_cast<float>(layout.size[0]))) * field.frame.texel.x,
        (texel[1] - clamp(texel[1], 0, static_cast<float>(layout.size[1]))) * field.frame.texel.y};
    Footprint<2, P, Filter::linear> footprint;
    footprint.aim(layout, 0, texel);
    least.offer_next(finite_or_zero(footprint.filter(layout, first)) - length(beyond), k);
  }
  return collide_field(field, outline(static_cast<float>(least.index())));
}

// A field has no branches, so a car that knows its own is tested against the track.
template <class Shape>
KOKKOS_FORCEINLINE_FUNCTION Contact collide_baked(const FieldRef& field, Shape shape, const Location& hint) {
  const TrackView track = field.track();
  if (field.stands_for(track) && !(track.crosses() && is_hint_for(hint, track))) return collide_field(field, shape);
  if (!track.ok() || !is_usable(shape)) return {};
  return search_for_contact(BorderSearch(track), shape, segment_of(hint, track));
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Shape is Vec2, Disc or Box. Where a road passes over itself, the car's location says which branch it is on.
template <class MemorySpace, class Shape>
KOKKOS_FORCEINLINE_FUNCTION Contact collide(const DistanceField<MemorySpace>& field, int env, Shape shape,
                                            const Location& hint = {}) {
  return detail::collide_baked(detail::Access::inner(field).of(env), shape, hint);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
