#pragma once

#include <trackgen/detail/env/row.hpp>
#include <trackgen/detail/pipeline/draft_state.hpp>
#include <trackgen/detail/track/track_rows.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

constexpr std::size_t store_road_bytes(int size) { return loop_bytes(size) + Arena::bytes(size); }

// Writes an attempt into its env's row, with whatever road it has.
template <class Team>
KOKKOS_FUNCTION void store_road(const Team& team, const DraftState& draft, const TrackRows& rows) {
  using P = typename Team::Pack;
  const Road& road = draft.road;
  const int env = draft.attempt.env;
  Arena arena = draft.arena;
  const Loop center = road.center;
  const int count = center.size;
  const Loop tangents = take_loop(arena, count);
  const Span<float> curvatures = arena.take<float>(count);
  for_each_pack(team, count, [&](int i) TRACKGEN_INLINE_LAMBDA {
    tangents.set(i, tangent_at<P>(center, i));
    store(curvatures, i, menger_curvature(center.at<P>(i - 1), center.at<P>(i), center.at<P>(i + 1)));
  });

  // Past the longer of the old and the new track, the row is NaN already.
  const int old_count = read_shared(team, rows.count[env]);
  const int stale = old_count - count;
  const auto pad = [&](auto* column, auto padding) TRACKGEN_INLINE_LAMBDA {
    const auto row = rows.row(column, env);
    team.for_each(max(stale, 0), [=](int i) TRACKGEN_INLINE_LAMBDA { row[count + i] = padding; });
  };
  const auto write = [&](float* column, auto value) TRACKGEN_INLINE_LAMBDA {
    for_each_pack(team, count,
                  [&](int i) TRACKGEN_INLINE_LAMBDA { store_before(rows.row(column, env), i, count, value(i)); });
    pad(column, NAN);
  };
  const auto write_loop = [&](Vec2* column, Loop loop) TRACKGEN_INLINE_LAMBDA {
    copy(team, loop, Row<Vec2>(rows.row(column, env).run(0, count), count));
    pad(column, Vec2{NAN, NAN});
  };
  write_loop(rows.center, center);
  write_loop(rows.left, road.borders.left);
  write_loop(rows.right, road.borders.right);
  write_loop(rows.tangent, tangents);
  write(rows.curvature, [=](int i) TRACKGEN_INLINE_LAMBDA { return load<P>(curvatures, i); });
  write(rows.arclength, [at = road.arc.at](int i) TRACKGEN_INLINE_LAMBDA { return load<P>(at, i); });
  const bool has_heights = road.heights.size > 0;
  // One flat track after another leaves the zeros where they are.
  const int kept = has_heights || rows.has_heights(env) ? 0 : min(count, old_count);
  team.for_each(max(count, old_count) - kept, [&](int k) TRACKGEN_INLINE_LAMBDA {
    const int i = kept + k;
    const Vec2 heights = i >= count ? Vec2{NAN, NAN} : has_heights ? road.heights.at(i) : Vec2{0, 0};
    rows.row(rows.elevation, env)[i] = heights.x;
    rows.row(rows.banking, env)[i] = heights.y;
  });
  TRACKGEN_GPU_UNROLL(1)
  for (int index = 0; index < rows.num_channels; ++index) {
    const bool made = road.has_channel(index);
    write(rows.channel(index), [=, values = road.channel(index)](int i)
                                   TRACKGEN_INLINE_LAMBDA { return made ? load_before<P>(values, i, count) : P(NAN); });
  }
  const float longest = reduce_packs(team, Max{}, count, [&](int i) { return squared_length(center.edge<P>(i)); });
  const float narrowest = reduce_packs(team, Min{}, count, [&](int i) {
    const auto at = center.at<P>(i);
    return min(squared_length(road.borders.left.at<P>(i) - at), squared_length(road.borders.right.at<P>(i) - at));
  });
  team.single([&] {
    rows.least_half_width[env] = count > 0 ? sqrt(narrowest) : 0;
    rows.longest_run[env] = sqrt(max(longest, 0.0F));
    rows.count[env] = count;
    rows.length[env] = road.arc.perimeter;
    rows.seed[env] = static_cast<std::int32_t>(draft.attempt.seed);
    rows.attempts[env] = draft.attempt.number;
    rows.status[env] = draft.status;
    rows.bridges[env] = draft.plan.has_bridge && draft.is_alive() ? 1 : 0;
    rows.take_fingerprint(env, has_heights);
  });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
