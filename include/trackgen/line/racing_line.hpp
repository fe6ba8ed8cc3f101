#pragma once

// The racing line of one track, inside your own kernel. RacingLines is several times as fast for a batch on a CPU.

#include <trackgen/detail/line/line_solver.hpp>

namespace trackgen {
inline namespace TRACKGEN_ISA {

/// The floats of working memory that racing_line() needs for a track of up to this many points.
KOKKOS_FORCEINLINE_FUNCTION constexpr std::size_t racing_line_workspace(int points) {
  return detail::LineSolver<float>::bytes_for(points) / sizeof(float);
}

/// Writes a point on each of the track's cross-sections, and the speed there. They are NaN unless the result is ok().
/// The options must be in the ranges that RacingLines accepts.
KOKKOS_INLINE_FUNCTION LineResult racing_line(const TrackView& track, const LineOptions& options, float* workspace,
                                              Vec2* points, float* speeds) {
  detail::LineLap lap(track, options, points, speeds);
  detail::compiler_fence();  // The workspace holds other types too.
  if (lap.is_worth_solving()) detail::LineSolver<float>(workspace, track.count()).solve(&lap, 1, options.objective);
  lap.pad(track.count());
  return lap.result;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
