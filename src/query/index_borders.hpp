#pragma once

#include <trackgen/query/border_index.hpp>

#include "ops/per_env.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

struct IndexBorders {
  IndexRows rows;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int env) const {
    const TrackView track(rows.tracks, env);
    team.single([&] { rows.stamps[env] = track.ok() ? track.stamp() : std::int64_t{-1}; });
    team.for_each(BlockBounds::count_for(track.count()) * BlockBounds::lanes, [&](int index) {
      // A box that is inside out stands for no block.
      Vec2 low{greatest_length, greatest_length};
      Vec2 high = -1.0F * low;
      const int first = index * BorderBlock::stations;
      const int last = min(first + BorderBlock::stations, track.count());
      for (int lane = 0; lane < BorderBlock::lanes && first < last; ++lane) {
        const auto side = lane < 8 ? track.left() : track.right();
        // A short block's spare lanes have no length.
        Vec2 start = side.at(min(first + lane % 8, last));
        Vec2 end = side.at(min(first + lane % 8 + 1, last));
        if (lane % 8 == 7) {
          start = track.left().at(lane < 8 ? first : last);
          end = track.right().at(lane < 8 ? first : last);
        }
        BorderBlock& block = rows.blocks_of(env)[index];
        block.start_x[lane] = start.x;
        block.start_y[lane] = start.y;
        block.end_x[lane] = end.x;
        block.end_y[lane] = end.y;
        low = {min(low.x, min(start.x, end.x)), min(low.y, min(start.y, end.y))};
        high = {max(high.x, max(start.x, end.x)), max(high.y, max(start.y, end.y))};
      }
      BlockBounds& bounds = rows.bounds_of(env)[index / BlockBounds::lanes];
      const int lane = index % BlockBounds::lanes;
      bounds.low_x[lane] = low.x;
      bounds.low_y[lane] = low.y;
      bounds.high_x[lane] = high.x;
      bounds.high_y[lane] = high.y;
    });
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
