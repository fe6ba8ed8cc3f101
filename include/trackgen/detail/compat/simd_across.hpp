#pragma once

// What AVX2 and AVX-512 do across the lanes of a register. Other instruction sets go lane by lane.

#include <trackgen/detail/compat/simd.hpp>

#if defined(TRACKGEN_HAS_SIMD) && defined(__AVX2__)
#define TRACKGEN_HAS_PERMUTES

#ifdef TRACKGEN_GCC_BUG_105593
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {
namespace simd {

using Ints = xsimd::batch<int, Arch>;
using Doubles = xsimd::batch<double, Arch>;

// permute picks from the lanes of a, or of a followed by those of b, by the low bits of each index.

#ifdef __AVX512F__

TRACKGEN_SIMD_INLINE Floats permute(Floats a, Ints lanes) { return _mm512_permutexvar_ps(lanes, a); }
TRACKGEN_SIMD_INLINE Floats permute(Floats a, Floats b, Ints lanes) { return _mm512_permutex2var_ps(a, lanes, b); }
TRACKGEN_SIMD_INLINE Ints add_where(Bools where, Ints a, int b) { return _mm512_mask_add_epi32(a, where, a, Ints(b)); }
TRACKGEN_SIMD_INLINE Bools is_negative(Ints a) { return _mm512_cmplt_epi32_mask(a, Ints(0)); }

template <int Half>
TRACKGEN_SIMD_INLINE Doubles widen(Floats a) {
  return _mm512_cvtps_pd(_mm256_castpd_ps(_mm512_extractf64x4_pd(_mm512_castps_pd(a), Half)));
}

TRACKGEN_SIMD_INLINE Floats narrow(Doubles low, Doubles high) {
  const __m512d half = _mm512_castpd256_pd512(_mm256_castps_pd(_mm512_cvtpd_ps(low)));
  return _mm512_castpd_ps(_mm512_insertf64x4(half, _mm256_castps_pd(_mm512_cvtpd_ps(high)), 1));
}

// One round of a prefix sum, whose rounds have `By` = 1, 2, 4.
template <int By>
TRACKGEN_SIMD_INLINE Doubles add_earlier(Doubles a) {
  return a + Doubles(_mm512_castsi512_pd(_mm512_alignr_epi64(_mm512_castpd_si512(a), _mm512_setzero_si512(), 8 - By)));
}

TRACKGEN_SIMD_INLINE Doubles spread_last(Doubles a) { return _mm512_permutexvar_pd(_mm512_set1_epi64(7), a); }
TRACKGEN_SIMD_INLINE Floats truncate(Floats a) {
  return _mm512_roundscale_ps(a, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
}

#define TRACKGEN_HAS_MASKS

TRACKGEN_SIMD_INLINE Ints keep_where(Bools where, Ints a) { return _mm512_maskz_mov_epi32(where, a); }
TRACKGEN_SIMD_INLINE bool any_bit(Ints a) { return _mm512_test_epi32_mask(a, a) != 0; }

// Left by a positive number of bits, and right by a negative one. From 32 on, nothing is left.
TRACKGEN_SIMD_INLINE Ints shift(Ints a, Ints by) {
  return Ints(_mm512_sllv_epi32(a, by)) | Ints(_mm512_srlv_epi32(a, Ints(0) - by));
}

// Clears each lane's lowest set bit, and returns its number, or -127 where there is none. That is a float's exponent.
TRACKGEN_SIMD_INLINE Ints take_lowest_bits(Ints& bits) {
  const Ints rest = bits & (bits - Ints(1));
  const __m512i lowest = _mm512_castps_si512(_mm512_cvtepi32_ps(bits ^ rest));
  bits = rest;
  return Ints(_mm512_srli_epi32(_mm512_slli_epi32(lowest, 1), 24)) - Ints(127);
}

TRACKGEN_SIMD_INLINE Ints load_bytes(const void* from) {
  return _mm512_cvtepi8_epi32(_mm_loadu_si128(static_cast<const __m128i*>(from)));
}
TRACKGEN_SIMD_INLINE void store_bytes(void* to, Ints a) {
  _mm_storeu_si128(static_cast<__m128i*>(to), _mm512_cvtepi32_epi8(a));
}

// For fewer lanes than all. They touch no other memory.
TRACKGEN_SIMD_INLINE Floats load_first(const float* from, int count, Floats rest) {
  return _mm512_mask_loadu_ps(rest, static_cast<__mmask16>((1U << count) - 1), from);
}
TRACKGEN_SIMD_INLINE void store_first(float* to, int count, Floats a) {
  _mm512_mask_storeu_ps(to, static_cast<__mmask16>((1U << count) - 1), a);
}

#else

TRACKGEN_SIMD_INLINE Floats permute(Floats a, Ints lanes) { return _mm256_permutevar8x32_ps(a, lanes); }
TRACKGEN_SIMD_INLINE Floats permute(Floats a, Floats b, Ints lanes) {
  return _mm256_blendv_ps(permute(a, lanes), permute(b, lanes), _mm256_castsi256_ps(_mm256_slli_epi32(lanes, 28)));
}
TRACKGEN_SIMD_INLINE Ints add_where(Bools where, Ints a, int b) {
  return a + (Ints(_mm256_castps_si256(where)) & Ints(b));
}
TRACKGEN_SIMD_INLINE Bools is_negative(Ints a) { return _mm256_castsi256_ps(_mm256_srai_epi32(a, 31)); }

template <int Half>
TRACKGEN_SIMD_INLINE Doubles widen(Floats a) {
  return _mm256_cvtps_pd(_mm256_extractf128_ps(a, Half));
}

TRACKGEN_SIMD_INLINE Floats narrow(Doubles low, Doubles high) {
  return _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
}

template <int By>
TRACKGEN_SIMD_INLINE Doubles add_earlier(Doubles a) {
  if constexpr (By == 1) return a + Doubles(_mm256_unpacklo_pd(_mm256_setzero_pd(), a));
  const __m256d pairs = _mm256_unpackhi_pd(a, a);
  return By == 2 ? a + Doubles(_mm256_permute2f128_pd(pairs, pairs, 0x08)) : a;
}

TRACKGEN_SIMD_INLINE Doubles spread_last(Doubles a) { return _mm256_permute4x64_pd(a, 0xFF); }
TRACKGEN_SIMD_INLINE Floats truncate(Floats a) { return _mm256_round_ps(a, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC); }

TRACKGEN_SIMD_INLINE __m256i first_lanes(int count) {
  return _mm256_cmpgt_epi32(Ints(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}
TRACKGEN_SIMD_INLINE Floats load_first(const float* from, int count, Floats rest) {
  return _mm256_blendv_ps(rest, _mm256_maskload_ps(from, first_lanes(count)), _mm256_castsi256_ps(first_lanes(count)));
}
TRACKGEN_SIMD_INLINE void store_first(float* to, int count, Floats a) {
  _mm256_maskstore_ps(to, first_lanes(count), a);
}

#endif

// The least lane of each, in the first four lanes.
TRACKGEN_SIMD_INLINE Floats least_of_each(Floats a, Floats b, Floats c, Floats d) {
  const Floats ab = min(TRACKGEN_X86(unpacklo_ps)(a, b), TRACKGEN_X86(unpackhi_ps)(a, b));
  const Floats cd = min(TRACKGEN_X86(unpacklo_ps)(c, d), TRACKGEN_X86(unpackhi_ps)(c, d));
  return join_quarters<min>(min(TRACKGEN_X86(shuffle_ps)(ab, cd, 0x44), TRACKGEN_X86(shuffle_ps)(ab, cd, 0xEE)));
}

// The next two are long chains of dependent instructions. A processor overlaps few such chains unless they are written
// side by side, so each takes several packs.

// Replaces the lanes by the running sums of their whole parts, from `total` on, which it advances. They are exact below
// 2^53, and then rounded once.
template <int Count>
TRACKGEN_SIMD_INLINE void running_sums(Floats (&packs)[Count], Doubles& total) {
  Doubles halves[2 * Count];
  for (int k = 0; k < Count; ++k) {
    halves[2 * k] = widen<0>(truncate(packs[k]));
    halves[2 * k + 1] = widen<1>(truncate(packs[k]));
  }
  for (Doubles& half : halves) half = add_earlier<1>(half);
  for (Doubles& half : halves) half = add_earlier<2>(half);
  for (Doubles& half : halves) half = add_earlier<4>(half);
  for (Doubles& half : halves) {
    const Doubles own = spread_last(half);
    half = total + half;
    total = total + own;
  }
  for (int k = 0; k < Count; ++k) packs[k] = narrow(halves[2 * k], halves[2 * k + 1]);
}

// For each key, how many lanes of `rising` are below it, but at most one less than all.
template <int Count, class Packs>
TRACKGEN_SIMD_INLINE void rank(const Packs& rising, const Packs& keys, Ints (&ranks)[Count]) {
  for (Ints& each : ranks) each = Ints(0);
  for (int step = Floats::size / 2; step > 0; step /= 2) {
    for (int k = 0; k < Count; ++k)
      ranks[k] = add_where(permute(rising[k].lanes, ranks[k] + Ints(step - 1)) < keys[k].lanes, ranks[k], step);
  }
}

}  // namespace simd
}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail

#ifdef TRACKGEN_GCC_BUG_105593
#pragma GCC diagnostic pop
#endif

#endif
