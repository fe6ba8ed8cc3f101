#pragma once

// A circuit's mesh, which every mesh format writes.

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

// The road, the walls and the terrain, without the circuit's shift. None is empty.
std::vector<Part> parts_of(const ExportCircuit& circuit, const ExportOptions& options);

}  // namespace trackgen::detail::exchange::mesh
