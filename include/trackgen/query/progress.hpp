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
  std::int32_t started = 0;
  std::uint32_t stamp = 0;
  float start = 0;
  float arclength = 0;
  std::int32_t wraps = 0;    // net passes of the start line
  float lap_time_error = 0;  // what rounding has dropped from lap_time
};

namespace detail {
inline constexpr int max_checkpoints = 1 << 16;
}

inline namespace TRACKGEN_ISA {

/// Takes a step that lasted dt, and was shorter than half a lap. The checkpoints, 1 to 65536 of them, are evenly
/// spaced from the start line, and each counts once per lap. A new track resets the car.
KOKKOS_FORCEINLINE_FUNCTION void advance(const TrackView& track, const Location& at, float dt, int checkpoints,
                                         Progress& race) {
  const bool located = detail::belongs(at, track);
  const bool racing = race.started != 0 && race.stamp == track.stamp();
  if (!racing) race = {};
  race.reward = 0;
  race.new_checkpoints = race.new_laps = race.wrong_way = 0;
  race.flagged = located ? 0 : 1;
  if (racing) {
    const float added = dt - race.lap_time_error;
    race.lap_time_error = ((race.lap_time + added) - race.lap_time) - added;
    race.lap_time += added;
  }
  if (!located) return;
  if (!racing) {
    race.started = 1;
    race.stamp = track.stamp();
    race.start = race.arclength = at.arclength;
    return;
  }

  const float lap = track.length();
  const float per_lap = 1 / lap;
  const float change = at.arclength - race.arclength;
  const int wraps = (change < -lap / 2 ? 1 : 0) - (change > lap / 2 ? 1 : 0);
  const float gain = change + static_cast<float>(wraps) * lap;
  race.arclength = at.arclength;
  race.wraps += wraps;
  if (at.shortcut != 0) {
    // It earns nothing, and the lap's end moves on by as much.
    race.start += gain;
    return;
  }
  race.reward = gain * per_lap;
  race.wrong_way = gain < 0 ? 1 : 0;
  race.distance = static_cast<float>(race.wraps) + (at.arclength - race.start) * per_lap;

  // In laps. It may leave a car that has reached a mark just short of it.
  constexpr float rounding = 1e-6F;
  // Counts only ever rise to the farthest point reached, so that rocking scores nothing.
  const auto checkpoint_before = [&](float arclength) TRACKGEN_INLINE_LAMBDA {
    return static_cast<std::int64_t>(detail::floor((arclength * per_lap + rounding) * static_cast<float>(checkpoints)));
  };
  const std::int64_t reached =
      std::int64_t{race.wraps} * checkpoints + checkpoint_before(at.arclength) - checkpoint_before(race.start);
  race.new_checkpoints =
      static_cast<int>(detail::max<std::int64_t>(detail::min<std::int64_t>(reached, INT32_MAX) - race.checkpoints, 0));
  race.checkpoints += race.new_checkpoints;

  const float past_start = at.arclength - race.start + static_cast<float>(race.wraps - race.laps - 1) * lap;
  if (past_start < -rounding * lap || gain <= 0) return;
  const float overrun = detail::clamp(past_start / gain, 0, 1) * dt;
  race.new_laps = 1;
  ++race.laps;
  race.last_lap_time = race.lap_time - overrun;
  race.best_lap_time = race.laps == 1 ? race.last_lap_time : detail::min(race.best_lap_time, race.last_lap_time);
  race.lap_time = overrun;
  race.lap_time_error = 0;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
