#pragma once

#include <trackgen/detail/env/edge_index.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Points at most this many steps apart are neighbours on one stretch of a road, not two stretches.
KOKKOS_FORCEINLINE_FUNCTION int neighbour_band(float half_width, float mean_edge) {
  return max(1, static_cast<int>(min(2 * half_width / max(mean_edge, 1e-20F) + 0.5F, 1e7F)));
}

inline constexpr float unbounded_thickness = 1e12F;

constexpr std::size_t thickness_bytes(int size) { return edge_index_bytes(size); }

// The smallest of: the tightest radius, half the distance of any two points more than `band` steps
// apart, and `enough`. A lower `enough` saves work.
template <class Team, class In>
KOKKOS_FUNCTION float thickness(const Team& team, Arena arena, In loop, int band, float enough = unbounded_thickness) {
  using P = typename Team::Pack;
  const float curvature = reduce_packs(team, Max{}, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    return abs(menger_curvature(loop.template at<P>(i - 1), loop.template at<P>(i), loop.template at<P>(i + 1)));
  });
  const float radius = min(1 / max(curvature, 1e-12F), enough);

  const EdgeIndex index(team, arena, loop);
  const float nearest = reduce_packs(team, Min{}, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const auto points = loop.template at<P>(i);
    const P lanes = lane_index<P>(i);
    P squared(FLT_MAX);
    index.template for_each_near<P>(
        grow(index.template pack_box<P>(i), 2 * radius), i + band + 1, [&](int j) TRACKGEN_INLINE_LAMBDA {
          const P to_j = squared_length(points - broadcast<P>(loop.at(j)));
          squared = min(squared, select(beyond_band(lanes, j, band, loop.size), to_j, P(FLT_MAX)));
        });
    return select(lanes_before<P>(i, loop.size), squared, P(FLT_MAX));
  });
  return min(radius, 0.5F * sqrt(nearest));
}

// Whether the same holds with each point's own half-width, for this share of it. The loop's edges are `edge` long.
template <class Team>
KOKKOS_FUNCTION bool is_thick_everywhere(const Team& team, Arena arena, Loop loop, float edge, Loop half_widths,
                                         float share) {
  using P = typename Team::Pack;
  const float widest =
      reduce_packs(team, Max{}, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA { return wider_side<P>(half_widths, i); });
  const EdgeIndex index(team, arena, loop);
  return 0 == reduce_packs(team, Sum{}, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
           const auto points = loop.at<P>(i);
           const P own = wider_side<P>(half_widths, i);
           auto thin = share * own * abs(menger_curvature(loop.at<P>(i - 1), points, loop.at<P>(i + 1))) > 1.0F;
           index.template for_each_near<P>(
               grow(index.template pack_box<P>(i), 2 * widest), i + 2, [&](int j) TRACKGEN_INLINE_LAMBDA {
                 const P both = own + wider_side<float>(half_widths, j);
                 const P apart = abs(lane_index<P>(i) - static_cast<float>(j));
                 const P steps = min(apart, static_cast<float>(loop.size) - apart);
                 // Nearer than that along the road, a legal corner brings two points closer than their widths.
                 const auto other_stretch = steps > 1.0F && steps * edge > max(1.19F * both, both + 0.5F * edge);
                 thin = thin || (other_stretch &&
                                 squared_length(points - broadcast<P>(loop.at(j))) < (share * both) * (share * both));
               });
           return count_lanes(thin && lanes_before<P>(i, loop.size));
         });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
