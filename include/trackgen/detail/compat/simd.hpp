#pragma once

// What xsimd lacks, only approximates, or does otherwise from one version to the next (8 to 14), by instruction set.

#include <trackgen/detail/compat/isa.hpp>

#ifdef TRACKGEN_HAS_SIMD

#include <cstdint>
#include <utility>

// g++ 12.2 warns about its own AVX-512 intrinsics (GCC bug 105593).
#if defined(__AVX512F__) && __GNUC__ == 12 && !defined(__clang__)
#define TRACKGEN_GCC_BUG_105593
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

#include <xsimd/xsimd.hpp>

#define TRACKGEN_SIMD_INLINE [[gnu::always_inline]] inline

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {
namespace simd {

#ifdef __aarch64__
using Arch = xsimd::neon64;  // also where SVE would be the default
#else
using Arch = xsimd::default_arch;
#endif

using Floats = xsimd::batch<float, Arch>;
using Bools = xsimd::batch_bool<float, Arch>;

// Picks from the lanes of a, followed by those of b.
template <int... Lane>
TRACKGEN_SIMD_INLINE Floats shuffle(Floats a, Floats b) {
#ifdef __clang__
  return __builtin_shufflevector(a.data, b.data, Lane...);
#else
  using Indices [[gnu::vector_size(sizeof(Floats))]] = int;
  return __builtin_shuffle(a.data, b.data, Indices{Lane...});
#endif
}

// The even and the odd ones of two packs' worth of floats.
template <int... Lane>
TRACKGEN_SIMD_INLINE void load_unzipped(const float* from, Floats& even, Floats& odd,
                                        std::integer_sequence<int, Lane...> /*lanes*/) {
#if defined(__AVX__) && !defined(__AVX512F__)
  // A shuffle across the halves of a register is slow, so the loads do that part.
  const __m256 low = _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(from)), _mm_loadu_ps(from + 8), 1);
  const __m256 high = _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(from + 4)), _mm_loadu_ps(from + 12), 1);
  even = _mm256_shuffle_ps(low, high, 0x88);
  odd = _mm256_shuffle_ps(low, high, 0xDD);
#else
  const Floats low = Floats::load_unaligned(from);
  const Floats high = Floats::load_unaligned(from + Floats::size);
  even = shuffle<(2 * Lane)...>(low, high);
  odd = shuffle<(2 * Lane + 1)...>(low, high);
#endif
}

// In min and max, the second argument wins a tie or a NaN. In bits_of and bools_of, bit k is lane k.

#ifdef __aarch64__

TRACKGEN_SIMD_INLINE Floats divide(Floats a, Floats b) { return vdivq_f32(a, b); }
TRACKGEN_SIMD_INLINE Floats sqrt(Floats a) { return vsqrtq_f32(a); }
TRACKGEN_SIMD_INLINE Floats floor(Floats a) { return vrndmq_f32(a); }
// Arm's own instructions order -0 before +0, and treat both arguments alike.
TRACKGEN_SIMD_INLINE Floats min(Floats a, Floats b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
TRACKGEN_SIMD_INLINE Floats max(Floats a, Floats b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
TRACKGEN_SIMD_INLINE float least(Floats a) { return vminnmvq_f32(a); }
TRACKGEN_SIMD_INLINE float greatest(Floats a) { return vmaxnmvq_f32(a); }
TRACKGEN_SIMD_INLINE std::uint32_t bits_of(Bools a) { return vaddvq_u32(vandq_u32(a, uint32x4_t{1, 2, 4, 8})); }
TRACKGEN_SIMD_INLINE Bools bools_of(std::uint32_t bits) { return vtstq_u32(vdupq_n_u32(bits), uint32x4_t{1, 2, 4, 8}); }

#else

#if defined(__AVX512F__)
#define TRACKGEN_X86(operation) _mm512_##operation
#elif defined(__AVX__)
#define TRACKGEN_X86(operation) _mm256_##operation
#else
#define TRACKGEN_X86(operation) _mm_##operation
#endif

TRACKGEN_SIMD_INLINE Floats divide(Floats a, Floats b) { return a / b; }
TRACKGEN_SIMD_INLINE Floats sqrt(Floats a) { return xsimd::sqrt(a); }

TRACKGEN_SIMD_INLINE Floats floor(Floats a) {
#ifdef __SSE4_1__
  return xsimd::floor(a);
#else
  // Here xsimd goes through integers, which traps on a huge number and loses the sign of a zero. From 2^23 on, every
  // float is whole.
  const Bools small = xsimd::abs(a) < 0x1p23F;
  return xsimd::select(small, xsimd::floor(xsimd::select(small, a, Floats(0.0F))) | (a & Floats(-0.0F)), a);
#endif
}

// xsimd 14 swapped the arguments of its own.
TRACKGEN_SIMD_INLINE Floats min(Floats a, Floats b) { return TRACKGEN_X86(min_ps)(a, b); }
TRACKGEN_SIMD_INLINE Floats max(Floats a, Floats b) { return TRACKGEN_X86(max_ps)(a, b); }

// Joins the groups of four lanes, by halving.
template <Floats (*Join)(Floats, Floats)>
TRACKGEN_SIMD_INLINE Floats join_quarters(Floats a) {
#if defined(__AVX512F__)
  a = Join(a, _mm512_maskz_shuffle_f32x4(0xFFFF, a, a, 0x4E));
  a = Join(a, _mm512_maskz_shuffle_f32x4(0xFFFF, a, a, 0xB1));
#elif defined(__AVX__)
  a = Join(a, _mm256_permute2f128_ps(a, a, 1));
#endif
  return a;
}

template <Floats (*Join)(Floats, Floats)>
TRACKGEN_SIMD_INLINE float join_lanes(Floats a) {
  a = join_quarters<Join>(a);
  a = Join(a, TRACKGEN_X86(shuffle_ps)(a, a, 0x4E));
  return TRACKGEN_X86(cvtss_f32)(Join(a, TRACKGEN_X86(shuffle_ps)(a, a, 0xB1)));
}

TRACKGEN_SIMD_INLINE float least(Floats a) { return join_lanes<min>(a); }
TRACKGEN_SIMD_INLINE float greatest(Floats a) { return join_lanes<max>(a); }

#ifdef __AVX512F__
TRACKGEN_SIMD_INLINE std::uint32_t bits_of(Bools a) { return a.data; }
TRACKGEN_SIMD_INLINE Bools bools_of(std::uint32_t bits) { return static_cast<__mmask16>(bits); }
#else
TRACKGEN_SIMD_INLINE std::uint32_t bits_of(Bools a) { return TRACKGEN_X86(movemask_ps)(a); }
TRACKGEN_SIMD_INLINE Bools bools_of(std::uint32_t bits) {
  using Ints = xsimd::batch<int, Arch>;
  static constexpr int bit_of_lane[] = {1, 2, 4, 8, 16, 32, 64, 128};
  const Ints own = Ints::load_unaligned(bit_of_lane);
#ifdef __AVX2__
  return _mm256_castsi256_ps(_mm256_cmpeq_epi32(own & Ints(static_cast<int>(bits)), own));
#else
  return xsimd::to_float(own & Ints(static_cast<int>(bits))) > Floats(0.0F);
#endif
}
#endif

#endif

}  // namespace simd
}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail

#ifdef TRACKGEN_GCC_BUG_105593
#pragma GCC diagnostic pop
#endif

#endif
