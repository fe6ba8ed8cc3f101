#pragma once

// An xsimd batch as a pack. See pack.hpp. Intrinsics fill in what xsimd 8 lacks.

#include <trackgen/detail/core/scalar_pack.hpp>

#include <utility>

// g++ 12.2 warns about its own AVX-512 intrinsics (GCC bug 105593).
#if defined(__AVX512F__) && __GNUC__ == 12 && !defined(__clang__) && defined(TRACKGEN_HAS_SIMD)
#define TRACKGEN_GCC_BUG_105593
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

#ifdef TRACKGEN_HAS_SIMD
#include <xsimd/xsimd.hpp>
#endif

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

#ifndef TRACKGEN_HAS_SIMD

using HostPack = float;

#else

#define TRACKGEN_SIMD_INLINE [[gnu::always_inline]] inline

struct SimdMask {
  xsimd::batch_bool<float> lanes;

  TRACKGEN_SIMD_INLINE friend SimdMask operator&&(SimdMask a, SimdMask b) { return {a.lanes & b.lanes}; }
  TRACKGEN_SIMD_INLINE friend SimdMask operator||(SimdMask a, SimdMask b) { return {a.lanes | b.lanes}; }
  TRACKGEN_SIMD_INLINE friend SimdMask operator!(SimdMask a) { return {~a.lanes}; }
};

// A wrapper, so that kernels cannot reach xsimd's approximations or its fused multiply-add.
struct SimdPack {
  using Batch = xsimd::batch<float>;
  Batch lanes;

  SimdPack() = default;
  TRACKGEN_SIMD_INLINE SimdPack(float all) : lanes(all) {}
  TRACKGEN_SIMD_INLINE SimdPack(Batch batch) : lanes(batch) {}

  // xsimd may negate by subtracting from zero, which loses the sign of a zero.
  TRACKGEN_SIMD_INLINE friend SimdPack operator-(SimdPack a) { return a.lanes ^ Batch(-0.0F); }
  TRACKGEN_SIMD_INLINE friend SimdPack operator+(SimdPack a, SimdPack b) { return a.lanes + b.lanes; }
  TRACKGEN_SIMD_INLINE friend SimdPack operator-(SimdPack a, SimdPack b) { return a.lanes - b.lanes; }
  TRACKGEN_SIMD_INLINE friend SimdPack operator*(SimdPack a, SimdPack b) { return a.lanes * b.lanes; }
  TRACKGEN_SIMD_INLINE friend SimdPack operator/(SimdPack a, SimdPack b) { return a.lanes / b.lanes; }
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
    const SimdPack low = load(&from[0].x);
    const SimdPack high = load(&from[count / 2].x);
    constexpr std::make_integer_sequence<int, count> lanes;
    return {unzip<0>(low, high, lanes), unzip<1>(low, high, lanes)};
  }

  TRACKGEN_SIMD_INLINE static void store_pairs(Vec2* to, BasicVec2<SimdPack> points) {
    constexpr std::make_integer_sequence<int, count> lanes;
    zip<0>(points.x, points.y, lanes).lanes.store_unaligned(&to[0].x);
    zip<count / 2>(points.x, points.y, lanes).lanes.store_unaligned(&to[count / 2].x);
  }

  template <int First, int... Lane>
  TRACKGEN_SIMD_INLINE static SimdPack unzip(SimdPack a, SimdPack b, std::integer_sequence<int, Lane...> /*lanes*/) {
    return shuffle<(First + 2 * Lane)...>(a, b);
  }

  template <int First, int... Lane>
  TRACKGEN_SIMD_INLINE static SimdPack zip(SimdPack a, SimdPack b, std::integer_sequence<int, Lane...> /*lanes*/) {
    return shuffle<(First + Lane / 2 + Lane % 2 * count)...>(a, b);
  }

  template <int... Lane>
  TRACKGEN_SIMD_INLINE static SimdPack shift(SimdPack a, SimdPack b, std::integer_sequence<int, Lane...> /*lanes*/) {
    return shuffle<(Lane + 1)...>(a, b);
  }

  // Picks from the lanes of a, followed by those of b.
  template <int... Lane>
  TRACKGEN_SIMD_INLINE static SimdPack shuffle(SimdPack a, SimdPack b) {
#ifdef __clang__
    return SimdPack::Batch(__builtin_shufflevector(a.lanes.data, b.lanes.data, Lane...));
#else
    using Indices [[gnu::vector_size(sizeof(SimdPack))]] = int;
    return SimdPack::Batch(__builtin_shuffle(a.lanes.data, b.lanes.data, Indices{Lane...}));
#endif
  }

  // The inverse of lane_bits.
  TRACKGEN_SIMD_INLINE static SimdMask mask(std::uint32_t bits) {
#ifdef __AVX512F__
    return {static_cast<__mmask16>(bits)};
#else
    static constexpr int bit_of_lane[] = {1, 2, 4, 8, 16, 32, 64, 128};
    const auto mine = xsimd::batch<int>::load_unaligned(bit_of_lane) & xsimd::batch<int>(static_cast<int>(bits));
    return SimdPack(xsimd::to_float(mine)) > 0.0F;
#endif
  }
};

