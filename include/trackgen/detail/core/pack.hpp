#pragma once

// A pack is a row of floats that one instruction handles: a SimdPack on the host, a plain float on
// a GPU. Kernel code is a template over the pack type P. Every operation here rounds each lane as
// IEEE 754 does, so a result does not depend on P.

#include <trackgen/detail/core/scalar_pack.hpp>
#include <trackgen/detail/core/simd_pack.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

template <class P>
KOKKOS_FORCEINLINE_FUNCTION P load(Span<float> from, int i) {
  return Lanes<P>::load(from.run(i, Lanes<P>::count));
}

// For an array without padding: lanes from `end` on repeat its last element, ...
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P load_before(Span<float> from, int i, int end) {
  if (i + Lanes<P>::count <= end) return load<P>(from, i);
#ifdef TRACKGEN_HAS_PERMUTES
  if constexpr (Lanes<P>::count > 1) {
    if (i < end) return simd::load_first(from.run(i, end - i), end - i, from[end - 1]);
  }
#endif
  return Lanes<P>::make([&](int lane) TRACKGEN_INLINE_LAMBDA { return from[min(i + lane, end - 1)]; });
}

// ... and are not stored.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION void store_before(Span<float> to, int i, int end, P pack) {
  if (i + Lanes<P>::count <= end) return store(to, i, pack);
  if (i >= end) return;
#ifdef TRACKGEN_HAS_PERMUTES
  if constexpr (Lanes<P>::count > 1) return simd::store_first(to.run(i, end - i), end - i, pack.lanes);
#endif
  float lanes[Lanes<P>::count];
  store(Span<float>(lanes, Lanes<P>::count), 0, pack);
  for (int lane = 0; lane < Lanes<P>::count && i + lane < end; ++lane) to[i + lane] = lanes[lane];
}

// first, first + 1, ... as floats, which are exact below 2^24.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P lane_index(int first) {
  return Lanes<P>::index(first);
}

// The lanes of the pack at `first` that lie before `end`.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION auto lanes_before(int first, int end) {
  return lane_index<P>(first) < P(static_cast<float>(end));
}

template <class Mask>
KOKKOS_FORCEINLINE_FUNCTION bool any_lane(Mask mask) {
  return lane_bits(mask) != 0;
}

template <class Mask>
KOKKOS_FORCEINLINE_FUNCTION int count_lanes(Mask mask) {
  return count_set_bits(lane_bits(mask));
}

// from[indices[i]], from[indices[i + 1]], ...
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P gather(Span<float> from, Span<int> indices, int i) {
  return Lanes<P>::make([&](int lane) TRACKGEN_INLINE_LAMBDA { return from[indices[i + lane]]; });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
