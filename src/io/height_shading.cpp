#include "height_shading.hpp"

#include <algorithm>
#include <cmath>

namespace trackgen::detail {
namespace {

constexpr int height_shades = 24;

std::uint32_t height_colour(int shade) {
  constexpr std::uint32_t stops[] = {0x1B2440, 0x5B3F7A, 0xB8624F, 0xEFC04A};
  const int along = 3 * shade;
  const int leg = std::min(along / (height_shades - 1), 2);
  const auto share = static_cast<std::uint32_t>(along - leg * (height_shades - 1));
  std::uint32_t rgb = 0;
  for (const unsigned shift : {0U, 8U, 16U}) {
    const std::uint32_t from = stops[leg] >> shift & 0xFFU;
    const std::uint32_t to = stops[leg + 1] >> shift & 0xFFU;
    rgb |= (from * (height_shades - 1 - share) + to * share) / (height_shades - 1) << shift;
  }
  return rgb;
}

template <class T>
T along_step(const std::vector<T>& loop, std::size_t i, float share) {
  return loop[i] + share * (loop[(i + 1) % loop.size()] - loop[i]);
}

float pixels_in(Vec2 way) { return std::sqrt(dot(way, way)); }

// A rail is a strip between two distances beyond a border, along `reach` pixels each way from a place on step i.
Ring rail_beside(const Ring& border, const Ring& middle, std::size_t i, float share, float reach, float near,
                 float far) {
  const std::size_t count = middle.size();
  Ring inner;
  Ring outer;
  const auto add = [&](std::size_t step, float at) {
    const Vec2 edge = along_step(border, step, at);
    const Vec2 out = edge - along_step(middle, step, at);
    inner.push_back(edge + near / std::max(pixels_in(out), 1e-6F) * out);
    outer.push_back(edge + far / std::max(pixels_in(out), 1e-6F) * out);
  };
  const auto length = [&](std::size_t step) {
    return std::max(pixels_in(middle[(step + 1) % count] - middle[step]), 1e-6F);
  };
  float start = share * length(i) - reach;  // from the beginning of step i
  for (std::size_t back = 0; start < 0 && back < count / 4; ++back) {
    i = (i + count - 1) % count;
    start += length(i);
  }
  add(i, std::max(start, 0.0F) / length(i));
  float end = start + 2 * reach;
  for (std::size_t ahead = 0; end > length(i) && ahead < count / 2; ++ahead) {
    add(i, 1);
    end -= length(i);
    i = (i + 1) % count;
  }
  add(i, std::min(end / length(i), 1.0F));
  inner.insert(inner.end(), outer.rbegin(), outer.rend());
  return inner;
}

}  // namespace

void shade_heights(Picture& picture, const DrawnRoad& road) {
  const auto [lowest, highest] = std::minmax_element(road.elevation.begin(), road.elevation.end());
  const std::size_t count = road.elevation.size();
  std::vector<float> shades(count);
  for (std::size_t i = 0; i < count; ++i)
    shades[i] = (road.elevation[i] - *lowest) / (*highest - *lowest) * height_shades;
  for (int shade = 0; shade < height_shades; ++shade) {
    // Each shade goes on beneath the next, or the background would show in their seam.
    const auto bottom = static_cast<float>(shade);
    const float top = bottom + 2;
    Shape shape{{}, height_colour(shade)};
    Ring left;
    Ring right;
    for (std::size_t i = 0; i < count; ++i) {
      const float from = shades[i];
      const float to = shades[(i + 1) % count];
      if (std::max(from, to) < bottom || std::min(from, to) > top) continue;
      const auto add_at = [&](float end, float own_share) {
        const float within = std::clamp(end, bottom, top);
        const float share = within == end ? own_share : (within - from) / (to - from);
        left.push_back(along_step(road.left, i, share));
        right.push_back(along_step(road.right, i, share));
      };
      if (left.empty()) add_at(from, 0);
      add_at(to, 1);
      if (to >= bottom && to <= top && i + 1 < count) continue;
      left.insert(left.end(), right.rbegin(), right.rend());
      shape.rings.push_back(left);
      left.clear();
      right.clear();
    }
    picture.shapes.push_back(std::move(shape));
  }
}

void draw_bridges(Picture& picture, const DrawnRoad& road) {
  const std::size_t count = road.elevation.size();
  Ring middle(count);
  for (std::size_t i = 0; i < count; ++i) middle[i] = 0.5F * (road.left[i] + road.right[i]);
  const auto step = [&](std::size_t i) { return middle[(i + 1) % count] - middle[i]; };
  for (std::size_t upper = 0; upper < count; ++upper) {
    for (std::size_t lower = 0; lower < count; ++lower) {
      const float skew = cross(step(upper), step(lower));
      if (skew == 0 || (upper + 1) % count == lower || (lower + 1) % count == upper) continue;
      const float on_upper = cross(middle[lower] - middle[upper], step(lower)) / skew;
      const float on_lower = cross(middle[lower] - middle[upper], step(upper)) / skew;
      if (on_upper < 0 || on_upper >= 1 || on_lower < 0 || on_lower >= 1) continue;
      if (along_step(road.elevation, upper, on_upper) <= along_step(road.elevation, lower, on_lower)) continue;
      const float sine = std::abs(skew) / (pixels_in(step(upper)) * pixels_in(step(lower)));
      const float reach = 3 + (pixels_in(road.left[lower] - road.right[lower]) + 2) / std::max(sine, 0.25F);
      for (const Ring* border : {&road.left, &road.right}) {
        picture.shapes.push_back({{rail_beside(*border, middle, upper, on_upper, reach, 0, 3.7F)}, colours::grass});
        picture.shapes.push_back({{rail_beside(*border, middle, upper, on_upper, reach, 0, 1.2F)}, colours::rail});
      }
    }
  }
}

}  // namespace trackgen::detail
