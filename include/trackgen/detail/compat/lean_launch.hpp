#pragma once

// A GPU launch with a thread for each element and no loop. Each of Kokkos' own kernels loops over its grid.

#include <trackgen/detail/compat/kokkos.hpp>

#include <stdexcept>

namespace trackgen::detail {

// What one thread of such a launch does. Tests run it on a CPU's teams.
template <class Body>
struct ElementOnThread {
  Body body;
  std::int64_t size;

  KOKKOS_FORCEINLINE_FUNCTION void on_thread(std::int64_t block, int threads, int thread) const {
    if (const std::int64_t i = block * threads + thread; i < size) body(i);
  }

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    on_thread(member.league_rank(), member.team_size(), member.team_rank());
  }
};

template <unsigned MaxThreads, unsigned MinBlocks, class ExecSpace, class Body>
void launch_lean(const ExecSpace& exec, const std::string& label, int blocks, int threads,
                 const ElementOnThread<Body>& work) {
  Kokkos::parallel_for(label, Kokkos::TeamPolicy<ExecSpace>(exec, blocks, threads), work);
}

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)

template <class Body>
__global__ void lean_kernel(const ElementOnThread<Body> work) {
  work.on_thread(blockIdx.x, static_cast<int>(blockDim.x), static_cast<int>(threadIdx.x));
}

template <unsigned MaxThreads, unsigned MinBlocks, class Body>
__global__ __launch_bounds__(MaxThreads, MinBlocks) void bounded_lean_kernel(const ElementOnThread<Body> work) {
  work.on_thread(blockIdx.x, static_cast<int>(blockDim.x), static_cast<int>(threadIdx.x));
}

// As Kokkos does before a launch, this chooses the device and copies the locks that wide atomics need.
template <unsigned MaxThreads, unsigned MinBlocks, class Body>
void launch_lean(const Kokkos::DefaultExecutionSpace& exec, const std::string& label, int blocks, int threads,
                 const ElementOnThread<Body>& work) {
  if constexpr (sizeof work > max_functor_bytes) {
    // Too large to be an argument.
    Kokkos::parallel_for(label, Kokkos::TeamPolicy<Kokkos::LaunchBounds<MaxThreads, MinBlocks>>(exec, blocks, threads),
                         work);
  } else {
#ifdef KOKKOS_ENABLE_CUDA
#define TRACKGEN_GPU(name) cuda##name
    const auto stream = exec.cuda_stream();
#else
#define TRACKGEN_GPU(name) hip##name
    const auto stream = exec.hip_stream();
#endif
    static_cast<void>(TRACKGEN_GPU(SetDevice)(gpu_of(exec)));
#if KOKKOS_VERSION >= 40000 && defined(KOKKOS_ENABLE_CUDA)
    desul::ensure_cuda_lock_arrays_on_device();
#elif KOKKOS_VERSION >= 40000
    desul::ensure_hip_lock_arrays_on_device();
#elif defined(KOKKOS_ENSURE_CUDA_LOCK_ARRAYS_ON_DEVICE)
    using namespace Kokkos::Impl;  // which this macro expects
    KOKKOS_ENSURE_CUDA_LOCK_ARRAYS_ON_DEVICE();
#elif defined(KOKKOS_ENSURE_HIP_LOCK_ARRAYS_ON_DEVICE)
    using namespace Kokkos::Impl;
    KOKKOS_ENSURE_HIP_LOCK_ARRAYS_ON_DEVICE();
#endif
    std::uint64_t kernel = 0;
    Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(exec), &kernel);
    if constexpr (MaxThreads > 0) {
      bounded_lean_kernel<MaxThreads, (MinBlocks > 0 ? MinBlocks : 1)><<<blocks, threads, 0, stream>>>(work);
    } else {
      lean_kernel<<<blocks, threads, 0, stream>>>(work);
    }
    const auto status = TRACKGEN_GPU(GetLastError)();
    Kokkos::Tools::endParallelFor(kernel);
    if (status != TRACKGEN_GPU(Success)) throw std::runtime_error(label + ": " + TRACKGEN_GPU(GetErrorString)(status));
#undef TRACKGEN_GPU
  }
}

#endif

}  // namespace trackgen::detail
