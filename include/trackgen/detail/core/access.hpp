#pragma once

#include <trackgen/detail/compat/kokkos.hpp>

#include <utility>

namespace trackgen::detail {

// The library's way to the private members of the public classes, which name it as their friend.
struct Access {
  template <class Type, class... Arguments>
  KOKKOS_FORCEINLINE_FUNCTION static Type make_anywhere(Arguments&&... arguments) {
    return Type(static_cast<Arguments&&>(arguments)...);
  }

  template <class Class, class... Arguments>
  static Class make(Arguments&&... arguments) {
    return Class(std::forward<Arguments>(arguments)...);
  }

  // What a kernel or an op needs of the object, without its memory space.
  template <class Class, class... Arguments>
  KOKKOS_FORCEINLINE_FUNCTION static decltype(auto) inner(Class& object, Arguments... arguments) {
    return object.inner(arguments...);
  }

  // The same for what only the host reads.
  template <class Class>
  static auto& parts(const Class& object) {
    return object.parts();
  }

  // One of its Views, by which an op checks the memory space.
  template <class Class>
  static auto storage(const Class& object) {
    return object.storage();
  }

  template <class Class>
  static auto on_host(const Class& object) {
    return object.on_host();
  }
};

}  // namespace trackgen::detail
