#pragma once

#include <trackgen/detail/core/scalar_pack.hpp>

#include <cstddef>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Hands out one env's working arrays, uninitialised. An arena is passed by value, so what a callee
// takes is free again when it returns. A function that takes memory has a `..._bytes` function
// beside it, which says how much at most.
class Arena {
 public:
  static constexpr std::size_t alignment = 64;

  KOKKOS_FORCEINLINE_FUNCTION Arena(char* memory, std::size_t size)
      : first_(memory), size_(static_cast<std::uint32_t>(size / alignment)) {}

  // What take(n) uses. Arrays are padded to whole packs.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr std::size_t bytes(int n) {
    return sizeof(float) * static_cast<std::size_t>(round_up(n, max_lanes));
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Span<T> take(int n) {
    static_assert(sizeof(T) == sizeof(float));
    compiler_fence();  // These bytes may have held another type.
    const auto lines = static_cast<std::uint32_t>(divide_up(n, max_lanes));
    if (lines > size_ - used_) Kokkos::abort("trackgen: the arena is too small");
    used_ += lines;
    return {reinterpret_cast<T*>(first_ + (used_ - lines) * alignment), round_up(n, max_lanes)};
  }

 private:
  static_assert(alignment == max_lanes * sizeof(float));

  // Counted in lines of `alignment` bytes. Only `used_` differs between copies, so each costs a GPU one register.
  char* first_;
  std::uint32_t size_;
  std::uint32_t used_ = 0;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
