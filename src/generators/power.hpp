#pragma once

// Powers from products and square roots alone, which round alike everywhere.

#include <trackgen/detail/core/pack.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// x^n, for a small n >= 0.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P whole_power(P x, int n) {
  P result = n > 0 ? x : P(1.0F);
  for (int k = 1; k < n; ++k) result = result * x;
  return result;
}

// x^(halves / 2), for x >= 0 and a small halves >= 0.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P half_power(P x, int halves) {
  const P whole = whole_power(x, halves / 2);
  return halves % 2 == 0 ? whole : whole * sqrt(x);
}

// x^exponent, for x >= 0 and a small exponent >= 0. Slow: each binary place of the exponent takes a square root.
template <class P>
KOKKOS_FUNCTION P power(P x, float exponent) {
  P result = whole_power(x, static_cast<int>(exponent));
  float rest = exponent - floor(exponent);
  while (rest > 0) {
    x = sqrt(x);
    rest *= 2;
    if (rest >= 1) result = result * x;
    rest -= floor(rest);
  }
  return result;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
