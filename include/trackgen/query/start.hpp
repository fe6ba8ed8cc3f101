#pragma once

#include <trackgen/detail/core/random.hpp>
#include <trackgen/query/localize.hpp>

namespace trackgen {

enum class StartKind : std::int32_t {
  grid,   ///< car 0 on the start line, and the others behind it, left and right in turn
  random  ///< evenly around the lap, from a random place
};

struct Start {
  StartKind kind = StartKind::grid;
  float gap = 0.75F;     ///< from car to car on a grid, in widths of the road at the start line
  float lateral = 0.4F;  ///< the share of a side's width that a car stands off the centre, or at most; a lone car on a
                         ///< grid does not
  float heading = 0;     ///< the greatest heading error of a random start
};

namespace detail {
inline namespace TRACKGEN_ISA {

// The arc length, lateral offset and heading error of a start, `shift` further on, and the share `inward` of the way to
// the middle of the road.
KOKKOS_FORCEINLINE_FUNCTION Location start_location(const TrackView& track, Start start, int car, int cars,
                                                    std::uint32_t seed, float shift = 0, float inward = 0) {
  const auto uniform = [&](int draw) TRACKGEN_INLINE_LAMBDA {
    return static_cast<float>(hash32(hash32(seed) + static_cast<std::uint32_t>(draw + 1) * 0x9E3779B9U) >> 8U) *
           0x1p-24F;
  };
  const bool on_grid = start.kind == StartKind::grid;
  const float share = track.length() / static_cast<float>(cars);
  const float gap = on_grid ? min(start.gap * (track.left_width(0) + track.right_width(0)), share) : share;
  const float arclength =
      track.wrap((on_grid ? 0 : uniform(0) * track.length()) - static_cast<float>(car) * gap + shift);
  const float side = !on_grid ? 2 * uniform(2 * car + 1) - 1 : cars == 1 ? 0.0F : car % 2 == 0 ? 1.0F : -1.0F;
  const Station s = track.station(arclength);
  const float left = s.mix(track.left_width(s.segment), track.left_width(s.next));
  const float right = s.mix(track.right_width(s.segment), track.right_width(s.next));
  const float lateral = side * start.lateral * (side > 0 ? left : right);
  return {arclength,
          lateral + inward * ((left - right) / 2 - lateral),
          on_grid ? 0 : (2 * uniform(2 * car + 2) - 1) * start.heading,
          s.segment,
          0,
          track.stamp()};
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// For one of an env's cars, which must all be given the same seed.
KOKKOS_FORCEINLINE_FUNCTION Pose start_pose(const TrackView& track, Start start, int car, int cars,
                                            std::uint32_t seed) {
  const Location at = track.ok() ? detail::start_location(track, start, car, cars, seed) : Location{};
  return place(track, at.arclength, at.lateral, at.heading_error);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
