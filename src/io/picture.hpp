#pragma once

// A picture as filled polygons, which SVG and PNG render alike.

#include <trackgen/core/vec2.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace trackgen::detail {

namespace colours {
inline constexpr std::uint32_t grass = 0xEEF3E8;
inline constexpr std::uint32_t asphalt = 0x3D434D;
inline constexpr std::uint32_t flagged = 0xD13B3B;
inline constexpr std::uint32_t paint = 0xFFFFFF;
inline constexpr std::uint32_t arrow = 0xF5A623;
inline constexpr std::uint32_t opponent = 0x35A2F5;
inline constexpr std::uint32_t rail = 0x111111;
}  // namespace colours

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

// A picture of equal cells in reading order, on grass.
struct Sheet {
  int columns;
  int cell_width;
  int cell_height;

  Picture blank(int cells) const {
    Picture picture{columns * cell_width, std::max((cells + columns - 1) / columns, 1) * cell_height, {}};
    const auto width = static_cast<float>(picture.width);
    const auto height = static_cast<float>(picture.height);
    picture.shapes.push_back({{{{0, 0}, {width, 0}, {width, height}, {0, height}}}, colours::grass});
    return picture;
  }

  Vec2 centre(int cell) const {
    const int row = cell / columns;
    return {(static_cast<float>(cell % columns) + 0.5F) * static_cast<float>(cell_width),
            (static_cast<float>(row) + 0.5F) * static_cast<float>(cell_height)};
  }
};

inline Ring square(Vec2 centre, float side) {
  const float half = side / 2;
  return {centre + Vec2{-half, -half}, centre + Vec2{half, -half}, centre + Vec2{half, half},
          centre + Vec2{-half, half}};
}

inline Shape hollow_square(Vec2 centre, float side, float hole_side, std::uint32_t rgb) {
  const Ring hole = square(centre, hole_side);
  return {{square(centre, side), {hole.rbegin(), hole.rend()}}, rgb};
}

// In place of what cannot be drawn.
inline Shape missing_mark(Vec2 centre) { return hollow_square(centre, 32, 24, colours::flagged); }

// Red, green and blue, row after row from the top.
std::vector<std::uint8_t> rasterize(const Picture& picture);

std::string encode_svg(const Picture& picture);
std::string encode_png(const Picture& picture);

// Whether a file is as those two write it, for a picture with this background.
bool is_svg_on(const std::string& path, std::uint32_t background);
bool is_png_on(const std::string& path, std::uint32_t background);

}  // namespace trackgen::detail
