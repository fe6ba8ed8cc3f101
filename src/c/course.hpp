#pragma once

// What the calls on a course of tracks and on one of gates share.

#include "arguments.hpp"

#include <array>

namespace trackgen::c {

// Runs use(arguments, course) where the course is.
template <class Handle, class Use>
int with_course(const char* call, Handle* handle, Use use) {
  const auto on = [&](auto& course) {
    using Exec = typename std::decay_t<decltype(course)>::execution_space;
    const Arguments<Exec> arguments{
        {}, detail::Check(call), static_cast<std::size_t>(course.num_envs()), course.poses().size()};
    use(arguments, course);
    arguments.exec.fence();
  };
  return with_kokkos([&] { std::visit(on, required(handle, "course").any); });
}

template <class Exec>
EnvMask mask_of(const Arguments<Exec>& a, const TrackgenMask* mask) {
  if (mask == nullptr) return {};
  a.check.between("the mask's of_bools", mask->of_bools, 0, 1);
  if (mask->of_bools == 1)
    return a.template array<bool>(static_cast<const bool*>(mask->elements), "the mask's elements", mask->size);
  return a.template array<std::int32_t>(static_cast<const std::int32_t*>(mask->elements), "the mask's elements",
                                        mask->size);
}

// Gives out the View with this index.
template <class... Views>
void share_one(const detail::Check& check, std::int32_t which, void** data, std::size_t* bytes, const Views&... views) {
  const std::array arrays{detail::info_of(views)...};
  check.between("which", which, 0, sizeof...(views) - 1);
  required(data, "data") = detail::address_as<void>(arrays.at(which));
  if (bytes != nullptr) *bytes = arrays.at(which).bytes;
}

}  // namespace trackgen::c
