#pragma once

#include <trackgen/detail/env/loop.hpp>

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

// Fills `out` with `per_segment` samples of curve(segment)(u) for each segment in turn.
template <class Team, class Out, class Curve>
KOKKOS_FORCEINLINE_FUNCTION void sample_segments(const Team& team, int per_segment, SegmentEnd end, Out out,
                                                 Curve curve) {
  using P = typename Team::Pack;
  const auto divisions = static_cast<float>(end == SegmentEnd::included ? per_segment - 1 : per_segment);
  if constexpr (Lanes<P>::count == 1) {
    team.for_each(out.size, [&](int k) TRACKGEN_INLINE_LAMBDA {
      out.set(k, curve(k / per_segment)(static_cast<float>(k % per_segment) / divisions));
    });
  } else {
    // A segment's last pack spills into the next segment, which a SIMD team writes afterwards.
    team.for_each(out.size / per_segment, [&](int segment) TRACKGEN_INLINE_LAMBDA {
      const auto piece = curve(segment);
      for (int k = 0; k < per_segment; k += Lanes<P>::count)
        out.set(segment * per_segment + k, piece(lane_index<P>(k) / divisions));
    });
  }
  close(team, out);
}

template <class Team, class In, class Out>
KOKKOS_FUNCTION void closed_catmull_rom(const Team& team, In controls, int per_segment, SegmentEnd end, Out out) {
  sample_segments(team, per_segment, end, out, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const Vec2 a = controls.at(i - 1);
    const Vec2 b = controls.at(i);
    const Vec2 c = controls.at(i + 1);
    const Vec2 d = controls.at(i + 2);
    return [=](typename Team::Pack u) TRACKGEN_INLINE_LAMBDA { return catmull_rom(a, b, c, d, u); };
  });
}

template <class Team, class In, class Out>
KOKKOS_FUNCTION void closed_polyline(const Team& team, In controls, int per_segment, SegmentEnd end, Out out) {
  using P = typename Team::Pack;
  sample_segments(team, per_segment, end, out, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const auto from = broadcast<P>(controls.at(i));
    const auto to = broadcast<P>(controls.at(i + 1));
    return [=](P u) TRACKGEN_INLINE_LAMBDA { return (1.0F - u) * from + u * to; };
  });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
