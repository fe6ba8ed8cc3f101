#pragma once

#include <trackgen/detail/core/across_lanes.hpp>
#include <trackgen/detail/env/loop.hpp>

namespace trackgen::detail {

// A loop's arc length at each of its `size` points, and at `size` its perimeter.
struct ArcLengths {
  Span<float> at;
  int size;
  float perimeter;

  KOKKOS_FORCEINLINE_FUNCTION float even_step(int points) const { return perimeter / static_cast<float>(points); }
};

inline namespace TRACKGEN_ISA {

// Edges are cut to this length, and a NaN counts as this, so that indices stay in range.
inline constexpr float longest_edge = 1e30F;

// Fills `edges` with the edges' lengths, and `at` with the arc lengths.
template <class Team, class In>
KOKKOS_FUNCTION ArcLengths arc_lengths(const Team& team, In loop, Span<float> edges, Span<float> at) {
  using P = typename Team::Pack;
  const int n = loop.size;
  const FixedPoint fixed(reduce_packs(team, Max{}, n, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const P edge = min(length(loop.template edge<P>(i)), P(longest_edge));
    store_before(edges, i, std::is_same_v<In, Loop> ? i + max_lanes : n, edge);
    if (i == 0) at[0] = 0;
    return edge;
  }));
  fixed.running_sums(team, edges, n, at.from(1));
  return {at, n, read_shared(team, at[n])};
}

constexpr std::size_t arc_lengths_bytes(int size) { return 2 * Arena::bytes(size + 1); }

// The result stays in the caller's arena.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION ArcLengths arc_lengths(const Team& team, Arena& arena, Loop loop) {
  const Span<float> at = arena.take<float>(loop.size + 1);
  return arc_lengths(team, loop, Arena(arena).take<float>(loop.size), at);
}

// Finds the edges that hold the places k * step. Place k is on the first edge that ends there or later.
struct EdgeFinder {
  ArcLengths arc;
  float step;
  int last;  // later places stay on this one's edge

  // The last place at or before each of these arc lengths.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION P place_before(P length) const {
    return min(length / step, P(static_cast<float>(last)));
  }

  KOKKOS_FORCEINLINE_FUNCTION int search(int place) const {
    int lo = 0;
    for (int hi = arc.size - 1; lo < hi;) {
      const int middle = (lo + hi) / 2;
      const bool ends_before = static_cast<int>(place_before(arc.at[middle + 1])) < min(place, last);
      lo = ends_before ? middle + 1 : lo;
      hi = ends_before ? hi : middle;
    }
    return lo;
  }

  // Sets edges[k] for the places first + k, k in [0, n). A team searches for each, ...
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void find(const Team& team, int first, int n, Span<int> edges) const {
    team.for_each(n, [&](int k) TRACKGEN_INLINE_LAMBDA { edges[k] = search(first + k); });
  }

  // ... and one thread takes a pack of edges at a time, and deals out the places on them. It may write a pack past n.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION void find(const ThreadTeam<P>& /*team*/, int first, int n, Span<int> edges) const {
    constexpr int width = Lanes<P>::count;
    int i = first == 0 ? 0 : search(first);
    int k = 0;
    const auto keys = [&](int from) TRACKGEN_INLINE_LAMBDA {
      return min(lane_index<P>(first + from), P(static_cast<float>(last)));
    };
    // Where the places end that lie before this edge.
    const auto end_before = [&](int edge) TRACKGEN_INLINE_LAMBDA {
      const int reached = edge < arc.size ? static_cast<int>(place_before(arc.at[edge])) : last;
      return reached == last ? n : min(reached + 1 - first, n);
    };
    // Deals the places from `from` up to `end` to the pack of edges at i, and returns that end.
    const auto deal = [&](P ends, int from, int end) TRACKGEN_INLINE_LAMBDA {
      for (; from < end; from += width) Ranks<P, 1>({ends}, {keys(from)}).write(0, i, edges, from);
      return end;
    };
    constexpr int packs = 4;
    while (k < n && i + packs * width <= arc.size) {
      Run<P, packs> ends;
      Run<P, packs> first_keys;
      int limits[packs];
      for (int q = 0; q < packs; ++q) {
        ends.at[q] = place_before(load<P>(arc.at, i + q * width + 1));
        limits[q] = end_before(i + (q + 1) * width);
        first_keys.at[q] = keys(q == 0 ? k : limits[q - 1]);
      }
      const Ranks<P, packs> ranks(ends, first_keys);
      for (int q = 0; q < packs; ++q, i += width) {
        ranks.write(q, i, edges, k);
        k = deal(ends.at[q], k + width, limits[q]);
      }
    }
    for (; k < n; i += width) {
      // The last edge takes all that are left.
      const P ends = place_before(load_before<P>(arc.at, i + 1, arc.size + 1));
      k = deal(select(lanes_before<P>(i + 1, arc.size), ends, P(static_cast<float>(last))), k, end_before(i + width));
    }
  }
};

