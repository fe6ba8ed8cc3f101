#pragma once

#include <trackgen/query/localize.hpp>

namespace trackgen {
inline namespace TRACKGEN_ISA {

/// A channel's value abreast of a car, interpolated or held as the channel says. It is NaN for a flagged location, one
/// from another track, or an index that the track lacks.
KOKKOS_FORCEINLINE_FUNCTION float channel(const TrackView& track, int index, const Location& at) {
  if (index < 0 || index >= track.num_channels() || !detail::belongs(at, track)) return NAN;
  const detail::Station s = track.station(at.arclength);
  const float from = track.channel(index, s.segment);
  return track.holds_channel(index) ? from : s.mix(from, track.channel(index, s.next));
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
