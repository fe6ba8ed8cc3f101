#pragma once

// Visiting the segments of a road's borders: all of them, or with an index those near a place.
// The left border's segments are numbered first, and then the right one's.

#include <trackgen/detail/query/segments.hpp>
#include <trackgen/query/track_view.hpp>

namespace trackgen::detail {

// A closed piece of the road: seven segments of the left border and the cut across their start, then seven of
// the right border and the cut across their end. So a point is on the road if the blocks around it enclose it.
struct BorderBlock {
  static constexpr int lanes = 16;
  static constexpr int stations = 7;
  float start_x[lanes];
  float start_y[lanes];
  float end_x[lanes];
  float end_y[lanes];

  KOKKOS_FORCEINLINE_FUNCTION static int count_for(int points) { return (points + stations - 1) / stations; }
};

// Of sixteen blocks.
struct BlockBounds {
  static constexpr int lanes = 16;
  float low_x[lanes];
  float low_y[lanes];
  float high_x[lanes];
  float high_y[lanes];

  KOKKOS_FORCEINLINE_FUNCTION static int count_for(int points) {
    return (BorderBlock::count_for(points) + lanes - 1) / lanes;
  }
};

// Without an index, the pointers are null.
struct IndexRows {
  TrackRows tracks;
  BorderBlock* blocks = nullptr;
  BlockBounds* bounds = nullptr;
  std::int64_t* stamps = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION BorderBlock* blocks_of(int env) const {
    return blocks + static_cast<std::size_t>(env) * BorderBlock::count_for(tracks.stride);
  }
  KOKKOS_FORCEINLINE_FUNCTION BlockBounds* bounds_of(int env) const {
    return bounds + static_cast<std::size_t>(env) * BlockBounds::count_for(tracks.stride);
  }
};

inline namespace TRACKGEN_ISA {

// visit(pack, number of its first segment)
template <class P, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_border_segment(const TrackView& track, Visit visit) {
  TRACKGEN_GPU_UNROLL(1)
  for (int side = 0; side < 2; ++side) {
    for_each_segment<P>(side == 0 ? track.left() : track.right(),
                        [&](const SegmentPack<P>& pack)
                            TRACKGEN_INLINE_LAMBDA { visit(pack, side * track.count() + pack.first); });
  }
}

// The segments from `first` on, round the loop.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION SegmentPack<P> segments_at(Row<const Vec2> border, int first, std::uint32_t fresh) {
  if (first + Lanes<P>::count < border.size) {
    const Vec2* points = border.points.run(first, Lanes<P>::count + 1);
    return {Lanes<P>::load_pairs(points), Lanes<P>::load_pairs(points + 1), first, fresh};
  }
  const auto start = border.at<P>(first);
  const Vec2 after = border.at(first + Lanes<P>::count);
  return {start, {shift_in(start.x, after.x), shift_in(start.y, after.y)}, first, fresh};
}

// Their numbers, for as many as the border has.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P border_numbers(int first, int count, bool on_left) {
  const P index = lane_index<P>(first);
  const auto size = static_cast<float>(count);
  return select(index < size, index, index - size) + (on_left ? 0 : size);
}

struct BorderSegment {
  Vec2 start;
  Vec2 end;
  bool on_left;
};

KOKKOS_FORCEINLINE_FUNCTION BorderSegment border_segment(Row<const Vec2> left, Row<const Vec2> right, int number) {
  const bool on_left = number < left.size;
  const int i = on_left ? number : number - left.size;
  const Row<const Vec2> border = on_left ? left : right;
  return {border.points[i], border.points[i + 1 < border.size ? i + 1 : 0], on_left};
}

class BorderSearch {
 public:
  TrackView track;

  BorderSearch() = default;
  KOKKOS_FORCEINLINE_FUNCTION explicit BorderSearch(const TrackView& whole) : track(whole) {}

  KOKKOS_FORCEINLINE_FUNCTION BorderSearch(const IndexRows& rows, int env) : track(rows.tracks, env) {
    if (!track.ok() || rows.stamps == nullptr || rows.stamps[env] != track.stamp()) return;
    blocks_ = rows.blocks_of(env);
    bounds_ = rows.bounds_of(env);
  }

