#pragma once

#include <trackgen/detail/compat/kokkos.hpp>

#include <new>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define TRACKGEN_ON_HOST(statement)
#else
#define TRACKGEN_ON_HOST(statement) statement
#endif

namespace trackgen::detail {

// A member that only the host uses, of a class that kernels capture.
template <class T>
class HostOnly {
 public:
  KOKKOS_FUNCTION HostOnly() { TRACKGEN_ON_HOST(new (bytes_) T()); }
  KOKKOS_FUNCTION HostOnly([[maybe_unused]] const HostOnly& other) { TRACKGEN_ON_HOST(new (bytes_) T(*other)); }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): T handles it
  KOKKOS_FUNCTION HostOnly& operator=([[maybe_unused]] const HostOnly& other) {
    TRACKGEN_ON_HOST(** this = *other);
    return *this;
  }
  KOKKOS_FUNCTION ~HostOnly() { TRACKGEN_ON_HOST((**this).~T()); }

  T& operator*() { return *std::launder(reinterpret_cast<T*>(bytes_)); }
  const T& operator*() const { return *std::launder(reinterpret_cast<const T*>(bytes_)); }

 private:
  alignas(T) char bytes_[sizeof(T)];
};

}  // namespace trackgen::detail

#undef TRACKGEN_ON_HOST
