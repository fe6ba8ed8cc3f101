#pragma once

#include <trackgen/detail/core/scalar_pack.hpp>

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
