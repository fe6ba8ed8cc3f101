#pragma once

#include <trackgen/detail/compat/kokkos.hpp>

namespace trackgen::test {

using Host = Kokkos::DefaultHostExecutionSpace;
using Device = Kokkos::DefaultExecutionSpace;

inline constexpr bool has_gpu = !detail::runs_on_host<Device>;

// Memory that the tests and every execution space can use.
#if defined(KOKKOS_ENABLE_CUDA)
using SharedSpace = Kokkos::CudaHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40000
using SharedSpace = Kokkos::HIPHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP)
using SharedSpace = Kokkos::Experimental::HIPHostPinnedSpace;
#else
using SharedSpace = Kokkos::HostSpace;
#endif

template <class T>
using SharedView = Kokkos::View<T*, SharedSpace>;

// Kokkos may zero a new View on the GPU, later.
template <class T>
SharedView<T> zeros(std::size_t size) {
  SharedView<T> view("test::zeros", size);
  Kokkos::fence();
  return view;
}

}  // namespace trackgen::test
