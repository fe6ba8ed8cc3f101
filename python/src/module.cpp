#include "module.hpp"

NB_MODULE(_native, module) {  // NOLINT: nanobind's names and types
  using namespace trackgen::python;
  for (const auto bind : {bind_runtime, bind_arrays, bind_settings, bind_tracks, bind_heights, bind_lines, bind_gates,
                          bind_files, bind_cars, bind_course, bind_ops, bind_rollout, bind_textures, bind_volumes})
    bind(module);
}
