#pragma once

#include <trackgen/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

template <class P>
struct Box {
  BasicVec2<P> lo;
  BasicVec2<P> hi;
};

template <class P>
KOKKOS_FORCEINLINE_FUNCTION Box<P> join(Box<P> a, Box<P> b) {
  return {{min(a.lo.x, b.lo.x), min(a.lo.y, b.lo.y)}, {max(a.hi.x, b.hi.x), max(a.hi.y, b.hi.y)}};
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION Box<P> edge_box(Loop loop, int i) {
  const auto from = loop.at<P>(i);
  const auto to = loop.at<P>(i + 1);
  return join(Box<P>{from, from}, Box<P>{to, to});
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION Box<float> box_of_lanes(Box<P> box) {
  return {{least_lane(box.lo.x), least_lane(box.lo.y)}, {greatest_lane(box.hi.x), greatest_lane(box.hi.y)}};
}

// Touching counts.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION auto overlap(Box<P> a, Box<float> b) {
  return (max(a.lo.x, P(b.lo.x)) <= min(a.hi.x, P(b.hi.x))) && (max(a.lo.y, P(b.lo.y)) <= min(a.hi.y, P(b.hi.y)));
}

// Holds all that is within `reach` of the box, however a distance is rounded.
KOKKOS_FORCEINLINE_FUNCTION Box<float> grow(Box<float> box, float reach) {
  const float size = max(max(abs(box.lo.x), abs(box.lo.y)), max(abs(box.hi.x), abs(box.hi.y)));
  const float by = reach + 1e-6F * (reach + size);
  return {box.lo - Vec2{by, by}, box.hi + Vec2{by, by}};
}

// The bounding box of each block of 16 edges. It prunes all-pairs tests without changing their result.
class EdgeIndex {
 public:
  static constexpr int block = max_lanes;

  static constexpr std::size_t bytes(int size) { return 2 * loop_bytes(divide_up(size, block)); }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION EdgeIndex(const Team& team, Arena& arena, Loop loop)
      : loop_(loop), lo_(take_loop(arena, divide_up(loop.size, block))), hi_(take_loop(arena, lo_.size)) {
    using P = typename Team::Pack;
    // Empty boxes pad the last pack.
    for_each_pack(team, lo_.size, [&](int b) TRACKGEN_INLINE_LAMBDA {
      lo_.set(b, broadcast<P>({FLT_MAX, FLT_MAX}));
      hi_.set(b, broadcast<P>({-FLT_MAX, -FLT_MAX}));
    });
    team.for_each(lo_.size, [&](int b) TRACKGEN_INLINE_LAMBDA {
      Box<P> lanes = edge_box<P>(loop, b * block);
      for (int i = Lanes<P>::count; i < block; i += Lanes<P>::count)
        lanes = join(lanes, edge_box<P>(loop, b * block + i));
      const Box<float> box = box_of_lanes(lanes);
      lo_.set(b, box.lo);
      hi_.set(b, box.hi);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION Loop loop() const { return loop_; }

  // A box around the pack of edges at i.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION Box<float> pack_box(int i) const {
    if constexpr (Lanes<P>::count == block) {
      return {lo_.at(i / block), hi_.at(i / block)};
    } else {
      return box_of_lanes(edge_box<P>(loop_, i));
    }
  }

  // visit(j), in ascending order, for each edge j >= first whose own box meets `box`.
  template <class P, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_near(Box<float> box, int first, Visit visit) const {
    constexpr int width = Lanes<P>::count;
    for (int blocks = first / block / width * width; blocks < lo_.size; blocks += width) {
      auto near_blocks = lane_bits(overlap(Box<P>{lo_.at<P>(blocks), hi_.at<P>(blocks)}, box));
      for (near_blocks &= bits_between(first / block - blocks, width); near_blocks != 0;
           near_blocks &= near_blocks - 1) {
        const int begin = (blocks + lowest_set_bit(near_blocks)) * block;
        std::uint32_t edges = 0;
        for (int i = 0; i < block; i += width) edges |= lane_bits(overlap(edge_box<P>(loop_, begin + i), box)) << i;
        for (edges &= bits_between(first - begin, loop_.size - begin); edges != 0; edges &= edges - 1) {
          visit(begin + lowest_set_bit(edges));
        }
      }
    }
  }

 private:
  // Bits [begin, end) of the lowest 16.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t bits_between(int begin, int end) {
    return (~0U << max(begin, 0)) & ~(~0U << min(end, int{block}));
  }

  Loop loop_;
  Loop lo_;
  Loop hi_;
};

// The lanes i of a pack that lie more than `band` steps from j, both ways round a loop of `size` points.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION auto beyond_band(P i, int j, int band, int size) {
  const P apart = abs(i - static_cast<float>(j));
  return apart > static_cast<float>(band) && apart < static_cast<float>(size - band);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
