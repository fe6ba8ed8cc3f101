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

  KOKKOS_FORCEINLINE_FUNCTION Arena(char* memory, std::size_t size) : main_(memory, size) {}

  // Takes from `fast`, a GPU's level-0 scratch, what fits there. `memory` must hold everything.
  KOKKOS_FORCEINLINE_FUNCTION Arena(char* memory, std::size_t size, Arena fast)
      : main_(memory, size), fast_(fast.main_) {}

  // What take(n) uses. Arrays are padded to whole packs.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr std::size_t bytes(int n) {
    return sizeof(float) * static_cast<std::size_t>(round_up(n, max_lanes));
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Span<T> take(int n) {
    static_assert(sizeof(T) == sizeof(float));
    compiler_fence();  // These bytes may have held another type.
    const auto lines = static_cast<std::uint32_t>(divide_up(n, max_lanes));
    char* const memory = lines < fast_.left() ? fast_.take(lines) : main_.take(lines);
    return {reinterpret_cast<T*>(memory), round_up(n, max_lanes)};
  }

 private:
  static_assert(alignment == max_lanes * sizeof(float));

  // Counts in lines of `alignment` bytes. Only `used` differs between copies, so each costs a GPU one register.
  struct Region {
    char* first;
    std::uint32_t size;
    std::uint32_t used = 0;

    KOKKOS_FORCEINLINE_FUNCTION Region(char* memory, std::size_t bytes)
        : first(memory), size(static_cast<std::uint32_t>(bytes / alignment)) {}

    KOKKOS_FORCEINLINE_FUNCTION std::uint32_t left() const { return size - used; }

    KOKKOS_FORCEINLINE_FUNCTION char* take(std::uint32_t lines) {
      if (lines > left()) Kokkos::abort("trackgen: the arena is too small");
      used += lines;
      return first + (used - lines) * alignment;
    }
  };

  Region main_;
  Region fast_{nullptr, 0};
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
