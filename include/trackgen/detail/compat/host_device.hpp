#pragma once

// KOKKOS_FORCEINLINE_FUNCTION for the few headers that do without Kokkos, so that the file readers can be built alone.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define TRACKGEN_FUNCTION __attribute__((host, device, always_inline)) inline
#else
#define TRACKGEN_FUNCTION __attribute__((always_inline)) inline
#endif
