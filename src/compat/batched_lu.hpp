#pragma once

#include <trackgen/detail/compat/kokkos.hpp>

#include <KokkosBatched_LU_Decl.hpp>
#include <KokkosBatched_LU_Serial_Impl.hpp>
#include <KokkosBatched_SolveLU_Decl.hpp>

namespace trackgen::detail {

template <class T>
using SmallMatrix =
    Kokkos::View<T, Kokkos::LayoutRight, Kokkos::AnonymousSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

// Overwrites `values` with the solution, on one thread. There is no pivoting, so the matrix, given row by row,
// should be positive definite.
template <int Size>
KOKKOS_FORCEINLINE_FUNCTION void solve_in_place(double (&matrix)[Size * Size], double (&values)[Size]) {
  namespace batched = KokkosBatched;
  const SmallMatrix<double[Size][Size]> factors(matrix);
  batched::SerialLU<batched::Algo::LU::Unblocked>::invoke(factors);
  batched::SerialSolveLU<batched::Trans::NoTranspose, batched::Algo::Trsm::Unblocked>::invoke(
      factors, SmallMatrix<double[Size][1]>(values));
}

}  // namespace trackgen::detail
