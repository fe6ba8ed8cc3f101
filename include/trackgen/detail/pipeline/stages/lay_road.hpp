#pragma once

#include <trackgen/pipeline/draft.hpp>

namespace trackgen::detail {

// Samples the curve at the spacing, turns it in the direction of travel, and gives it borders.
class LayRoad {
 public:
  static constexpr const char* name = "lay_road";
  static constexpr StageKind kind = StageKind::road;
  using Params = NoParams;

  LayRoad() = default;
  LayRoad(const StageSetup& setup, const Params& /*params*/)
      : num_channels_(Access::parts(setup).num_channels), has_heights_(Access::parts(setup).has_heights) {}

  static std::size_t arena_bytes() { return 0; }

  std::size_t kept_bytes(const StageSetup& setup) const {
    const int count = setup.max_points();
    return (has_heights_ ? 5 : 4) * loop_bytes(count) + resample_bytes(count) + Arena::bytes(num_channels_ * count);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, Draft& draft) const {
    DraftState& state = Access::inner(draft);
    const int count = points_for(state.curve.length, state.plan.spacing());
    if (count > state.plan.capacity) return state.fail(TrackStatus::over_capacity);
    if (count < 4) return state.fail(TrackStatus::too_short);
    Arena& arena = state.arena;
    Road& road = state.road;
    road.center = take_loop(arena, count);
    road.borders = {take_loop(arena, count), take_loop(arena, count)};
    state.curve.sample(team, arena, road.center);
    road.turns = whole_turns(team, road.center);
    road.reversed = state.plan.must_reverse(road.turns, draft.seed());
    const Loop sides = state.half_widths_at(team, arena, road.reversed, count, /*spare=*/road.borders.left);
    if (road.reversed) {
      reverse(team, road.center);
      if (sides.size > 0) reverse(team, sides);
    }
    road.half_widths = road.reversed ? Loop{sides.y, sides.x, sides.size} : sides;
    road.arc = arc_lengths(team, arena, road.center);
    inflate(team, road.center, state.plan.half_width, road.borders, road.half_widths);
    road.channels = arena.take<float>(num_channels_ * count);
    if (!has_heights_) return;
    road.heights = take_loop(arena, count);
    fill_packs(team, road.heights, [](int /*i*/) { return broadcast<typename Team::Pack>({0, 0}); });
  }

 private:
  // Keeps point 0 in its place.
  template <class Team>
  KOKKOS_FUNCTION static void reverse(const Team& team, Loop loop) {
    team.for_each((loop.size - 1) / 2, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const Vec2 early = loop.at(i + 1);
      loop.set(i + 1, loop.at(loop.size - 1 - i));
      loop.set(loop.size - 1 - i, early);
    });
    close(team, loop);
  }

  int num_channels_ = 0;
  bool has_heights_ = false;
};

}  // namespace trackgen::detail
