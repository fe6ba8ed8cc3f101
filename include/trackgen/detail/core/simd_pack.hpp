#pragma once

// An xsimd batch as a pack. See pack.hpp.

#include <trackgen/detail/compat/simd_across.hpp>
#include <trackgen/detail/core/scalar_pack.hpp>

#include <utility>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

#ifndef TRACKGEN_HAS_SIMD

using HostPack = float;

#else

struct SimdMask {
  simd::Bools lanes;

  TRACKGEN_SIMD_INLINE friend SimdMask operator&&(SimdMask a, SimdMask b) { return {a.lanes & b.lanes}; }
  TRACKGEN_SIMD_INLINE friend SimdMask operator||(SimdMask a, SimdMask b) { return {a.lanes | b.lanes}; }
  TRACKGEN_SIMD_INLINE friend SimdMask operator!(SimdMask a) { return {~a.lanes}; }
};

// A wrapper, so that kernels cannot reach xsimd's approximations or its fused multiply-add.
struct SimdPack {
  using Batch = simd::Floats;
  Batch lanes;

  SimdPack() = default;
  TRACKGEN_SIMD_INLINE SimdPack(float all) : lanes(all) {}
  TRACKGEN_SIMD_INLINE SimdPack(Batch batch) : lanes(batch) {}

  // Written out, so that a struct of packs is copied pack by pack. g++ would copy it as bytes, in pieces narrower than
  // a pack, and a processor cannot forward those to the load of a whole one.
  TRACKGEN_SIMD_INLINE SimdPack(const SimdPack& other) : lanes(other.lanes.data) {}
  TRACKGEN_SIMD_INLINE SimdPack& operator=(const SimdPack& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    lanes.data = other.lanes.data;
    return *this;
  }

  // xsimd may negate by subtracting from zero, which loses the sign of a zero.
  TRACKGEN_SIMD_INLINE friend SimdPack operator-(SimdPack a) { return a.lanes ^ Batch(-0.0F); }
  TRACKGEN_SIMD_INLINE friend SimdPack operator+(SimdPack a, SimdPack b) { return a.lanes + b.lanes; }
  TRACKGEN_SIMD_INLINE friend SimdPack operator-(SimdPack a, SimdPack b) { return a.lanes - b.lanes; }
  TRACKGEN_SIMD_INLINE friend SimdPack operator*(SimdPack a, SimdPack b) { return a.lanes * b.lanes; }
  TRACKGEN_SIMD_INLINE friend SimdPack operator/(SimdPack a, SimdPack b) { return simd::divide(a.lanes, b.lanes); }
  TRACKGEN_SIMD_INLINE friend SimdMask operator<(SimdPack a, SimdPack b) { return {a.lanes < b.lanes}; }
  TRACKGEN_SIMD_INLINE friend SimdMask operator>(SimdPack a, SimdPack b) { return {b.lanes < a.lanes}; }
  TRACKGEN_SIMD_INLINE friend SimdMask operator<=(SimdPack a, SimdPack b) { return {a.lanes <= b.lanes}; }
  TRACKGEN_SIMD_INLINE friend SimdMask operator>=(SimdPack a, SimdPack b) { return {b.lanes <= a.lanes}; }
  TRACKGEN_SIMD_INLINE friend SimdMask operator==(SimdPack a, SimdPack b) { return {a.lanes == b.lanes}; }
};

using HostPack = SimdPack;

template <>
struct Lanes<SimdPack> {
  static constexpr int count = SimdPack::Batch::size;
  static_assert(count <= max_lanes);

  TRACKGEN_SIMD_INLINE static SimdPack load(const float* from) { return SimdPack::Batch::load_unaligned(from); }

