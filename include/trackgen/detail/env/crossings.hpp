#pragma once

#include <trackgen/detail/env/edge_index.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// How many edges of the pack at i, from its first on, all go one way along x or along y. Of those, only neighbours have
// boxes that overlap.
template <class P, class In>
KOKKOS_FORCEINLINE_FUNCTION int one_way_edges(In loop, int i) {
  const auto from = loop.template at<P>(i);
  const auto to = loop.template at<P>(i + 1);
  const auto leading = [](auto mask) TRACKGEN_INLINE_LAMBDA {
    const std::uint32_t bits = lane_bits(mask);
    return bits & ~(bits + 1);
  };
  return count_set_bits(leading(to.x > from.x) | leading(to.x < from.x) | leading(to.y > from.y) |
                        leading(to.y < from.y));
}

// The sum of weigh(i, j) over the pairs of edges, i of `mine` and j of `others`, for which meet(a, b, c, d) holds.
// Only edges whose boxes overlap are asked. Within one loop, neighbours are left out, and each pair
// counts once.
template <class Team, class In, class Meet, class Weigh>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t sum_edge_pairs(const Team& team, const EdgeIndex<In>& mine,
                                                        const EdgeIndex<In>& others, bool same_loop, Meet meet,
                                                        Weigh weigh) {
  using P = typename Team::Pack;
  const In loop = mine.loop();
  const In other = others.loop();
  return reduce_packs(team, Sum{}, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    constexpr int width = Lanes<P>::count;
    const BoundingBox<P> boxes = mine.template edge<P>(i);
    std::int64_t count = 0;
    const auto test = [&](int j, std::uint32_t lanes) TRACKGEN_INLINE_LAMBDA {
      lanes &= overlap(boxes, others.edge(j));
      if (lanes == 0) return;
      if (same_loop && i == 0 && j == loop.size - 1) lanes &= ~1U;
      lanes &= lane_bits(meet(loop.template at<P>(i), loop.template at<P>(i + 1), broadcast<P>(other.at(j)),
                              broadcast<P>(other.at(j + 1))));
      TRACKGEN_GPU_UNROLL(1)
      for (; lanes != 0; lanes &= lanes - 1) count += weigh(i + lowest_set_bit(lanes), j);
    };
    int first = 0;
    if (same_loop) {
      // The pack's own edges and the next one are always near. Each is paired with the lanes two or more before it.
      first = min(i + width + 1, loop.size);
      if constexpr (width > 1) {
        for (int j = i + max(one_way_edges<P>(loop, i), 2); j < first; ++j) test(j, (1U << (j - i - 1)) - 1);
      }
    }
    const std::uint32_t real = bits_between(0, loop.size - i);
    others.template for_each_near<P>(mine.template pack_box<P>(i), first,
                                     [&](int j) TRACKGEN_INLINE_LAMBDA { test(j, real); });
    return count;
  });
}

// Whether c and d lie on opposite sides of the line ab, each by more than a thousandth of |ab|.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION auto straddle(BasicVec2<P> a, BasicVec2<P> b, BasicVec2<P> c, BasicVec2<P> d) {
  const auto edge = b - a;
  const P tolerance = 1e-3F * squared_length(edge);
  const P side_c = cross(edge, c - a);
  const P side_d = cross(edge, d - a);
  return max(side_c, side_d) > tolerance && min(side_c, side_d) < -tolerance;
}

constexpr std::size_t self_intersections_bytes(int size) { return edge_index_bytes(size); }

// The number of pairs of edges that straddle each other.
template <class Team, class In>
KOKKOS_FUNCTION int self_intersections(const Team& team, Arena arena, In loop) {
  using Point = BasicVec2<typename Team::Pack>;
  const EdgeIndex index(team, arena, loop);
  const std::int64_t count = sum_edge_pairs(
      team, index, index, true,
      [](Point a, Point b, Point c, Point d)
          TRACKGEN_INLINE_LAMBDA { return straddle(a, b, c, d) && straddle(c, d, a, b); },
      [](int /*i*/, int /*j*/) { return 1; });
  return static_cast<int>(min<std::int64_t>(count, INT32_MAX));
}

// The total turning in whole turns, positive counter-clockwise: how often the edges' direction
// passes +x. An edge of length 0 points along +x, and a half turn is to the left.
template <class Team, class In>
KOKKOS_FUNCTION int whole_turns(const Team& team, In loop) {
  using P = typename Team::Pack;
  return reduce_packs(team, Sum{}, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const auto pointing = [&](int k) TRACKGEN_INLINE_LAMBDA {
      const auto edge = loop.template edge<P>(k);
      return BasicVec2<P>{select(edge.x == 0.0F && edge.y == 0.0F, P(1.0F), edge.x), edge.y};
    };
    const auto in = pointing(i - 1);
    const auto out = pointing(i);
    const auto real = lanes_before<P>(i, loop.size);
    const auto lower_half = [](BasicVec2<P> v)
                                TRACKGEN_INLINE_LAMBDA { return v.y < 0.0F || (v.y == 0.0F && v.x < 0.0F); };
    const auto turns_left = cross(in, out) >= 0.0F;
    return count_lanes(real && lower_half(in) && !lower_half(out) && turns_left) -
           count_lanes(real && !lower_half(in) && lower_half(out) && !turns_left);
  });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
