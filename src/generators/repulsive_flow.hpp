#pragma once

// One step of the flow. Its loops have a multiple of max_lanes points, so every pack is whole.

#include "generators/repulsive_filter.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {
namespace repulsion {

// Sums the packs term(i), which are pairs, in one order for every team: first every max_lanes-th point,
// then those stripes. Unlike FixedPoint, this needs no bound on the terms and stays in the lanes.
template <class Team, class Term>
KOKKOS_FORCEINLINE_FUNCTION Vec2 striped_sum(const Team& team, Arena arena, int size, Term term) {
  using P = typename Team::Pack;
  const Loop stripes{arena.take<float>(max_lanes), arena.take<float>(max_lanes), max_lanes};
  for_each_pack(team, max_lanes, [&](int first) TRACKGEN_INLINE_LAMBDA {
    BasicVec2<P> sum{0.0F, 0.0F};
    TRACKGEN_GPU_UNROLL(1)
    for (int i = first; i < size; i += max_lanes) sum = sum + term(i);
    stripes.set(first, sum);
  });
  Vec2 total{0, 0};
  TRACKGEN_GPU_UNROLL(1)
  for (int k = 0; k < max_lanes; ++k) total = total + stripes.at(k);
  team.barrier();
  return total;
}

// Scales the loop about its mean point, to this perimeter. Returns the area that it then encloses.
template <class Team>
KOKKOS_FUNCTION float rescale(const Team& team, Arena arena, Loop loop, float perimeter) {
  using P = typename Team::Pack;
  const Vec2 sum = striped_sum(team, arena, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA { return loop.at<P>(i); });
  const Vec2 length_and_area = striped_sum(team, arena, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    return BasicVec2<P>{length(loop.edge<P>(i)), 0.5F * cross(loop.at<P>(i), loop.edge<P>(i))};
  });
  const auto mean = broadcast<P>((1 / static_cast<float>(loop.size)) * sum);
  const float factor = perimeter / max(length_and_area.x, 1e-6F);
  fill_packs(team, loop, [&](int i) TRACKGEN_INLINE_LAMBDA { return mean + P(factor) * (loop.at<P>(i) - mean); });
  return factor * factor * abs(length_and_area.y);
}

constexpr std::size_t descend_bytes(int size) { return 4 * loop_bytes(size) + gradients_bytes(size); }

// Moves the loop down its smoothed gradient, without changing its length to first order. The point that
// moves farthest goes `stride` mean edges.
template <class Team>
KOKKOS_FUNCTION void descend(const Team& team, Arena arena, Loop loop, float perimeter, float stride,
                             Exponents exponents, const Obstacles& obstacles, const SobolevFilter& filter) {
  using P = typename Team::Pack;
  const int n = loop.size;
  const float mean_edge = perimeter / static_cast<float>(n);
  const Gradients raw{take_loop(arena, n), take_loop(arena, n)};
  const Gradients smooth{take_loop(arena, n), take_loop(arena, n)};
  find_gradients(team, arena, loop, mean_edge, exponents, obstacles, raw);
  filter.apply(team, raw, smooth);

  const Vec2 lengthening = striped_sum(team, arena, n, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const auto longer = raw.of_length.at<P>(i);
    return BasicVec2<P>{dot(smooth.of_energy.at<P>(i), longer), dot(smooth.of_length.at<P>(i), longer)};
  });
  const P multiplier = lengthening.x / max(lengthening.y, 1e-6F);
  const auto uphill = [&](int i) TRACKGEN_INLINE_LAMBDA {
    return smooth.of_energy.at<P>(i) - multiplier * smooth.of_length.at<P>(i);
  };
  const float largest =
      sqrt(reduce_packs(team, Max{}, n, [&](int i) TRACKGEN_INLINE_LAMBDA { return squared_length(uphill(i)); }));
  const P rate = stride * mean_edge / max(largest, 1e-12F);
  fill_packs(team, loop, [&](int i) TRACKGEN_INLINE_LAMBDA { return loop.at<P>(i) - rate * uphill(i); });
}

}  // namespace repulsion
}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
