#pragma once

#include <trackgen/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Centres the loop's bounding box on the origin, and scales its longer side to `extent`.
template <class Team>
KOKKOS_FUNCTION void normalize_extent(const Team& team, Loop loop, float extent) {
  using P = typename Team::Pack;
  const auto bound = [&](auto op, Span<float> axis) TRACKGEN_INLINE_LAMBDA {
    return reduce_packs(team, op, loop.size, [&](int i) TRACKGEN_INLINE_LAMBDA { return load<P>(axis, i); });
  };
  const Vec2 lo{bound(Min{}, loop.x), bound(Min{}, loop.y)};
  const Vec2 hi{bound(Max{}, loop.x), bound(Max{}, loop.y)};
  const auto centre = broadcast<P>(0.5F * (lo + hi));
  const P factor = extent / max(max(hi.x - lo.x, hi.y - lo.y), 1e-8F);
  fill_packs(team, loop, [&](int i) TRACKGEN_INLINE_LAMBDA { return factor * (loop.at<P>(i) - centre); });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
