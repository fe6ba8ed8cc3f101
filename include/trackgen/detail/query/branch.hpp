#pragma once

// The part of a road that matters to a car. Only its walls need be tested, and where the road passes over itself
// only they count.

#include <trackgen/detail/query/pieces.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// What an eye can see, where no wall is in the way.
struct Outlook {
  Vec2 eye;
  Vec2 ahead;
  float least_cosine;  // of a direction in view, from `ahead`
  float range;
};

// A run of a road's pieces, which stands in for a BorderSearch.
class Branch {
 public:
  using Border = Row<const Vec2>;

  Branch() = default;
  // One piece.
  KOKKOS_FORCEINLINE_FUNCTION Branch(Border left, Border right, int segment)
      : left_(left), right_(right), first_(segment) {}

  KOKKOS_FORCEINLINE_FUNCTION void take_all() { size_ = left_.size; }

  // Grows as far as the road stays within `reach` of the center.
  KOKKOS_FORCEINLINE_FUNCTION void cover(Vec2 center, float reach) {
    TRACKGEN_GPU_UNROLL(1)
    for (int way = 0; way < 2; ++way) {
      while (size_ < left_.size) {
        const Vec2 left = left_.points[end_cut(way == 0)];
        if (squared_distance_to_segment(center - left, right_.points[end_cut(way == 0)] - left) > reach * reach) break;
        extend(way == 0, 1);
      }
    }
  }

  // Grows to hold the walls nearest to a shape within `radius` of the center.
  KOKKOS_INLINE_FUNCTION void reach_around(Vec2 center, float radius) {
    const auto square_to = [&](Border border) {
      return squared_distance_to_segment(center - border.at(first_), border.edge(first_));
    };
    cover(center, 1.01F * (2 * radius + sqrt(min(square_to(left_), square_to(right_)))));
  }

  // Grows as far as can be seen from inside its one piece.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION void see(const Outlook& outlook) {
    TRACKGEN_GPU_UNROLL(1)
    for (int way = 0; way < 2; ++way) extend(way == 0, pieces_in_sight<P>(outlook, way == 0));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool encloses(Vec2 point) const {
    Parity parity;
    for_each_near<float>(
        point, 0, [&](const SegmentPack<float>& pack, float /*number*/, bool /*real*/) { parity.add(point, pack); }, 0);
    return parity.inside();
  }

  // visit(pack, whether it is of the left border)
  template <class P, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_wall(Visit visit) const {
    constexpr int width = Lanes<P>::count;
    TRACKGEN_GPU_UNROLL(1)
    for (int side = 0; side < 2; ++side) {
      const Border border = side == 0 ? left_ : right_;
      TRACKGEN_GPU_UNROLL(1)
      for (int k = 0; k < size_; k += width)
        visit(segments_at<P>(border, wrapped(first_ + k), (1U << min(size_ - k, int{width})) - 1), side == 0);
    }
  }

