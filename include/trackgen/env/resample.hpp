#pragma once

#include <trackgen/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A loop's arc length at each point; `at[size]` is the perimeter.
struct ArcLengths {
  Span<float> at;
  float perimeter;
};

constexpr std::size_t arc_lengths_bytes(int size) { return 2 * Arena::bytes(size + 1); }

// The result stays in the caller's arena.
template <class Team>
KOKKOS_FUNCTION ArcLengths arc_lengths(const Team& team, Arena& arena, Loop loop) {
  using P = typename Team::Pack;
  const Span<float> at = arena.take<float>(loop.size + 1);
  const Span<float> edges = Arena(arena).take<float>(loop.size);
  const FixedPoint fixed(reduce_packs(team, Max{}, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const P edge = min(length(loop.edge<P>(i)), P(1e30F));  // also for a NaN, so that indices stay in range
    store(edges, i, edge);
    return edge;
  }));
  team.for_each(max_lanes, [&](int i) TRACKGEN_INLINE_LAMBDA {
    // The first entry, and the padding, which packs read.
    at[i == 0 ? 0 : round_up(loop.size + 1, max_lanes) - i] = 0;
  });
  team.scan(
      loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA { return fixed.encode(edges[i]); },
      [&](int i, std::int64_t sum) TRACKGEN_INLINE_LAMBDA { at[i + 1] = fixed.decode(sum); });
  return {at, read_shared(team, at[loop.size])};
}

constexpr std::size_t resample_bytes(int size, int out_size) {
  return arc_lengths_bytes(size) + Arena::bytes(size) + Arena::bytes(out_size + 1);
}

// Calls place(k, edge, fraction) for k in [0, count), with the place at arc length k * step on a loop
// of `size` points. That is on the first edge that ends there or later.
template <class Team, class Place>
KOKKOS_FORCEINLINE_FUNCTION void walk(const Team& team, Arena arena, int size, ArcLengths arc, float step, int count,
                                      Place place) {
  using P = typename Team::Pack;
  // In place of a search for each point: count the edges that end between each two points, then sum.
  const Span<int> last_point_before = arena.take<int>(size);
  const Span<int> edges_ended = arena.take<int>(count + 1);
  for_each_pack(team, count + 1, [&](int k) TRACKGEN_INLINE_LAMBDA { store_truncated(edges_ended, k, P(0.0F)); });
  for_each_pack(team, size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const P point = load<P>(arc.at, i) / max(step, 1e-30F);
    store_truncated(last_point_before, i, min(point, P(static_cast<float>(count - 1))));
  });
  team.for_each(size - 1,
                [&](int i) TRACKGEN_INLINE_LAMBDA { team.increment(edges_ended[last_point_before[i + 1] + 1]); });
  team.scan(
      count, [&](int k) TRACKGEN_INLINE_LAMBDA { return edges_ended[k]; },
      [&](int k, int i) TRACKGEN_INLINE_LAMBDA {
        const float along = (static_cast<float>(k) * step - arc.at[i]) / max(arc.at[i + 1] - arc.at[i], 1e-30F);
        place(k, i, clamp(along, 0, 1));
      });
}

// Spreads the points of `out` evenly along `loop`, from its first point on.
template <class Team>
KOKKOS_FUNCTION void resample(const Team& team, Arena arena, Loop loop, ArcLengths arc, Loop out) {
  walk(team, arena, loop.size, arc, arc.perimeter / static_cast<float>(out.size), out.size,
       [&](int k, int i, float along) TRACKGEN_INLINE_LAMBDA { out.set(k, loop.at(i) + along * loop.edge(i)); });
  close(team, out);
}

template <class Team>
KOKKOS_FUNCTION void resample(const Team& team, Arena arena, Loop loop, Loop out) {
  const ArcLengths arc = arc_lengths(team, arena, loop);
  resample(team, arena, loop, arc, out);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
