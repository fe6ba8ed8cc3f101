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
  return arc_lengths_bytes(size) + Arena::bytes(size) + Arena::bytes(out_size + max_lanes);
}

// Fills `out` along a loop of `size` points, with point k at arc length k * step: on the first edge that
// ends there or later. point(edges, k, along) gives the pack at k from its edges and fractions of them.
template <class Team, class Point>
KOKKOS_FORCEINLINE_FUNCTION void walk(const Team& team, Arena arena, int size, ArcLengths arc, float step, Loop out,
                                      Point point) {
  using P = typename Team::Pack;
  const Span<int> last_point_before = arena.take<int>(size);
  for_each_pack(team, size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const P points = load<P>(arc.at, i) / max(step, 1e-30F);
    store_truncated(last_point_before, i, min(points, P(static_cast<float>(out.size - 1))));
  });
  const Span<int> edges = arena.take<int>(out.size + max_lanes);
  count_keys_below(team, last_point_before.from(1), size - 1, edges, round_up(out.size, Lanes<P>::count));
  fill_packs(team, out, [&](int k) TRACKGEN_INLINE_LAMBDA {
    const P start = gather<P>(arc.at, edges, k);
    const P length = max(gather<P>(arc.at.from(1), edges, k) - start, P(1e-30F));
    return point(edges, k, min(max(lane_index<P>(k) * step - start, P(0.0F)), length) / length);
  });
}

// Spreads the points of `out` evenly along `loop`, from its first point on.
template <class Team>
KOKKOS_FUNCTION void resample(const Team& team, Arena arena, Loop loop, ArcLengths arc, Loop out) {
  using P = typename Team::Pack;
  walk(team, arena, loop.size, arc, arc.perimeter / static_cast<float>(out.size), out,
       [&](Span<int> edges, int k, P along) TRACKGEN_INLINE_LAMBDA {
         const auto from = loop.gathered<P>(edges, k);
         return from + along * (loop.gathered<P>(edges, k, 1) - from);
       });
}

template <class Team>
KOKKOS_FUNCTION void resample(const Team& team, Arena arena, Loop loop, Loop out) {
  const ArcLengths arc = arc_lengths(team, arena, loop);
  resample(team, arena, loop, arc, out);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