  TRACKGEN_SIMD_INLINE static SimdPack index(int first) {
    static constexpr float offsets[max_lanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(offsets) + static_cast<float>(first);
  }

  template <class Value>
  TRACKGEN_SIMD_INLINE static SimdPack make(Value value) {
    return make(value, std::make_integer_sequence<int, count>{});
  }

  // Built in registers: a load of what several small stores have just written would stall.
  template <class Value, int... Lane>
  TRACKGEN_SIMD_INLINE static SimdPack make(Value value, std::integer_sequence<int, Lane...> /*lanes*/) {
    return SimdPack::Batch(SimdPack::Batch::register_type{value(Lane)...});
  }

  TRACKGEN_SIMD_INLINE static BasicVec2<SimdPack> load_pairs(const Vec2* from) {
    BasicVec2<SimdPack> points;
    simd::load_unzipped(&from[0].x, points.x.lanes, points.y.lanes, std::make_integer_sequence<int, count>{});
    return points;
  }

  TRACKGEN_SIMD_INLINE static void store_pairs(Vec2* to, BasicVec2<SimdPack> points) {
    constexpr std::make_integer_sequence<int, count> lanes;
    zip<0>(points.x, points.y, lanes).lanes.store_unaligned(&to[0].x);
    zip<count / 2>(points.x, points.y, lanes).lanes.store_unaligned(&to[count / 2].x);
  }

  template <int First, int... Lane>
  TRACKGEN_SIMD_INLINE static SimdPack zip(SimdPack a, SimdPack b, std::integer_sequence<int, Lane...> /*lanes*/) {
    return simd::shuffle<(First + Lane / 2 + Lane % 2 * count)...>(a.lanes, b.lanes);
  }

  template <int By, int... Lane>
  TRACKGEN_SIMD_INLINE static SimdPack shift(SimdPack a, SimdPack b, std::integer_sequence<int, Lane...> /*lanes*/) {
    return simd::shuffle<(Lane + By)...>(a.lanes, b.lanes);
  }

  // The inverse of lane_bits.
  TRACKGEN_SIMD_INLINE static SimdMask mask(std::uint32_t bits) { return {simd::bools_of(bits)}; }
};

TRACKGEN_SIMD_INLINE SimdPack abs(SimdPack a) { return xsimd::abs(a.lanes); }
TRACKGEN_SIMD_INLINE SimdPack floor(SimdPack a) { return simd::floor(a.lanes); }
TRACKGEN_SIMD_INLINE SimdPack sqrt(SimdPack a) { return simd::sqrt(a.lanes); }
TRACKGEN_SIMD_INLINE SimdPack select(SimdMask where, SimdPack yes, SimdPack no) {
  return xsimd::select(where.lanes, yes.lanes, no.lanes);
}
TRACKGEN_SIMD_INLINE SimdPack shift_in(SimdPack a, float next) {
  return Lanes<SimdPack>::shift<1>(a, next, std::make_integer_sequence<int, Lanes<SimdPack>::count>{});
}
TRACKGEN_SIMD_INLINE void store(Span<float> to, int i, SimdPack a) {
  a.lanes.store_unaligned(to.run(i, Lanes<SimdPack>::count));
}
TRACKGEN_SIMD_INLINE void store_truncated(Span<int> to, int i, SimdPack a) {
  xsimd::to_int(a.lanes).store_unaligned(to.run(i, Lanes<SimdPack>::count));
}

TRACKGEN_SIMD_INLINE SimdPack min(SimdPack a, SimdPack b) { return simd::min(a.lanes, b.lanes); }
TRACKGEN_SIMD_INLINE SimdPack max(SimdPack a, SimdPack b) { return simd::max(a.lanes, b.lanes); }
TRACKGEN_SIMD_INLINE float least_lane(SimdPack a) { return simd::least(a.lanes); }
TRACKGEN_SIMD_INLINE float greatest_lane(SimdPack a) { return simd::greatest(a.lanes); }
// Bit k is set if lane k is.
TRACKGEN_SIMD_INLINE std::uint32_t lane_bits(SimdMask mask) { return simd::bits_of(mask.lanes); }

#endif

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
