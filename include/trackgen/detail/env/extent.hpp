#pragma once

#include <trackgen/detail/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The longer side of a centerline's bounding box at scale 1, for the generators that fit it.
inline constexpr float target_extent = 1.44F;

// Centres the loop's bounding box on the origin, and scales its longer side to `extent`. A NaN
// coordinate is left out of the box.
template <class Team, class InOut>
KOKKOS_FUNCTION void normalize_extent(const Team& team, InOut loop, float extent) {
  using P = typename Team::Pack;
  const auto bound = [&](auto op) TRACKGEN_INLINE_LAMBDA {
    return Vec2{
        reduce_packs(team, op, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA { return loop.template at<P>(i).x; }),
        reduce_packs(team, op, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA { return loop.template at<P>(i).y; })};
  };
  const Vec2 lo = bound(Min{});
  const Vec2 hi = bound(Max{});
  const auto centre = broadcast<P>(0.5F * (lo + hi));
  const P factor = extent / max(max(hi.x - lo.x, hi.y - lo.y), 1e-8F);
  fill_packs(team, loop, [&](int i) TRACKGEN_INLINE_LAMBDA { return factor * (loop.template at<P>(i) - centre); });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