  // visit(pack, numbers, real), where a lane that is not real only counts for parity. It gets at least the segments
  // within `radius` of the center, and then those within farthest() of that disc.
  template <class P, class Visit, class Farthest>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_near(Vec2 center, float radius, Visit visit, Farthest farthest) const {
    if (blocks_ == nullptr) {
      return for_each_border_segment<P>(track, [&](const SegmentPack<P>& pack, int first) TRACKGEN_INLINE_LAMBDA {
        visit(pack, lane_index<P>(first), Lanes<P>::mask(~0U));
      });
    }
    const float rounding = 1e-6F * (abs(center.x) + abs(center.y) + track.length());
    float done = -1;
    TRACKGEN_GPU_UNROLL(1)
    for (int sweep = 0; sweep < 2; ++sweep) {
      const float reach = 1.001F * (radius + (sweep == 0 ? 0 : min(farthest(), 1e18F))) + rounding;
      for (int group = 0; group < BlockBounds::count_for(track.count()); ++group) {
        for (auto near = blocks_between<P>(bounds_[group], center, done, reach * reach); near != 0; near &= near - 1)
          visit_block<P>(group * BlockBounds::lanes + lowest_set_bit(near), visit);
      }
      done = reach * reach;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION BorderSegment segment(int number) const {
    if (blocks_ == nullptr) return border_segment(track.left(), track.right(), number);
    const bool on_left = number < track.count();
    const int i = on_left ? number : number - track.count();
    const BorderBlock& block = blocks_[i / BorderBlock::stations];
    const int lane = i % BorderBlock::stations + (on_left ? 0 : 8);
    return {{block.start_x[lane], block.start_y[lane]}, {block.end_x[lane], block.end_y[lane]}, on_left};
  }

  // The middle segment of a block whose box holds the point, or -1, as it is without an index.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION int segment_near(Vec2 point) const {
    for (int group = 0; blocks_ != nullptr && group < BlockBounds::count_for(track.count()); ++group) {
      if (const std::uint32_t near = blocks_between<P>(bounds_[group], point, -1, 0); near != 0) {
        const int block = group * BlockBounds::lanes + lowest_set_bit(near);
        return min(block * BorderBlock::stations + BorderBlock::stations / 2, track.count() - 1);
      }
    }
    return -1;
  }

 private:
  // Those whose box's squared distance is in (above, at_most].
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t blocks_between(const BlockBounds& bounds, Vec2 center, float above,
                                                                  float at_most) {
    using L = Lanes<P>;
    std::uint32_t found = 0;
    for (int k = 0; k < BlockBounds::lanes; k += L::count) {
      const P low_x = L::load(bounds.low_x + k);
      const P high_x = L::load(bounds.high_x + k);
      const P x = center.x - min(max(P(center.x), low_x), high_x);
      const P y = center.y - min(max(P(center.y), L::load(bounds.low_y + k)), L::load(bounds.high_y + k));
      const P square = x * x + y * y;
      found |= lane_bits(square > above && square <= at_most && low_x <= high_x) << k;
    }
    return found;
  }

  template <class P, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit_block(int index, Visit& visit) const {
    using L = Lanes<P>;
    const BorderBlock& block = blocks_[index];
    const int first = index * BorderBlock::stations;
    const std::uint32_t real = ((1U << min(track.count() - first, int{BorderBlock::stations})) - 1) * 0x101U;
    constexpr std::uint32_t all = (1U << L::count) - 1;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < BorderBlock::lanes; k += L::count) {
      const P numbers = lane_index<P>(first + k) +
                        select(L::mask(0xFF00U >> k & all), P(static_cast<float>(track.count() - 8)), P(0.0F));
      visit(SegmentPack<P>{{L::load(block.start_x + k), L::load(block.start_y + k)},
                           {L::load(block.end_x + k), L::load(block.end_y + k)},
                           0,
                           all},
            numbers, L::mask(real >> k & all));
    }
  }

  const BorderBlock* blocks_ = nullptr;
  const BlockBounds* bounds_ = nullptr;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
