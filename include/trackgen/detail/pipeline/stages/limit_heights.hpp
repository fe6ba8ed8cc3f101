#pragma once

#include <trackgen/detail/env/profile.hpp>
#include <trackgen/detail/pipeline/bridge.hpp>
#include <trackgen/detail/pipeline/height_params.hpp>
#include <trackgen/pipeline/draft.hpp>

namespace trackgen::detail {

// Brings the elevation and the banking that were asked for within their limits, and raises a bridge. docs/heights.md
// explains the method.
class LimitHeights {
 public:
  static constexpr const char* name = "limit_heights";
  static constexpr StageKind kind = StageKind::limits;
  using Params = HeightParams;

  LimitHeights() = default;
  LimitHeights(const StageSetup& setup, const Params& params) : params_(params), max_points_(setup.max_points()) {
    params.check(Access::parts(setup).settings, Access::parts(setup).largest);
  }

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }
  std::size_t arena_bytes() const { return 3 * loop_bytes(max_points_); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, Draft& draft) const {
    using P = typename Team::Pack;
    DraftState& state = Access::inner(draft);
    const Road& road = state.road;
    const int count = road.center.size;
    // The centerline's as x, and as y the shortest of that and the borders'.
    const Loop steps = take_loop(arena, count);
    fill_packs(team, steps, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const P square = squared_length(road.center.edge<P>(i));
      const P borders =
          min(squared_length(road.borders.left.edge<P>(i)), squared_length(road.borders.right.edge<P>(i)));
      return BasicVec2<P>{sqrt(square), sqrt(min(square, borders))};
    });
    if (road.has_banking) limit_banking(team, arena, state, steps);
    if (road.has_elevation || state.plan.has_bridge) limit_elevation(team, arena, state, steps);
    close(team, road.heights);
  }

 private:
  // Halfway between a row's envelopes from below and from above. `rows` holds the first, and minus the second.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION static P eased(Loop rows, int i) {
    return 0.5F * (load<P>(rows.x, i) - load<P>(rows.y, i));
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void limit_banking(const Team& team, Arena arena, const DraftState& state,
                                                 Loop steps) const {
    using P = typename Team::Pack;
    const Span<float> banking = state.road.heights.y;
    const float twist = params_.max_twist(state.plan.half_width);
    const Loop rows = take_loop(arena, steps.size);
    const Loop gaps = take_loop(arena, steps.size);
    fill_packs(team, gaps, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const P bank = clamp(load<P>(banking, i), -params_.max_bank, params_.max_bank);
      rows.set(i, BasicVec2<P>{bank, -bank});
      return BasicVec2<P>{twist * load<P>(steps.y, i), 0.0F};
    });
    team.single([&] { lower_envelopes<2>({rows.x, rows.y}, gaps.x, steps.size); });
    for_each_pack(team, steps.size, [&](int i) TRACKGEN_INLINE_LAMBDA { store(banking, i, eased<P>(rows, i)); });
  }

  // What the heights that were asked for are multiplied by.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION float scale_to_rise(const Team& team, const DraftState& state) const {
    using P = typename Team::Pack;
    const Road& road = state.road;
    if (!road.is_only_shape && !params_.rise.is_set) return 1;
    const auto extreme = [&](auto op) TRACKGEN_INLINE_LAMBDA {
      return reduce_packs(team, op, road.center.size, [&](int i) { return load<P>(road.heights.x, i); });
    };
    const float lap = state.curve.length;
    const DrawRange rise = params_.rise.is_set ? params_.rise : DrawRange{true, 0.005F * lap, 0.02F * lap};
    return RandomStream(hash32(state.attempt.seed), 5227, 79).between(rise.lo, rise.hi) /
           max(extreme(Max{}) - extreme(Min{}), 1e-12F);
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void limit_elevation(const Team& team, Arena arena, DraftState& state, Loop steps) const {
    using P = typename Team::Pack;
    const Span<float> heights = state.road.heights.x;
    const int count = steps.size;
    const float scale = scale_to_rise(team, state);
    const float grade = params_.max_grade;
    const float bend = 1 / params_.min_radius(state.plan.half_width);
    const Loop slopes = take_loop(arena, count);
    // By how much the slope may change to the next step's as x, and how steep it may be as y.
    const Loop limits = take_loop(arena, count);
    fill_packs(team, limits, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const auto step = steps.at<P>(i);
      const P per_run = 1.0F / step.x;
      const P slope = clamp(scale * (load<P>(heights, i + 1) - load<P>(heights, i)) * per_run, -grade, grade);
      slopes.set(i, BasicVec2<P>{slope, -slope});
      return BasicVec2<P>{0.5F * bend * (step.x + load<P>(steps.x, i + 1)), grade * step.y * per_run};
    });
    team.single([&] { lower_envelopes<3>({slopes.x, slopes.y, limits.y}, limits.x, count); });

    const FixedPoint fixed(2 * grade * state.road.arc.even_step(count));
    const auto take_slopes = [&](Span<float> rises, auto slope) TRACKGEN_INLINE_LAMBDA {
      for_each_pack(team, count, [&](int i) TRACKGEN_INLINE_LAMBDA {
        const P steepest = load<P>(limits.y, i);
        store(rises, i, min(max(slope(i), -steepest), steepest) * load<P>(steps.x, i));
      });
      balance(team, fixed, rises, count);
    };
    const Span<float> rises = slopes.x;
    take_slopes(rises, [&](int i) TRACKGEN_INLINE_LAMBDA { return eased<P>(slopes, i); });

    if (state.plan.has_bridge) {
      const auto sum = [&](Span<float> terms) TRACKGEN_INLINE_LAMBDA {
        sum_rises(team, fixed, terms, count, 0,
                  [&](int i, std::int64_t height) TRACKGEN_INLINE_LAMBDA { heights[i] = fixed.decode(height); });
      };
      sum(rises);
      const Bridge bridge(team, state, heights);
      // With some to spare for the rounding of heights that may be far greater.
      const float wanted = 1.001F * params_.clearance(state.plan.half_width) + 1e-6F * grade * state.curve.length;
      if (const float found = bridge.headroom(team, heights); found < wanted) {
        // The limits are convex. So they hold for any blend of these hills with the highest bridge that they allow.
        const Span<float> ramps = slopes.y;
        take_slopes(ramps, [&](int i) TRACKGEN_INLINE_LAMBDA {
          const P start = load_before<P>(state.road.arc.at, i, count);
          return 0.99F * bend * bridge.from_passes(start + 0.5F * load<P>(steps.x, i));
        });
        sum(ramps);
        const float most = bridge.headroom(team, heights);
        if (most < wanted) state.fail(TrackStatus::low_bridge);
        const float share = most < wanted ? 1 : (wanted - found) / (most - found);
        for_each_pack(team, count, [&](int i) TRACKGEN_INLINE_LAMBDA {
          store(rises, i, (1 - share) * load<P>(rises, i) + share * load<P>(ramps, i));
        });
      }
    }
    integrate_rises(team, fixed, rises, count, heights);
  }

  HeightParams params_;
  int max_points_ = 0;
};

}  // namespace trackgen::detail
