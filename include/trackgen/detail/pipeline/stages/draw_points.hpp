#pragma once

#include <trackgen/pipeline/draft.hpp>

namespace trackgen::detail {

// The first stage, for a generator that fills a loop with points. See docs/writing-a-generator.md.
template <class Generator>
class DrawPoints {
 public:
  static constexpr const auto& name = Generator::name;
  static constexpr StageKind kind = StageKind::generator;
  using Params = typename Generator::Params;

  DrawPoints(const StageSetup& setup, const Params& params) : DrawPoints(shape_of(setup), params) {}

  template <class Live = Generator>
  KOKKOS_FORCEINLINE_FUNCTION auto live_params() -> decltype(std::declval<Live&>().live_params()) {
    return generator_.live_params();
  }

  template <class Ahead = Generator>
  auto head_start_floats() const -> decltype(std::declval<Ahead&>().head_start_floats()) {
    return generator_.head_start_floats();
  }
  const Generator& generator() const { return generator_; }

  double length_limit() const { return generator_.length_limit(); }
  std::size_t arena_bytes() const { return generator_.arena_bytes(); }
  std::size_t kept_bytes(const StageSetup& /*setup*/) const { return DraftState::polygon_bytes(points_); }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Arena arena, Draft& draft) const {
    using P = typename Team::Pack;
    DraftState& state = Access::inner(draft);
    const Loop raw = take_loop(state.arena, points_);
    if constexpr (starts_ahead<Generator>) {
      generator_(team, arena, draft.seed(), raw, Lanes<P>::count > 1 ? state.head_start : HeadStart{});
    } else {
      generator_(team, arena, draft.seed(), raw);
    }
    if (const float size = state.plan.size; size != 1)
      fill_packs(team, raw, [&](int i) TRACKGEN_INLINE_LAMBDA { return P(size) * raw.template at<P>(i); });
    state.set_polygon(team, raw);
  }

 private:
  DrawPoints(const ShapeParams& shape, const Params& params) : generator_(shape, params), points_(shape.num_points) {}

  Generator generator_;
  int points_;
};

}  // namespace trackgen::detail
