#pragma once

#include <trackgen/detail/core/fixed_point.hpp>
#include <trackgen/detail/core/math.hpp>
#include <trackgen/detail/exec/team.hpp>
#include <trackgen/exec/arena.hpp>

namespace trackgen::detail {

// A closed polygon in working memory. After close(), it continues periodically past both ends. So two
// neighbours on each side are plain loads, and the lanes of a pack that lie past the end hold real
// points again: harmless to compute on, and to take a minimum or maximum over.
struct Loop {
  static constexpr int halo_before = 2;
  static constexpr int halo_after = max_lanes + 1;

  Span<float> x;
  Span<float> y;
  int size;

  template <class P = float>
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> at(int i) const {
    return {load<P>(x, i), load<P>(y, i)};
  }

  // The points indices[k] + offset, indices[k + 1] + offset, ...
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> gathered(Span<int> indices, int k, int offset = 0) const {
    return {gather<P>(x.from(offset), indices, k), gather<P>(y.from(offset), indices, k)};
  }

  // From point i to point i + 1.
  template <class P = float>
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> edge(int i) const {
    return at<P>(i + 1) - at<P>(i);
  }

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION void set(int i, BasicVec2<P> point) const {
    store(x, i, point.x);
    store(y, i, point.y);
  }
};

inline namespace TRACKGEN_ISA {

// The local half-width, from a loop that holds the left one as x and the right one as y.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P wider_side(Loop half_widths, int i) {
  return max(load<P>(half_widths.x, i), load<P>(half_widths.y, i));
}

// The halo in front takes a whole pack, which keeps point 0 aligned.
constexpr std::size_t loop_bytes(int size) { return 2 * Arena::bytes(max_lanes + size + Loop::halo_after); }

KOKKOS_FORCEINLINE_FUNCTION Loop take_loop(Arena& arena, int size) {
  const Span<float> x = arena.take<float>(max_lanes + size + Loop::halo_after);
  const Span<float> y = arena.take<float>(max_lanes + size + Loop::halo_after);
  return {x.from(max_lanes), y.from(max_lanes), size};
}

// Fills the halo. Whoever writes a loop closes it.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION void close(const Team& team, Loop loop) {
  using P = typename Team::Pack;
  const int n = loop.size;
  if constexpr (Lanes<P>::count == 1) {
    if (n == 0) return;
    return team.for_each(Loop::halo_before + Loop::halo_after, [&](int k) TRACKGEN_INLINE_LAMBDA {
      const int i = k - Loop::halo_before + (k < Loop::halo_before ? 0 : n);
      int from = i < 0 ? i + Loop::halo_before * n : i;
      TRACKGEN_GPU_UNROLL(1)
      while (from >= n) from -= n;
      loop.set(i, loop.at(from));
    });
  } else {
    const auto close_front = [&]() TRACKGEN_INLINE_LAMBDA {
      for (int i = 1; i <= Loop::halo_before; ++i) loop.set(-i, loop.at(n - i));
    };
    if (n >= Loop::halo_after) {
      for_each_pack(team, max_lanes, [&](int i) TRACKGEN_INLINE_LAMBDA {
        loop.set(n + i, loop.at<P>(i));
        if (i > 0) return;
        loop.set(n + max_lanes, loop.at(max_lanes));
        close_front();
      });
    } else {
      team.single([&] {
        for (int i = 0, from = 0; i < Loop::halo_after; ++i, from = from + 1 < n ? from + 1 : 0)
          loop.set(n + i, loop.at(from));
        close_front();
      });
    }
  }
}

// Sets each pack of `out` to point(i), and closes it.
template <class Team, class Out, class Point>
KOKKOS_FORCEINLINE_FUNCTION void fill_packs(const Team& team, Out out, Point point) {
  for_each_pack(team, out.size, [&](int i) TRACKGEN_INLINE_LAMBDA { out.set(i, point(i)); });
  close(team, out);
}

// The same, point by point.
template <class Team, class Out, class Point>
KOKKOS_FORCEINLINE_FUNCTION void fill_points(const Team& team, Out out, Point point) {
  team.for_each(out.size, [&](int i) TRACKGEN_INLINE_LAMBDA { out.set(i, point(i)); });
  close(team, out);
}

// The same on one thread and in order, for points drawn from a random stream.
template <class Team, class Out, class Point>
KOKKOS_FORCEINLINE_FUNCTION void fill_in_order(const Team& team, Out out, Point point) {
  team.single([&] {
    TRACKGEN_GPU_UNROLL(1)
    for (int i = 0; i < out.size; ++i) out.set(i, point(i));
  });
  close(team, out);
}

// Turns points that are stored as (radius, angle) into (x, y).
template <class Team>
KOKKOS_FUNCTION void from_polar(const Team& team, Loop loop) {
  using P = typename Team::Pack;
  fill_packs(team, loop,
             [&](int i) TRACKGEN_INLINE_LAMBDA { return load<P>(loop.x, i) * direction(load<P>(loop.y, i)); });
}

// The mean point. Every thread sums it, in one order.
template <class Team, class In>
KOKKOS_FUNCTION Vec2 centroid(const Team& team, In loop) {
  double x = 0;
  double y = 0;
  TRACKGEN_GPU_UNROLL(1)
  for (int i = 0; i < loop.size; ++i) {
    x += loop.at(i).x;
    y += loop.at(i).y;
  }
  team.barrier();
  return {static_cast<float>(x / loop.size), static_cast<float>(y / loop.size)};
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
