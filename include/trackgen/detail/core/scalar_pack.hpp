#pragma once

// float as a pack of one lane. See pack.hpp.

#include <trackgen/core/span.hpp>
#include <trackgen/core/vec2.hpp>
#include <trackgen/detail/compat/isa.hpp>

#include <cmath>
#include <cstdint>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// No pack is wider. Working arrays are padded to this, so their layout suits every pack.
inline constexpr int max_lanes = 16;

KOKKOS_FORCEINLINE_FUNCTION constexpr int divide_up(int n, int by) { return (n + by - 1) / by; }
KOKKOS_FORCEINLINE_FUNCTION constexpr int round_up(int n, int to) { return divide_up(n, to) * to; }

// The operations that cannot find P from their arguments.
template <class P>
struct Lanes;

template <>
struct Lanes<float> {
  static constexpr int count = 1;
  KOKKOS_FORCEINLINE_FUNCTION static float load(const float* from) { return *from; }
  KOKKOS_FORCEINLINE_FUNCTION static float index(int first) { return static_cast<float>(first); }
  KOKKOS_FORCEINLINE_FUNCTION static bool mask(std::uint32_t bits) { return bits != 0; }

  // From and to x, y, x, y, ...
  KOKKOS_FORCEINLINE_FUNCTION static BasicVec2<float> load_pairs(const Vec2* from) { return *from; }
  KOKKOS_FORCEINLINE_FUNCTION static void store_pairs(Vec2* to, BasicVec2<float> points) { *to = points; }

  // Lane k is value(k).
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION static float make(Value value) {
    return value(0);
  }
};

// The second argument wins a tie or a NaN, as in x86's instructions.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T min(T a, T b) {
  return a < b ? a : b;
}
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T max(T a, T b) {
  return a > b ? a : b;
}

KOKKOS_FORCEINLINE_FUNCTION float abs(float a) { return ::fabsf(a); }
KOKKOS_FORCEINLINE_FUNCTION float floor(float a) { return ::floorf(a); }
KOKKOS_FORCEINLINE_FUNCTION float sqrt(float a) { return ::sqrtf(a); }
KOKKOS_FORCEINLINE_FUNCTION float select(bool where, float yes, float no) { return where ? yes : no; }
// Drops the first lane, and appends `next`.
KOKKOS_FORCEINLINE_FUNCTION float shift_in(float /*a*/, float next) { return next; }
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t lane_bits(bool mask) { return mask ? 1U : 0U; }
KOKKOS_FORCEINLINE_FUNCTION float least_lane(float a) { return a; }
KOKKOS_FORCEINLINE_FUNCTION float greatest_lane(float a) { return a; }
KOKKOS_FORCEINLINE_FUNCTION void store(Span<float> to, int i, float a) { to[i] = a; }
KOKKOS_FORCEINLINE_FUNCTION void store_truncated(Span<int> to, int i, float a) { to[i] = static_cast<int>(a); }

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
