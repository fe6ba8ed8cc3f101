#pragma once

#include <trackgen/core/vec2.hpp>

namespace trackgen {

struct Pose {
  Vec2 position;
  float heading = 0;  ///< in radians, anticlockwise from +x
};

}  // namespace trackgen
