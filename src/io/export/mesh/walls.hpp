#pragma once

#include "road.hpp"

namespace trackgen::detail::exchange::mesh {

// An upright piece of wall. The road is on the right of one who goes along its foot.
struct Panel {
  Point from;
  Point to;
  double height;
};

// The room that a bridge takes up beneath its road.
inline double deck_thickness(const ExportCircuit& circuit) { return circuit.mean_width / 20; }

// The panels along one border, each after the one that it continues. They stop short of a deck above them, and leave a
// gap where they would stand on another stretch of road.
std::vector<Panel> wall_panels(const ExportCircuit& circuit, const Road& road, int side, double height);

inline const char* wall_name(int side) { return side == left_side ? "left_wall" : "right_wall"; }

}  // namespace trackgen::detail::exchange::mesh
