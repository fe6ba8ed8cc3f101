#pragma once

#include <trackgen/detail/compat/kokkos.hpp>

namespace trackgen {
namespace detail {

template <bool Checked>
struct SpanBounds {
  KOKKOS_FORCEINLINE_FUNCTION SpanBounds(int /*begin*/, int /*end*/) {}
  KOKKOS_FORCEINLINE_FUNCTION void require(int /*first*/, int /*length*/) const {}
  KOKKOS_FORCEINLINE_FUNCTION SpanBounds from(int /*first*/) const { return *this; }
};

template <>
struct SpanBounds<true> {
  int begin;
  int end;

  KOKKOS_FORCEINLINE_FUNCTION void require(int first, int length) const {
    if (first < begin || first + length > end) Kokkos::abort("trackgen: index out of bounds");
  }
  KOKKOS_FORCEINLINE_FUNCTION SpanBounds from(int first) const { return {begin - first, end - first}; }
};

}  // namespace detail

/// Elements around a pointer. Their bounds are checked when Kokkos checks those of its Views, and otherwise not kept.
template <class T>
class Span : private detail::SpanBounds<detail::check_bounds> {
  using Bounds = detail::SpanBounds<detail::check_bounds>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION Span() : Span(nullptr, 0) {}
  KOKKOS_FORCEINLINE_FUNCTION Span(T* data, int size) : Bounds{0, size}, data_(data) {}

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int i) const { return *run(i, 1); }

  /// The address of the `length` elements from i on.
  KOKKOS_FORCEINLINE_FUNCTION T* run(int i, int length) const {
    Bounds::require(i, length);
    return data_ + i;
  }

  /// The same elements, renumbered so that element i becomes element 0.
  KOKKOS_FORCEINLINE_FUNCTION Span from(int i) const { return Span(Bounds::from(i), data_ + i); }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Span(Bounds bounds, T* data) : Bounds(bounds), data_(data) {}

  T* data_;
};

}  // namespace trackgen
