#pragma once

#include <trackgen/detail/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

template <class P>
struct BoundingBox {
  BasicVec2<P> lo;
  BasicVec2<P> hi;
};

template <class P>
KOKKOS_FORCEINLINE_FUNCTION BoundingBox<P> join(BoundingBox<P> a, BoundingBox<P> b) {
  return {{min(a.lo.x, b.lo.x), min(a.lo.y, b.lo.y)}, {max(a.hi.x, b.hi.x), max(a.hi.y, b.hi.y)}};
}

template <class P, class In>
KOKKOS_FORCEINLINE_FUNCTION BoundingBox<P> edge_box(In loop, int i) {
  const auto from = loop.template at<P>(i);
  const auto to = loop.template at<P>(i + 1);
  return join(BoundingBox<P>{from, from}, BoundingBox<P>{to, to});
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION BoundingBox<float> box_of_lanes(BoundingBox<P> box) {
#ifdef TRACKGEN_HAS_PERMUTES
  if constexpr (Lanes<P>::count > 1) {
    const auto least = simd::least_of_each(box.lo.x.lanes, box.lo.y.lanes, (-box.hi.x).lanes, (-box.hi.y).lanes).data;
    return {{least[0], least[1]}, {-least[2], -least[3]}};
  }
#endif
  return {{least_lane(box.lo.x), least_lane(box.lo.y)}, {greatest_lane(box.hi.x), greatest_lane(box.hi.y)}};
}

// The lanes of `a` that meet `b`, as bits. Touching counts.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t overlap(BoundingBox<P> a, BoundingBox<float> b) {
  return lane_bits(a.lo.x <= b.hi.x && a.hi.x >= b.lo.x && a.lo.y <= b.hi.y && a.hi.y >= b.lo.y);
}

// Holds all that is within `reach` of the box, however a distance is rounded.
KOKKOS_FORCEINLINE_FUNCTION BoundingBox<float> grow(BoundingBox<float> box, float reach) {
  const float size = max(max(abs(box.lo.x), abs(box.lo.y)), max(abs(box.hi.x), abs(box.hi.y)));
  const float by = reach + 1e-6F * (reach + size);
  return {box.lo - Vec2{by, by}, box.hi + Vec2{by, by}};
}

// Bits [begin, end) of the lowest 16, for any begin and end.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t bits_between(int begin, int end) {
  const auto below = [](int bit) TRACKGEN_INLINE_LAMBDA { return (1U << min(max(bit, 0), int{max_lanes})) - 1; };
  return below(end) & ~below(begin);
}

constexpr std::size_t edge_index_bytes(int size) {
  return 4 * (Arena::bytes(size) + Arena::bytes(divide_up(size, max_lanes)));
}

// Bounding boxes of blocks of edges, which prune all-pairs tests without changing their result.
//
// A Loop gets blocks of 16 edges, and each edge's box is kept too. A Row can be of any length and
// comes without working memory, so it gets at most 256 blocks, which take 4 KiB.
template <class In>
class EdgeIndex {
  static constexpr bool keeps_edges = std::is_same_v<In, Loop>;
  static constexpr int most_row_blocks = 256;

