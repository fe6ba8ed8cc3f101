#pragma once

// What the bindings of Course and GateCourse share.

#include "module.hpp"
#include "tracks.hpp"

namespace trackgen::python {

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
