#pragma once

#include <trackgen/env/resample.hpp>
#include <trackgen/env/spline.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The closed cubic B-spline of an evenly spaced polygon, measured so that it can be sampled at any
// spacing. Its curvature is continuous and stays near the polygon's, so finely sampled borders do
// not fold, as they would along an interpolating spline.
struct SmoothCurve {
  Loop controls;
  ArcLengths arc;  // at every half segment

  KOKKOS_FORCEINLINE_FUNCTION Vec2 at(int half_segment, float along) const {
    const int i = half_segment / 2;
    const float u = 0.5F * (static_cast<float>(half_segment % 2) + along);
    return b_spline(controls.at(i - 1), controls.at(i), controls.at(i + 1), controls.at(i + 2), u);
  }
};

constexpr std::size_t smooth_curve_bytes(int size, int most_samples) {
  return loop_bytes(size) + loop_bytes(2 * size) + resample_bytes(2 * size, most_samples);
}

// The result stays in the caller's arena.
template <class Team>
KOKKOS_FUNCTION SmoothCurve smooth_curve(const Team& team, Arena& arena, Loop polygon) {
  using P = typename Team::Pack;
  // A B-spline cuts each corner by a sixth of the second difference. Undoing all of that would
  // make the curvature ring, so half is undone.
  SmoothCurve curve{take_loop(arena, polygon.size), {}};
  fill_packs(team, curve.controls, [&](int i) TRACKGEN_INLINE_LAMBDA {
    return polygon.at<P>(i) - P(1.0F / 12) * (polygon.edge<P>(i) - polygon.edge<P>(i - 1));
  });
  const Loop halves = take_loop(arena, 2 * polygon.size);
  team.for_each(polygon.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    halves.set(2 * i, curve.at(2 * i, 0));
    halves.set(2 * i + 1, curve.at(2 * i + 1, 0));
  });
  close(team, halves);
  curve.arc = arc_lengths(team, arena, halves);
  return curve;
}

// Spreads the points of `out` evenly along the curve.
template <class Team>
KOKKOS_FUNCTION void resample(const Team& team, Arena arena, SmoothCurve curve, Loop out) {
  walk(team, arena, 2 * curve.controls.size, curve.arc, curve.arc.perimeter / static_cast<float>(out.size), out.size,
       [&](int k, int half_segment, float along) TRACKGEN_INLINE_LAMBDA { out.set(k, curve.at(half_segment, along)); });
  close(team, out);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
