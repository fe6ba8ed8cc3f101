#pragma once

#include "io/export/height_grid.hpp"
#include "part.hpp"

namespace trackgen::detail::exchange::mesh {

// Triangles without cracks that are within `tolerance` of a grid, and large where it is even. Throws
// std::invalid_argument if they are too many.
Part simplified_terrain(const HeightGrid& ground, double tolerance);

}  // namespace trackgen::detail::exchange::mesh
