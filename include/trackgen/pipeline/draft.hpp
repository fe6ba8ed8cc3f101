#pragma once

#include <trackgen/detail/pipeline/draft_state.hpp>
#include <trackgen/pipeline/stage.hpp>

namespace trackgen {
namespace env {

using detail::Loop;

}  // namespace env

/// One attempt at a track, as a stage sees it. The whole team makes each call that takes it. A call that is meant for
/// another kind of stage aborts. See docs/stages.md.
class Draft {
 public:
  /// The attempt's seed, from which a stage takes all its randomness.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t seed() const { return state_.attempt.seed; }
  KOKKOS_FORCEINLINE_FUNCTION float half_width() const { return state_.plan.half_width; }
  /// Of the centerline as it is now.
  KOKKOS_FORCEINLINE_FUNCTION float length() const {
    return kind_ > StageKind::road ? state_.road.arc.perimeter : state_.curve.length;
  }

  // For a width or a relax stage.

  /// The centerline as the generator drew it, at even steps of at most 0.6 of the least half-width. A relax stage may
  /// move its points.
  template <class Team>
  KOKKOS_FUNCTION env::Loop outline(const Team& team) {
    require(kind_ == StageKind::width || kind_ == StageKind::relax,
            "trackgen: outline() is for a width or a relax stage");
    if (state_.outline.size == 0) {
      const float within_limit = detail::min(state_.curve.length, state_.plan.max_length);
      state_.outline = detail::take_loop(state_.arena, state_.plan.outline_points(within_limit));
      state_.curve.sample(team, state_.arena, state_.outline);
    }
    return state_.outline;
  }

  /// share(i) is a Vec2 for point i of the outline, with its left side as x and its right side as y. Each goes from 0,
  /// for the least half-width that the settings allow, to 1 for the greatest. One that is not finite rejects the
  /// attempt, and so does a width stage that does not call this.
  template <class Team, class Share>
  KOKKOS_FORCEINLINE_FUNCTION void set_width(const Team& team, Share share) {
    require(kind_ == StageKind::width && !state_.width.is_set(), "trackgen: set_width() is for a width stage, once");
    const env::Loop even = outline(team);
    const env::Loop shares = detail::take_loop(state_.arena, even.size);
    const auto in_range = [](float x) { return detail::clamp(detail::finite_or_zero(x), 0.0F, 1.0F); };
    reject_any(team, shares.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const Vec2 given = share(i);
      shares.set(i, Vec2{in_range(given.x), in_range(given.y)});
      return !detail::is_finite(given);
    });
    detail::close(team, shares);
    state_.width = {shares, detail::arc_lengths(team, state_.arena, even)};
  }

  /// The half-widths at the outline's points, with its left side as x and its right side as y.
  template <class Team>
  KOKKOS_FUNCTION env::Loop half_widths(const Team& team) {
    require(kind_ == StageKind::relax, "trackgen: half_widths() is for a relax stage");
    env::Loop& sides = state_.outline_half_widths;
    if (sides.size > 0) return sides;
    const env::Loop even = outline(team);
    if (state_.width.is_set()) {
      const bool will_reverse = state_.plan.must_reverse(detail::whole_turns(team, even), seed());
      sides = state_.half_widths_at(team, state_.arena, will_reverse, even.size);
    } else {
      sides = detail::take_loop(state_.arena, even.size);
      detail::fill_points(team, sides, [&](int /*i*/) { return Vec2{half_width(), half_width()}; });
    }
    return sides;
  }

