#pragma once

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/env/loop.hpp>

#include "generators/power.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {
namespace repulsion {

// The loop always grows inside a wall of this radius, and is scaled afterwards.
inline constexpr float wall_radius = 1.716F;

// The wall and the discs are rings of mass. Each piece of a ring has the potential mass / distance^falloff,
// and a closed form stands for their sum:
//
//   wall   mass R^(falloff - 2) / (R^2 - |x|^2)^(falloff - 1)
//   disc   mass / (|x - centre|^2 - radius^2)^(falloff / 2)
struct Obstacles {
  static constexpr float disc_density = 0.25F;  // the wall's is 1

  // The push stops growing at this difference of squares. A step is scaled by its largest move, so one point
  // at a rim would otherwise hold all the others still.
  static constexpr float least_gap = 0.05F;

  Loop centres;
  Span<float> radii;
  int discs;

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> gradient(BasicVec2<P> point, int falloff) const {
    const auto nearness = [](P gap) TRACKGEN_INLINE_LAMBDA { return 1.0F / max(gap, P(least_gap)); };
    const float wall = 2 * two_pi * static_cast<float>(falloff - 1) * whole_power(float{wall_radius}, falloff - 1);
    auto sum = (wall * whole_power(nearness(wall_radius * wall_radius - squared_length(point)), falloff)) * point;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < discs; ++k) {
      const float radius = radii[k];
      const auto away = point - broadcast<P>(centres.at(k));
      const float disc = disc_density * two_pi * static_cast<float>(falloff) * radius;
      sum = sum - (disc * half_power(nearness(squared_length(away) - radius * radius), falloff + 2)) * away;
    }
    return sum;
  }
};

struct ObstacleRanges {
  int count_min = 8;
  int count_max = 12;
  float radius_min_frac = 0.02F;
  float radius_max_frac = 0.045F;
};

constexpr std::size_t obstacles_bytes(int most_discs) { return loop_bytes(most_discs) + Arena::bytes(most_discs); }

// Discs at equal angles, between the starting circle and the wall. The result stays in the caller's arena.
template <class Team>
KOKKOS_FUNCTION Obstacles place_obstacles(const Team& team, Arena& arena, std::uint32_t seed, ObstacleRanges ranges,
                                          float start_radius) {
  Obstacles obstacles{take_loop(arena, ranges.count_max), arena.take<float>(ranges.count_max), 0};
  obstacles.discs = team.broadcast([&] {
    RandomStream stream(seed, 6247, 23);
    const int count = ranges.count_min + stream.pick(ranges.count_max - ranges.count_min + 1);
    const float phase = stream.uniform();
    int placed = 0;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < count; ++k) {
      const float radius = wall_radius * stream.between(ranges.radius_min_frac, ranges.radius_max_frac);
      const float nearest = start_radius + radius + 0.05F * wall_radius;
      const float farthest = 0.9F * wall_radius;
      if (nearest > farthest) continue;
      const float turn = phase + static_cast<float>(k) / static_cast<float>(count);
      obstacles.centres.set(placed, stream.between(nearest, farthest) * direction(two_pi * turn));
      obstacles.radii[placed++] = radius;
    }
    return placed;
  });
  return obstacles;
}

}  // namespace repulsion
}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
