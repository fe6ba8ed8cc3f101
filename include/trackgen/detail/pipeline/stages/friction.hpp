#pragma once

#include <trackgen/detail/env/eased_knots.hpp>
#include <trackgen/pipeline/draft.hpp>

namespace trackgen::detail {

// Friction eases from one random value to the next. A place keeps its value at any spacing and in either direction.
class Friction {
 public:
  static constexpr const char* name = "friction";
  static constexpr StageKind kind = StageKind::channel;

  struct Params {
    DrawRange range;
    float span = 20;

    void describe(const Parameters& p) {
      p.interval("range", range, {0, 100},
                 "the channel friction varies along the lap between these; auto: no such channel");
      p.number("span", span, {4, 1e4}, "distance from one random friction to the next, in half-widths");
    }
  };

  Friction() = default;
  Friction(const StageSetup& setup, const Params& params) : params_(params) {
    const RoadPlan& plan = Access::parts(setup).largest;
    max_knots_ = points_for(plan.max_length, plan.half_width * params.span);
  }

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }
  std::size_t arena_bytes() const { return EasedKnots::bytes(max_knots_); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, Draft& draft) const {
    const DraftState& state = Access::inner(draft);
    const float spans = state.curve.length / draft.half_width() / params_.span;
    const EasedKnots knots(team, arena, hash32(draft.seed()), 0x6C8E9CF5U, spans, draft.count());
    const DrawRange range = params_.range;
    draft.set_channel(team, [&](int i) TRACKGEN_INLINE_LAMBDA {
      return clamp(range.lo + knots.at(state.road.along_curve(i)).x * (range.hi - range.lo), range.lo, range.hi);
    });
  }

 private:
  Params params_;
  int max_knots_ = 0;
};

}  // namespace trackgen::detail
