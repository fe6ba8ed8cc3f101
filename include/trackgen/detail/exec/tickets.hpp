#pragma once

#include <trackgen/detail/compat/kokkos.hpp>

namespace trackgen::detail {

// Workers draw their envs from a counter, because envs differ in cost.
struct Tickets {
  int* drawn;
  int* gone;

  KOKKOS_FORCEINLINE_FUNCTION int draw(int n) const { return Kokkos::atomic_fetch_add(drawn, n); }

  // The last to leave sets the counters back, which saves the next launch a kernel for that.
  KOKKOS_FORCEINLINE_FUNCTION void leave(int drawers) const {
    if (Kokkos::atomic_fetch_add(gone, 1) == drawers - 1) *drawn = *gone = 0;
  }
};

}  // namespace trackgen::detail
