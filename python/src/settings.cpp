#include <trackgen/io/config.hpp>
#include <trackgen/io/export.hpp>
#include <trackgen/io/import.hpp>
#include <trackgen/io/line.hpp>
#include <trackgen/pipeline/builtin.hpp>

#include "module.hpp"
#include "pipeline/idle_settings.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>

namespace trackgen::python {
namespace {

// Makes the bounds of a curriculum's key its range, in place of whatever it was.
void apply_bounds(Settings& settings, const std::string& key, Interval bounds) {
  settings = detail::with_bounds(settings, {{key, {{}, bounds}}});
  if (!detail::has_range_apart(key)) return;
  settings.set(key + "_range", bounds);
  if (settings.has(key)) settings.set(key, settings.at(key).default_value, Setting::Origin::built_in);
}

}  // namespace

void bind_settings(nb::module_& module) {
  nb::class_<Settings>(module, "Settings")
      .def_static("for_generation", &default_settings)
      .def_static("for_gates", &gate_settings)
      .def_static("for_gate_import", &gate_import_settings)
      .def_static("for_import", &import_settings)
      .def_static("for_line", &line_settings)
      .def_static("for_export", &export_settings)
      .def("apply_preset", &apply_preset)
      .def("apply_bounds", &apply_bounds)
      .def("apply_assignment", &apply_assignment)
      .def("apply_file", [](Settings& settings, const nb::bytes& path) { apply_toml_file(settings, path.c_str()); })
      .def("in_use", [](const Settings& settings) {
        std::map<std::string, Value> values;
        const Settings effective = detail::with_idle_at_defaults(settings);
        for (const Setting& setting : effective.table()) {
          if (effective.in_use(setting.key)) values[setting.key] = setting.value;
        }
        return values;
      });
  module.def("preset_names", &preset_names);
  module.def("gate_preset_names", &gate_preset_names);
}

}  // namespace trackgen::python
