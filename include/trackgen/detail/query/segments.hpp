#pragma once

// Scanning the segments of a closed polygon, a pack at a time.

#include <trackgen/detail/env/row.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

template <class P>
KOKKOS_FORCEINLINE_FUNCTION P inverse_square(BasicVec2<P> edge) {
  return 1.0F / max(squared_length(edge), P(1e-20F));
}

// How far along a segment its nearest point lies, for the point at `offset` from its start.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P foot_fraction(BasicVec2<P> offset, BasicVec2<P> edge, P inverse_square) {
  return clamp(dot(offset, edge) * inverse_square, 0, 1);
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION P squared_distance_to_segment(BasicVec2<P> offset, BasicVec2<P> edge, P inverse_square) {
  return squared_length(offset - foot_fraction(offset, edge, inverse_square) * edge);
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION P squared_distance_to_segment(BasicVec2<P> offset, BasicVec2<P> edge) {
  return squared_distance_to_segment(offset, edge, inverse_square(edge));
}

template <class P>
struct SegmentPack {
  BasicVec2<P> start;
  BasicVec2<P> end;
  int first;            // lane k is segment first + k
  std::uint32_t fresh;  // the lanes whose segment has not come before
};

// visit(SegmentPack) in ascending order. The last pack overlaps the one before, so that none needs padding.
template <class P, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_segment(Row<const Vec2> polygon, Visit visit) {
  constexpr int width = Lanes<P>::count;
  constexpr std::uint32_t all = (1U << width) - 1;
  const int last = max(polygon.size - width, 0);
  const Vec2* points = polygon.points.run(0, polygon.size);
  Vec2 repeated[width + 1];
  if (width > 1 && polygon.size < width) {
    for (int k = 0; k <= width; ++k) repeated[k] = points[k % polygon.size];
    points = repeated;
  }
  const int closing = polygon.size < width ? width : 0;
  std::uint32_t fresh = all >> max(width - polygon.size, 0);
  for (int i = 0;;) {
    const BasicVec2<P> start = Lanes<P>::load_pairs(points + i);
    const Vec2 after = points[i == last ? closing : i + width];
    visit(SegmentPack<P>{start, {shift_in(start.x, after.x), shift_in(start.y, after.y)}, i, fresh});
    if (i == last) return;
    const int step = min(width, last - i);
    fresh = all << (width - step) & all;
    i += step;
  }
}

// The first index with the least key.
template <class P>
struct Least {
  P keys = FLT_MAX;
  P indices = 0.0F;

  KOKKOS_FORCEINLINE_FUNCTION void offer(P offered, P their_indices) {
    indices = select(offered < keys || (offered == keys && their_indices < indices), their_indices, indices);
    keys = min(offered, keys);
  }

  // If each lane's indices come in ascending order.
  KOKKOS_FORCEINLINE_FUNCTION void offer_later(P offered, P their_indices) {
    indices = select(offered < keys, their_indices, indices);
    keys = min(offered, keys);
  }
  KOKKOS_FORCEINLINE_FUNCTION void offer_next(P offered, int first_index) {
    offer_later(offered, lane_index<P>(first_index));
  }

  KOKKOS_FORCEINLINE_FUNCTION float key() const { return least_lane(keys); }
  KOKKOS_FORCEINLINE_FUNCTION int index() const {
    return static_cast<int>(least_lane(select(keys == key(), indices, P(FLT_MAX))));
  }
};

// What a path that meets nothing gives.
inline constexpr float never = FLT_MAX;

// When a point that moves by `way` goes through a wall from the road's side, from 0 to 1. The wall's ends are as seen
// from where the point begins, and `road` is 1 if the road is on the wall's left, or else -1.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P time_through_wall(BasicVec2<P> start, BasicVec2<P> end, P road, BasicVec2<P> way) {
  const P before = road * cross(start, end - start);
  const P closing = road * cross(way, end - start);
  const auto through =
      before >= 0.0F && before < closing && road * cross(way, start) <= 0.0F && road * cross(way, end) >= 0.0F;
  return select(through, min(abs(before), abs(closing)) / max(abs(closing), P(1e-30F)), P(never));
}

// Whether a point is enclosed, by the parity of the segments that cross the ray from it towards +x.
struct Parity {
  std::uint32_t crossings = 0;

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION void add(Vec2 point, const SegmentPack<P>& pack) {
    const auto from = pack.start - broadcast<P>(point);
    const auto edge = pack.end - pack.start;
    const std::uint32_t ends_above = lane_bits(pack.end.y > point.y);
    const std::uint32_t turns_left = lane_bits(from.x * edge.y > from.y * edge.x);
    crossings ^= (lane_bits(pack.start.y > point.y) ^ ends_above) & ~(turns_left ^ ends_above) & pack.fresh;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool inside() const { return count_set_bits(crossings) % 2 != 0; }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
