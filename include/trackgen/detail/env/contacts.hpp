#pragma once

#include <trackgen/detail/env/edge_index.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// For each point of a loop, the first few points of other stretches that are within reach.
//
// A pack shares one list, whose entries say which lanes they belong to. So a step over the list is
// a broadcast and not a gather, and yet each point sees the same contacts whatever the pack's width.
template <class P>
class Contacts {
 public:
  static constexpr int per_point = 12;

  static constexpr std::size_t bytes(int size) {
    return Arena::bytes(size) + (width > 1 ? 2 : 1) * Arena::bytes(round_up(size, width) * slots);
  }

  KOKKOS_FORCEINLINE_FUNCTION Contacts(Arena& arena, int size)
      : packs_(divide_up(size, width)),
        counts_(arena.take<int>(packs_)),
        points_(arena.take<int>(round_up(size, width) * slots)),
        lanes_(arena.take<std::uint32_t>(width > 1 ? round_up(size, width) * slots : 0)) {}

  // reach_of(i, j) is the reach from the pack at i to point j, and at most `farthest`.
  template <class Team, class Reach>
  KOKKOS_FUNCTION void find(const Team& team, Arena arena, Loop loop, int band, float farthest, Reach reach_of) const {
    const EdgeIndex index(team, arena, loop);
    for_each_pack(team, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const auto points = loop.at<P>(i);
      const P lanes = lane_index<P>(i);
      P room = select(lanes_before<P>(i, loop.size), P(float{per_point}), P(0.0F));
      int count = 0;
      index.template for_each_near<P>(
          grow(index.template pack_box<P>(i), farthest), 0, [&](int j) TRACKGEN_INLINE_LAMBDA {
            const auto reach = reach_of(i, j);
            const auto near = squared_length(points - broadcast<P>(loop.at(j))) < reach * reach &&
                              beyond_band(lanes, j, band, loop.size) && room > 0.0F;
            // Written in any case, because a branch here is mispredicted half the time.
            room = select(near, room - 1.0F, room);
            points_[slot(i, count)] = j;
            if constexpr (width > 1) lanes_[slot(i, count)] = lane_bits(near);
            count += any_lane(near) ? 1 : 0;
          });
      counts_[i / width] = count;
    });
  }

  // visit(j, lanes) for the contacts of the pack at i, in ascending order of j.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(int i, Visit visit) const {
    TRACKGEN_GPU_UNROLL(2)
    for (int k = 0, count = counts_[i / width]; k < count; ++k) {
      visit(points_[slot(i, k)], Lanes<P>::mask(width > 1 ? lanes_[slot(i, k)] : 1U));
    }
  }

 private:
  static constexpr int width = Lanes<P>::count;
  static constexpr int slots = per_point + 1;

  // A pack's entries are adjacent for a CPU's cache; single points' are interleaved for a GPU's.
  KOKKOS_FORCEINLINE_FUNCTION int slot(int i, int k) const { return width > 1 ? i * slots + k : k * packs_ + i; }

  int packs_;
  Span<int> counts_;
  Span<int> points_;
  Span<std::uint32_t> lanes_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
