#pragma once

#include <trackgen/query/distance_field.hpp>

#include "ops/per_env.hpp"
#include "query/border_distance.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

struct BakeDistance {
  FieldRows field;
  TrackRows tracks;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int env) const {
    using P = typename Team::Pack;
    const TrackView track(tracks, env);
    const int count = track.count();
    const int width = field.layout.size[0];
    const int height = field.layout.size[1];
    const Rows<float> texels{reinterpret_cast<float*>(field.layout.texels), width * height};
    if (!track.ok()) {
      team.single([&] {
        field.frames[env] = {{0, 0}, {1, 1}};
        field.sources[env] = {tracks, 0};
      });
      return texels.pad(team, env, 0, NAN);
    }
    const Row<const Vec2> one = track.left();
    const Row<const Vec2> other = track.right();
    const auto bound = [&](auto op) TRACKGEN_INLINE_LAMBDA {
      using Op = decltype(op);
      return Vec2{reduce_packs(team, op, count, [&](int i) { return Op::join(one.at<P>(i).x, other.at<P>(i).x); }),
                  reduce_packs(team, op, count, [&](int i) { return Op::join(one.at<P>(i).y, other.at<P>(i).y); })};
    };
    const Vec2 lo = bound(Min{});
    const Vec2 size = bound(Max{}) - lo;
    const float rim = field.margin * max(size.x, size.y);
    const Lattice lattice{
        lo - Vec2{rim, rim},
        {(size.x + 2 * rim) / static_cast<float>(width), (size.y + 2 * rim) / static_cast<float>(height)}};
    const float narrowest =
        reduce_packs(team, Min{}, count, [&](int i) { return length(one.at<P>(i) - other.at<P>(i)); });
    team.single([&] {
      field.frames[env] = {lattice.origin, lattice.step};
      field.sources[env] = {tracks, 4 * max(lattice.step.x, lattice.step.y) <= narrowest ? track.stamp() : 0};
    });

    // A tile shares one search among its texels. A GPU's thread keeps its tile in registers.
    constexpr int lanes = Lanes<P>::count;
    constexpr int columns = lanes > 1 ? 16 : 4;
    constexpr int rows = lanes > 1 ? 8 : 4;
    const int across = divide_up(width, columns);
    team.for_each(across * divide_up(height, rows), [&](int index) {
      const int x = index % across * columns;
      const int y = index / across * rows;
      const DistanceTile<P, columns, rows> tile(one, other, lattice,
                                                {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
      for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; column += lanes) {
          if (y + row < height && x + column < width)
            store_before(texels.span(env).from((y + row) * width), x + column, width, tile.at(column, row));
        }
      }
    });
    if (!track.crosses()) return;
    team.for_each(width * height, [&](int k) {
      const int y = k / width;
      ignore_other_branch(one, other, lattice.at(static_cast<float>(k % width) + 0.5F, static_cast<float>(y) + 0.5F),
                          texels.span(env)[k]);
    });
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
