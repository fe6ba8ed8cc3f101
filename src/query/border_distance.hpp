#pragma once

#include <trackgen/query/collision.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Point (i, j) of a lattice is at origin + (i, j) * step, where i and j need not be whole.
struct Lattice {
  Vec2 origin;
  Vec2 step;

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> at(P i, P j) const {
    return {origin.x + i * step.x, origin.y + j * step.y};
  }
};

// The distance from a tile of lattice points to the nearer border, positive on the road. It is that of a full scan:
// a segment is left out only if it is farther from the tile's middle than the nearest one by the tile's diagonal.
template <class P, int Columns, int Rows>
class DistanceTile {
  static constexpr int width = Lanes<P>::count;
  static constexpr int packs = Columns / width;

 public:
  KOKKOS_FORCEINLINE_FUNCTION DistanceTile(Row<const Vec2> left, Row<const Vec2> right, Lattice lattice, Vec2 first) {
    for (int p = 0; p < packs; ++p) x_[p] = lattice.at<P>(first.x + lane_index<P>(p * width), 0.0F).x;
    for (int r = 0; r < Rows; ++r) {
      y_[r] = lattice.at(0.0F, first.y + static_cast<float>(r)).y;
      for (int p = 0; p < packs; ++p) {
        nearest_[r][p] = FLT_MAX;
        windings_[r][p] = 0.0F;
      }
    }
    const Vec2 lo = lattice.at(first.x, first.y);
    const Vec2 hi = lattice.at(first.x + (Columns - 1), first.y + (Rows - 1));
    const Vec2 middle = 0.5F * (lo + hi);
    const auto from_middle = [&](BasicVec2<P> a, BasicVec2<P> b) TRACKGEN_INLINE_LAMBDA {
      return squared_distance_to_segment(broadcast<P>(middle) - a, b - a);
    };

    P closest = FLT_MAX;
    P longest = 0.0F;
    for_each_segment_of(left, right, [&](bool /*on_left*/, const SegmentPack<P>& pack) TRACKGEN_INLINE_LAMBDA {
      closest = min(closest, from_middle(pack.start, pack.end));
      longest = max(longest, squared_length(pack.end - pack.start));
    });
    const float rounding = 1e-5F * (abs(middle.x) + abs(middle.y) + sqrt(greatest_lane(longest)));
    const float reach = 1.0001F * (sqrt(least_lane(closest)) + length(hi - lo)) + rounding;

    for_each_segment_of(left, right, [&](bool on_left, const SegmentPack<P>& pack) TRACKGEN_INLINE_LAMBDA {
      const Row<const Vec2> border = on_left ? left : right;
      const auto a = pack.start;
      const auto b = pack.end;
      const int i = pack.first;
      for (auto lanes = lane_bits(from_middle(a, b) <= reach * reach) & pack.fresh; lanes != 0; lanes &= lanes - 1)
        approach(border.at(i + lowest_set_bit(lanes)), border.at(i + lowest_set_bit(lanes) + 1));
      const auto level = min(a.y, b.y) <= hi.y && max(a.y, b.y) >= lo.y && max(a.x, b.x) >= lo.x - rounding;
      for (auto lanes = lane_bits(level) & pack.fresh; lanes != 0; lanes &= lanes - 1)
        cross_over(border.at(i + lowest_set_bit(lanes)), border.at(i + lowest_set_bit(lanes) + 1), on_left);
    });
  }

  // For a column that starts a pack.
  KOKKOS_FORCEINLINE_FUNCTION P at(int column, int row) const {
    const P distance = sqrt(nearest_[row][column / width]);
    return select(windings_[row][column / width] == 0.0F, -distance, distance);
  }

 private:
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each_segment_of(Row<const Vec2> left, Row<const Vec2> right,
                                                              Visit visit) {
    TRACKGEN_GPU_UNROLL(1)
    for (int side = 0; side < 2; ++side) {
      for_each_segment<P>(side == 0 ? left : right,
                          [&](const SegmentPack<P>& pack) TRACKGEN_INLINE_LAMBDA { visit(side == 0, pack); });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void approach(Vec2 a, Vec2 b) {
    const auto edge = broadcast<P>(b - a);
    const P inverse = inverse_square(b - a);
    for (int r = 0; r < Rows; ++r) {
      for (int p = 0; p < packs; ++p)
        nearest_[r][p] = min(nearest_[r][p], squared_distance_to_segment<P>({x_[p] - a.x, y_[r] - a.y}, edge, inverse));
    }
  }

  // A point is on the road if one border winds round it more often than the other, by the ray from it towards +x.
  KOKKOS_FORCEINLINE_FUNCTION void cross_over(Vec2 a, Vec2 b, bool on_left) {
    const P winding = (a.y < b.y) == on_left ? 1.0F : -1.0F;
    for (int r = 0; r < Rows; ++r) {
      if ((a.y <= y_[r]) == (b.y <= y_[r])) continue;
      const float x = a.x + (y_[r] - a.y) / (b.y - a.y) * (b.x - a.x);
      for (int p = 0; p < packs; ++p) windings_[r][p] = windings_[r][p] + select(x_[p] < x, winding, P(0.0F));
    }
  }

  P x_[packs];
  float y_[Rows];
  P nearest_[Rows][packs];
  P windings_[Rows][packs];
};

// On a road that passes over itself, a tile's distance may be to the other branch's wall. This mends it.
KOKKOS_FORCEINLINE_FUNCTION void ignore_other_branch(Row<const Vec2> left, Row<const Vec2> right, Vec2 point,
                                                     float& distance) {
  if (distance < 0) return;
  if (const Contact contact = contact_on_branch(left, right, point, -1); contact.ok()) distance = contact.clearance;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
