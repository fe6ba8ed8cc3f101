#pragma once

#include <trackgen/env/edge_index.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Points at most this many steps apart are neighbours on one stretch of a road, not two stretches.
KOKKOS_FORCEINLINE_FUNCTION int neighbour_band(float half_width, float mean_edge) {
  return max(1, static_cast<int>(min(2 * half_width / max(mean_edge, 1e-20F) + 0.5F, 1e7F)));
}

constexpr std::size_t thickness_bytes(int size) { return EdgeIndex::bytes(size); }

// The smallest of: the tightest radius, half the distance of any two points more than `band` steps
// apart, and `enough`. A lower `enough` saves work.
template <class Team>
KOKKOS_FUNCTION float thickness(const Team& team, Arena arena, Loop loop, int band, float enough = 1e12F) {
  using P = typename Team::Pack;
  const float curvature = reduce_packs(team, Max{}, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    return abs(menger_curvature(loop.at<P>(i - 1), loop.at<P>(i), loop.at<P>(i + 1)));
  });
  const float radius = min(1 / max(curvature, 1e-12F), enough);

  const EdgeIndex index(team, arena, loop);
  const float nearest = reduce_packs(team, Min{}, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const auto points = loop.at<P>(i);
    const P lanes = lane_index<P>(i);
    P squared(FLT_MAX);
    index.for_each_near<P>(grow(index.pack_box<P>(i), 2 * radius), i + band + 1, [&](int j) TRACKGEN_INLINE_LAMBDA {
      const P to_j = squared_length(points - broadcast<P>(loop.at(j)));
      squared = min(squared, select(beyond_band(lanes, j, band, loop.size), to_j, P(FLT_MAX)));
    });
    return select(lanes_before<P>(i, loop.size), squared, P(FLT_MAX));
  });
  return min(radius, 0.5F * sqrt(nearest));
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
