#pragma once

// A picture as filled polygons, which SVG and PNG render alike.

#include <trackgen/core/vec2.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace trackgen::detail {

using Ring = std::vector<Vec2>;  // in pixels, y down

// Filled where its rings' winding number is not zero.
struct Shape {
  std::vector<Ring> rings;
  std::uint32_t rgb = 0;
};

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<Shape> shapes;  // back to front
};

std::string encode_svg(const Picture& picture);
std::string encode_png(const Picture& picture);

}  // namespace trackgen::detail
