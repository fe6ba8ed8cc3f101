#pragma once

// A GPU that other libraries in the process use too: its streams and events. Only CUDA's are known. For any other
// back end, the instance is the default one and nothing waits.

#include "compat/runtime.hpp"

#include <map>
#include <memory>
#include <stdexcept>

namespace trackgen::detail {

// A cudaStream_t, as DLPack passes it.
using StreamHandle = std::uintptr_t;

#ifdef KOKKOS_ENABLE_CUDA

inline void require_success(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA failed: ") + cudaGetErrorString(status));
}

// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline cudaStream_t stream_of(StreamHandle handle) { return reinterpret_cast<cudaStream_t>(handle); }

inline int current_gpu() {
  int gpu = 0;
  return cudaGetDevice(&gpu) == cudaSuccess ? gpu : 0;
}

// Kokkos before 4.3 launches on whichever GPU is current.
class OnGpu {
 public:
  explicit OnGpu(int gpu) : before_(current_gpu()), gpu_(gpu) {
    if (gpu_ != before_) cudaSetDevice(gpu_);
  }
  OnGpu(const OnGpu&) = delete;
  OnGpu& operator=(const OnGpu&) = delete;
  ~OnGpu() {
    if (gpu_ != before_) cudaSetDevice(before_);
  }

 private:
  int before_;
  int gpu_;
};

// Making an instance allocates and fences, so each stream's is kept. None is destroyed, which would wait for a stream
// that may be gone.
inline Kokkos::Cuda instance_on(StreamHandle stream) {
  static auto* const instances = new std::map<StreamHandle, Kokkos::Cuda>;
  return instances->try_emplace(stream, stream_of(stream)).first->second;
}

// The point that a stream's queue has reached.
class StreamMark {
 public:
  explicit StreamMark(StreamHandle stream) {
    cudaEvent_t event = nullptr;
    require_success(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    event_.reset(event, &cudaEventDestroy);
    require_success(cudaEventRecord(event, stream_of(stream)));
  }

  void hold_back(StreamHandle other) const { require_success(cudaStreamWaitEvent(stream_of(other), event_.get(), 0)); }
  bool is_passed() const { return cudaEventQuery(event_.get()) != cudaErrorNotReady; }

 private:
  std::shared_ptr<CUevent_st> event_;
};

inline bool is_capturing(StreamHandle stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(stream_of(stream), &status) != cudaSuccess || status != cudaStreamCaptureStatusNone;
}

#else

inline int current_gpu() { return -1; }

struct OnGpu {
  explicit OnGpu(int /*gpu*/) {}
};

inline Kokkos::DefaultExecutionSpace instance_on(StreamHandle /*stream*/) { return {}; }

struct StreamMark {
  explicit StreamMark(StreamHandle /*stream*/) {}
  void hold_back(StreamHandle /*other*/) const {}
  bool is_passed() const { return true; }  // NOLINT(readability-convert-member-functions-to-static): as CUDA's
};

inline bool is_capturing(StreamHandle /*stream*/) { return false; }

#endif

}  // namespace trackgen::detail
