#pragma once

// How a gallery shows a road's heights.

#include "picture.hpp"

namespace trackgen::detail {

// A road in pixels, with an elevation for each pair of border points. They are not all equal.
struct DrawnRoad {
  Ring left;
  Ring right;
  std::vector<float> elevation;
};

// From dark at the road's lowest point to light at its highest.
void shade_heights(Picture& picture, const DrawnRoad& road);

// Wherever the road passes over itself, a rail on each side of the upper level, and a gap that cuts off the lower one.
void draw_bridges(Picture& picture, const DrawnRoad& road);

}  // namespace trackgen::detail
