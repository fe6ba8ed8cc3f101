#pragma once

// From a finished centerline to a checked road.

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/env/road.hpp>
#include <trackgen/detail/env/thickness.hpp>
#include <trackgen/detail/pipeline/road_plan.hpp>
#include <trackgen/track/status.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// One attempt's outcome. The center has size 0 if the attempt ended before there was a road.
struct Road {
  TrackStatus status;
  Loop center{};
  Borders borders{};
  ArcLengths arc{};
};

// How many points keep a loop's edges no longer than `spacing`.
KOKKOS_FORCEINLINE_FUNCTION int points_for(float length, float spacing) {
  const float edges = length / spacing;
  const int whole = static_cast<int>(edges);
  return static_cast<float>(whole) < edges ? whole + 1 : whole;
}

// A width that varies, given at the points of some loop. Each value keeps its share of the lap.
struct VaryingWidth {
  Loop values{};  // left as x and right as y: half-widths, or the shares of the plan's profile. Size 0: constant.
  ArcLengths arc{};

  KOKKOS_FORCEINLINE_FUNCTION bool is_set() const { return values.size > 0; }
};

// The half-widths at `count` evenly spaced points, in the arena. Size 0 if the width is constant.
template <class Team>
KOKKOS_FUNCTION Loop half_widths_at(const Team& team, Arena& arena, const RoadPlan& plan, const VaryingWidth& width,
                                    bool reversed, int count) {
  if (!width.is_set()) return {};
  const Loop sides = take_loop(arena, count);
  resample(team, arena, width.values, width.arc, sides);
  if (plan.profile.is_set()) widths_from_shares(team, plan.profile, plan.half_width, reversed, sides);
  return sides;
}

template <class Team>
KOKKOS_FUNCTION bool thick_enough(const Team& team, Arena arena, Loop loop, float length, float half_width,
                                  Loop sides) {
  constexpr float enough = 0.98F;
  const float edge = length / static_cast<float>(loop.size);
  if (sides.size > 0) return is_thick_everywhere(team, arena, loop, edge, sides, enough);
  return thickness(team, arena, loop, neighbour_band(half_width, edge), enough * half_width) >= enough * half_width;
}

KOKKOS_FORCEINLINE_FUNCTION bool must_reverse(Direction direction, int turns, std::uint32_t seed) {
  if (direction == Direction::random) return RandomStream(seed, 8887, 53).uniform() < 0.5F;
  return (direction == Direction::cw && turns > 0) || (direction == Direction::ccw && turns < 0);
}

// Keeps point 0 in its place.
template <class Team>
KOKKOS_FUNCTION void reverse(const Team& team, Loop loop) {
  team.for_each((loop.size - 1) / 2, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const Vec2 early = loop.at(i + 1);
    loop.set(i + 1, loop.at(loop.size - 1 - i));
    loop.set(loop.size - 1 - i, early);
  });
  close(team, loop);
}

inline std::size_t lay_road_bytes(const RoadPlan& plan) {
  const int test = points_for(plan.max_length, plan.test_spacing);
  const int count = min(plan.capacity, points_for(plan.max_length, plan.spacing));
  return 4 * loop_bytes(count) + arc_lengths_bytes(count) + 2 * loop_bytes(test) + walk_bytes +
         thickness_bytes(max(test, count)) + borders_touch_bytes(count);
}

// Inflates and checks the centerline of this length that sample(arena, out) draws.
template <class Team, class Sample>
KOKKOS_FORCEINLINE_FUNCTION Road lay_road(const Team& team, Arena& arena, const RoadPlan& plan, std::uint32_t seed,
                                          float length, const VaryingWidth& width, Sample sample) {
  const int count = points_for(length, plan.spacing);
  if (count > plan.capacity) return {TrackStatus::over_capacity};
  if (count < 4) return {TrackStatus::too_short};
  Road road{TrackStatus::valid, take_loop(arena, count), {take_loop(arena, count), take_loop(arena, count)}};
  sample(arena, road.center);
  const int turns = whole_turns(team, road.center);
  const bool reversed = must_reverse(plan.direction, turns, seed);
  Loop sides = half_widths_at(team, arena, plan, width, reversed, count);
  if (reversed) {
    reverse(team, road.center);
    if (sides.size > 0) reverse(team, sides);
    sides = {sides.y, sides.x, sides.size};
  }
  road.arc = arc_lengths(team, arena, road.center);
  inflate(team, road.center, plan.half_width, road.borders, sides);

  // Thickness is defined at the test spacing. It holds for the output too, unless that is much finer.
  const auto thick_at_test_spacing = [&] {
    if (points_for(length, plan.test_spacing) == count) return true;
    Arena rest = arena;
    const Loop test = take_loop(rest, points_for(length, plan.test_spacing));
    sample(rest, test);
    const Loop test_sides = half_widths_at(team, rest, plan, width, reversed, test.size);
    return thick_enough(team, rest, test, length, plan.half_width, test_sides);
  };
  const bool much_finer = plan.spacing < 0.49F * plan.half_width;
  if (turns != 1 && turns != -1) {
    road.status = TrackStatus::tangled;
  } else if (!thick_at_test_spacing() ||
             !(much_finer || thick_enough(team, arena, road.center, road.arc.perimeter, plan.half_width, sides))) {
    road.status = TrackStatus::too_thin;
  } else if (borders_fold(team, road.borders)) {
    road.status = TrackStatus::borders_fold;
  } else if (borders_touch(team, arena, road.borders)) {
    road.status = TrackStatus::borders_touch;
  }
  return road;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
