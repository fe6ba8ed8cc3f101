#pragma once

#include <trackgen/detail/core/across_lanes.hpp>
#include <trackgen/detail/env/edge_index.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline constexpr int contacts_per_point = 12;

template <class P>
struct OnePoint {
  int j;

  KOKKOS_FORCEINLINE_FUNCTION P operator()(Span<float> values) const { return values[j]; }
};

// For each point of a loop, the first few points of other stretches that are within reach. A contact is handed over as
// a function pick(values), which gives each lane the value of its other point.
//
// A pack shares one list, whose entries say which lanes they belong to. So a step over the list is
// a broadcast and not a gather, and yet each point sees the same contacts whatever the pack's width.
template <class P>
class Contacts {
 public:
  static constexpr std::size_t bytes(int size) {
    return Arena::bytes(size) + (width > 1 ? 2 : 1) * Arena::bytes(round_up(size, width) * slots);
  }

  KOKKOS_FORCEINLINE_FUNCTION Contacts(Arena& arena, int size)
      : packs_(divide_up(size, width)),
        counts_(arena.take<int>(packs_)),
        points_(arena.take<int>(round_up(size, width) * slots)),
        lanes_(arena.take<std::uint32_t>(width > 1 ? round_up(size, width) * slots : 0)) {}

  // reach_of(i, pick) is the reach from the pack at i to a point, and at most `farthest`.
  template <class Team, class Reach>
  KOKKOS_FUNCTION void find(const Team& team, Arena arena, Loop loop, int band, float farthest, Reach reach_of) const {
    const EdgeIndex index(team, arena, loop);
    for_each_pack(team, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const auto points = loop.at<P>(i);
      const P lanes = lane_index<P>(i);
      P room = select(lanes_before<P>(i, loop.size), P(float{contacts_per_point}), P(0.0F));
      int count = 0;
      index.template for_each_near<P>(
          grow(index.template pack_box<P>(i), farthest), 0, [&](int j) TRACKGEN_INLINE_LAMBDA {
            const auto reach = reach_of(i, OnePoint<P>{j});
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

  // visit(pick, lanes) for the contacts of the pack at i. Each lane meets its own in ascending order.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(int i, Visit visit) const {
    TRACKGEN_GPU_UNROLL(2)
    for (int k = 0, count = counts_[i / width]; k < count; ++k) {
      visit(OnePoint<P>{points_[slot(i, k)]}, Lanes<P>::mask(width > 1 ? lanes_[slot(i, k)] : 1U));
    }
  }

 private:
  static constexpr int width = Lanes<P>::count;
  static constexpr int slots = contacts_per_point + 1;

  // A pack's entries are adjacent for a CPU's cache; single points' are interleaved for a GPU's.
  KOKKOS_FORCEINLINE_FUNCTION int slot(int i, int k) const { return width > 1 ? i * slots + k : k * packs_ + i; }

  int packs_;
  Span<int> counts_;
  Span<int> points_;
  Span<std::uint32_t> lanes_;
};

#ifdef TRACKGEN_HAS_MASKS

// Few of 16 lanes share a contact. There an entry is instead a window of two packs, from which each
// lane has another point or none.
template <>
class Contacts<SimdPack> {
  using P = SimdPack;
  static constexpr int width = Lanes<P>::count;
  static constexpr int window = 2 * width;
  static constexpr int words = 1 + width / 4;  // of an entry: the window's start, and a byte for each lane

  static constexpr int pack_words(int size) {
    return words * contacts_per_point * min(divide_up(size, window), int{width});
  }

 public:
  static constexpr std::size_t bytes(int size) {
    return Arena::bytes(divide_up(size, width)) + Arena::bytes(divide_up(size, width) * pack_words(size));
  }

  TRACKGEN_SIMD_INLINE Contacts(Arena& arena, int size)
      : pack_words_(pack_words(size)),
        ends_(arena.take<int>(divide_up(size, width))),
        entries_(arena.take<int>(divide_up(size, width) * pack_words_)) {}

  template <class Team, class Reach>
  void find(const Team& team, Arena arena, Loop loop, int band, float farthest, Reach reach_of) const {
    const EdgeIndex index(team, arena, loop);
    for_each_pack(team, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const auto points = loop.at<P>(i);
      const simd::Ints own = xsimd::to_int(lane_index<P>(i).lanes);
      simd::Ints minus_room(-contacts_per_point);
      int end = i / width * pack_words_;
      const int crowded = end + contacts_per_point * words;  // Before that, every lane has room.
      int start = 0;
      simd::Ints near(0);  // a bit for each point of the window at `start`
      const auto list_window = [&]() TRACKGEN_INLINE_LAMBDA {
        const simd::Ints neighbours((1 << (2 * band + 1)) - 1);
        const simd::Ints first = own - simd::Ints(band + start);
        near = near & ~(simd::shift(neighbours, first) | simd::shift(neighbours, first + simd::Ints(loop.size)) |
                        simd::shift(neighbours, first - simd::Ints(loop.size)));
        for (near = simd::keep_where(lanes_before<P>(i, loop.size).lanes, near);; end += words) {
          if (end >= crowded) near = simd::keep_where(simd::is_negative(minus_room), near);
          if (!simd::any_bit(near)) break;
          const simd::Ints lanes = simd::take_lowest_bits(near);
          minus_room = simd::add_where(~simd::is_negative(lanes), minus_room, 1);
          entries_[end] = start;
          simd::store_bytes(entries_.run(end + 1, words - 1), lanes);
        }
      };
      index.template for_each_near_run<P>(
          grow(index.template pack_box<P>(i), farthest), 0, [&](int begin) TRACKGEN_INLINE_LAMBDA {
            if (begin >= start + window) {
              list_window();
              start = begin / window * window;
            }
            simd::Ints bits(0);
            for (int k = 0; k < max_lanes; ++k) {
              const auto reach = reach_of(i, OnePoint<P>{begin + k});
              bits = simd::add_where((squared_length(points - broadcast<P>(loop.at(begin + k))) < reach * reach).lanes,
                                     bits, 1 << k);
            }
            near = near | (bits & simd::Ints(static_cast<int>(bits_between(0, loop.size - begin)))) << (begin - start);
          });
      list_window();
      ends_[i / width] = end;
    });
  }

  template <class Visit>
  TRACKGEN_SIMD_INLINE void for_each(int i, Visit visit) const {
    for (int entry = i / width * pack_words_, end = ends_[i / width]; entry < end; entry += words) {
      const int start = entries_[entry];
      const simd::Ints lanes = simd::load_bytes(entries_.run(entry + 1, words - 1));
      const auto pick = [&](Span<float> values) TRACKGEN_INLINE_LAMBDA {
        return permute(load<P>(values, start), load<P>(values, start + width), lanes);
      };
      visit(pick, !SimdMask{simd::is_negative(lanes)});
    }
  }

 private:
  int pack_words_;
  Span<int> ends_;
  Span<int> entries_;
};

#endif

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
