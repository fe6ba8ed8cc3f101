#pragma once

#include <trackgen/pipeline/parameters.hpp>

namespace trackgen {
namespace detail {

inline constexpr Interval scale_range{1e-4, 1e5};

}  // namespace detail

/// The settings that every generator gets.
struct ShapeParams {
  float scale = 1;
  int num_points = 256;
  int num_points_per_segment = 30;

  void describe(const Parameters& p) {
    p.number("scale", scale, detail::scale_range,
             "size of the loop; most generators draw one about 1.44 times this across");
    p.number("num_points", num_points, {8, 16384}, "points of the raw centerline");
    p.number("num_points_per_segment", num_points_per_segment, {2, 1024}, "samples of each spline segment");
  }
};

}  // namespace trackgen
