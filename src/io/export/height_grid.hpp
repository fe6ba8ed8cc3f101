#pragma once

#include "circuit.hpp"

namespace trackgen::detail::exchange {

// The ground's height at the nodes of square texels, in rows from the south.
struct HeightGrid {
  Xy origin;  // the first node
  double resolution;
  int columns;
  int rows;
  std::vector<float> heights{};

  Xy node(int x, int y) const { return origin + resolution * Xy{static_cast<double>(x), static_cast<double>(y)}; }
  std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * columns + x; }
  float& at(int x, int y) { return heights[index(x, y)]; }
  float at(int x, int y) const { return heights[index(x, y)]; }
};

// The nodes for a circuit, still without heights. A resolution of 0 stands for auto. Throws std::invalid_argument if
// they are too many.
HeightGrid grid_around(const ExportCircuit& circuit, float resolution);

// The same, with the heights that a HeightField has.
HeightGrid baked_ground(const ExportCircuit& circuit, float resolution);

}  // namespace trackgen::detail::exchange
