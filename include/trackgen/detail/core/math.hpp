#pragma once

#include <trackgen/core/vec2.hpp>
#include <trackgen/detail/core/pack.hpp>

#include <cfloat>
#include <cstring>
#include <type_traits>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Our own elementary functions, made of IEEE operations alone: a platform's differ in the last bit.

inline constexpr float pi = 3.14159265358979F;
inline constexpr float two_pi = 2 * pi;

template <class P>
KOKKOS_FORCEINLINE_FUNCTION P clamp(P x, float lo, float hi) {
  return min(max(x, P(lo)), P(hi));
}

// To the nearest whole number, for |x| < 2^22.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P round_nearest(P x) {
  // Fast maths would cancel the two terms.
  if constexpr (TRACKGEN_HAS_FAST_MATH && std::is_same_v<P, float>) {
    return ::rintf(x);
  } else {
    return (x + 0x1.8p23F) - 0x1.8p23F;
  }
}

// Raises no floating-point exception, and holds under fast maths.
KOKKOS_FORCEINLINE_FUNCTION bool is_finite(float x) {
  std::uint32_t bits = 0;
  memcpy(&bits, &x, sizeof bits);
  return (bits & 0x7F800000U) != 0x7F800000U;
}

KOKKOS_FORCEINLINE_FUNCTION bool is_finite(Vec2 v) { return is_finite(v.x) && is_finite(v.y); }

// The same for each lane. A NaN's exponent alone is infinity, and a test for equality does not trap.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION auto finite_lanes(P x) {
  if constexpr (std::is_same_v<P, float>) {
    return is_finite(x);
  } else {
    return !(P(x.lanes & P(INFINITY).lanes) == INFINITY);
  }
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION P finite_or_zero(P x) {
  return select(finite_lanes(x), x, P(0.0F));
}

// Processors differ in which NaN their arithmetic gives.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P canonical(P x) {
  if constexpr (std::is_arithmetic_v<P>) {
    return x == x ? x : P(NAN);  // NOLINT(misc-redundant-expression): false for a NaN
  } else {
    return select(x == x, x, P(NAN));  // NOLINT(misc-redundant-expression)
  }
}

// The range of a per-env size.
inline constexpr float least_size = 0.1F;
inline constexpr float greatest_size = 10;

// A NaN passes.
KOKKOS_FORCEINLINE_FUNCTION float clamp_size(
    float size) {  // NOLINTNEXTLINE(misc-redundant-expression): false for a NaN
  return size == size ? clamp(size, least_size, greatest_size) : size;
}

// The same angle in [-pi, pi].
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P wrap_angle(P angle) {
  return angle - round_nearest(angle * (1 / two_pi)) * two_pi;
}

// For a series. The padding is lost in rounding, and keeps higher powers from being subnormal and slow.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P padded_square(P x) {
  return x * x + 1e-8F;
}

// (cos, sin) for |angle| <= pi / 4, by Taylor's series.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> small_direction(P angle) {
  const P a2 = padded_square(angle);
  const P a4 = a2 * a2;
  return {(1.0F - a2 * 0.5F) + a4 * ((1.0F / 24 - a2 * (1.0F / 720)) + a4 * (1.0F / 40320)),
          angle + (angle * a2) * ((a2 * (1.0F / 120) - 1.0F / 6) + a4 * (a2 * (1.0F / 362880) - 1.0F / 5040))};
}

// For |angle| < pi / 2. Half of that is small enough for the series.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P tangent_of(P angle) {
  const auto half_angle = small_direction(0.5F * angle);
  return 2.0F * half_angle.x * half_angle.y / (half_angle.x * half_angle.x - half_angle.y * half_angle.y);
}

// (cos, sin), to within 2e-7 for |angle| < 1000.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> direction(P angle) {
  const P quarters = round_nearest(angle * (2 / pi));
  // pi / 2 in three parts, the first two short enough for their products to be exact.
  const auto rest =
      small_direction(((angle - quarters * 1.5703125F) - quarters * 4.83751296997e-4F) - quarters * 7.54978995e-8F);
  // Turn by the quarters, reduced to -2 .. 2.
  const P q = quarters - 4.0F * round_nearest(quarters * 0.25F);
  const auto odd = abs(q) == 1.0F;
  const P sign = select(odd, q, 1.0F - abs(q));
  return {sign * select(odd, -rest.y, rest.x), sign * select(odd, rest.x, rest.y)};
}

// v as seen by one who faces along the unit vector `ahead`: x forward, y to the left.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> seen_along(BasicVec2<P> ahead, BasicVec2<P> v) {
  return {dot(ahead, v), cross(ahead, v)};
}

// atan2(v.y, v.x), to within 4e-7. The zero vector has angle 0.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P angle_of(BasicVec2<P> v) {
  const P x = abs(v.x);
  const P y = abs(v.y);
  const P z = min(x, y) / max(max(x, y), P(1e-37F));
  const P z2 = padded_square(z);
  const P z4 = z2 * z2;
  // A minimax fit of (atan(z) - z) / z^3 on [0, 1], grouped for a short chain of dependent operations.
  const P low = (z2 * 0.199627039F - 0.33331659F) + z4 * (z2 * 0.0979423298F - 0.139765816F);
  const P high = (z2 * 0.0230401176F - 0.0577735656F) - z4 * 0.00435540033F;
  P angle = z + (z * z2) * (low + (z4 * z4) * high);
  angle = select(y > x, pi / 2 - angle, angle);
  angle = select(v.x < 0.0F, pi - angle, angle);
  return select(v.y < 0.0F, -angle, angle);
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION P squared_length(BasicVec2<P> v) {
  return dot(v, v);
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION P length(BasicVec2<P> v) {
  return sqrt(dot(v, v));
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> unit(BasicVec2<P> v) {
  return v / max(length(v), P(1e-8F));
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> broadcast(Vec2 v) {
  return {P(v.x), P(v.y)};
}

template <class Mask, class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> select(Mask where, BasicVec2<P> yes, BasicVec2<P> no) {
  return {select(where, yes.x, no.x), select(where, yes.y, no.y)};
}

// The curvature of the circle through three points, positive turning left; 0 if two coincide.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P menger_curvature(BasicVec2<P> before, BasicVec2<P> at, BasicVec2<P> after) {
  const auto in = at - before;
  const auto out = after - at;
  const P sides = sqrt(squared_length(in) * squared_length(out)) * length(after - before);
  return 2.0F * cross(in, out) / max(sides, P(1e-30F));
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
