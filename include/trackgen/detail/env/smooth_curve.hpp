#pragma once

#include <trackgen/detail/env/resample.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The closed cubic B-spline of an evenly spaced polygon, measured so that it can be sampled at any
// spacing. Its curvature is continuous and stays near the polygon's, so finely sampled borders do
// not fold, as they would along an interpolating spline.
struct SmoothCurve {
  Loop controls;   // twice as many as the polygon has points, for a finer measure of arc length
  ArcLengths arc;  // at each knot
  float peak_curvature;
};

// The B-spline segment near b (u = 0) and c (u = 1). It is summed relative to b, so that closely
// spaced samples are rounded once.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> b_spline(BasicVec2<P> a, BasicVec2<P> b, BasicVec2<P> c, BasicVec2<P> d, P u) {
  const P v = 1.0F - u;
  return b +
         P(1.0F / 6) * ((v * v * v) * (a - b) + (1.0F + 3.0F * u * (1.0F + u * v)) * (c - b) + (u * u * u) * (d - b));
}

// Moves each point by `weight` times its second difference.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION void blur(const Team& team, Loop loop, float weight, Loop out) {
  using P = typename Team::Pack;
  fill_packs(team, out, [&](int i) TRACKGEN_INLINE_LAMBDA {
    return loop.at<P>(i) + P(weight) * (loop.edge<P>(i) - loop.edge<P>(i - 1));
  });
}

// Curvature peaks at the knots, where the derivatives are the controls' differences.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P knot_curvature(Loop controls, int i) {
  const auto velocity = P(0.5F) * (controls.at<P>(i + 1) - controls.at<P>(i - 1));
  const P speed_cubed = squared_length(velocity) * length(velocity);
  return abs(cross(controls.edge<P>(i - 1), controls.edge<P>(i))) / max(speed_cubed, P(1e-25F));
}

constexpr std::size_t smooth_curve_bytes(int size) {
  return 2 * loop_bytes(size) + 2 * loop_bytes(2 * size) + resample_bytes(2 * size);
}

// The result stays in the caller's arena.
template <class Team>
KOKKOS_FUNCTION SmoothCurve smooth_curve(const Team& team, Arena& arena, Loop polygon) {
  using P = typename Team::Pack;
  // A B-spline cuts each corner by a sixth of the second difference. Undoing all of that would
  // make the curvature ring, so half is undone.
  const Loop coarse = take_loop(arena, polygon.size);
  blur(team, polygon, -1.0F / 12, coarse);
  // Subdividing doubles the controls and keeps the curve.
  const Loop corners = take_loop(arena, polygon.size);
  blur(team, coarse, 1.0F / 8, corners);
  const Loop controls = take_loop(arena, 2 * polygon.size);
  team.for_each(polygon.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    controls.set(2 * i, corners.at(i));
    controls.set(2 * i + 1, 0.5F * (coarse.at(i) + coarse.at(i + 1)));
  });
  close(team, controls);
  const Loop knots = take_loop(arena, controls.size);
  blur(team, controls, 1.0F / 6, knots);
  const float peak = reduce_packs(team, Max{}, controls.size,
                                  [&](int i) TRACKGEN_INLINE_LAMBDA { return knot_curvature<P>(controls, i); });
  return {controls, arc_lengths(team, arena, knots), peak};
}

// Spreads the points of `out` evenly along the curve.
template <class Team>
KOKKOS_FUNCTION void resample(const Team& team, Arena arena, SmoothCurve curve, Loop out) {
  using P = typename Team::Pack;
  walk(team, arena, curve.arc, curve.arc.even_step(out.size), out.size,
       [&](int k, Span<int> segments, P u) TRACKGEN_INLINE_LAMBDA {
         const auto near = gather_rising<P, 4>(curve.controls, curve.controls.size, segments, k, -1);
         out.set(k, b_spline(near.at[0], near.at[1], near.at[2], near.at[3], u));
       });
  close(team, out);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
