#pragma once

// The ground around a road, for a HeightField and for the exports.

#include <trackgen/detail/query/straights.hpp>
#include <trackgen/query/surface.hpp>

#include "query/border_distance.hpp"
#include "query/membrane.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The piece that surface() extends to a point beside the road, of the stretch around this one. Inside a hairpin, going
// downhill could end on its other leg.
TRACKGEN_OUT_OF_LINE int piece_nearest(const TrackView& track, Vec2 point, int piece) {
  const float around = 2 * (road_width(track, piece) + length(point - track.point(piece)));
  const int steps = static_cast<int>(min(around / track.length(), 0.1F) * static_cast<float>(track.count()));
  const int stride = 1 + steps / 8;
  int nearest = piece;
  for (int k = -steps; k <= steps; k += stride) {
    const int i = segment_after(piece, static_cast<float>(k), track.count());
    if (squared_length(point - track.point(i)) < squared_length(point - track.point(nearest))) nearest = i;
  }
  return piece_beside(track, point, descend(track, {point, 0}, nearest).segment);
}

// Holds the nodes of row y that are within a texel of the road, along both axes. So a texel that the road touches has
// four of them. Where two stretches claim a node, the lower one has it, unless it lies on the other and that is no
// bridge.
KOKKOS_INLINE_FUNCTION void hold_road(const TrackView& track, Lattice lattice, const Membrane& ground, int y) {
  const float north = lattice.at(0.0F, static_cast<float>(y)).y;
  const auto side_of = [&](int cut) TRACKGEN_INLINE_LAMBDA {
    const float one = track.left().points[cut].y - north;
    const float other = track.right().points[cut].y - north;
    return min(one, other) > lattice.step.y ? 1 : max(one, other) < -lattice.step.y ? -1 : 0;
  };
  const auto column_at = [&](float x) {
    return static_cast<int>(
        floor(clamp((x - lattice.origin.x) / lattice.step.x, -2, static_cast<float>(ground.width))));
  };
  ground.release_row(y);
  TRACKGEN_GPU_UNROLL(1)
  for (int round = 0; round < (track.crosses() ? 1 : 2); ++round) {
    for (int piece = 0, before = side_of(0); piece < track.count(); ++piece) {
      const int next = track.next(piece);
      const int after = side_of(next);
      const bool is_clear = before * after > 0;
      before = after;
      if (is_clear) continue;
      const Vec2 corners[] = {track.right().points[piece], track.right().points[next], track.left().points[next],
                              track.left().points[piece]};
      const int first = column_at(min(min(corners[0].x, corners[1].x), min(corners[2].x, corners[3].x))) - 1;
      const int last = column_at(max(max(corners[0].x, corners[1].x), max(corners[2].x, corners[3].x))) + 1;
      for (int x = max(first, 0); x <= min(last, ground.width - 1); ++x) {
        const Vec2 node = lattice.at(static_cast<float>(x), static_cast<float>(y));
        bool is_on = true;
        bool is_near = true;
        for (int k = 0; k < 4; ++k) {
          const Vec2 edge = corners[(k + 1) % 4] - corners[k];
          const float inside = cross(edge, node - corners[k]);
          is_on = is_on && inside >= 0;
          is_near = is_near && inside >= -(abs(edge.y) * lattice.step.x + abs(edge.x) * lattice.step.y);
        }
        if (round == 0 ? !is_near : !is_on) continue;
        const float height = height_on(track, is_on ? piece : piece_nearest(track, node, piece), node);
        ground.hold(x, y, round == 0 && ground.holds(x, y) ? min(height, ground.row(y)[x]) : height);
      }
    }
  }
}

// Node (x, y) lies at lattice.at(x, y). The track is ok().
template <class Team>
KOKKOS_FUNCTION void bake_terrain(const Team& team, const TrackView& track, Lattice lattice,
                                  const MembraneSolver& solver) {
  const Membrane& ground = solver.finest();
  team.for_each(ground.height,
                [&](int y) { track.has_heights() ? hold_road(track, lattice, ground, y) : ground.release_row(y); });
  if (track.has_heights()) solver.solve(team);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
