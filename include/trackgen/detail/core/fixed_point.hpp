#pragma once

#include <trackgen/detail/core/pack.hpp>

#include <cstdint>
#include <cstring>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Floats as integers, whose sum is the same in any order. Holds 2^24 terms of magnitude at most
// `largest`, each to within 2^-37 of that.
class FixedPoint {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit FixedPoint(float largest) {
    std::uint32_t bits = 0;
    memcpy(&bits, &largest, sizeof bits);
    const int exponent = max(static_cast<int>((bits >> 23U) & 0xFFU) - 127, -80);
    scale_ = power_of_two(37 - exponent);
    unit_ = power_of_two(exponent - 37);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t encode(float x) const { return static_cast<std::int64_t>(x * scale_); }
  KOKKOS_FORCEINLINE_FUNCTION float decode(std::int64_t sum) const { return static_cast<float>(sum) * unit_; }

  // to[i] is the sum of from[0] to from[i].
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void running_sums(const Team& team, Span<float> from, int n, Span<float> to) const {
#ifdef TRACKGEN_HAS_PERMUTES
    using P = typename Team::Pack;
    if constexpr (Lanes<P>::count > 1) {
      // Doubles hold that many terms exactly.
      if (n <= 1 << 15) {
        simd::Doubles total(0.0);
        constexpr int width = Lanes<P>::count;
        int i = 0;
        for (simd::Floats packs[4]; i + 4 * width <= n; i += 4 * width) {
          for (int k = 0; k < 4; ++k) packs[k] = (load<P>(from, i + k * width) * scale_).lanes;
          simd::running_sums(packs, total);
          for (int k = 0; k < 4; ++k) store(to, i + k * width, P(packs[k]) * unit_);
        }
        for (; i < n; i += width) {
          simd::Floats pack[] = {(load_before<P>(from, i, n) * scale_).lanes};
          simd::running_sums(pack, total);
          store_before(to, i, n, P(pack[0]) * unit_);
        }
        return;
      }
    }
#endif
    team.scan(
        n, [&](int i) TRACKGEN_INLINE_LAMBDA { return encode(from[i]); },
        [&](int i, std::int64_t sum) TRACKGEN_INLINE_LAMBDA { to[i] = decode(sum); });
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static float power_of_two(int exponent) {
    const auto bits = static_cast<std::uint32_t>(exponent + 127) << 23U;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
  }

  float scale_;
  float unit_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
