#pragma once

#include <trackgen/query/track_view.hpp>

namespace trackgen {

/// All are positive, and each holds on its own.
struct SpeedLimits {
  float lateral;  ///< acceleration, as are the next two
  float acceleration;
  float braking;
  float top_speed;
};

inline namespace TRACKGEN_ISA {

/// Writes the greatest speed at each of the track's points for a flying lap along the centerline, and returns
/// that lap's time. Without a track it writes nothing, and returns NaN.
KOKKOS_FORCEINLINE_FUNCTION float speed_profile(const TrackView& track, SpeedLimits limits, float* speeds) {
  if (!track.ok()) return NAN;
  // In squared speeds, which a constant acceleration changes in proportion to the distance.
  const float top = limits.top_speed * limits.top_speed;
  int slowest = 0;
  for (int i = 0; i < track.count(); ++i) {
    const float bend = detail::abs(track.curvature(i));
    speeds[i] = bend * top > limits.lateral ? limits.lateral / bend : top;
    if (speeds[i] < speeds[slowest]) slowest = i;
  }
  // Nothing slows the slowest point further, so one pass each way from there is enough.
  const auto run = [&](int i) TRACKGEN_INLINE_LAMBDA { return track.end_of(i) - track.start_of(i); };
  for (int i = slowest, k = 1; k < track.count(); ++k, i = track.next(i))
    speeds[track.next(i)] = detail::min(speeds[track.next(i)], speeds[i] + 2 * limits.acceleration * run(i));
  for (int i = track.previous(slowest); i != slowest; i = track.previous(i))
    speeds[i] = detail::min(speeds[i], speeds[track.next(i)] + 2 * limits.braking * run(i));

  for (int i = 0; i < track.count(); ++i) speeds[i] = detail::sqrt(speeds[i]);
  double time = 0;
  for (int i = 0; i < track.count(); ++i) time += 2 * run(i) / (speeds[i] + speeds[track.next(i)]);
  return static_cast<float>(time);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
