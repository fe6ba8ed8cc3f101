#pragma once

// What the bindings of Course and GateCourse share.

#include "module.hpp"
#include "tracks.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>

namespace trackgen::python {

// For each key: an array with a value for each env, and their bounds.
using Curriculum = std::map<std::string, std::pair<Array, Interval>>;

// For the first `envs` envs.
inline EnvInputs inputs_of(const Curriculum& curriculum, int envs) {
  struct Kept : ViewOf<const float> {
    std::shared_ptr<const void> owner;
  };
  EnvInputs inputs;
  for (const auto& [key, input] : curriculum) {
    Array first = input.first;
    first.shape = {envs};
    inputs.parameter(key, Kept{first.as<const float>(), first.owner}, input.second);
  }
  return inputs;
}

// A course's settings have its curriculum's bounds as their ranges, which is what its files say. A pipeline takes only
// one of such a range and an input.
inline Settings for_inputs(Settings settings, const Curriculum& curriculum) {
  for (const auto& [key, input] : curriculum) {
    if (detail::has_range_apart(key)) settings.set(key + "_range", Value(), Setting::Origin::built_in);
  }
  return settings;
}

template <template <class> class Kind>
struct HeldCourse {
  Held<Kind> course;
  Provenance from;
  int num_envs;

  // For the calls that take a mask, and may generate for many envs.
  template <class Job>
  void in_slices(const EnvMask& mask, const Job& job) const {
    generate_in_slices(course.device(), num_envs, mask, [&](const EnvMask& slice) {
      course.run([&](const auto& exec, auto& mine) { job(exec, mine, slice); });
    });
  }
};

template <template <class> class Kind>
nb::class_<HeldCourse<Kind>> bind_any_course(nb::module_& module, const char* name) {
  using Self = const HeldCourse<Kind>&;
  return nb::class_<HeldCourse<Kind>>(module, name)
      .def("begin_run",
           [](Self self, const EnvMask& mask, std::uint32_t seed, std::uint32_t first) {
             self.in_slices(mask, [&](const auto& exec, auto& mine, const EnvMask& slice) {
               mine.regenerate(exec, slice, SeedRange{seed, first});
             });
           })
      .def("begin_run_from",
           [](Self self, const EnvMask& mask, const ViewOf<const std::int32_t>& seeds) {
             self.in_slices(mask, [&](const auto& exec, auto& mine, const EnvMask& slice) {
               mine.regenerate(exec, slice,
                               Kokkos::View<const std::int32_t*, MemoryOf<decltype(exec)>>(seeds.data, seeds.size));
             });
           })
      .def("regenerate",
           [](Self self, const EnvMask& mask) {
             self.in_slices(mask,
                            [](const auto& exec, auto& mine, const EnvMask& slice) { mine.regenerate(exec, slice); });
           })
      .def("step",
           [](Self self, float dt) { self.course.run([&](const auto& exec, auto& mine) { mine.step(exec, dt); }); });
}

}  // namespace trackgen::python
