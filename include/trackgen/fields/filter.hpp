#pragma once

#include <trackgen/detail/core/math.hpp>

#include <cstdint>

namespace trackgen {

enum class Filter : std::uint8_t { closest, linear };

namespace detail {
inline namespace TRACKGEN_ISA {

// Linear interpolation between the 2^Rank corners of a cell, where bit a of a corner's number is its side on
// axis a. If `slope_axis` names an axis, the result is the derivative along it.
template <int Rank, class T, class Weight>
KOKKOS_FORCEINLINE_FUNCTION T blend(const T* corners, const Weight* fractions, int slope_axis = -1) {
  if constexpr (Rank == 0) {
    return corners[0];
  } else {
    const T low = blend<Rank - 1>(corners, fractions, slope_axis);
    const T high = blend<Rank - 1>(corners + (1 << (Rank - 1)), fractions, slope_axis);
    const Weight f = fractions[Rank - 1];
    return slope_axis == Rank - 1 ? high - low : (1.0F - f) * low + f * high;
  }
}

}  // namespace TRACKGEN_ISA
}  // namespace detail
}  // namespace trackgen
