#pragma once

#include <trackgen/query/track_view.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

KOKKOS_FORCEINLINE_FUNCTION float run_of(const TrackView& track, int segment) {
  return track.end_of(segment) - track.start_of(segment);
}

KOKKOS_FORCEINLINE_FUNCTION float road_width(const TrackView& track, int i) {
  return length(track.left().points[i] - track.right().points[i]);
}

// How much of a segment may belong to the bends at its two ends: as much as its neighbours are long, but at most two
// widths of the road. The rest is a straight without inner points. Close and even points leave no rest.
KOKKOS_FORCEINLINE_FUNCTION float reach_of_bends(const TrackView& track, int segment) {
  return min(run_of(track, track.previous(segment)) + run_of(track, track.next(segment)),
             2 * road_width(track, segment));
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
