#pragma once

// What generators share. docs/writing-a-generator.md describes their interface.
//
// The length limit fixes the row capacity. A proven bound would be ten times a typical loop or more,
// so the limit is only far beyond a usable loop, and a longer one counts as a failed attempt.

#include <trackgen/pipeline/parameters.hpp>

namespace trackgen::detail {

inline constexpr Interval scale_range{1e-4, 1e5};

struct ShapeParams {
  float scale = 1;
  int num_points = 256;
  int num_points_per_segment = 30;

  void describe(const Parameters& p) {
    p.number("scale", scale, scale_range, "size of the loop; most generators draw one about 1.44 times this across");
    p.number("num_points", num_points, {8, 16384}, "points of the raw centerline");
    p.number("num_points_per_segment", num_points_per_segment, {2, 1024}, "samples of each spline segment");
  }
};

template <class Generator>
std::string table_of() {
  return std::string(Generator::name) + '.';
}

template <class Generator>
typename Generator::Params own_parameters(const Settings& settings) {
  return load_parameters<typename Generator::Params>(settings, table_of<Generator>());
}

// Whether a shared setting, or its table, has this name.
bool is_shared_name(const std::string& name);

}  // namespace trackgen::detail
