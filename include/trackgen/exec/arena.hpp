#pragma once

#include <trackgen/detail/core/scalar_pack.hpp>

#include <cstddef>

namespace trackgen {

/// Hands out one env's working arrays, uninitialised. An arena is passed by value, so what a callee
/// takes is free again when it returns. A function that takes memory has a `..._bytes` function
/// beside it, which says how much at most.
class Arena {
 public:
  static constexpr std::size_t alignment = 64;

  Arena() = default;
  KOKKOS_FORCEINLINE_FUNCTION Arena(char* memory, std::size_t size)
      : first_(memory), size_(static_cast<std::uint32_t>(size / alignment)) {}

  /// What take(n) uses. Arrays are padded to whole packs.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr std::size_t bytes(int n) {
    return sizeof(float) * static_cast<std::size_t>(detail::round_up(n, detail::max_lanes));
  }

  /// An array of n elements of four bytes each. It aborts if the arena has no room.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Span<T> take(int n) {
    static_assert(sizeof(T) == sizeof(float));
    detail::compiler_fence();  // These bytes may have held another type.
    const auto lines = static_cast<std::uint32_t>(detail::divide_up(n, detail::max_lanes));
    if (lines > size_ - used_) Kokkos::abort("trackgen: the arena is too small");
    used_ += lines;
    return {reinterpret_cast<T*>(first_ + (used_ - lines) * alignment), detail::round_up(n, detail::max_lanes)};
  }

 private:
  static_assert(alignment == detail::max_lanes * sizeof(float));

  // Counted in lines of `alignment` bytes. Only `used_` differs between copies, so each costs a GPU one register.
  char* first_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t used_ = 0;
};

}  // namespace trackgen
