#pragma once

// Decks and walls as convex bodies, for a simulator that collides only with those. Neighbours overlap a little, or a
// ray could slip through their joint.

#include "walls.hpp"

namespace trackgen::detail::exchange::mesh {

// The convex hull of these points.
using Solid = std::vector<Point>;

// Its top is the triangle.
Solid deck_solid(const Triangle& triangle, double thickness);

// Their faces are within `tolerance` of the panels. Each is as thick as it may be without standing on a road.
std::vector<Solid> wall_solids(const std::vector<Panel>& panels, const Road& road, double thickness, double tolerance);

}  // namespace trackgen::detail::exchange::mesh
