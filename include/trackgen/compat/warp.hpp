#pragma once

// The lanes of a CUDA warp, for a team whose vector length is `warp_size`. Elsewhere there is one lane.

#include <trackgen/compat/kokkos.hpp>

namespace trackgen::detail {

#ifdef KOKKOS_ENABLE_CUDA
inline constexpr bool has_warps = true;
#else
inline constexpr bool has_warps = false;
#endif

inline constexpr int warp_size = 32;

#ifdef __CUDA_ARCH__

struct Warp {
  static constexpr int lanes = warp_size;

  KOKKOS_FORCEINLINE_FUNCTION static int lane() { return static_cast<int>(threadIdx.x); }
  KOKKOS_FORCEINLINE_FUNCTION static void barrier() { __syncwarp(); }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T read_lane(T value, int from) {
    return __shfl_sync(~0U, value, from);
  }
};

#else

struct Warp {
  static constexpr int lanes = 1;

  KOKKOS_FORCEINLINE_FUNCTION static int lane() { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION static void barrier() {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T read_lane(T value, int /*from*/) {
    return value;
  }
};

#endif

}  // namespace trackgen::detail
