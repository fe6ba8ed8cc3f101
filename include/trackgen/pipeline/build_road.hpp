#pragma once

#include <trackgen/core/random.hpp>
#include <trackgen/env/relax.hpp>
#include <trackgen/env/road.hpp>
#include <trackgen/env/smooth_curve.hpp>
#include <trackgen/env/thickness.hpp>
#include <trackgen/pipeline/road_plan.hpp>
#include <trackgen/track/status.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// What an attempt starts from, if its status is `valid`.
struct Centerline {
  TrackStatus status;
  Loop raw{};
  Loop half_widths{};  // left as x and right as y, at each point; size 0 where the width is constant
};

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

KOKKOS_FORCEINLINE_FUNCTION TrackStatus check_length(const RoadPlan& plan, float length) {
  if (!(length <= plan.max_length)) return TrackStatus::too_long;  // a NaN too
  return length < plan.min_length ? TrackStatus::too_short : TrackStatus::valid;
}

template <class Team>
KOKKOS_FUNCTION bool thick_enough(const Team& team, Arena arena, Loop loop, float length, float half_width) {
  const float enough = 0.98F * half_width;
  return thickness(team, arena, loop, neighbour_band(half_width, length / static_cast<float>(loop.size)), enough) >=
         enough;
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

// Inflates and checks the centerline of this length that sample(arena, out) draws. `half_widths` are
// those at the points of the raw centerline, and keep their share of the lap.
template <class Team, class Sample>
KOKKOS_FORCEINLINE_FUNCTION Road lay_road(const Team& team, Arena& arena, const RoadPlan& plan, std::uint32_t seed,
                                          float length, Loop half_widths, ArcLengths raw_arc, Sample sample) {
  const int count = points_for(length, plan.spacing);
  if (count > plan.capacity) return {TrackStatus::over_capacity};
  if (count < 4) return {TrackStatus::too_short};
  Road road{TrackStatus::valid, take_loop(arena, count), {take_loop(arena, count), take_loop(arena, count)}};
  sample(arena, road.center);
  const int turns = whole_turns(team, road.center);
  Loop sides{};
  if (half_widths.size > 0) {
    sides = take_loop(arena, count);
    resample(team, arena, half_widths, raw_arc, sides);
  }
  if (must_reverse(plan.direction, turns, seed)) {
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
    return thick_enough(team, rest, test, length, plan.half_width);
  };
  const bool much_finer = plan.spacing < 0.49F * plan.half_width;
  if (turns != 1 && turns != -1) {
    road.status = TrackStatus::tangled;
  } else if (!thick_at_test_spacing() ||
             !(much_finer || thick_enough(team, arena, road.center, road.arc.perimeter, plan.half_width))) {
    road.status = TrackStatus::too_thin;
  } else if (borders_fold(team, road.borders)) {
    road.status = TrackStatus::borders_fold;
  } else if (borders_touch(team, arena, road.borders)) {
    road.status = TrackStatus::borders_touch;
  }
  return road;
}

template <class P>
std::size_t build_road_bytes(const RoadPlan& plan, int raw_size) {
  const int controls = points_for(plan.max_length, relaxation::spacing * plan.design_radius);
  const int test = points_for(plan.max_length, plan.test_spacing);
  const int count = min(plan.capacity, points_for(plan.max_length, plan.spacing));
  const int most = max(max(controls, test), count);
  return resample_bytes(raw_size) + loop_bytes(controls) + relax_bytes<P>(controls) + smooth_curve_bytes(controls) +
         4 * loop_bytes(count) + arc_lengths_bytes(count) + loop_bytes(test) + thickness_bytes(most) +
         borders_touch_bytes(count);
}

// From a raw centerline to a checked road, which stays in the caller's arena.
template <class Team>
KOKKOS_FUNCTION Road build_road(const Team& team, Arena& arena, const RoadPlan& plan, std::uint32_t seed,
                                const Centerline& line) {
  const Loop raw = line.raw;
  const ArcLengths raw_arc = arc_lengths(team, arena, raw);
  float length = raw_arc.perimeter;
  TrackStatus status = check_length(plan, length);
  SmoothCurve relaxed{};
  if (status == TrackStatus::valid && plan.relax_enable) {
    const Loop coarse = take_loop(arena, points_for(length, relaxation::spacing * plan.design_radius));
    resample(team, arena, raw, raw_arc, coarse);
    const Loop polygon =
        relax(team, arena, coarse, plan.design_radius, length / static_cast<float>(coarse.size), plan.relax_iters);
    relaxed = smooth_curve(team, arena, polygon);
    length = relaxed.arc.perimeter;
    status = check_length(plan, length);
  }
  if (status != TrackStatus::valid) return {status};
  Road road = lay_road(team, arena, plan, seed, length, line.half_widths, raw_arc, [&](Arena rest, Loop out) {
    if (plan.relax_enable) {
      resample(team, rest, relaxed, out);
    } else {
      resample(team, rest, raw, raw_arc, out);
    }
  });
  // A corner that would fold a finely sampled border fails at every spacing, so that all keep the same road.
  if (road.status == TrackStatus::valid && relaxed.peak_curvature * plan.half_width > 0.97F)
    road.status = TrackStatus::too_thin;
  return road;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
