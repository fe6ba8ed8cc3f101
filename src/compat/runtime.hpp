#pragma once

// Starting Kokkos and asking about GPUs, across versions and back ends.

#include <trackgen/detail/compat/kokkos.hpp>

#include <cstring>
#include <new>

namespace trackgen::detail {

// Zero threads, or a negative GPU, leaves that choice to Kokkos.
inline void initialize_kokkos(int threads, int gpu = -1) {
#if KOKKOS_VERSION >= 30700
  Kokkos::InitializationSettings settings;
  settings.set_disable_warnings(true);
  if (threads > 0) settings.set_num_threads(threads);
  if (gpu >= 0) settings.set_device_id(gpu);
#else
  Kokkos::InitArguments settings;
  settings.disable_warnings = true;
  if (threads > 0) settings.num_threads = threads;
  settings.device_id = gpu;
#endif
  Kokkos::initialize(settings);
}

// False where Kokkos cannot tell.
inline bool kokkos_is_finalized() {
#if KOKKOS_VERSION >= 30700
  return Kokkos::is_finalized();
#else
  return false;
#endif
}

// Those that this process may use. It can be called before Kokkos starts.
inline int count_gpus() {
  int gpus = 0;
#if defined(KOKKOS_ENABLE_CUDA)
  if (cudaGetDeviceCount(&gpus) != cudaSuccess) return 0;
#elif defined(KOKKOS_ENABLE_HIP)
  if (hipGetDeviceCount(&gpus) != hipSuccess) return 0;
#endif
  return gpus;
}

// False if the execution space surely cannot read this address.
template <class ExecSpace>
bool can_read([[maybe_unused]] const void* address) {
#if defined(KOKKOS_ENABLE_CUDA)
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, address) != cudaSuccess) return true;
  return attributes.type != (runs_on_host<ExecSpace> ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered);
#else
  return true;
#endif
}

// Kokkos reports most failed allocations as a std::runtime_error.
inline bool is_out_of_memory(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
         std::strstr(error.what(), "failed to allocate") != nullptr;
}

}  // namespace trackgen::detail
