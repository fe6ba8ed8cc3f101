#pragma once

#include <trackgen/query/shapes.hpp>
#include "picture.hpp"

namespace trackgen::detail {

// One env at one moment. What is not finite is left out.
struct Scene {
  std::vector<Vec2> left;
  std::vector<Vec2> right;
  std::vector<Box> cars;
  std::vector<bool> crashed;  // for each car
  std::vector<Disc> obstacles;
};

// A square picture that follows the first car, with north up and a map of the whole track in a corner.
Picture draw_scene(const Scene& scene, int pixels);

}  // namespace trackgen::detail
