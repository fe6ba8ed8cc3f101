#pragma once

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
  team.scan(
      n, [&](int i) TRACKGEN_INLINE_LAMBDA { return fixed.encode(edges[i]); },
      [&](int i, std::int64_t sum) TRACKGEN_INLINE_LAMBDA { at[i + 1] = fixed.decode(sum); });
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

  // ... and one thread merges, without a branch that it could mispredict. It uses edges[n] too.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION void find(const ThreadTeam<P>& /*team*/, int first, int n, Span<int> edges) const {
    const int begin = first == 0 ? 0 : search(first);
    const int end = first + n > last ? arc.size - 1 : search(first + n - 1);
    const auto beyond = static_cast<float>(n);
    for (int k = 0; k < n; ++k) edges[k] = begin;
    for (int i = begin + 1; i <= end; i += Lanes<P>::count) {
      int lanes[Lanes<P>::count];
      const P place = place_before(load_before<P>(arc.at, i, end + 1));
      // Lanes past `end` mark only the spare slot, and so do edges that end at or after the last place.
      const auto counts = lanes_before<P>(i, end + 1) && place < static_cast<float>(last);
      store_truncated(Span<int>(lanes, Lanes<P>::count), 0,
                      select(counts, place, P(beyond + static_cast<float>(first - 1))));
      for (int lane = 0; lane < Lanes<P>::count; ++lane) edges[lanes[lane] + 1 - first] = i + lane;
    }
    for (int k = 0, edge = 0; k < n; ++k) edges[k] = edge = max(edge, edges[k]);
  }
};

inline constexpr int walk_chunk = 512;
inline constexpr std::size_t walk_bytes = Arena::bytes(walk_chunk + 1);

constexpr std::size_t resample_bytes(int size) { return arc_lengths_bytes(size) + walk_bytes; }

// visit(k, edges, along) for each pack of the `count` places k * step on a loop: edges[k] is the edge
// that place k is on, and `along` the fractions of those edges.
template <class Team, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void walk(const Team& team, Arena arena, ArcLengths arc, float step, int count,
                                      Visit visit) {
  using P = typename Team::Pack;
  const EdgeFinder finder{arc, max(step, 1e-30F), step > 0 ? count - 1 : 0};
  const Span<int> chunk = arena.take<int>(min(round_up(count, max_lanes), int{walk_chunk}) + 1);
  TRACKGEN_GPU_UNROLL(1)
  for (int first = 0; first < count; first += walk_chunk) {
    const int n = min(count - first, int{walk_chunk});
    finder.find(team, first, round_up(n, Lanes<P>::count), chunk);
    for_each_pack(team, n, [&](int k) TRACKGEN_INLINE_LAMBDA {
      const P start = gather<P>(arc.at, chunk, k);
      const P length = max(gather<P>(arc.at.from(1), chunk, k) - start, P(1e-30F));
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
    const auto from = loop.template gathered<P>(edges, k);
    out.set(k, from + along * (loop.template gathered<P>(edges, k, 1) - from));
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
