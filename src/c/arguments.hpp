#pragma once

#include <trackgen/query/localize.hpp>

#include "handles.hpp"

namespace trackgen::c {

// Wraps the caller's arrays, which are in the memory of the execution space.
template <class Exec>
struct Arguments {
  Exec exec;
  detail::Check check;
  std::size_t envs;
  std::size_t cars;  // in all

  template <class T, class C>
  auto array(C* data, const char* name, std::size_t size) const {
    static_assert(sizeof(T) == sizeof(C));
    using Element = std::conditional_t<std::is_const_v<C>, const T, T>;
    if (size > 0 && !detail::can_read<Exec>(&required(data, name)))
      check.fail(std::string(name) + " is in other memory", "that in which the call works");
    return Kokkos::View<Element*, typename Exec::memory_space>(reinterpret_cast<Element*>(data), size);
  }

  template <class T, class C>
  auto per_car(C* data, const char* name, std::size_t values = 1) const {
    return array<T>(data, name, cars * values);
  }

  template <class T, class C>
  ViewOf<const T> optional(const C* data, const char* name, std::size_t size) const {
    return data != nullptr ? array<T>(data, name, size) : ViewOf<const T>();
  }

  ViewOf<const Location> hints(const TrackgenLocation* data) const { return optional<Location>(data, "hints", cars); }
  EnvMask mask(const std::int32_t* data) const { return optional<std::int32_t>(data, "mask", envs); }
};

// A struct of trackgen.h as the C++ one with the same members.
template <class To, class From>
To same_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

}  // namespace trackgen::c
