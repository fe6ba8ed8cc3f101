#pragma once

// A frame's cars and obstacles as polygons.

#include <trackgen/io/recorder.hpp>

#include "io/export/poly_data.hpp"

namespace trackgen::detail::record {

// Where an env that has a road is shown.
struct ShownEnv {
  int env;
  exchange::Xy shift;
  double road_width;
};

// Both leave out what has no finite place.
exchange::PolyData draw_cars(const RunFrame& frame, const std::vector<ShownEnv>& envs);
exchange::PolyData draw_obstacles(const RunFrame& frame, const std::vector<ShownEnv>& envs);

}  // namespace trackgen::detail::record
