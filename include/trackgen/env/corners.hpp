#pragma once

#include <trackgen/core/random.hpp>
#include <trackgen/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

struct Grid {
  int cells;  // per side
  float cell_size;
};

// In double, where a distance of 0.05 gives 10 cells.
inline Grid grid_cells(double min_point_distance) {
  return {static_cast<int>(1 / (2 * min_point_distance)), static_cast<float>(2 * min_point_distance)};
}

constexpr std::size_t sample_grid_points_bytes(int size) { return Arena::bytes(size); }

// Fills `out` with jittered points of a grid, in distinct cells where a few redraws find one.
template <class Team>
KOKKOS_FUNCTION void sample_grid_points(const Team& team, Arena arena, RandomStream stream, Grid grid, float scale,
                                        Loop out) {
  constexpr int redraws = 8;
  const Span<int> used = arena.take<int>(out.size);
  fill_in_order(team, out, [&](int i) {
    bool taken = true;
    for (int draw = 0; taken && draw <= redraws; ++draw) {
      used[i] = stream.pick(grid.cells * grid.cells);
      taken = false;
      for (int k = 0; k < i; ++k) taken = taken || used[k] == used[i];
    }
    const int row = used[i] / grid.cells;
    const float x = static_cast<float>(used[i] % grid.cells) * grid.cell_size + (stream.uniform() - 0.5F);
    const float y = static_cast<float>(row) * grid.cell_size + (stream.uniform() - 0.5F);
    return scale * Vec2{x, y};
  });
}

constexpr std::size_t angle_sort_bytes(int size) { return Arena::bytes(size); }

// Sorts points stably, clockwise round their centroid from the -y direction on.
template <class Team>
KOKKOS_FUNCTION void angle_sort(const Team& team, Arena arena, Loop points, Loop out) {
  using P = typename Team::Pack;
  const auto centre = broadcast<P>(centroid(team, points));
  const Span<float> keys = arena.take<float>(points.size);
  for_each_pack(team, points.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const auto away = points.at<P>(i) - centre;
    store(keys, i, select(lanes_before<P>(i, points.size), angle_of<P>({away.y, away.x}), P(FLT_MAX)));
  });
  team.for_each(points.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    int rank = 0;
    for (int k = 0; k < points.size; k += Lanes<P>::count) {
      const P others = load<P>(keys, k);
      rank += count_lanes(others < keys[i] || (others == keys[i] && lanes_before<P>(k, i)));
    }
    out.set(rank, points.at(i));
  });
  close(team, out);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