// An array, with a Loop's ways to read it.
struct FloatRow {
  Span<float> values;

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION P at(int i) const {
    return load<P>(values, i);
  }
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION P gathered(Span<int> indices, int k, int offset) const {
    return gather<P>(values.from(offset), indices, k);
  }
};

inline constexpr int walk_chunk = 512;
inline constexpr std::size_t walk_bytes = Arena::bytes(walk_chunk + max_lanes);

constexpr std::size_t resample_bytes(int size) { return arc_lengths_bytes(size) + walk_bytes; }

// visit(k, edges, along) for each pack of the `count` places k * step on a loop: edges[k] is the edge
// that place k is on, and `along` the fractions of those edges.
template <class Team, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void walk(const Team& team, Arena arena, ArcLengths arc, float step, int count,
                                      Visit visit) {
  using P = typename Team::Pack;
  const EdgeFinder finder{arc, max(step, 1e-30F), step > 0 ? count - 1 : 0};
  const Span<int> chunk = arena.take<int>(min(round_up(count, max_lanes), int{walk_chunk}) + max_lanes);
  TRACKGEN_GPU_UNROLL(1)
  for (int first = 0; first < count; first += walk_chunk) {
    const int n = min(count - first, int{walk_chunk});
    finder.find(team, first, round_up(n, Lanes<P>::count), chunk);
    for_each_pack(team, n, [&](int k) TRACKGEN_INLINE_LAMBDA {
      const auto ends = gather_rising<P, 2>(FloatRow{arc.at}, arc.size, chunk, k);
      const P start = ends.at[0];
      const P length = max(ends.at[1] - start, P(1e-30F));
      visit(first + k, chunk.from(-first), min(max(lane_index<P>(first + k) * step - start, P(0.0F)), length) / length);
    });
  }
}

struct RecordNothing {
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int /*k*/, Span<int> /*edges*/, P /*along*/) const {}
};

// Puts point k of `out` at arc length k * step on `loop`, and shows each pack's places to `record`.
template <class Team, class In, class Out, class Record = RecordNothing>
KOKKOS_FUNCTION void resample_by_step(const Team& team, Arena arena, In loop, ArcLengths arc, float step, Out out,
                                      Record record = {}) {
  using P = typename Team::Pack;
  walk(team, arena, arc, step, out.size, [&](int k, Span<int> edges, P along) TRACKGEN_INLINE_LAMBDA {
    const auto ends = gather_rising<P, 2>(loop, loop.size, edges, k);
    out.set(k, ends.at[0] + along * (ends.at[1] - ends.at[0]));
    record(k, edges, along);
  });
  close(team, out);
}

// Spreads the points of `out` evenly along `loop`, from its first point on.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION void resample(const Team& team, Arena arena, Loop loop, ArcLengths arc, Loop out) {
  resample_by_step(team, arena, loop, arc, arc.even_step(out.size), out);
}

template <class Team>
KOKKOS_FORCEINLINE_FUNCTION void resample(const Team& team, Arena arena, Loop loop, Loop out) {
  const ArcLengths arc = arc_lengths(team, arena, loop);
  resample(team, arena, loop, arc, out);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
