#pragma once

#include <trackgen/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The uniform Catmull-Rom segment from b (u = 0) to c (u = 1).
template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> catmull_rom(Vec2 a, Vec2 b, Vec2 c, Vec2 d, P u) {
  const P u2 = u * u;
  return P(0.5F) *
         (broadcast<P>(2.0F * b) + u * broadcast<P>(c - a) + u2 * broadcast<P>(2.0F * a - 5.0F * b + 4.0F * c - d) +
          (u2 * u) * broadcast<P>(3.0F * b - a - 3.0F * c + d));
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> cubic_bezier(Vec2 a, Vec2 b, Vec2 c, Vec2 d, P u) {
  const P v = 1.0F - u;
  return (v * v * v) * broadcast<P>(a) + (3.0F * v * v * u) * broadcast<P>(b) + (3.0F * v * u * u) * broadcast<P>(c) +
         (u * u * u) * broadcast<P>(d);
}

enum class SegmentEnd : bool { excluded, included };

// Fills `out` with `per_segment` samples of curve(segment, u) for each segment in turn.
template <class Team, class Curve>
KOKKOS_FORCEINLINE_FUNCTION void sample_segments(const Team& team, int per_segment, SegmentEnd end, Loop out,
                                                 Curve curve) {
  using P = typename Team::Pack;
  const auto divisions = static_cast<float>(end == SegmentEnd::included ? per_segment - 1 : per_segment);
  const int packs = divide_up(per_segment, Lanes<P>::count);
  // A segment's last pack spills into the next segment, which a SIMD team writes afterwards.
  team.for_each(out.size / per_segment * packs, [&](int item) TRACKGEN_INLINE_LAMBDA {
    const int segment = item / packs;
    const int first = item % packs * Lanes<P>::count;
    out.set(segment * per_segment + first, curve(segment, lane_index<P>(first) / divisions));
  });
  close(team, out);
}

template <class Team>
KOKKOS_FUNCTION void closed_catmull_rom(const Team& team, Loop controls, int per_segment, SegmentEnd end, Loop out) {
  sample_segments(team, per_segment, end, out, [&](int i, typename Team::Pack u) TRACKGEN_INLINE_LAMBDA {
    return catmull_rom(controls.at(i - 1), controls.at(i), controls.at(i + 1), controls.at(i + 2), u);
  });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
