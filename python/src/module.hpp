#pragma once

// The private module trackgen._native. The package above it has the names, the documentation and the checks of types
// and shapes, and the library beneath it checks the values.

#include "array.hpp"

namespace trackgen::python {

void bind_runtime(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_settings(nb::module_& module);
void bind_tracks(nb::module_& module);
void bind_heights(nb::module_& module);
void bind_lines(nb::module_& module);
void bind_gates(nb::module_& module);
void bind_files(nb::module_& module);
void bind_cars(nb::module_& module);
void bind_course(nb::module_& module);
void bind_ops(nb::module_& module);
void bind_rollout(nb::module_& module);
void bind_textures(nb::module_& module);
void bind_volumes(nb::module_& module);

}  // namespace trackgen::python
