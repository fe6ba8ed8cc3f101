#pragma once

#include <trackgen/detail/core/array.hpp>

#include <cstdint>
#include <type_traits>

namespace trackgen {

/// An argument that takes any contiguous Kokkos::View of rank 1 whose elements are T. Another kind of View is a
/// compile-time error, and `{}` leaves an optional argument out. It does not keep the View alive.
template <class T>
struct ViewOf : detail::ArrayInfo {
  T* data = nullptr;

  ViewOf() = default;

  template <class View, std::enable_if_t<!std::is_base_of_v<ArrayInfo, View>, int> = 0>
  ViewOf(const View& view) : ArrayInfo(detail::info_of(checked(view))), data(view.data()) {}

 private:
  template <class View>
  static const View& checked(const View& view) {
    static_assert(Kokkos::is_view<View>::value, "trackgen: this argument must be a Kokkos::View");
    static_assert(static_cast<unsigned>(View::rank) == 1,
                  "trackgen: a View argument must have rank 1, with env after env");
    static_assert(std::is_same_v<typename View::non_const_value_type, std::remove_const_t<T>>,
                  "trackgen: a View argument has the wrong element type; it must be the T of the ViewOf<T> named here");
    static_assert(std::is_const_v<T> || !std::is_const_v<typename View::value_type>,
                  "trackgen: an output View must not have const elements");
    return view;
  }
};

}  // namespace trackgen