 public:
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION EdgeIndex(const Team& team, Arena& arena, In loop)
      : loop_(loop),
        num_blocks_(divide_up(loop.size, block())),
        edges_(arena, keeps_edges ? loop.size : 0),
        blocks_(arena, num_blocks_) {
    using P = typename Team::Pack;
    // Empty boxes pad the last pack.
    for_each_pack(team, num_blocks_, [&](int b) TRACKGEN_INLINE_LAMBDA {
      blocks_.set(b, BoundingBox<P>{broadcast<P>({FLT_MAX, FLT_MAX}), broadcast<P>({-FLT_MAX, -FLT_MAX})});
    });
    // A team's threads share the edges, and not only the few blocks.
    constexpr bool edges_first = keeps_edges && Lanes<P>::count == 1;
    if constexpr (edges_first) {
      team.for_each(num_blocks_ * block(), [&](int i) TRACKGEN_INLINE_LAMBDA { edges_.set(i, edge_box<P>(loop, i)); });
    }
    team.for_each(num_blocks_, [&](int b) TRACKGEN_INLINE_LAMBDA {
      const int begin = b * block();
      BoundingBox<P> all = edge_box<P>(loop, begin);
      TRACKGEN_GPU_UNROLL(4)
      for (int i = 0; i < block(); i += Lanes<P>::count) {
        const BoundingBox<P> edges = edge_box<P>(loop, begin + i);
        if constexpr (keeps_edges && !edges_first) edges_.set(begin + i, edges);
        if (i > 0) all = join(all, edges);
      }
      blocks_.set(b, box_of_lanes(all));
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION In loop() const { return loop_; }

  template <class P = float>
  KOKKOS_FORCEINLINE_FUNCTION BoundingBox<P> edge(int i) const {
    if constexpr (keeps_edges) {
      return edges_.template at<P>(i);
    } else {
      return edge_box<P>(loop_, i);
    }
  }

  // A box around the pack of edges at i.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION BoundingBox<float> pack_box(int i) const {
    return Lanes<P>::count == block() ? blocks_.template at<float>(i / block()) : box_of_lanes(edge<P>(i));
  }

  // visit(begin), in ascending order, for each run of 16 edges from `first` on whose block meets `box`.
  template <class P, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_near_run(BoundingBox<float> box, int first, Visit visit) const {
    constexpr int width = Lanes<P>::count;
    const int first_block = first / block();
    TRACKGEN_GPU_UNROLL(1)
    for (int b = first_block / width * width; b < num_blocks_; b += width) {
      for (auto blocks = overlap(blocks_.template at<P>(b), box) & bits_between(first_block - b, width); blocks != 0;
           blocks &= blocks - 1) {
        for (int offset = 0; offset < block(); offset += max_lanes)
          visit((b + lowest_set_bit(blocks)) * block() + offset);
      }
    }
  }

  // visit(j), in ascending order, for each edge j >= first whose own box meets `box`.
  template <class P, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_near(BoundingBox<float> box, int first, Visit visit) const {
    constexpr int width = Lanes<P>::count;
    const auto edges_in_run = [&](int begin) TRACKGEN_INLINE_LAMBDA {
      std::uint32_t edges = 0;
      TRACKGEN_GPU_UNROLL(4)
      for (int i = 0; i < max_lanes; i += width) edges |= overlap(edge<P>(begin + i), box) << i;
      return edges;
    };
    if constexpr (keeps_edges && width >= 8) {
      // The end of each loop over bits is mispredicted, so a short polygon has few of them.
      if (loop_.size <= 128) {
        for (int begin = first / max_lanes * max_lanes; begin < loop_.size; begin += 64) {
          std::uint64_t edges = 0;
          for (int i = 0; i < 64; i += max_lanes)
            edges |= std::uint64_t{edges_in_run(min(begin + i, (num_blocks_ - 1) * max_lanes))} << i;
          edges &= ~std::uint64_t{0} << max(first - begin, 0) & ~std::uint64_t{0} >> max(begin + 64 - loop_.size, 0);
          for (; edges != 0; edges &= edges - 1) visit(begin + lowest_set_bit(edges));
        }
        return;
      }
    }
    for_each_near_run<P>(box, first, [&](int begin) TRACKGEN_INLINE_LAMBDA {
      for (auto edges = edges_in_run(begin) & bits_between(first - begin, loop_.size - begin); edges != 0;
           edges &= edges - 1)
        visit(begin + lowest_set_bit(edges));
    });
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int block() const {
    return keeps_edges ? max_lanes : max_lanes * divide_up(loop_.size, max_lanes * most_row_blocks);
  }

  class Boxes {
   public:
    KOKKOS_FORCEINLINE_FUNCTION Boxes(Arena& arena, int size)
        : lo_x_(arena.take<float>(size)),
          lo_y_(arena.take<float>(size)),
          hi_x_(arena.take<float>(size)),
          hi_y_(arena.take<float>(size)) {}

    template <class P>
    KOKKOS_FORCEINLINE_FUNCTION BoundingBox<P> at(int i) const {
      return {{load<P>(lo_x_, i), load<P>(lo_y_, i)}, {load<P>(hi_x_, i), load<P>(hi_y_, i)}};
    }

    template <class P>
    KOKKOS_FORCEINLINE_FUNCTION void set(int i, BoundingBox<P> box) const {
      store(lo_x_, i, box.lo.x);
      store(lo_y_, i, box.lo.y);
      store(hi_x_, i, box.hi.x);
      store(hi_y_, i, box.hi.y);
    }

   private:
    Span<float> lo_x_;
    Span<float> lo_y_;
    Span<float> hi_x_;
    Span<float> hi_y_;
  };

  In loop_;
  int num_blocks_;
  Boxes edges_;
  Boxes blocks_;
};

// The lanes i of a pack that lie more than `band` steps from j, both ways round a loop of `size` points.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION auto beyond_band(P i, int j, int band, int size) {
  const P apart = abs(i - static_cast<float>(j));
  return apart > static_cast<float>(band) && apart < static_cast<float>(size - band);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