TRACKGEN_SIMD_INLINE SimdPack abs(SimdPack a) { return xsimd::abs(a.lanes); }
TRACKGEN_SIMD_INLINE SimdPack floor(SimdPack a) {
#if defined(__SSE2__) && !defined(__SSE4_1__)
  // Here xsimd goes through integers, which traps on a huge number. From 2^23 on, every float is whole.
  const auto small = xsimd::abs(a.lanes) < 0x1p23F;
  return xsimd::select(small, xsimd::floor(xsimd::select(small, a.lanes, SimdPack(0.0F).lanes)), a.lanes);
#else
  return xsimd::floor(a.lanes);
#endif
}
TRACKGEN_SIMD_INLINE SimdPack sqrt(SimdPack a) { return xsimd::sqrt(a.lanes); }
TRACKGEN_SIMD_INLINE SimdPack select(SimdMask where, SimdPack yes, SimdPack no) {
  return xsimd::select(where.lanes, yes.lanes, no.lanes);
}
TRACKGEN_SIMD_INLINE SimdPack shift_in(SimdPack a, float next) {
  return Lanes<SimdPack>::shift(a, next, std::make_integer_sequence<int, Lanes<SimdPack>::count>{});
}
TRACKGEN_SIMD_INLINE void store(Span<float> to, int i, SimdPack a) {
  a.lanes.store_unaligned(to.run(i, Lanes<SimdPack>::count));
}
TRACKGEN_SIMD_INLINE void store_truncated(Span<int> to, int i, SimdPack a) {
  xsimd::to_int(a.lanes).store_unaligned(to.run(i, Lanes<SimdPack>::count));
}

#ifdef __SSE2__
TRACKGEN_SIMD_INLINE SimdPack min(SimdPack a, SimdPack b) { return xsimd::min(a.lanes, b.lanes); }
TRACKGEN_SIMD_INLINE SimdPack max(SimdPack a, SimdPack b) { return xsimd::max(a.lanes, b.lanes); }
#else
// Arm's own instructions order -0 before +0 and pass a NaN on.
TRACKGEN_SIMD_INLINE SimdPack min(SimdPack a, SimdPack b) { return select(a < b, a, b); }
TRACKGEN_SIMD_INLINE SimdPack max(SimdPack a, SimdPack b) { return select(a > b, a, b); }
#endif

// Bit k is set if lane k is.
TRACKGEN_SIMD_INLINE std::uint32_t lane_bits(SimdMask mask) {
#if defined(__AVX512F__)
  return mask.lanes.data;
#elif defined(__AVX__)
  return _mm256_movemask_ps(mask.lanes);
#elif defined(__SSE2__)
  return _mm_movemask_ps(mask.lanes);
#else
  return static_cast<std::uint32_t>(xsimd::hadd(select(mask, SimdPack::Batch{1, 2, 4, 8}, 0.0F).lanes));
#endif
}

// Joins all lanes by halving, with a `join` whose result does not depend on the order.
template <class Join>
TRACKGEN_SIMD_INLINE float join_lanes(SimdPack a, Join join) {
  using Batch = SimdPack::Batch;
#if defined(__AVX512F__)
  a = join(a, Batch(_mm512_maskz_shuffle_f32x4(0xFFFF, a.lanes, a.lanes, 0x4E)));
  a = join(a, Batch(_mm512_maskz_shuffle_f32x4(0xFFFF, a.lanes, a.lanes, 0xB1)));
  a = join(a, Batch(_mm512_shuffle_ps(a.lanes, a.lanes, 0x4E)));
  return _mm512_cvtss_f32(join(a, Batch(_mm512_shuffle_ps(a.lanes, a.lanes, 0xB1))).lanes);
#elif defined(__AVX__)
  a = join(a, Batch(_mm256_permute2f128_ps(a.lanes, a.lanes, 1)));
  a = join(a, Batch(_mm256_shuffle_ps(a.lanes, a.lanes, 0x4E)));
  return _mm256_cvtss_f32(join(a, Batch(_mm256_shuffle_ps(a.lanes, a.lanes, 0xB1))).lanes);
#elif defined(__SSE2__)
  a = join(a, Batch(_mm_shuffle_ps(a.lanes, a.lanes, 0x4E)));
  return _mm_cvtss_f32(join(a, Batch(_mm_shuffle_ps(a.lanes, a.lanes, 0xB1))).lanes);
#else
  float lanes[Batch::size];
  a.lanes.store_unaligned(lanes);
  return join(join(lanes[0], lanes[1]), join(lanes[2], lanes[3]));
#endif
}

TRACKGEN_SIMD_INLINE float least_lane(SimdPack a) {
  return join_lanes(a, [](auto b, auto c) { return min(b, decltype(b)(c)); });
}
TRACKGEN_SIMD_INLINE float greatest_lane(SimdPack a) {
  return join_lanes(a, [](auto b, auto c) { return max(b, decltype(b)(c)); });
}

#undef TRACKGEN_SIMD_INLINE

#endif

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail

#ifdef TRACKGEN_GCC_BUG_105593
#pragma GCC diagnostic pop
#endif