  /// Makes a smooth curve along these points the new centerline. They should be about evenly spaced.
  template <class Team>
  KOKKOS_FUNCTION void set_outline(const Team& team, env::Loop points) {
    require(kind_ == StageKind::relax && state_.curve.form != detail::Curve::Form::spline,
            "trackgen: set_outline() is for a relax stage, once");
    require(points.size >= 3 && points.size <= state_.plan.max_outline_points,
            "trackgen: set_outline() needs from 3 to StageSetup::max_outline_points() points");
    team.barrier();
    detail::close(team, points);
    const env::Loop sides = half_widths(team);
    const detail::SmoothCurve curve = detail::smooth_curve(team, state_.arena, points);
    const float tightest = team.reduce(detail::Max{}, curve.controls.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const auto abreast = static_cast<int>(std::int64_t{i} * sides.size / curve.controls.size);
      return detail::knot_curvature<float>(curve.controls, i) * detail::wider_side<float>(sides, abreast);
    });
    state_.set_spline(curve.controls, curve.arc, tightest);
  }

  // For the later kinds of stage: the sound road, in the direction of travel, just as it will be stored.

  KOKKOS_FORCEINLINE_FUNCTION int count() const { return road().center.size; }
  /// These three take i from -2 to count() + 1, and the rest from 0 to count() - 1.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 center(int i) const { return road().center.at(i); }
  KOKKOS_FORCEINLINE_FUNCTION Vec2 left(int i) const { return road().borders.left.at(i); }
  KOKKOS_FORCEINLINE_FUNCTION Vec2 right(int i) const { return road().borders.right.at(i); }
  KOKKOS_FORCEINLINE_FUNCTION float arclength(int i) const { return road().arc.at[i]; }
  KOKKOS_FORCEINLINE_FUNCTION float curvature(int i) const {
    return detail::menger_curvature(center(i - 1), center(i), center(i + 1));
  }
  /// For a channel or a check stage, these two are within their limits. Before that, they are what was asked for.
  KOKKOS_FORCEINLINE_FUNCTION float elevation(int i) const { return heights_at(i).x; }
  KOKKOS_FORCEINLINE_FUNCTION float banking(int i) const { return heights_at(i).y; }
  /// Whether the road is driven against the direction in which it was drawn.
  KOKKOS_FORCEINLINE_FUNCTION bool reversed() const { return road().reversed; }

  /// Asks for the elevation height(i) at each point. It is scaled to elevation.rise if that is set, and then brought
  /// within the limits. A value that is not finite rejects the attempt, and so does an elevation stage that does not
  /// call this.
  template <class Team, class Height>
  KOKKOS_FORCEINLINE_FUNCTION void set_elevation(const Team& team, Height height) {
    require(kind_ == StageKind::elevation, "trackgen: set_elevation() is for an elevation stage");
    ask_for(team, road().heights.x, height);
    state_.road.has_elevation = true;
  }

  /// The same for a banking stage, in radians that are positive where the left side is higher.
  template <class Team, class Bank>
  KOKKOS_FORCEINLINE_FUNCTION void set_banking(const Team& team, Bank bank) {
    require(kind_ == StageKind::banking, "trackgen: set_banking() is for a banking stage");
    ask_for(team, road().heights.y, bank);
    state_.road.has_banking = true;
  }

  /// The value at point i of the channel that StageSetup::channel_index gave this index.
  KOKKOS_FORCEINLINE_FUNCTION float channel(int index, int i) const {
    require(index >= 0 && index < max_channels && road().has_channel(index),
            "trackgen: no earlier stage makes that channel");
    return road().channel(index)[i];
  }

  /// Gives the stage's own channel value(i) at each point. A value that is not finite rejects the attempt, and so does
  /// a channel stage that does not call this.
  template <class Team, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void set_channel(const Team& team, Value value) {
    require(kind_ == StageKind::channel, "trackgen: set_channel() is for a channel stage");
    const Span<float> values = road().channel(channel_);
    reject_any(team, count(), [&](int i) TRACKGEN_INLINE_LAMBDA {
      values[i] = value(i);
      return !detail::is_finite(values[i]);
    });
    state_.road.made_channels |= 1U << channel_;
  }

 private:
  friend struct detail::Access;

  KOKKOS_FORCEINLINE_FUNCTION Draft(detail::DraftState& state, StageKind kind, int channel)
      : state_(state), kind_(kind), channel_(channel) {}
  KOKKOS_FORCEINLINE_FUNCTION detail::DraftState& inner() const { return state_; }

  KOKKOS_FORCEINLINE_FUNCTION static void require(bool holds, const char* message) {
    if (!holds) Kokkos::abort(message);
  }

  KOKKOS_FORCEINLINE_FUNCTION const detail::Road& road() const {
    require(kind_ > StageKind::road, "trackgen: a width or a relax stage does not see the road");
    return state_.road;
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec2 heights_at(int i) const {
    return road().heights.size > 0 ? road().heights.at(i) : Vec2{0, 0};
  }

  template <class Team, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void ask_for(const Team& team, Span<float> row, Value value) {
    reject_any(team, count(), [&](int i) TRACKGEN_INLINE_LAMBDA {
      const float given = value(i);
      row[i] = detail::clamp(detail::finite_or_zero(given), -1e8F, 1e8F);
      return !detail::is_finite(given);
    });
    detail::close(team, road().heights);
  }

  // Calls is_bad(i) once for each i.
  template <class Team, class IsBad>
  KOKKOS_FORCEINLINE_FUNCTION void reject_any(const Team& team, int n, IsBad is_bad) {
    if (team.reduce(detail::Sum{}, n, [&](int i) TRACKGEN_INLINE_LAMBDA { return is_bad(i) ? 1 : 0; }) > 0)
      state_.fail(TrackStatus::rejected);
  }

  detail::DraftState& state_;
  StageKind kind_;
  int channel_;
};

