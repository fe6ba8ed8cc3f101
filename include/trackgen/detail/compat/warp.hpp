#pragma once

// The lanes of a GPU's warp or wavefront, for a team whose vector length is `warp_size`. A host has one lane.

#include <trackgen/detail/compat/kokkos.hpp>

namespace trackgen::detail {

#if defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40000
inline constexpr int warp_size = Kokkos::Impl::HIPTraits::WarpSize;
#elif defined(KOKKOS_ENABLE_HIP)
inline constexpr int warp_size = Kokkos::Experimental::Impl::HIPTraits::WarpSize;
#else
inline constexpr int warp_size = 32;
#endif

#ifdef __CUDA_ARCH__

struct MachineWarp {
  static constexpr int lanes = warp_size;

  KOKKOS_FORCEINLINE_FUNCTION static int lane() { return static_cast<int>(threadIdx.x); }
  KOKKOS_FORCEINLINE_FUNCTION static void barrier() { __syncwarp(); }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T read_lane(T value, int from) {
    return __shfl_sync(~0U, value, from);
  }
};

#elif defined(__HIP_DEVICE_COMPILE__)

struct MachineWarp {
  static constexpr int lanes = warp_size;

  KOKKOS_FORCEINLINE_FUNCTION static int lane() { return static_cast<int>(threadIdx.x); }

  // A wavefront runs in lockstep, so only the compiler has to be held back.
  KOKKOS_FORCEINLINE_FUNCTION static void barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T read_lane(T value, int from) {
    return __shfl(value, from & (lanes - 1), lanes);
  }
};

#else

struct MachineWarp {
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
