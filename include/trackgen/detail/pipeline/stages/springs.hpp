#pragma once

#include <trackgen/detail/env/graded_polygon.hpp>
#include <trackgen/pipeline/draft.hpp>

namespace trackgen::detail {

// Opens tight corners and narrow gaps. docs/architecture.md explains the method.
class Springs {
 public:
  static constexpr const char* name = "springs";
  static constexpr StageKind kind = StageKind::relax;

  struct Params {
    int iters = 100;

    void describe(const Parameters& p) {
      p.number("iters", iters, {0, 10000}, "most sweeps; a loop that is good enough stops earlier");
    }
  };

  Springs() = default;
  Springs(const StageSetup& /*setup*/, const Params& params) : iters_(params.iters) {}

  static std::size_t arena_bytes() { return 0; }
  // This depends on the pack, so it is compiled beside the kernel.
  static std::size_t kept_bytes(const StageSetup& setup);

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, Draft& draft) const {
    DraftState& state = Access::inner(draft);
    // A chain of spirals is drawn to fit its road, and its straights must stay straight.
    if (state.curve.form != Curve::Form::polygon) return;
    if (state.width.is_set()) {
      const Loop even = draft.outline(team);
      relax_by_local_width(team, state, even, draft.half_widths(team));
    } else {
      relax_evenly(team, state);
    }
  }

 private:
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void relax_evenly(const Team& team, DraftState& state) const {
    const ArcLengths arc = state.curve.arc;
    const float radius = state.plan.design_radius();
    const Loop coarse = take_loop(state.arena, points_for(arc.perimeter, relaxation::spacing * radius));
    resample(team, state.arena, state.curve.points, arc, coarse);
    const Loop relaxed = relax(team, state.arena, coarse, radius, arc.even_step(coarse.size), iters_);
    const SmoothCurve curve = smooth_curve(team, state.arena, relaxed);
    state.set_spline(curve.controls, curve.arc, curve.peak_curvature * state.plan.half_width);
  }

  template <class Team>
  KOKKOS_FUNCTION void relax_by_local_width(const Team& team, DraftState& state, Loop even, Loop half_widths) const {
    const float margin = state.plan.relax_margin;
    const float edge = state.curve.length / static_cast<float>(even.size);
    const GradedPolygon graded = graded_polygon(team, state.arena, even, edge, half_widths, margin);
    const Loop relaxed = relax(team, state.arena, graded.polygon, graded.scale, iters_);
    const SmoothCurve curve = smooth_curve(team, state.arena, relaxed);
    const float tightest = team.reduce(Max{}, curve.controls.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
      return knot_curvature<float>(curve.controls, i) * graded.scale.radius<float>(i / 2);
    });
    state.set_spline(curve.controls, curve.arc, tightest / (1 + margin));
  }

  int iters_ = 0;
};

}  // namespace trackgen::detail
