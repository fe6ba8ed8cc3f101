#pragma once

// A circuit's or a course's mesh, which every mesh format writes.

#include "io/export/formats.hpp"
#include "part.hpp"

namespace trackgen::detail::exchange::mesh {

inline double tolerance_for(const ExportCircuit& circuit, const ExportOptions& options) {
  return options.mesh_tolerance > 0 ? options.mesh_tolerance : 0.002 * circuit.mean_width;
}

inline double wall_height_for(const ExportCircuit& circuit, const ExportOptions& options) {
  const float chosen = std::max(options.wall_height, options.obj_wall_height);
  return chosen > 0 ? chosen : circuit.mean_width / 10;
}

struct Model {
  const char* kind;  // Track or Course
  std::string stem;
  std::string title;
  Xy shift{};  // which the parts do not have yet
  std::string origin_remark{};
  std::vector<Part> parts{};  // None is empty.
};

// The road, the walls and the terrain.
Model model_of(const ExportCircuit& circuit, const ExportOptions& options);
// A part for each gate.
Model model_of(const ExportCourse& course);

inline std::string gate_name(std::size_t gate) { return "gate_" + std::to_string(gate); }
inline Colour colour_of_gate(std::size_t gate) { return gate == 0 ? first_gate_colour : gate_colour; }

}  // namespace trackgen::detail::exchange::mesh
