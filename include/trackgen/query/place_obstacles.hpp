#pragma once

#include <trackgen/detail/core/random.hpp>
#include <trackgen/query/localize.hpp>
#include <trackgen/query/shapes.hpp>

namespace trackgen {

/// The defaults suit an F1TENTH car, in metres.
struct ObstacleRules {
  float radius = 0.15F;
  float passage = 0.62F;  ///< is left free beside each obstacle, and between any two
  float start_gap = 3;    ///< between an obstacle and the middle of a car that starts
};

namespace detail {

inline constexpr int max_obstacles = 1024;

struct RoadPlace {
  float arclength = 0;
  float lateral = 0;
};

inline namespace TRACKGEN_ISA {

KOKKOS_FORCEINLINE_FUNCTION float distance_to(Row<const Vec2> polygon, Vec2 point) {
  using P = HostPack;
  P square = FLT_MAX;
  for_each_segment<P>(polygon, [&](const SegmentPack<P>& pack) TRACKGEN_INLINE_LAMBDA {
    square = min(square, squared_distance_to_segment(broadcast<P>(point) - pack.start, pack.end - pack.start));
  });
  return sqrt(least_lane(square));
}

// The gap between a disc and the nearest of some others.
KOKKOS_FORCEINLINE_FUNCTION float gap_to(const Disc* others, int count, Disc disc) {
  float gap = FLT_MAX;
  for (int k = 0; k < count; ++k) {
    if (is_usable(others[k])) gap = min(gap, length(others[k].center - disc.center) - others[k].radius - disc.radius);
  }
  return gap;
}

// Obstacles that are each a passage from one border, and a passage from each other, cannot bar the road. One is never
// on a bridge, where a car of the other level would meet it. `places` is optional.
template <class IsAllowed>
KOKKOS_FORCEINLINE_FUNCTION int draw_obstacles(const TrackView& track, ObstacleRules rules, std::uint32_t seed,
                                               Disc* out, RoadPlace* places, int count, IsAllowed is_allowed) {
  constexpr int tries = 64;
  RandomStream random(seed, 6151, 97);
  int placed = 0;
  for (int k = 0; k < count && track.ok(); ++k) {
    TRACKGEN_GPU_UNROLL(1)
    for (int attempt = 0; attempt < tries; ++attempt) {
      const float arclength = track.wrap(random.uniform() * track.length());
      const Station at = track.station(arclength);
      const float left = at.mix(track.left_width(at.segment), track.left_width(at.next));
      const float right = at.mix(track.right_width(at.segment), track.right_width(at.next));
      const float lateral = random.between(rules.radius - right, left - rules.radius);
      const Disc disc{position_at(track, at, lateral), rules.radius};
      if (left + right < 2 * rules.radius + rules.passage || gap_to(out, placed, disc) < rules.passage ||
          !is_allowed(disc))
        continue;
      const float to_left = distance_to(track.left(), disc.center) - rules.radius;
      const float to_right = distance_to(track.right(), disc.center) - rules.radius;
      if (min(to_left, to_right) < 0 || max(to_left, to_right) < rules.passage) continue;
      int levels = 0;
      if (track.crosses()) for_each_branch(track.left(), track.right(), disc.center, no_piece, [&](int) { ++levels; });
      if (levels > 1 || piece_under(track, disc.center, at.segment) == no_piece) continue;
      if (places != nullptr) places[placed] = {arclength, lateral};
      out[placed++] = disc;
      break;
    }
  }
  for (int k = placed; k < count; ++k) out[k] = {{NAN, NAN}, NAN};
  return placed;
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Draws up to `count` discs on the road, clear of the start line, and returns how many found room. The rest are NaN.
KOKKOS_INLINE_FUNCTION int place_obstacles(const TrackView& track, ObstacleRules rules, std::uint32_t seed, Disc* out,
                                           int count) {
  return detail::draw_obstacles(track, rules, seed, out, nullptr, count, [&](Disc disc) {
    return detail::length(disc.center - track.point(0)) >= rules.start_gap + disc.radius;
  });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
