#pragma once

// A generator draws a raw centerline from a seed. It is a small, trivially copyable struct with:
//
//   name                          its value of the setting "generator", and its parameters' table
//   Params, with describe()       its own parameters
//   Generator(ShapeParams, Params)  throws std::invalid_argument if they contradict each other
//   length_limit()                see below
//   arena_bytes(lanes)            the most that it takes from the arena
//   operator()(team, arena, seed, out)  fills and closes `out`, a loop of num_points points
//
// The length limit fixes the row capacity. A proven bound would be ten times a typical loop or more,
// so the limit is only far beyond a usable loop, and a longer one counts as a failed attempt.

#include <trackgen/pipeline/parameters.hpp>

namespace trackgen::detail {

// The longer side of a centerline's bounding box at scale 1, for the generators that fit it.
inline constexpr float target_extent = 1.44F;

inline constexpr Interval scale_range{1e-4, 1e5};

struct ShapeParams {
  float scale = 1;
  int num_points = 256;
  int num_points_per_segment = 30;

  void describe(const Parameters& p) {
    p.number("scale", scale, scale_range, "size of the loop, which is about 1.44 times this across");
    p.number("num_points", num_points, {8, 16384}, "points of the raw centerline");
    p.number("num_points_per_segment", num_points_per_segment, {2, 1024}, "samples of each spline segment");
  }
};

}  // namespace trackgen::detail
