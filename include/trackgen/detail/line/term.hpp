#pragma once

// Values with their slopes. Which slopes are not zero is part of the type, so those cost nothing.

#include <trackgen/detail/core/math.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Bit k of `Used` is set if it depends on unknown k.
template <class P, int Width, unsigned Used>
struct Term {  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming): the implicit copy's loop
  P value;
  P slope[Width];

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each_used(Visit visit) {
    TRACKGEN_UNROLL
    for (int k = 0; k < Width; ++k) {
      if ((Used >> k & 1U) != 0) visit(k);
    }
  }

  // The function of it that has this value and this slope.
  KOKKOS_FORCEINLINE_FUNCTION Term chained(P new_value, P factor) const {
    Term result{new_value, {}};
    for_each_used([&](int k) TRACKGEN_INLINE_LAMBDA { result.slope[k] = factor * slope[k]; });
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION P change_by(const P (&step)[Width]) const {
    P sum = -0.0F;
    for_each_used([&](int k) TRACKGEN_INLINE_LAMBDA { sum = sum + slope[k] * step[k]; });
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION friend Term operator*(P factor, const Term& a) {
    return a.chained(factor * a.value, factor);
  }
};

template <int K, int Width, class P>
KOKKOS_FORCEINLINE_FUNCTION Term<P, Width, 1U << K> term_of(P value, P slope) {
  Term<P, Width, 1U << K> term{value, {}};
  term.slope[K] = slope;
  return term;
}

// Has the slopes of both.
template <class P, int Width, unsigned A, unsigned B>
KOKKOS_FORCEINLINE_FUNCTION Term<P, Width, A | B> joined(P value, const Term<P, Width, A>& a,
                                                         const Term<P, Width, B>& b) {
  Term<P, Width, A | B> result{value, {}};
  a.for_each_used([&](int k) TRACKGEN_INLINE_LAMBDA { result.slope[k] = a.slope[k]; });
  b.for_each_used([&](int k) TRACKGEN_INLINE_LAMBDA {
    result.slope[k] = (A >> k & 1U) != 0 ? a.slope[k] + b.slope[k] : b.slope[k];
  });
  return result;
}

template <class P, int Width, unsigned A, unsigned B>
KOKKOS_FORCEINLINE_FUNCTION auto operator+(const Term<P, Width, A>& a, const Term<P, Width, B>& b) {
  return joined(a.value + b.value, a, b);
}

template <class P, int Width, unsigned A, unsigned B>
KOKKOS_FORCEINLINE_FUNCTION auto operator*(const Term<P, Width, A>& a, const Term<P, Width, B>& b) {
  return joined(a.value * b.value, b.value * a, a.value * b);
}

// A share of Newton's equations: the upper triangle of the matrix, and the right-hand side.
template <class P, int Width>
struct Equations {
  P matrix[Width][Width];
  P right[Width];

  // A compiler leaves out the addition of -0, though not that of 0.
  KOKKOS_FORCEINLINE_FUNCTION Equations() {
    TRACKGEN_UNROLL
    for (int i = 0; i < Width; ++i) {
      right[i] = -0.0F;
      TRACKGEN_UNROLL
      for (int j = 0; j < Width; ++j) matrix[i][j] = -0.0F;
    }
  }

  // A spring that resists a change of the term, ...
  template <unsigned Used>
  KOKKOS_FORCEINLINE_FUNCTION void hold(const Term<P, Width, Used>& term, P stiffness) {
    term.for_each_used([&](int i) TRACKGEN_INLINE_LAMBDA {
      const P weighted = stiffness * term.slope[i];
      term.for_each_used([&](int j) TRACKGEN_INLINE_LAMBDA {
        if (j >= i) matrix[i][j] = matrix[i][j] + weighted * term.slope[j];
      });
    });
  }

  // ... and a force that raises it.
  template <unsigned Used>
  KOKKOS_FORCEINLINE_FUNCTION void pull(const Term<P, Width, Used>& term, P force) {
    term.for_each_used([&](int i) TRACKGEN_INLINE_LAMBDA { right[i] = right[i] + force * term.slope[i]; });
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
