#pragma once

#include <trackgen/query/localize.hpp>

namespace trackgen {

/// A car's race so far. The default is that of a car that has just been reset, and its first step causes no event.
struct Progress {
  // The last step.
  float reward = 0;  ///< the share of a lap gained, which is negative going backwards
  std::int32_t new_checkpoints = 0;
  std::int32_t new_laps = 0;
  std::int32_t wrong_way = 0;  ///< 1 if the car went backwards
  std::int32_t flagged = 0;    ///< 1 if it had no location; the race goes on from the last one

  // Since the reset. A lap ends where the car began.
  float distance = 0;  ///< in laps
  std::int32_t checkpoints = 0;
  std::int32_t laps = 0;
  float lap_time = 0;  ///< of the lap under way
  float last_lap_time = 0;
  float best_lap_time = 0;  ///< 0 before the first lap, as is the last

  // For the library's own use.
  std::uint32_t stamp = 0;  // 0 until the race has begun
  float start = 0;
  float arclength = 0;
  float lateral = 0;
  std::int32_t wraps = 0;    // net passes of the start line
  float lap_time_error = 0;  // what rounding has dropped from lap_time
};

namespace detail {

inline constexpr int max_checkpoints = 1 << 16;

inline namespace TRACKGEN_ISA {

// Kahan's sum, so that a long lap loses no steps to rounding.
KOKKOS_FORCEINLINE_FUNCTION void add_time(float& sum, float& error, float dt) {
  const float added = dt - error;
  error = ((sum + added) - sum) - added;
  sum += added;
}

TRACKGEN_OUT_OF_LINE bool gains_off_road(const TrackView& track, const Progress& race, const Location& at, float gain) {
  const Station before = track.station(race.arclength);
  const Vec2 from = position_at(track, before, race.lateral);
  const Vec2 to = position_at(track, track.station(at.arclength), at.lateral);
  // To run wide beside a straight, or round the outside of a bend, saves no ground.
  const float step = length(to - from);
  if (abs(gain) <= 1.01F * step + 1e-6F * track.length() &&
      step <= track.left_width(at.segment) + track.right_width(at.segment) &&
      (piece_under(track, from, before.segment) == no_piece || piece_under(track, to, at.segment) == no_piece))
    return false;
  return !stays_on_road(track, from, before.segment, to, at.segment);
}

// Whether the straight step from the race's last location leaves the road, other than by running wide.
KOKKOS_FORCEINLINE_FUNCTION bool is_cut(const TrackView& track, const Progress& race, const Location& at, float gain) {
  if (at.shortcut != 0) return true;
  // The step is nowhere farther from the centerline than this.
  const float to_left = max(max(race.lateral, at.lateral) + abs(gain) / 2, 0.0F);
  const float to_right = max(abs(gain) / 2 - min(race.lateral, at.lateral), 0.0F);
  if (max(to_left, to_right) <= track.least_half_width()) return false;
  const Vec2 center = track.point(at.segment);
  if (to_left * to_left <= squared_length(track.left().points[at.segment] - center) &&
      to_right * to_right <= squared_length(track.right().points[at.segment] - center))
    return false;
  return gains_off_road(track, race, at, gain);
}

// `kept_to_road` is for a caller that knows the car's real way, which need not be straight.
KOKKOS_FORCEINLINE_FUNCTION void take_step(const TrackView& track, const Location& at, float dt, int checkpoints,
                                           Progress& race, bool kept_to_road) {
  const bool located = belongs(at, track) && within(at.lateral, 4 * greatest_length);
  const bool racing = track.ok() && race.stamp == track.stamp();
  if (!racing) race = {};
  race.reward = 0;
  race.new_checkpoints = race.new_laps = race.wrong_way = 0;
  race.flagged = located ? 0 : 1;
  if (racing) add_time(race.lap_time, race.lap_time_error, dt);
  if (!located) return;
  if (!racing) {
    race.stamp = track.stamp();
    race.start = race.arclength = at.arclength;
    race.lateral = at.lateral;
    return;
  }

  const float lap = track.length();
  const float per_lap = 1 / lap;
  const float change = at.arclength - race.arclength;
  const int wraps = (change < -lap / 2 ? 1 : 0) - (change > lap / 2 ? 1 : 0);
  const float gain = change + static_cast<float>(wraps) * lap;
  const bool cuts = !kept_to_road && is_cut(track, race, at, gain);
  const auto laps_on = [&]() TRACKGEN_INLINE_LAMBDA {
    return static_cast<float>(race.wraps) + (race.arclength - race.start) * per_lap;
  };
  // In laps. It may leave a car that has reached a mark just short of it.
  constexpr float rounding = 1e-6F;
  // Ground that a cut has given up is driven again unpaid, or a car could be paid for one stretch for ever.
  const float behind = race.distance - laps_on();
  const float owed = behind > rounding * (1 + abs(race.distance)) ? behind : 0;
  race.arclength = at.arclength;
  race.lateral = at.lateral;
  race.wraps += wraps;
  if (cuts) {
    // The lap's end moves on by what was skipped.
    race.start += max(gain - owed * lap, 0.0F);
    return;
  }
  race.reward = gain * per_lap - clamp(gain * per_lap, 0, owed);
  race.wrong_way = gain < 0 ? 1 : 0;
  race.distance = owed > 0 ? race.distance + race.reward : laps_on();

  // Counts only ever rise to the farthest point reached, so that rocking scores nothing.
  const auto checkpoint_before = [&](float arclength) TRACKGEN_INLINE_LAMBDA {
    return static_cast<std::int64_t>(floor((arclength * per_lap + rounding) * static_cast<float>(checkpoints)));
  };
  const std::int64_t reached =
      std::int64_t{race.wraps} * checkpoints + checkpoint_before(at.arclength) - checkpoint_before(race.start);
  race.new_checkpoints =
      static_cast<int>(max<std::int64_t>(min<std::int64_t>(reached, INT32_MAX) - race.checkpoints, 0));
  race.checkpoints += race.new_checkpoints;

  const float past_start = at.arclength - race.start + static_cast<float>(race.wraps - race.laps - 1) * lap;
  if (past_start < -rounding * lap || gain <= 0) return;
  const float overrun = clamp(past_start / gain, 0, 1) * dt;
  race.new_laps = 1;
  ++race.laps;
  race.last_lap_time = race.lap_time - overrun;
  race.best_lap_time = race.laps == 1 ? race.last_lap_time : min(race.best_lap_time, race.last_lap_time);
  race.lap_time = overrun;
  race.lap_time_error = 0;
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Takes a straight step that lasted dt. One that cuts across a border earns nothing. The checkpoints, 1 to 65536 of
/// them, are evenly spaced from the start line, and each counts once per lap. A new track resets the car.
KOKKOS_FORCEINLINE_FUNCTION void advance(const TrackView& track, const Location& at, float dt, int checkpoints,
                                         Progress& race) {
  detail::take_step(track, at, dt, checkpoints, race, false);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
