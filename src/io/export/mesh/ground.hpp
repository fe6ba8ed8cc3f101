#pragma once

// How a grid of heights lies against the road. A texel is two triangles, whose diagonal runs north-east as MuJoCo's
// does.

#include "io/export/height_grid.hpp"
#include "road.hpp"

namespace trackgen::detail::exchange::mesh {

// Lowers nodes until the ground is nowhere more than `allowance` above the road. That may be negative.
void keep_under(HeightGrid& ground, const Road& road, double allowance);

// How far a triangle is above the ground, at the most.
double greatest_gap(const HeightGrid& ground, const Triangle& triangle);

// For each texel, in rows from the south, how much of it is the road lying on the ground, from 0 to 255.
std::vector<std::uint8_t> paved_shares(const HeightGrid& ground, const Road& road, double within);

}  // namespace trackgen::detail::exchange::mesh
