#pragma once

// Work that crosses the lanes of a pack. Each function gives what its plain loop gives, and is that loop where the
// processor cannot permute.

#include <trackgen/detail/compat/simd_across.hpp>
#include <trackgen/detail/core/math.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

template <class P>
inline constexpr bool can_permute = false;
#ifdef TRACKGEN_HAS_PERMUTES
template <>
inline constexpr bool can_permute<SimdPack> = true;

TRACKGEN_SIMD_INLINE SimdPack permute(SimdPack a, SimdPack b, simd::Ints lanes) {
  return simd::permute(a.lanes, b.lanes, lanes);
}
TRACKGEN_SIMD_INLINE BasicVec2<SimdPack> permute(BasicVec2<SimdPack> a, BasicVec2<SimdPack> b, simd::Ints lanes) {
  return {permute(a.x, b.x, lanes), permute(a.y, b.y, lanes)};
}
#endif

template <class T, int Count>
struct Run {
  T at[Count];
};

// For each lane of each pack of keys, how many lanes of that pack of `rising` are below it. The last one is not
// counted.
template <class P, int Count>
class Ranks {
  static constexpr int width = Lanes<P>::count;

 public:
  KOKKOS_FORCEINLINE_FUNCTION Ranks(const Run<P, Count>& rising, const Run<P, Count>& keys) {
    for (int k = 0; k < Count; ++k) {
      float lanes[width];
      store(Span<float>(lanes, width), 0, rising.at[k]);
      ranks_[k] = 0.0F;
      for (int lane = 0; lane + 1 < width; ++lane)
        ranks_[k] = ranks_[k] + select(lanes[lane] < keys.at[k], P(1.0F), P(0.0F));
    }
  }

  // Those of pack k, plus `base`.
  KOKKOS_FORCEINLINE_FUNCTION void write(int k, int base, Span<int> to, int i) const {
    store_truncated(to, i, ranks_[k] + static_cast<float>(base));
  }

 private:
  P ranks_[Count];
};

#ifdef TRACKGEN_HAS_PERMUTES
template <int Count>
class Ranks<SimdPack, Count> {
 public:
  TRACKGEN_SIMD_INLINE Ranks(const Run<SimdPack, Count>& rising, const Run<SimdPack, Count>& keys) {
    simd::rank(rising.at, keys.at, ranks_);
  }

  TRACKGEN_SIMD_INLINE void write(int k, int base, Span<int> to, int i) const {
    (ranks_[k] + simd::Ints(base)).store_unaligned(to.run(i, Lanes<SimdPack>::count));
  }

 private:
  simd::Ints ranks_[Count];
};
#endif

// The pack that begins `Back` lanes before `present`, which follows `earlier`.
template <int Back, class P>
KOKKOS_FORCEINLINE_FUNCTION P lagged(P earlier, P present) {
  return Lanes<P>::template shift<Lanes<P>::count - Back>(earlier, present,
                                                          std::make_integer_sequence<int, Lanes<P>::count>{});
}
template <int Back, class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> lagged(BasicVec2<P> earlier, BasicVec2<P> present) {
  return {lagged<Back>(earlier.x, present.x), lagged<Back>(earlier.y, present.y)};
}

// For each lane of the pack at k, the `Count` elements of `in` from indices[k + lane] + offset on. The indices rise
// from lane to lane, and are less than `size`. So they lie close together, and a few whole loads hold them all.
template <class P, int Count, class In>
KOKKOS_FORCEINLINE_FUNCTION auto gather_rising(In in, int size, Span<int> indices, int k, int offset = 0) {
  Run<decltype(in.template at<P>(0)), Count> run;
#ifdef TRACKGEN_HAS_PERMUTES
  if constexpr (can_permute<P>) {
    constexpr int width = Lanes<P>::count;
    constexpr int served = 2 * width - (Count - 1);  // indices, by one window of two packs
    const int first = indices[k];
    const int last = indices[k + width - 1];
    if (size >= served && last - first < width / 4 * served) {
      const simd::Ints wanted = simd::Ints::load_unaligned(indices.run(k, width));
      const auto take_window = [&](int start, bool is_first) TRACKGEN_INLINE_LAMBDA {
        start = min(start, size - served);
        const auto low = in.template at<P>(start + offset);
        const auto high = in.template at<P>(start + offset + width);
        const simd::Ints lanes = wanted - simd::Ints(start);
        for (int step = 0; step < Count; ++step) {
          const auto taken = permute(low, high, lanes + simd::Ints(step));
          run.at[step] = is_first ? taken : select(SimdMask{simd::is_negative(lanes)}, run.at[step], taken);
        }
      };
      take_window(first, true);
      for (int start = first + served; start <= last; start += served) take_window(start, false);
      return run;
    }
  }
#endif
  static_cast<void>(size);
  for (int step = 0; step < Count; ++step) run.at[step] = in.template gathered<P>(indices, k, offset + step);
  return run;
}

// Swaps the lanes and the indices of a square of packs.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION void transpose(Run<P, Lanes<P>::count>& square) {
  constexpr int width = Lanes<P>::count;
  if constexpr (width > 1) {
    constexpr std::make_integer_sequence<int, width> lanes;
    for (int round = 1; round < width; round *= 2) {
      const Run<P, width> before = square;
      for (int k = 0; k < width / 2; ++k) {
        square.at[2 * k] = Lanes<P>::template zip<0>(before.at[k], before.at[k + width / 2], lanes);
        square.at[2 * k + 1] = Lanes<P>::template zip<width / 2>(before.at[k], before.at[k + width / 2], lanes);
      }
    }
  }
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
