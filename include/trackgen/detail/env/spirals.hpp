#pragma once

#include <trackgen/detail/env/resample.hpp>

namespace trackgen::detail {

// A closed curve of spirals, each of which ends with the next one's curvature. It can be sampled at any spacing.
struct SpiralChain {
  Loop starts;
  Loop bends;  // at each start: the heading as x, and the curvature as y
  Span<float> lengths;
  ArcLengths arc;
  Vec2 drift;  // what rounding leaves of a gap, which is spread over the lap
  float unit;  // of all of these

  KOKKOS_FORCEINLINE_FUNCTION float length() const { return unit * arc.perimeter; }
};

inline namespace TRACKGEN_ISA {

// A piece of curve whose curvature changes evenly: a straight, an arc or a clothoid.
template <class P>
struct Spiral {
  P heading;
  P length;
  P first_curvature;
  P last_curvature;

  KOKKOS_FORCEINLINE_FUNCTION P heading_at(P share) const {
    return heading + (share * length) * (first_curvature + (0.5F * share) * (last_curvature - first_curvature));
  }

  // From the start to this share of the length, by Gauss and Legendre's rule of four points. For a half turn that
  // is right to 1e-5, and the error is smooth.
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> way_to(P share) const {
    BasicVec2<P> sum{0.0F, 0.0F};
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < 4; ++k) {
      const float from_middle = k < 2 ? 0.169990522F : 0.430568156F;
      const P weight = k < 2 ? 0.326072577F : 0.173927423F;
      sum = sum + weight * direction(heading_at(share * (k % 2 == 0 ? 0.5F - from_middle : 0.5F + from_middle)));
    }
    return (share * length) * sum;
  }
};

constexpr std::size_t spiral_chain_bytes(int size) { return 2 * loop_bytes(size) + 2 * Arena::bytes(size + 1); }

struct SpiralStart {
  float length;
  float curvature;
};

// Joins piece(0), piece(1), ..., which must close, from this place and heading on. The result stays in the arena.
template <class Team, class Piece>
KOKKOS_FUNCTION SpiralChain join_spirals(const Team& team, Arena& arena, int size, Vec2 start, float heading,
                                         float unit, Piece piece) {
  const Loop starts = take_loop(arena, size);
  const Loop bends = take_loop(arena, size);
  const Span<float> lengths = arena.take<float>(size + 1);
  const Span<float> at = arena.take<float>(size + 1);
  const auto spiral = [&](int i, float from) TRACKGEN_INLINE_LAMBDA {
    return Spiral<float>{from, lengths[i], bends.y[i], bends.y[i + 1 < size ? i + 1 : 0]};
  };
  team.for_each(size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const SpiralStart next = piece(i);
    lengths[i] = next.length;
    bends.y[i] = next.curvature;
  });
  team.single([&] {
    double turned = heading;
    double run = 0;
    at[0] = 0;
    for (int i = 0; i < size; ++i) {
      bends.x[i] = static_cast<float>(turned);
      turned += spiral(i, 0).heading_at(1);
      run += lengths[i];
      at[i + 1] = static_cast<float>(run);
    }
  });
  team.for_each(size, [&](int i) TRACKGEN_INLINE_LAMBDA { starts.set(i, spiral(i, bends.x[i]).way_to(1)); });
  team.single([&] {
    double x = start.x;
    double y = start.y;
    for (int i = 0; i < size; ++i) {
      const Vec2 way = starts.at(i);
      starts.set(i, Vec2{static_cast<float>(x), static_cast<float>(y)});
      x += way.x;
      y += way.y;
    }
    starts.set(size, Vec2{static_cast<float>(x - start.x), static_cast<float>(y - start.y)});
  });
  const Vec2 drift = read_shared(team, starts.at(size));
  close(team, starts);
  close(team, bends);
  return {starts, bends, lengths, {at, size, read_shared(team, at[size])}, drift, unit};
}

// Spreads the points of `out` evenly along the curve.
template <class Team>
KOKKOS_FUNCTION void resample(const Team& team, Arena arena, const SpiralChain& curve, Loop out) {
  using P = typename Team::Pack;
  const auto drift_per_point = broadcast<P>(curve.drift / static_cast<float>(out.size));
  walk(team, arena, curve.arc, curve.arc.even_step(out.size), out.size,
       [&](int k, Span<int> pieces, P share) TRACKGEN_INLINE_LAMBDA {
         const auto bend = curve.bends.gathered<P>(pieces, k);
         const Spiral<P> spiral{bend.x, gather<P>(curve.lengths, pieces, k), bend.y,
                                gather<P>(curve.bends.y.from(1), pieces, k)};
         const auto way = spiral.way_to(share) - lane_index<P>(k) * drift_per_point;
         out.set(k, P(curve.unit) * (curve.starts.gathered<P>(pieces, k) + way));
       });
  close(team, out);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
