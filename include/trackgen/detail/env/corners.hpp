#pragma once

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// One of lo .. hi, a range that may be wider than an int.
KOKKOS_FORCEINLINE_FUNCTION int sample_count(RandomStream stream, int lo, int hi) {
  const auto range = static_cast<float>(std::int64_t{hi} - lo + 1);
  return static_cast<int>(min<std::int64_t>(lo + static_cast<std::int64_t>(stream.uniform() * range), hi));
}

struct Grid {
  int cells;  // per side
  float cell_size;
};

// In double, where a distance of 0.05 gives 10 cells.
KOKKOS_INLINE_FUNCTION Grid grid_cells(double min_point_distance) {
  return {static_cast<int>(1 / (2 * min_point_distance)), static_cast<float>(2 * min_point_distance)};
}

// Fills `out` with jittered points of a grid, in distinct cells where a few redraws find one, and
// `used` with those cells. `size` multiplies last, so that 1 changes nothing.
template <class Team, class Out>
KOKKOS_FUNCTION void sample_grid_points(const Team& team, RandomStream stream, Grid grid, float scale, float size,
                                        Span<int> used, Out out) {
  constexpr int redraws = 8;
  fill_in_order(team, out, [&](int i) {
    bool taken = true;
    TRACKGEN_GPU_UNROLL(1)
    for (int draw = 0; taken && draw <= redraws; ++draw) {
      used[i] = stream.pick(grid.cells * grid.cells);
      taken = false;
      TRACKGEN_GPU_UNROLL(1)
      for (int k = 0; k < i; ++k) taken = taken || used[k] == used[i];
    }
    const int row = used[i] / grid.cells;
    const float x = static_cast<float>(used[i] % grid.cells) * grid.cell_size + (stream.uniform() - 0.5F);
    const float y = static_cast<float>(row) * grid.cell_size + (stream.uniform() - 0.5F);
    return size * (scale * Vec2{x, y});
  });
}

// Sorts points stably, clockwise round their centroid from the -y direction on. `keys` is scratch.
template <class Team, class In, class Out>
KOKKOS_FUNCTION void angle_sort(const Team& team, In points, Span<float> keys, Out out) {
  using P = typename Team::Pack;
  const int n = points.size;
  const auto centre = broadcast<P>(centroid(team, points));
  for_each_pack(team, n, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const auto away = points.template at<P>(i) - centre;
    // With a NaN among the keys, the ranks would not be a permutation.
    store_before(keys, i, n, finite_or_zero(angle_of<P>({away.y, away.x})));
  });
  team.for_each(n, [&](int i) TRACKGEN_INLINE_LAMBDA {
    int rank = 0;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < n; k += Lanes<P>::count) {
      const P others = load_before<P>(keys, k, n);
      rank += count_lanes((others < keys[i] && lanes_before<P>(k, n)) || (others == keys[i] && lanes_before<P>(k, i)));
    }
    out.set(rank, points.at(i));
  });
  close(team, out);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
