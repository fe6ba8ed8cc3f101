#pragma once

#include <trackgen/detail/env/thickness.hpp>
#include <trackgen/pipeline/draft.hpp>

namespace trackgen::detail {

// The tests that every valid track passes. No later stage can change the road.
class CheckRoad {
 public:
  static constexpr const char* name = "check_road";
  static constexpr StageKind kind = StageKind::road;
  using Params = NoParams;

  CheckRoad() = default;
  CheckRoad(const StageSetup& setup, const Params& /*params*/) : max_points_(setup.max_points()) {
    const RoadPlan& plan = Access::parts(setup).largest;
    max_test_points_ = points_for(plan.max_length, plan.test_spacing());
  }

  std::size_t arena_bytes() const {
    return 2 * loop_bytes(max_test_points_) + walk_bytes + thickness_bytes(max(max_test_points_, max_points_)) +
           border_meetings_bytes(max_points_);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, Draft& draft) const {
    DraftState& state = Access::inner(draft);
    Road& road = state.road;
    const int bridges = state.plan.has_bridge ? 1 : 0;
    if (max(road.turns, -road.turns) != 1 - bridges) return state.fail(TrackStatus::tangled);
    // Thickness has no meaning on a bridge. Only a circuit has one, and that is drawn with room to spare.
    if (bridges == 0 && !is_thick(team, arena, state)) return state.fail(TrackStatus::too_thin);
    if (borders_fold(team, road.borders)) return state.fail(TrackStatus::borders_fold);
    const BorderMeetings meetings = border_meetings(team, arena, road.borders, bridges);
    if (!meetings.are_as_expected) return state.fail(TrackStatus::borders_touch);
    for (int k = 0; k < 2; ++k) road.passes[k] = meetings.edges[k];
    // A corner that would fold a finely sampled border fails at every spacing, so that all keep the same road.
    if (state.curve.tightest > 0.97F) state.fail(TrackStatus::too_thin);
  }

 private:
  // Thickness is defined at the test spacing. It holds for the output too, unless that is much finer.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static bool is_thick(const Team& team, Arena arena, const DraftState& state) {
    const Road& road = state.road;
    const float half_width = state.plan.half_width;
    if (const int count = points_for(state.curve.length, state.plan.test_spacing()); count != road.center.size) {
      Arena rest = arena;
      const Loop test = take_loop(rest, count);
      state.curve.sample(team, rest, test);
      const Loop sides = state.half_widths_at(team, rest, road.reversed, count);
      if (!thick_enough(team, rest, test, state.curve.length, half_width, sides)) return false;
    }
    const bool much_finer = state.plan.spacing() < 0.49F * half_width;
    return much_finer || thick_enough(team, arena, road.center, road.arc.perimeter, half_width, road.half_widths);
  }

  template <class Team>
  KOKKOS_FUNCTION static bool thick_enough(const Team& team, Arena arena, Loop loop, float length, float half_width,
                                           Loop sides) {
    constexpr float enough = 0.98F;
    const float edge = length / static_cast<float>(loop.size);
    if (sides.size > 0) return is_thick_everywhere(team, arena, loop, edge, sides, enough);
    return thickness(team, arena, loop, neighbour_band(half_width, edge), enough * half_width) >= enough * half_width;
  }

  int max_points_ = 0;
  int max_test_points_ = 0;
};

}  // namespace trackgen::detail