  // Visits all of its walls, and for parity the cuts at its ends.
  template <class P, class Visit, class Farthest>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_near(Vec2 /*center*/, float /*radius*/, Visit visit,
                                                 Farthest /*farthest*/) const {
    for_each_wall<P>([&](const SegmentPack<P>& pack, bool on_left) TRACKGEN_INLINE_LAMBDA {
      visit(pack, border_numbers<P>(pack.first, left_.size, on_left), Lanes<P>::mask(pack.fresh));
    });
    TRACKGEN_GPU_UNROLL(1)
    for (int way = 0; way < 2; ++way) {
      const int cut = end_cut(way == 0);
      visit(SegmentPack<P>{broadcast<P>(left_.points[cut]), broadcast<P>(right_.points[cut]), 0, 1}, P(0.0F),
            Lanes<P>::mask(0));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION BorderSegment segment(int number) const { return border_segment(left_, right_, number); }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int wrapped(int i) const {
    return i < 0 ? i + left_.size : i < left_.size ? i : i - left_.size;
  }

  KOKKOS_FORCEINLINE_FUNCTION int end_cut(bool forward) const { return forward ? wrapped(first_ + size_) : first_; }

  KOKKOS_FORCEINLINE_FUNCTION void extend(bool forward, int pieces) {
    size_ += pieces;
    if (!forward) first_ = wrapped(first_ - pieces);
  }

  // A line of sight goes through every cut on its way. So each cut narrows a cone, until that is closed, out of range
  // or out of view. The cone's edges are bearings from the first cut's normal, which run from -1 to 1.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION int pieces_in_sight(const Outlook& outlook, bool forward) const {
    constexpr int width = Lanes<P>::count;
    const Border on_left = forward ? left_ : right_;
    const Border on_right = forward ? right_ : left_;
    const int cut = end_cut(forward);
    const Vec2 normal = unit(left_of(on_right.points[cut] - on_left.points[cut]));
    const auto bearing = [&](BasicVec2<P> point) TRACKGEN_INLINE_LAMBDA {
      const auto seen = seen_along(broadcast<P>(normal), point);
      return seen.y / max(max(seen.x, P(0.0F)) + abs(seen.y), P(1e-30F));
    };
    constexpr float rounding = 2e-5F;
    const int most = left_.size - size_;
    float leftmost = 1;
    float rightmost = -1;
    TRACKGEN_GPU_UNROLL(1)
    for (int pieces = 0; pieces < most; pieces += width) {
      const int first = wrapped(forward ? cut + pieces : cut - pieces) - (forward ? 0 : width - 1);
      const auto left = on_left.template at<P>(first) - broadcast<P>(outlook.eye);
      const auto right = on_right.template at<P>(first) - broadcast<P>(outlook.eye);
      const std::uint32_t too_far = lane_bits(abs(cross(left, right - left)) > outlook.range * length(right - left));
      const P lefts = bearing(left) + rounding;
      const P rights = bearing(right);
      if (too_far != 0 || min(leftmost, least_lane(lefts)) < max(rightmost, greatest_lane(rights))) {
        float lanes[2][width];
        store({lanes[0], width}, 0, lefts);
        store({lanes[1], width}, 0, rights);
        for (int k = 0; k < width; ++k) {
          const int lane = forward ? k : width - 1 - k;
          leftmost = min(leftmost, lanes[0][lane]);
          rightmost = max(rightmost, lanes[1][lane]);
          if ((too_far >> lane & 1) != 0 || leftmost < rightmost) return min(pieces + k, most);
        }
      }
      leftmost = min(leftmost, least_lane(lefts));
      rightmost = max(rightmost, greatest_lane(rights));
      if (is_out_of_view(outlook, normal, rightmost - rounding, leftmost)) return min(pieces + width, most);
    }
    return most;
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool is_out_of_view(const Outlook& outlook, Vec2 normal, float rightmost,
                                                         float leftmost) {
    const Vec2 ahead = seen_along(normal, outlook.ahead);
    const Vec2 right{1 - abs(rightmost), rightmost};
    const Vec2 left{1 - abs(leftmost), leftmost};
    return dot(ahead, right) < outlook.least_cosine * length(right) &&
           dot(ahead, left) < outlook.least_cosine * length(left) &&
           (cross(right, ahead) < 0 || cross(ahead, left) < 0);
  }

  Border left_{nullptr, 0};
  Border right_{nullptr, 0};
  int first_ = 0;
  int size_ = 1;
};

// visit(known), or if that is -1, visit(segment) for each segment whose piece of road holds the point: two, on a
// bridge.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_branch(Branch::Border left, Branch::Border right, Vec2 point, int known,
                                                 Visit visit) {
  const auto above = [&](int i) {
    return (left.points[i].y > point.y ? 1 : 0) + (right.points[i].y > point.y ? 1 : 0);
  };
  TRACKGEN_GPU_UNROLL(1)
  for (int i = max(known, 0); i < (known < 0 ? left.size : known + 1); ++i) {
    const bool level = (above(i) + above(i + 1 < left.size ? i + 1 : 0)) % 4 != 0;
    if (known >= 0 || (level && Branch(left, right, i).encloses(point))) visit(i);
  }
}

// Of the branches that hold a car, the one that it faces along the most.
TRACKGEN_OUT_OF_LINE int branch_faced(const TrackView& track, Pose pose) {
  int found = no_piece;
  float best = -2;
  for_each_branch(track.left(), track.right(), pose.position, no_piece, [&](int i) {
    const float along = dot(facing(pose.heading), unit(track.center().edge(i)));
    if (along > best) found = i;
    best = max(best, along);
  });
  return found;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
