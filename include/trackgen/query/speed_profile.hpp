#pragma once

#include <trackgen/detail/query/incline.hpp>

namespace trackgen {

/// All are positive, and each holds on its own.
struct SpeedLimits {
  float lateral;  ///< acceleration, as are the next two
  float acceleration;
  float braking;
  float top_speed;
};

namespace detail {
inline namespace TRACKGEN_ISA {

// The greatest squared speed at a point, as far as it goes by that point alone.
KOKKOS_FORCEINLINE_FUNCTION float cornering_limit(const TrackView& track, SpeedLimits limits, int i) {
  const float top = limits.top_speed * limits.top_speed;
  const float bend = abs(track.curvature(i));
  const float square = bend * top > limits.lateral ? limits.lateral / bend : top;
  // Between long segments the curvature makes light of a sharp corner. An arc that rounds it within half the road's
  // width w has a radius of at most w c / (2 - 2 c), where c is the cosine of half the turn.
  const Vec2 in = track.point(i) - track.point(track.previous(i));
  const Vec2 out = track.point(track.next(i)) - track.point(i);
  const float lengths = length(in) * length(out);
  const float c = lengths > 0 ? sqrt(max(0.5F + 0.5F * dot(in, out) / lengths, 1e-6F)) : 1;
  const float room = limits.lateral * road_width(track, i) * c;
  return room > 0 && room < square * (2 - 2 * c) ? room / (2 - 2 * c) : square;
}

// The same with heights. A bend is as tight as it would be for the speeds of a flat road.
TRACKGEN_OUT_OF_LINE float cornering_limit_on_slope(const TrackView& track, SpeedLimits limits, int i, float g) {
  const float top = limits.top_speed * limits.top_speed;
  const float flat = cornering_limit(track, limits, i);
  const float bend = flat < top ? limits.lateral / max(flat, 1e-20F) : abs(track.curvature(i));
  return incline_at(track, i).squared_speed(track.curvature(i) < 0 ? -bend : bend, limits.lateral, g, top);
}

// The length of a segment over its length in plan.
KOKKOS_FORCEINLINE_FUNCTION float stretch_of(const TrackView& track, int segment) {
  return track.has_heights() ? length(Vec2{1, grade_of(track, segment)}) : 1;
}

// What is left of the engine and the brakes on a segment, for each unit of its length in plan. Either may be negative.
KOKKOS_FORCEINLINE_FUNCTION SpeedLimits limits_on(const TrackView& track, SpeedLimits limits, int segment, float g) {
  if (!track.has_heights()) return limits;
  const float pull = g * grade_of(track, segment);
  const float stretch = stretch_of(track, segment);
  return {limits.lateral, limits.acceleration * stretch - pull, limits.braking * stretch + pull, limits.top_speed};
}

// The squared speed along one segment, before the top speed cuts it off. It changes evenly from end to end, but for
// the length of the segment's straight, which the car spends on full throttle at first and on the brakes at last.
struct SpeedRamp {
  float run;
  float slope;  // of the even change
  float throttle = 0;
  float brakes = 0;

  KOKKOS_FORCEINLINE_FUNCTION SpeedRamp(const TrackView& track, SpeedLimits limits, int segment, float from, float to)
      : run(run_of(track, segment)), slope(run > 0 ? (to * to - from * from) / run : 0) {
    const float straight = run - reach_of_bends(track, segment);
    if (straight <= 0) return;
    throttle =
        straight * clamp((limits.braking + slope / 2) / max(limits.acceleration + limits.braking, 1e-30F), 0.0F, 1.0F);
    brakes = straight - throttle;
  }
};

// For a run along which the squared speed goes evenly from `from` to `to`, but stays at the top speed beyond that.
KOKKOS_FORCEINLINE_FUNCTION float time_for(float run, float from, float to, float top_speed) {
  const float top = top_speed * top_speed;
  const float low = min(min(from, to), top);
  const float high = max(from, to);
  const float rising = high > top ? run * ((top - low) / (high - low)) : run;
  return 2 * rising / (sqrt(low) + sqrt(min(high, top))) + (run - rising) / top_speed;
}

KOKKOS_FORCEINLINE_FUNCTION float segment_time(const TrackView& track, SpeedLimits limits, int segment, float from,
                                               float to) {
  const SpeedRamp ramp(track, limits, segment, from, to);
  if (ramp.throttle + ramp.brakes == 0) return 2 * ramp.run / (from + to);
  const float lifted = from * from + 2 * limits.acceleration * ramp.throttle;
  const float braked = to * to + 2 * limits.braking * ramp.brakes;
  return time_for(ramp.throttle, from * from, lifted, limits.top_speed) +
         time_for(ramp.run - ramp.throttle - ramp.brakes, lifted, braked, limits.top_speed) +
         time_for(ramp.brakes, braked, to * to, limits.top_speed);
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Writes the greatest speed at each of the track's points for a flying lap along the centerline, and returns
/// that lap's time, at the speeds of speed_at(). Without a track it writes nothing, and returns NaN. The time is
/// infinite if the car cannot climb some hill, or hold itself on some descent.
KOKKOS_FORCEINLINE_FUNCTION float speed_profile(const TrackView& track, SpeedLimits limits, float* speeds,
                                                float gravity = 9.81F) {
  if (!track.ok()) return NAN;
  // In squared speeds, which a constant acceleration changes in proportion to the distance.
  int slowest = 0;
  for (int i = 0; i < track.count(); ++i) {
    speeds[i] = track.has_heights() ? detail::cornering_limit_on_slope(track, limits, i, gravity)
                                    : detail::cornering_limit(track, limits, i);
    if (speeds[i] < speeds[slowest]) slowest = i;
  }
  // On a flat road nothing slows the slowest point further, so one lap each way from there is enough.
  const int steps = (track.has_heights() ? 2 : 1) * track.count() - 1;
  const auto on = [&](int i) TRACKGEN_INLINE_LAMBDA { return detail::limits_on(track, limits, i, gravity); };
  const auto lower = [&](int to, int from, float rate, int segment) TRACKGEN_INLINE_LAMBDA {
    speeds[to] = detail::min(speeds[to], speeds[from] + 2 * rate * detail::run_of(track, segment));
    if (track.has_heights()) speeds[to] = detail::max(speeds[to], 0.0F);
  };
  for (int i = slowest, k = 0; k < steps; ++k, i = track.next(i)) lower(track.next(i), i, on(i).acceleration, i);
  for (int i = track.previous(slowest), k = 0; k < steps; ++k, i = track.previous(i))
    lower(i, track.next(i), on(i).braking, i);

  bool stalls = false;
  for (int i = 0; i < track.count(); ++i) {
    speeds[i] = detail::sqrt(speeds[i]);
    stalls = stalls || speeds[i] == 0;
  }
  if (stalls) return INFINITY;
  double time = 0;
  for (int i = 0; i < track.count(); ++i)
    time += detail::stretch_of(track, i) * detail::segment_time(track, on(i), i, speeds[i], speeds[track.next(i)]);
  return static_cast<float>(time);
}

/// The greatest speed at an arc length of any lap, from the `speeds` that speed_profile() wrote for these limits.
/// On a straight without inner points it may be above those of both ends. It is NaN without a track, or for a NaN.
KOKKOS_FORCEINLINE_FUNCTION float speed_at(const TrackView& track, SpeedLimits limits, const float* speeds,
                                           float arclength, float gravity = 9.81F) {
  if (!track.ok() || !detail::within(arclength, detail::greatest_length)) return NAN;
  const float s = track.wrap(arclength);
  const int segment = track.segment_at(s);
  const float from = speeds[segment];
  const float to = speeds[track.next(segment)];
  limits = detail::limits_on(track, limits, segment, gravity);
  const detail::SpeedRamp ramp(track, limits, segment, from, to);
  const float past = s - track.start_of(segment);
  const float left = track.end_of(segment) - s;
  const float square = past > ramp.throttle && left < ramp.brakes
                           ? to * to + 2 * limits.braking * left
                           : from * from + 2 * limits.acceleration * detail::min(past, ramp.throttle) +
                                 ramp.slope * detail::max(past - ramp.throttle, 0.0F);
  // Rounding must not take it below the slower end.
  return detail::min(detail::max(detail::sqrt(detail::max(square, 0.0F)), detail::min(from, to)), limits.top_speed);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
