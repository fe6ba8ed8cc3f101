#pragma once

#include <trackgen/compat/kokkos.hpp>

#include <cstddef>
#include <string>
#include <type_traits>

namespace trackgen::detail {

// What is known of a View argument, whatever its type, layout and memory traits.
struct ArrayInfo {
  const void* address = nullptr;
  std::size_t size = 0;
  std::size_t bytes = 0;
  bool given = false;
  bool contiguous = true;
  bool host_can_access = true;
  bool device_can_access = true;
  const char* space = "";
};

template <class View>
ArrayInfo info_of(const View& view) {
  using Space = typename View::memory_space;
  return {view.data(),
          view.size(),
          view.size() * sizeof(typename View::value_type),
          true,
          view.size() <= 1 || view.span_is_contiguous(),
          Kokkos::SpaceAccessibility<Kokkos::DefaultHostExecutionSpace, Space>::accessible,
          Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, Space>::accessible,
          Space::name()};
}

template <class T>
T* address_as(const ArrayInfo& array) {
  return static_cast<T*>(const_cast<void*>(array.address));
}

// A View of T as an argument. The wrong kind of View is a compile-time error. It owns nothing.
template <class T>
struct Array : ArrayInfo {
  T* data = nullptr;

  Array() = default;

  template <class View, std::enable_if_t<!std::is_base_of_v<ArrayInfo, View>, int> = 0>
  Array(const View& view) : ArrayInfo(info_of(checked(view))), data(view.data()) {}

 private:
  template <class View>
  static const View& checked(const View& view) {
    static_assert(Kokkos::is_view<View>::value, "trackgen: this argument must be a Kokkos::View");
    static_assert(static_cast<unsigned>(View::rank) == 1,
                  "trackgen: a View argument must have rank 1, with env after env");
    static_assert(std::is_same_v<typename View::non_const_value_type, std::remove_const_t<T>>,
                  "trackgen: a View argument has the wrong element type; it must be the T of the Array<T> named here");
    static_assert(std::is_const_v<T> || !std::is_const_v<typename View::value_type>,
                  "trackgen: an output View must not have const elements");
    return view;
  }
};

template <class MemorySpace, class ExecSpace, class T>
Kokkos::View<T*, MemorySpace> filled_view(const ExecSpace& exec, const std::string& label, std::size_t size, T value) {
  Kokkos::View<T*, MemorySpace> view(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label), size);
  Kokkos::deep_copy(exec, view, value);
  return view;
}

}  // namespace trackgen::detail
