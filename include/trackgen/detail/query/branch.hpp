#pragma once

// Where a road passes over itself, only the walls of a car's own branch count.

#include <trackgen/detail/query/borders.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A run of a road's segments, which stands in for a BorderSearch. Cut i joins the borders' points i.
class Branch {
 public:
  using Border = Row<const Vec2>;

  Branch() = default;
  // One segment.
  KOKKOS_FORCEINLINE_FUNCTION Branch(Border left, Border right, int segment)
      : left_(left), right_(right), first_(segment) {}

  // Grows as far as the road stays near enough to matter to a shape within `radius` of the center.
  KOKKOS_INLINE_FUNCTION void reach_around(Vec2 center, float radius) {
    const auto square_to = [&](Vec2 a, Vec2 b) { return squared_distance_to_segment(center - a, b - a); };
    const float nearest =
        min(square_to(left_.at(first_), left_.at(first_ + 1)), square_to(right_.at(first_), right_.at(first_ + 1)));
    const float reach = 1.01F * (2 * radius + sqrt(nearest));
    for (int way = 0; way < 2; ++way)
      grow(way == 0, [&](Vec2 left, Vec2 right) { return square_to(left, right) <= reach * reach; });
  }

  // Grows as far as a line of sight from a point on the road goes, which is through every cut on its way.
  KOKKOS_INLINE_FUNCTION void see_from(Vec2 eye) {
    for (int way = 0; way < 2; ++way) {
      const bool forward = way == 0;
      Vec2 leftmost{0, 0};
      Vec2 rightmost{0, 0};
      grow(forward, [&](Vec2 left, Vec2 right) {
        const Vec2 on_left = (forward ? left : right) - eye;
        const Vec2 on_right = (forward ? right : left) - eye;
        const bool begun = cross(rightmost, leftmost) > 0;
        if (!begun && cross(on_right, on_left) <= 0) return true;  // not yet past the eye
        if (!begun || cross(on_left, leftmost) > 0) leftmost = on_left;
        if (!begun || cross(rightmost, on_right) > 0) rightmost = on_right;
        return cross(rightmost, leftmost) > 0;
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_empty() const { return left_.size == 0; }

  // Bit k: whether it has the segment first + k.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t segments_from(int first, int count) const {
    std::uint32_t bits = 0;
    for (int k = 0; k < min(count, left_.size); ++k) bits |= (wrapped(first + k - first_) < size_ ? 1U : 0U) << k;
    return bits;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool encloses(Vec2 point) const {
    Parity parity;
    for_each_near<float>(
        point, 0, [&](const SegmentPack<float>& pack, float /*number*/, bool /*real*/) { parity.add(point, pack); }, 0);
    return parity.inside();
  }

  // Visits all of its walls, and for parity the cuts at its ends.
  template <class P, class Visit, class Farthest>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_near(Vec2 /*center*/, float /*radius*/, Visit visit,
                                                 Farthest /*farthest*/) const {
    static_assert(std::is_same_v<P, float>);
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < 2 * size_ + 2; ++k) {
      const bool is_wall = k < 2 * size_;
      const int i = wrapped(first_ + (is_wall ? k / 2 : k % 2 * size_));
      const int number = i + k % 2 * left_.size;
      const BorderSegment piece = is_wall ? segment(number) : BorderSegment{left_.points[i], right_.points[i], false};
      visit(SegmentPack<float>{piece.start, piece.end, 0, 1}, static_cast<float>(number), is_wall);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION BorderSegment segment(int number) const { return border_segment(left_, right_, number); }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int wrapped(int i) const {
    return i < 0 ? i + left_.size : i < left_.size ? i : i - left_.size;
  }

  // Adds segments at one end while goes_on(that end's cut).
  template <class GoesOn>
  KOKKOS_FORCEINLINE_FUNCTION void grow(bool forward, GoesOn goes_on) {
    for (; size_ < left_.size; ++size_) {
      const int cut = forward ? wrapped(first_ + size_) : first_;
      if (!goes_on(left_.points[cut], right_.points[cut])) return;
      if (!forward) first_ = wrapped(first_ - 1);
    }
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

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
