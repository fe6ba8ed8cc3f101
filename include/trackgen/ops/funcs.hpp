#pragma once

// Device functions and constants for your own kernels. They are the ones that the built-in generators
// use, so with trackgen::strict_math they give the same bytes.

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/env/extent.hpp>
#include <trackgen/detail/env/spline.hpp>

#include <array>

namespace trackgen::ops {
inline namespace TRACKGEN_ISA {

/// `RandomStream(seed, salt, offset)`, with uniform() in [0, 1), symmetric() in [-1, 1) and pick(n) in [0, n).
using RandomStream = detail::RandomStream;

/// MurmurHash3's 32-bit finaliser.
using detail::hash32;

/// The same, of an integer's low 32 bits.
constexpr std::uint32_t hash32_host(std::int64_t x) { return hash32(static_cast<std::uint32_t>(x)); }

namespace funcs {

using detail::hash32;

KOKKOS_INLINE_FUNCTION float cross2(Vec2 a, Vec2 b) { return cross(a, b); }

/// Twice the area of the triangle o, p, q; positive if it turns counter-clockwise.
KOKKOS_INLINE_FUNCTION float ccw(float ox, float oy, float px, float py, float qx, float qy) {
  return cross(Vec2{px - ox, py - oy}, Vec2{qx - ox, qy - oy});
}

/// x if it is finite, else 0.
KOKKOS_INLINE_FUNCTION float nan0(float x) { return detail::finite_or_zero(x); }

/// v / max(|v|, 1e-8), where a NaN length counts as 1e-8.
KOKKOS_INLINE_FUNCTION Vec2 safe_normalize2(Vec2 v) { return detail::unit(v); }

/// The uniform Catmull-Rom segment from p1 (u = 0) to p2 (u = 1).
KOKKOS_INLINE_FUNCTION Vec2 catmull_rom(Vec2 p0, Vec2 p1, Vec2 p2, Vec2 p3, float u) {
  return detail::catmull_rom(p0, p1, p2, p3, u);
}

/// 1 if ab and cd cross properly, else 0: touching does not count, and there is no tolerance.
KOKKOS_INLINE_FUNCTION int segments_cross(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  const auto straddle = [](Vec2 from, Vec2 to, Vec2 p, Vec2 q) {
    const float one = cross(to - from, p - from);
    const float two = cross(to - from, q - from);
    return (one > 0 && two < 0) || (one < 0 && two > 0);
  };
  return straddle(a, b, c, d) && straddle(c, d, a, b) ? 1 : 0;
}

/// (cos, sin) and atan2(v.y, v.x), which unlike a platform's are the same everywhere.
KOKKOS_INLINE_FUNCTION Vec2 direction(float angle) { return detail::direction(angle); }
KOKKOS_INLINE_FUNCTION float angle_of(Vec2 v) { return detail::angle_of(v); }

}  // namespace funcs

// NOLINTBEGIN(readability-identifier-naming): the names by which the constants are known
namespace constants {

/// The longer side of a built-in centerline at scale 1.
inline constexpr float TARGET_EXTENT = detail::target_extent;

/// What a per-env size is clamped to.
inline constexpr std::array<float, 2> SIZE_BOUNDS{detail::least_size, detail::greatest_size};

inline constexpr float TWO_PI = detail::two_pi;

}  // namespace constants
// NOLINTEND(readability-identifier-naming)

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::ops
