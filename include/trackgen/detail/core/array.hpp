#pragma once

#include <trackgen/detail/compat/kokkos.hpp>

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

inline constexpr std::size_t max_fill_bytes = 256;

// Compiled in the library, because Kokkos' own fill compiles a kernel for each type, rank and layout.
template <class ExecSpace>
void fill_elements(const ExecSpace& exec, void* data, std::size_t size, const void* value, std::size_t value_bytes);

template <class MemorySpace, class ExecSpace, class T>
Kokkos::View<T*, MemorySpace> filled_view(const ExecSpace& exec, const std::string& label, std::size_t size, T value) {
  static_assert(sizeof(T) <= max_fill_bytes);
  Kokkos::View<T*, MemorySpace> view(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label), size);
  if constexpr (Kokkos::SpaceAccessibility<ExecSpace, MemorySpace>::accessible) {
    fill_elements(exec, view.data(), size, &value, sizeof value);
  } else {
    Kokkos::deep_copy(view, value);
  }
  return view;
}

// In order on `exec`, for any type of element.
template <class ToSpace, class FromSpace, class ExecSpace>
void copy_bytes(const ExecSpace& exec, void* to, const void* from, std::size_t bytes) {
  Kokkos::deep_copy(exec, Kokkos::View<char*, ToSpace>(static_cast<char*>(to), bytes),
                    Kokkos::View<const char*, FromSpace>(static_cast<const char*>(from), bytes));
}

}  // namespace trackgen::detail
