#pragma once

#include <trackgen/core/scalar_pack.hpp>

#include <cstddef>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Hands out one env's working arrays, uninitialised. An arena is passed by value, so what a callee
// takes is free again when it returns. A function that takes memory has a `..._bytes` function
// beside it, which says how much at most.
class Arena {
 public:
  static constexpr std::size_t alignment = 64;

  KOKKOS_FORCEINLINE_FUNCTION Arena(char* memory, std::size_t size) : main_{memory, size} {}

  // Takes from `fast`, a GPU's level-0 scratch, what fits there. `memory` must hold everything.
  KOKKOS_FORCEINLINE_FUNCTION Arena(char* memory, std::size_t size, Arena fast)
      : main_{memory, size}, fast_(fast.main_) {}

  // What take(n) uses. Arrays are padded to whole packs.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr std::size_t bytes(int n) {
    return sizeof(float) * static_cast<std::size_t>(round_up(n, max_lanes));
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Span<T> take(int n) {
    static_assert(sizeof(T) == sizeof(float));
    compiler_fence();  // These bytes may have held another type.
    const std::size_t size = bytes(n);
    char* const memory = size < fast_.left ? fast_.take(size) : main_.take(size);
    return {reinterpret_cast<T*>(memory), round_up(n, max_lanes)};
  }

 private:
  struct Region {
    char* next;
    std::size_t left;

    KOKKOS_FORCEINLINE_FUNCTION char* take(std::size_t size) {
      if (size > left) Kokkos::abort("trackgen: the arena is too small");
      left -= size;
      next += size;
      return next - size;
    }
  };

  Region main_;
  Region fast_{nullptr, 0};
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
