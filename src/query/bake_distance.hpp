#pragma once

#include <trackgen/query/distance_field.hpp>

#include "query/field_frame.hpp"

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
    const Rows<float> texels = texels_of(field);
    if (!track.ok()) return clear_field(team, field, tracks, env);
    const Row<const Vec2> one = track.left();
    const Row<const Vec2> other = track.right();
    const Lattice lattice = lattice_around(team, field, track);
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
