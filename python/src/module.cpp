#include "module.hpp"

#include <hdf5.h>

NB_MODULE(_native, module) {  // NOLINT: nanobind's names and types
  using namespace trackgen::python;
  // HDF5's own clean-up crashes on a file that it failed to close, as on a full disk.
  H5dont_atexit();
  for (const auto bind : {bind_runtime, bind_arrays, bind_settings, bind_tracks, bind_files, bind_cars, bind_course,
                          bind_ops, bind_rollout, bind_textures, bind_volumes})
    bind(module);
}