namespace detail {

// The most that the calls above take from the draft's own arena, for a stage of this kind.
inline std::size_t draft_bytes(StageKind kind, const StageSetup& setup) {
  if (kind != StageKind::width && kind != StageKind::relax) return 0;
  const int points = setup.max_outline_points();
  return 2 * loop_bytes(points) + (kind == StageKind::width ? resample_bytes(points) : smooth_curve_bytes(points));
}

// A stage with live_params() reads those anew in each call, so they may differ from track to track.
template <class Stage, class = void>
inline constexpr bool is_live = false;
template <class Stage>
inline constexpr bool is_live<Stage, std::void_t<decltype(std::declval<Stage&>().live_params())>> = true;

// The stage with this attempt's values of its parameters `own`.
template <class Stage>
KOKKOS_FORCEINLINE_FUNCTION std::conditional_t<is_live<Stage>, Stage, const Stage&> as_varied(
    const Stage& stage, [[maybe_unused]] const VaryingParameters& all, [[maybe_unused]] ParameterSet own,
    [[maybe_unused]] Attempt attempt) {
  if constexpr (is_live<Stage>) {
    Stage varied = stage;
    static_assert(std::is_same_v<decltype(varied.live_params()), typename Stage::Params&>,
                  "trackgen: live_params() must return Params&");
    if (own != 0) {
      all.write(own, varied.live_params(),
                [&](int k) TRACKGEN_INLINE_LAMBDA { return all.sources[k].of(attempt.env, attempt.seed); });
    }
    return varied;
  } else {
    return stage;
  }
}

// Does nothing to an attempt that has failed. `channel` is the index of a channel stage's own.
template <class Stage, class Team>
KOKKOS_FORCEINLINE_FUNCTION void run_stage(const Stage& stage, int channel, const Team& team, Arena scratch,
                                           DraftState& state) {
  if (!state.is_alive()) return;
  auto draft = Access::make_anywhere<Draft>(state, StageKind{Stage::kind}, channel);
  using Result = decltype(stage(team, scratch, draft));
  static_assert(std::is_same_v<Result, bool> || (std::is_void_v<Result> && Stage::kind != StageKind::check),
                "trackgen: a check stage returns a bool, and any other stage a bool or nothing");
  if constexpr (std::is_void_v<Result>) {
    stage(team, scratch, draft);
  } else if (!stage(team, scratch, draft)) {
    state.fail(TrackStatus::rejected);
  }
  const bool left_undone = (Stage::kind == StageKind::channel && !state.road.has_channel(channel)) ||
                           (Stage::kind == StageKind::width && !state.width.is_set()) ||
                           (Stage::kind == StageKind::elevation && !state.road.has_elevation) ||
                           (Stage::kind == StageKind::banking && !state.road.has_banking);
  if (left_undone) state.fail(TrackStatus::rejected);
  team.barrier();
}

}  // namespace detail
}  // namespace trackgen
