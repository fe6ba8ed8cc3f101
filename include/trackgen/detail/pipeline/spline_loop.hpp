#pragma once

#include <trackgen/detail/env/crossings.hpp>
#include <trackgen/detail/env/resample.hpp>
#include <trackgen/detail/env/spline.hpp>
#include <trackgen/pipeline/shape_params.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Enough to sample a spline of `segments` segments, resample it and count its crossings.
inline std::size_t spline_loop_bytes(const ShapeParams& shape, int segments) {
  const int samples = segments * shape.num_points_per_segment;
  return loop_bytes(samples) + resample_bytes(samples) + self_intersections_bytes(shape.num_points);
}

// Spreads the points of `out` evenly along the Catmull-Rom spline through `controls`.
template <class Team>
KOKKOS_FUNCTION void spline_loop(const Team& team, Arena arena, Loop controls, int per_segment, SegmentEnd end,
                                 Loop out) {
  const Loop samples = take_loop(arena, controls.size * per_segment);
  closed_catmull_rom(team, controls, per_segment, end, samples);
  resample(team, arena, samples, out);
}

// If `out` crosses itself, replaces it by the polygon that it was made from, and returns true.
template <class Team>
KOKKOS_FUNCTION bool fall_back_to_polygon(const Team& team, Arena arena, Loop polygon, Loop out) {
  if (self_intersections(team, arena, out) == 0) return false;
  resample(team, arena, polygon, out);
  return true;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
