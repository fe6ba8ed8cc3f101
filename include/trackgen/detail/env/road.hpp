#pragma once

#include <trackgen/detail/env/crossings.hpp>

namespace trackgen::detail {

struct Borders {
  Loop left;
  Loop right;
};

inline namespace TRACKGEN_ISA {

template <class P, class Polygon>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> tangent_at(Polygon center, int i) {
  return unit(center.template at<P>(i + 1) - center.template at<P>(i - 1));
}

// `sides`, unless it is empty, replaces `half_width` with each point's own: left as x, right as y.
template <class Team>
KOKKOS_FUNCTION void inflate(const Team& team, Loop center, float half_width, Borders borders, Loop sides = {}) {
  using P = typename Team::Pack;
  for_each_pack(team, center.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const auto tangent = tangent_at<P>(center, i);
    const BasicVec2<P> to_left{-tangent.y, tangent.x};
    const auto reach = sides.size > 0 ? sides.at<P>(i) : broadcast<P>({half_width, half_width});
    borders.left.set(i, center.at<P>(i) + reach.x * to_left);
    borders.right.set(i, center.at<P>(i) - reach.y * to_left);
  });
  close(team, borders.left);
  close(team, borders.right);
}

// Whether c lies to the left of the line ab by more than rounding could account for.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION auto surely_left(BasicVec2<P> a, BasicVec2<P> b, BasicVec2<P> c) {
  const P plus = (b.x - a.x) * (c.y - a.y);
  const P minus = (b.y - a.y) * (c.x - a.x);
  return plus - minus > 1e-6F * (abs(plus) + abs(minus));
}

// Whether any piece of road between two consecutive points fails to be a convex quadrilateral
// with the left border on its left.
template <class Team>
KOKKOS_FUNCTION bool borders_fold(const Team& team, Borders borders) {
  using P = typename Team::Pack;
  return 0 < reduce_packs(team, Sum{}, borders.left.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
           const auto a = borders.right.at<P>(i);
           const auto b = borders.right.at<P>(i + 1);
           const auto c = borders.left.at<P>(i + 1);
           const auto d = borders.left.at<P>(i);
           return count_lanes(
               !(surely_left(a, b, c) && surely_left(b, c, d) && surely_left(c, d, a) && surely_left(d, a, b)));
         });
}

constexpr std::size_t border_meetings_bytes(int size) { return 2 * edge_index_bytes(size); }

struct BorderMeetings {
  bool are_as_expected;
  int edges[2];  // at which the right border passes over itself
};

// Whether neither border touches itself or the other, but for the four meetings of each bridge: 0 or 1. Where rounding
// leaves a doubt, they touch.
//
// Borders that neither fold nor touch make a sound road. The quadrilaterals then cover each point of
// the plane as often as the right border winds round it, less the left border's windings. That
// cannot be negative, so one border encloses the other, and no point is covered twice.
template <class Team>
KOKKOS_FUNCTION BorderMeetings border_meetings(const Team& team, Arena arena, Borders borders, int bridges) {
  using Point = BasicVec2<typename Team::Pack>;
  const auto may_meet = [](Point a, Point b, Point c, Point d) TRACKGEN_INLINE_LAMBDA {
    const auto one_side = [](Point from, Point to, Point p, Point q) TRACKGEN_INLINE_LAMBDA {
      return (surely_left(from, to, p) && surely_left(from, to, q)) ||
             (surely_left(to, from, p) && surely_left(to, from, q));
    };
    return !(one_side(a, b, c, d) || one_side(c, d, a, b));
  };
  const EdgeIndex left(team, arena, borders.left);
  const EdgeIndex right(team, arena, borders.right);
  // One sum counts the pairs in its high bits, and names a single one in its low bits.
  constexpr int bits = 20;
  const auto weigh = [](int i, int j) { return (((std::int64_t{1} << bits) + i) << bits) + j; };
  std::int64_t sum = 0;
  TRACKGEN_GPU_UNROLL(1)
  for (int pair = 0; pair < 3; ++pair) {
    const EdgeIndex mine = pair < 2 ? left : right;
    const EdgeIndex others = pair < 1 ? left : right;
    sum = sum_edge_pairs(team, mine, others, pair != 1, may_meet,
                         [&](int i, int j) { return pair == 2 ? weigh(i, j) : weigh(0, 0); });
    if (sum >> 2 * bits != (pair == 1 ? bridges + bridges : bridges)) return {};
  }
  return {true, {static_cast<int>(sum >> bits) % (1 << bits), static_cast<int>(sum % (1 << bits))}};
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
