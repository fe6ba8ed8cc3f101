#pragma once

// Starting Kokkos and asking about GPUs, across versions and back ends.

#include <trackgen/detail/compat/kokkos.hpp>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string_view>

namespace trackgen::detail {

// For an array that has not been touched yet. A step reads a few bytes from each env's rows, and with small pages it
// spends much of its time on finding them.
inline void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20U;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(data) % page;
  if (bytes >= skipped + page)
    ::madvise(static_cast<char*>(data) + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#endif
}

// Without OpenMP these do nothing.
namespace openmp {

#ifdef KOKKOS_ENABLE_OPENMP

inline bool exchange_dynamic(bool dynamic) {
  const bool before = omp_get_dynamic() != 0;
  if (before != dynamic) omp_set_dynamic(dynamic ? 1 : 0);
  return before;
}

// Returns whether parallel regions were off.
inline bool switch_on() {
  if (omp_get_max_active_levels() > 0) return false;
  omp_set_max_active_levels(1);
  return true;
}

inline void switch_off() { omp_set_max_active_levels(0); }

inline int default_threads() { return omp_get_max_threads(); }
inline void set_default_threads(int threads) { omp_set_num_threads(threads); }

inline int threads_granted(int wanted) {
  int granted = 1;
#pragma omp parallel num_threads(wanted) default(none) shared(granted)
  if (omp_get_thread_num() == 0) granted = omp_get_num_threads();
  return granted;
}

#else

inline bool exchange_dynamic(bool /*dynamic*/) { return false; }
inline bool switch_on() { return false; }
inline void switch_off() {}
inline int default_threads() { return 0; }
inline void set_default_threads(int /*threads*/) {}
inline int threads_granted(int wanted) { return wanted; }

#endif

}  // namespace openmp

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

// Those among which Kokkos chooses by its device_id.
inline int count_visible_gpus() {
  const char* chosen = KOKKOS_VERSION >= 30700 ? std::getenv("KOKKOS_VISIBLE_DEVICES") : nullptr;
  if (chosen == nullptr || count_gpus() == 0) return count_gpus();
  const std::string_view list(chosen);
  return static_cast<int>(std::count(list.begin(), list.end() - (list.empty() ? 0 : 1), ',')) + 1;
}

// For an address in a GPU's memory. It is -1 if that is not known, or if there is only one.
inline int gpu_that_holds([[maybe_unused]] const void* address) {
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
  static const bool several = count_gpus() > 1;
  if (!several || address == nullptr) return -1;
#endif
#if defined(KOKKOS_ENABLE_CUDA)
  if (cudaPointerAttributes found{}; cudaPointerGetAttributes(&found, address) == cudaSuccess) return found.device;
#elif defined(KOKKOS_ENABLE_HIP)
  if (hipPointerAttribute_t found{}; hipPointerGetAttributes(&found, address) == hipSuccess) return found.device;
#endif
  return -1;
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
