#pragma once

// What the bakes of all fields begin with.

#include <trackgen/detail/query/baked_field.hpp>

#include "ops/per_env.hpp"
#include "query/border_distance.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

KOKKOS_FORCEINLINE_FUNCTION Rows<float> texels_of(const FieldRows& field) {
  return {reinterpret_cast<float*>(field.layout.texels), field.layout.size[0] * field.layout.size[1]};
}

// For an env without a track.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION void clear_field(const Team& team, const FieldRows& field, const TrackRows& tracks,
                                             int env) {
  team.single([&] {
    field.frames[env] = {{0, 0}, {1, 1}};
    field.sources[env] = {tracks, 0};
  });
  texels_of(field).pad(team, env, 0, NAN);
}

// The texels' corners.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION Lattice lattice_around(const Team& team, const FieldRows& field, const TrackView& track) {
  using P = typename Team::Pack;
  const Row<const Vec2> one = track.left();
  const Row<const Vec2> other = track.right();
  const auto bound = [&](auto op) TRACKGEN_INLINE_LAMBDA {
    using Op = decltype(op);
    return Vec2{reduce_packs(team, op, one.size, [&](int i) { return Op::join(one.at<P>(i).x, other.at<P>(i).x); }),
                reduce_packs(team, op, one.size, [&](int i) { return Op::join(one.at<P>(i).y, other.at<P>(i).y); })};
  };
  const Vec2 lo = bound(Min{});
  const Vec2 size = bound(Max{}) - lo;
  const float rim = field.margin * max(size.x, size.y);
  return {lo - Vec2{rim, rim},
          {(size.x + 2 * rim) / static_cast<float>(field.layout.size[0]),
           (size.y + 2 * rim) / static_cast<float>(field.layout.size[1])}};
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
