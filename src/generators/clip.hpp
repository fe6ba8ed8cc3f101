#pragma once

#include <trackgen/detail/env/edge_index.hpp>
#include <trackgen/detail/env/resample.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The first edge from i + 2 on that crosses edge i, by a strict test of sides; loop.size if none does.
KOKKOS_INLINE_FUNCTION int first_crossing_edge(const EdgeIndex<Loop>& index, int i) {
  const Loop loop = index.loop();
  const auto ends_on_both_sides = [&](int line, int edge) {
    const auto is_left = [&](int point) { return cross(loop.edge(line), loop.at(point) - loop.at(line)) > 0; };
    return is_left(edge) != is_left(edge + 1);
  };
  int first = loop.size;
  index.for_each_near<float>(index.edge(i), i + 2, [&](int j) {
    if (j < first && j - i < loop.size - 1 && ends_on_both_sides(i, j) && ends_on_both_sides(j, i)) first = j;
  });
  return first;
}

constexpr std::size_t clip_bytes(int size) {
  return edge_index_bytes(size) + 2 * loop_bytes(size) + resample_bytes(size);
}

// Splits the loop at its first crossing, if any, and resamples the longer part into `out`.
template <class Team>
KOKKOS_FUNCTION void clip_first_crossing(const Team& team, Arena arena, Loop loop, Loop out) {
  const EdgeIndex index(team, arena, loop);
  const int n = loop.size;
  const auto i = static_cast<int>(team.reduce(
      Min{}, n, [&](int edge) { return static_cast<float>(first_crossing_edge(index, edge) < n ? edge : n); }));
  if (i == n) {
    resample(team, arena, loop, out);
    return;
  }

  const int j = first_crossing_edge(index, i);
  const float area = cross(loop.edge(i), loop.edge(j));
  const Vec2 crossing = abs(area) < 1e-12F
                            ? 0.5F * (loop.at(i) + loop.at(j))
                            : loop.at(i) + (cross(loop.at(j) - loop.at(i), loop.edge(j)) / area) * loop.edge(i);
  const auto part = [&](int after, int size, float& perimeter) {
    const Loop piece = take_loop(arena, size);
    fill_points(team, piece, [&](int k) { return k == 0 ? crossing : loop.at((after + k) % n); });
    Arena rest = arena;
    perimeter = arc_lengths(team, rest, piece).perimeter;
    return piece;
  };
  float inner_length = 0;
  float outer_length = 0;
  const Loop inner = part(i, j - i + 1, inner_length);
  const Loop outer = part(j, n - (j - i) + 1, outer_length);
  resample(team, arena, inner_length >= outer_length ? inner : outer, out);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
