#pragma once

#include <trackgen/detail/compat/kokkos.hpp>

namespace trackgen::detail {

// Elements [begin, end) around a pointer, where begin may be negative. The bounds are checked
// when Kokkos checks those of its Views, and are otherwise optimised away.
template <class T>
class Span {
 public:
  Span() = default;
  KOKKOS_FORCEINLINE_FUNCTION Span(T* data, int size) : Span(data, 0, size) {}

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int i) const { return *run(i, 1); }

  // The address of the `length` elements from i on.
  KOKKOS_FORCEINLINE_FUNCTION T* run(int i, int length) const {
    if constexpr (check_bounds) {
      if (i < begin_ || i + length > end_) Kokkos::abort("trackgen: index out of bounds");
    }
    return data_ + i;
  }

  // The same elements, renumbered so that element i becomes element 0.
  KOKKOS_FORCEINLINE_FUNCTION Span from(int i) const { return Span(data_ + i, begin_ - i, end_ - i); }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Span(T* data, int begin, int end) : data_(data), begin_(begin), end_(end) {}

  T* data_ = nullptr;
  int begin_ = 0;
  int end_ = 0;
};

}  // namespace trackgen::detail
