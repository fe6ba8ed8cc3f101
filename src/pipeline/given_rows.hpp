#pragma once

// The stages that read rows in memory: the caller's own centerlines, or what a sequence of ops has made.

#include <trackgen/detail/env/row.hpp>
#include <trackgen/pipeline/draft.hpp>

namespace trackgen::detail {

// In place of a generator.
class TakeRow {
 public:
  static constexpr const char* name = "centerlines";
  static constexpr StageKind kind = StageKind::generator;
  using Params = NoParams;

  TakeRow(const StageSetup& setup, const Params& /*params*/) : TakeRow(*Access::parts(setup).lines) {}

  double length_limit() const { return max_length_; }
  static std::size_t arena_bytes() { return 0; }
  std::size_t kept_bytes(const StageSetup& /*setup*/) const {
    return DraftState::polygon_bytes(stride_) + loop_bytes(stride_);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, Draft& draft) const {
    DraftState& state = Access::inner(draft);
    const int env = state.attempt.env;
    const std::size_t first = static_cast<std::size_t>(env) * stride_;
    const int count =
        counts_ != nullptr ? min(max(counts_[env], 0), stride_) : count_finite(team, {points_ + first, stride_});
    const Row<const Vec2> row(points_ + first, count);
    if (count < 3 || count_finite(team, row) < count) return state.fail(TrackStatus::no_centerline);
    const Loop raw = take_loop(state.arena, count);
    using P = typename Team::Pack;
    fill_packs(team, raw, [&](int i) TRACKGEN_INLINE_LAMBDA { return P(state.plan.size) * row.at<P>(i); });
    if (left_ != nullptr) take_half_widths(team, state, first, count);
    if (!state.is_alive()) return;
    state.set_polygon(team, raw);
    state.width.arc = state.drawn_arc;
  }

 private:
  explicit TakeRow(const CenterlineArrays& lines)
      : points_(lines.points.data),
        counts_(lines.count.data),
        left_(lines.left.values.data),
        right_(lines.right.data),
        stride_(lines.stride),
        max_length_(static_cast<float>(lines.max_length)),
        least_half_width_(static_cast<float>(lines.left.bounds[0])),
        greatest_half_width_(static_cast<float>(lines.left.bounds[1])) {}

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void take_half_widths(const Team& team, DraftState& state, std::size_t first,
                                                    int count) const {
    using P = typename Team::Pack;
    const Loop sides = state.width.values = take_loop(state.arena, count);
    fill_points(team, sides, [&](int i) TRACKGEN_INLINE_LAMBDA {
      return Vec2{finite_or_zero(left_[first + i]), finite_or_zero(right_[first + i])};
    });
    const auto extreme = [&](auto op) {
      return reduce_packs(team, op, count,
                          [&](int i) { return decltype(op)::join(sides.at<P>(i).x, sides.at<P>(i).y); });
    };
    // The spacing goes by the widest place.
    state.plan.half_width = extreme(Max{});
    state.plan.narrowest = reduce_packs(team, Min{}, count, [&](int i) { return wider_side<P>(sides, i); });
    if (extreme(Min{}) < least_half_width_ || state.plan.half_width > greatest_half_width_)
      state.fail(TrackStatus::out_of_bounds);
  }

  const Vec2* points_;
  const std::int32_t* counts_;
  const float* left_;
  const float* right_;
  int stride_;
  float max_length_;
  float least_half_width_;
  float greatest_half_width_;
};

// One channel of those centerlines. Like a width, each value keeps its share of the lap.
class TakeRowChannel {
 public:
  static constexpr const char* name = "given_channel";
  static constexpr StageKind kind = StageKind::channel;
  using Params = NoParams;

  TakeRowChannel(const StageSetup& setup, const Params& /*params*/) {
    const SetupData& data = Access::parts(setup);
    const GivenChannel& given = data.lines->channels[data.earlier_channels.size()];
    values_ = given.values.data;
    stride_ = data.lines->stride;
    holds_ = given.spec.interpolation == Interpolation::hold;
  }

  static std::size_t arena_bytes() { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, Draft& draft) const {
    DraftState& state = Access::inner(draft);
    const ArcLengths arc = state.drawn_arc;
    const float* values = values_ + static_cast<std::size_t>(state.attempt.env) * stride_;
    if (team.reduce(Sum{}, arc.size, [&](int i) { return is_finite(values[i]) ? 0 : 1; }) > 0)
      return state.fail(TrackStatus::no_centerline);
    const EdgeFinder finder{arc, arc.even_step(draft.count()), draft.count() - 1};
    draft.set_channel(team, [&](int i) {
      const int place = state.road.along_curve(i);
      const int edge = finder.search(place);
      const float length = max(arc.at[edge + 1] - arc.at[edge], 1e-30F);
      const float along = clamp(static_cast<float>(place) * finder.step - arc.at[edge], 0.0F, length) / length;
      const float from = values[edge];
      const float to = values[edge + 1 < arc.size ? edge + 1 : 0];
      // A point that only rounding keeps short of the edge's end has arrived there.
      if (holds_) return along > 0.999F ? to : from;
      return from + along * (to - from);
    });
  }

 private:
  const float* values_;
  int stride_;
  bool holds_;
};

}  // namespace trackgen::detail
