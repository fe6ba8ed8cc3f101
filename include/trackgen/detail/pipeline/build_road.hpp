#pragma once

// From what a generator draws to a checked road, which stays in the caller's arena.

#include <trackgen/detail/env/graded_polygon.hpp>
#include <trackgen/detail/env/smooth_curve.hpp>
#include <trackgen/detail/env/spirals.hpp>
#include <trackgen/detail/pipeline/lay_road.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// What an attempt starts from, if its status is `valid`.
struct Centerline {
  TrackStatus status;
  Loop raw{};
  Loop half_widths{};  // left as x and right as y, at each point; size 0 where the width is constant
};

KOKKOS_FORCEINLINE_FUNCTION TrackStatus check_length(const RoadPlan& plan, float length) {
  if (!(length <= plan.max_length)) return TrackStatus::too_long;  // a NaN too
  return length < plan.min_length ? TrackStatus::too_short : TrackStatus::valid;
}

// The points of the evenly spaced loop on which a varying width is worked out.
KOKKOS_FORCEINLINE_FUNCTION int width_points(const RoadPlan& plan, float length) {
  return max(points_for(length, 0.6F * plan.narrowest), 4);
}

template <class Team>
KOKKOS_FUNCTION VaryingWidth draw_width(const Team& team, Arena& arena, const RoadPlan& plan, std::uint32_t seed,
                                        Loop even, float length) {
  const Loop shares = take_loop(arena, even.size);
  draw_width_shares(team, arena, plan.profile, seed, even, length / plan.half_width, shares);
  return {shares, arc_lengths(team, arena, even)};
}

struct Relaxed {
  SmoothCurve curve;
  float tightest;  // the greatest curvature times half-width
};

template <class Team>
KOKKOS_FORCEINLINE_FUNCTION Relaxed relax_evenly(const Team& team, Arena& arena, const RoadPlan& plan, Loop raw,
                                                 ArcLengths arc) {
  const Loop coarse = take_loop(arena, points_for(arc.perimeter, relaxation::spacing * plan.design_radius));
  resample(team, arena, raw, arc, coarse);
  const SmoothCurve curve = smooth_curve(
      team, arena, relax(team, arena, coarse, plan.design_radius, arc.even_step(coarse.size), plan.relax_iters));
  return {curve, curve.peak_curvature * plan.half_width};
}

template <class Team>
KOKKOS_FUNCTION Relaxed relax_by_local_width(const Team& team, Arena& arena, const RoadPlan& plan, Loop even,
                                             float length, Loop half_widths) {
  const GradedPolygon graded =
      graded_polygon(team, arena, even, length / static_cast<float>(even.size), half_widths, plan.relax_margin);
  const SmoothCurve curve =
      smooth_curve(team, arena, relax(team, arena, graded.polygon, graded.scale, plan.relax_iters));
  const float tightest = team.reduce(Max{}, curve.controls.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    return knot_curvature<float>(curve.controls, i) * graded.scale.radius<float>(i / 2);
  });
  return {curve, tightest / (1 + plan.relax_margin)};
}

template <class P>
std::size_t build_road_bytes(const RoadPlan& plan, int raw_size, bool width_varies) {
  const int even = width_varies ? width_points(plan, plan.max_length) : 0;
  const int controls = width_varies ? even + fewest_graded_points
                                    : points_for(plan.max_length, relaxation::spacing * plan.design_radius);
  const std::size_t width = width_varies ? 3 * loop_bytes(even) + draw_width_shares_bytes(even) +
                                               arc_lengths_bytes(even) + graded_polygon_bytes(even)
                                         : 0;
  return resample_bytes(raw_size) + width + loop_bytes(controls) + relax_bytes<P>(controls) +
         smooth_curve_bytes(controls) + lay_road_bytes(plan);
}

template <class Team>
KOKKOS_FUNCTION Road build_road(const Team& team, Arena& arena, const RoadPlan& plan, std::uint32_t seed,
                                const Centerline& line) {
  const Loop raw = line.raw;
  const ArcLengths raw_arc = arc_lengths(team, arena, raw);
  float length = raw_arc.perimeter;
  if (const TrackStatus status = check_length(plan, length); status != TrackStatus::valid) return {status};
  VaryingWidth width{line.half_widths, raw_arc};
  Relaxed relaxed{};
  if (width.is_set() || plan.profile.is_set()) {
    const Loop even = take_loop(arena, width_points(plan, length));
    resample(team, arena, raw, raw_arc, even);
    if (plan.profile.is_set()) width = draw_width(team, arena, plan, seed, even, length);
    if (plan.relax_enable) {
      const bool reversed = must_reverse(plan.direction, whole_turns(team, even), seed);
      const Loop half_widths = half_widths_at(team, arena, plan, width, reversed, even.size);
      relaxed = relax_by_local_width(team, arena, plan, even, length, half_widths);
    }
  } else if (plan.relax_enable) {
    relaxed = relax_evenly(team, arena, plan, raw, raw_arc);
  }
  if (plan.relax_enable) length = relaxed.curve.arc.perimeter;
  if (const TrackStatus status = check_length(plan, length); status != TrackStatus::valid) return {status};
  Road road = lay_road(team, arena, plan, seed, length, width, [&](Arena rest, Loop out) {
    if (plan.relax_enable) {
      resample(team, rest, relaxed.curve, out);
    } else {
      resample(team, rest, raw, raw_arc, out);
    }
  });
  // A corner that would fold a finely sampled border fails at every spacing, so that all keep the same road.
  if (road.status == TrackStatus::valid && relaxed.tightest > 0.97F) road.status = TrackStatus::too_thin;
  return road;
}

// A chain of spirals is drawn to fit its road, so it is not relaxed, and its straights stay straight.
template <class Team>
KOKKOS_FUNCTION Road build_road(const Team& team, Arena& arena, const RoadPlan& plan, std::uint32_t seed,
                                const SpiralChain& curve) {
  if (curve.starts.size == 0) return {TrackStatus::no_layout};
  const float length = curve.length();
  if (const TrackStatus status = check_length(plan, length); status != TrackStatus::valid) return {status};
  const auto sample = [&](Arena rest, Loop out) { resample(team, rest, curve, out); };
  VaryingWidth width;
  if (plan.profile.is_set()) {
    const Loop even = take_loop(arena, width_points(plan, length));
    sample(arena, even);
    width = draw_width(team, arena, plan, seed, even, length);
  }
  return lay_road(team, arena, plan, seed, length, width, sample);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
