#pragma once

// What differs between Kokkos versions, back ends and compilers.

#include <Kokkos_Core.hpp>

#if defined(KOKKOS_ENABLE_SYCL) || defined(KOKKOS_ENABLE_HPX) || defined(KOKKOS_ENABLE_OPENMPTARGET) || \
    defined(KOKKOS_ENABLE_OPENACC)
#error "trackgen does not support Kokkos' SYCL, HPX, OpenMPTarget or OpenACC back ends"
#endif

#include <atomic>
#include <cstdint>
#include <string>

// Inlines a loop's body into the loop, whatever its size. Goes after a lambda's parameter list.
#if defined(__GNUC__) && !defined(__CUDACC__)
#define TRACKGEN_INLINE_LAMBDA __attribute__((always_inline))
#else
#define TRACKGEN_INLINE_LAMBDA
#endif

// For a large function that is seldom called, or from several places, so that a CPU has one copy of it. A GPU would
// need a stack for that.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define TRACKGEN_OUT_OF_LINE KOKKOS_INLINE_FUNCTION
#else
#define TRACKGEN_OUT_OF_LINE __attribute__((noinline)) inline
#endif

// For a loop of at most eight rounds whose arrays must end up in registers. clang needs no telling.
#if defined(__CUDA_ARCH__)
#define TRACKGEN_UNROLL _Pragma("unroll")
#elif defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define TRACKGEN_UNROLL _Pragma("GCC unroll 8")
#else
#define TRACKGEN_UNROLL
#endif

// Caps the unrolling of the next loop on a GPU, where fetching instructions bounds the fused kernel.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define TRACKGEN_PRAGMA(words) _Pragma(#words)
#define TRACKGEN_GPU_UNROLL(times) TRACKGEN_PRAGMA(unroll times)
#else
#define TRACKGEN_GPU_UNROLL(times)
#endif

#ifdef KOKKOS_ENABLE_SERIAL
#define TRACKGEN_IF_SERIAL(apply) apply(Kokkos::Serial)
#else
#define TRACKGEN_IF_SERIAL(apply)
#endif

#if defined(KOKKOS_ENABLE_OPENMP)
#define TRACKGEN_IF_HOST_PARALLEL(apply) apply(Kokkos::OpenMP)
#elif defined(KOKKOS_ENABLE_THREADS)
#define TRACKGEN_IF_HOST_PARALLEL(apply) apply(Kokkos::Threads)
#else
#define TRACKGEN_IF_HOST_PARALLEL(apply)
#endif

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define TRACKGEN_IF_DEVICE(apply) apply(Kokkos::DefaultExecutionSpace)
#else
#define TRACKGEN_IF_DEVICE(apply)
#endif

// Expands to apply(Space) for each execution space that Kokkos was built with.
#define TRACKGEN_FOR_EACH_SPACE(apply) \
  TRACKGEN_IF_SERIAL(apply) TRACKGEN_IF_HOST_PARALLEL(apply) TRACKGEN_IF_DEVICE(apply)

namespace trackgen::detail {

#ifdef KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK
inline constexpr bool check_bounds = true;
#else
inline constexpr bool check_bounds = false;
#endif

// Macros, because these two differ between the source files of one program.
#ifdef __FAST_MATH__
#define TRACKGEN_HAS_FAST_MATH true
#else
#define TRACKGEN_HAS_FAST_MATH false
#endif

// Set for a source file by the CMake function trackgen_kernel_options.
#ifdef TRACKGEN_MAX_REGISTERS
#define TRACKGEN_HAS_REGISTER_CAP true
#else
#define TRACKGEN_HAS_REGISTER_CAP false
#endif

template <class ExecSpace>
inline constexpr bool runs_on_host = Kokkos::SpaceAccessibility<ExecSpace, Kokkos::HostSpace>::accessible;

template <class ExecSpace>
inline constexpr bool is_serial = false;
#ifdef KOKKOS_ENABLE_SERIAL
template <>
inline constexpr bool is_serial<Kokkos::Serial> = true;
#endif

template <class ExecSpace>
int concurrency_of(const ExecSpace& exec) {
  return exec.concurrency();
}
#if defined(KOKKOS_ENABLE_OPENMP) && defined(KOKKOS_ENABLE_DEPRECATED_CODE_4) && KOKKOS_VERSION < 50000
// Here the member is static. Without an argument, it allocates a default instance and answers for that.
inline int concurrency_of(const Kokkos::OpenMP& exec) { return Kokkos::OpenMP::concurrency(exec); }
#endif

// The device of an instance, or -1 for a CPU.
template <class ExecSpace>
int gpu_of(const ExecSpace& /*exec*/) {
  return -1;
}
#if defined(KOKKOS_ENABLE_CUDA)
inline int gpu_of(const Kokkos::Cuda& exec) { return exec.cuda_device(); }
#elif defined(KOKKOS_ENABLE_HIP)
inline int gpu_of(const Kokkos::DefaultExecutionSpace& exec) { return exec.hip_device(); }
#endif

// A policy's trait that passes a functor of up to 4 KiB as the kernel's argument. Without it, Kokkos copies one of over
// 512 bytes, its own included, through constant memory. That waits for the GPU, and breaks a graph's capture.
using ByArgument = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;
inline constexpr std::size_t max_functor_bytes = 3584;

inline std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + '.' + std::to_string(KOKKOS_VERSION / 100 % 100) + '.' +
         std::to_string(KOKKOS_VERSION % 100);
}

KOKKOS_FORCEINLINE_FUNCTION int count_set_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

KOKKOS_FORCEINLINE_FUNCTION int count_set_bits(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

template <class Bits>
KOKKOS_FORCEINLINE_FUNCTION int lowest_set_bit(Bits bits) {
#ifdef __CUDA_ARCH__
  return (sizeof bits > 4 ? __ffsll(bits) : __ffs(bits)) - 1;
#else
  return sizeof bits > 4 ? __builtin_ctzll(bits) : __builtin_ctz(bits);
#endif
}

// Of any address, valid or not.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* base, [[maybe_unused]] std::size_t bytes = 0) {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its array
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(base) + bytes), 0, 2);
#endif
}

// Keeps the compiler from moving memory accesses across this point. A team's barriers do that on a GPU.
KOKKOS_FORCEINLINE_FUNCTION void compiler_fence() {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  std::atomic_signal_fence(std::memory_order_seq_cst);
#endif
}

}  // namespace trackgen::detail
