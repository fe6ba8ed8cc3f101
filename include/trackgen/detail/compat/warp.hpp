#pragma once

// The lanes of a GPU's warp or wavefront. A host has one lane.

#include <trackgen/detail/compat/kokkos.hpp>

namespace trackgen::detail {

#if defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40000
inline constexpr int warp_size = Kokkos::Impl::HIPTraits::WarpSize;
#elif defined(KOKKOS_ENABLE_HIP)
inline constexpr int warp_size = Kokkos::Experimental::Impl::HIPTraits::WarpSize;
#else
inline constexpr int warp_size = 32;
#endif

// The threads in a block of the pipeline's kernels.
inline constexpr int block_threads = 4 * warp_size;

// `Width` neighbouring lanes of a warp, which a Kokkos team has as its vector.
template <int Width = warp_size>
struct MachineWarp {
  static constexpr int vector_length = runs_on_host<Kokkos::DefaultExecutionSpace> ? 1 : Width;

  // Each lane is here already. An emulated warp starts its lanes in this call.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION static void on_each_lane(const Body& body) {
    body();
  }

#ifdef __CUDA_ARCH__

  static constexpr int lanes = Width;

  KOKKOS_FORCEINLINE_FUNCTION static int lane() { return static_cast<int>(threadIdx.x); }
  KOKKOS_FORCEINLINE_FUNCTION static void barrier() { __syncwarp(members()); }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T read_lane(T value, int from) {
    return __shfl_sync(members(), value, from, Width);
  }

  KOKKOS_FORCEINLINE_FUNCTION static unsigned members() {
    return ~0U >> (warp_size - Width) << threadIdx.y * Width % warp_size;
  }

#elif defined(__HIP_DEVICE_COMPILE__)

  static constexpr int lanes = Width;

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

#else

  static constexpr int lanes = 1;

  KOKKOS_FORCEINLINE_FUNCTION static int lane() { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION static void barrier() {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T read_lane(T value, int /*from*/) {
    return value;
  }

#endif
};

}  // namespace trackgen::detail
