#pragma once

#include <trackgen/detail/core/text.hpp>
#include <trackgen/pipeline/draft.hpp>

#include "generators/circuit_lap.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Straights and corners as a designer lays them out, closed exactly. Runs counter-clockwise, or with a bridge
// its larger lobe does.
class Circuit {
 public:
  static constexpr const char* name = "circuit";
  static constexpr StageKind kind = StageKind::generator;

  // The defaults are a Grand Prix circuit in proportion to the default road.
  struct Params {
    DrawRange lap_length{true, 66, 96};
    DrawRange corners{true, 10, 20};
    DrawRange tightest_radius{true, 0.16F, 0.3F};
    DrawRange longest_straight{true, 9.6F, 19};

    void describe(const Parameters& p) {
      p.interval("lap_length", lap_length, {1e-3, 1e6}, "length of the centerline, times scale");
      p.interval("corners", corners, {3, 64}, "number of corners");
      p.interval("tightest_radius", tightest_radius, {1e-5, 1e5},
                 "of the centerline, times scale; raised where the road is too wide for it");
      p.interval("longest_straight", longest_straight, {1e-4, 1e6}, "length of the main straight, times scale");
    }
  };

  Circuit(const StageSetup& setup, const Params& params) : params_(params), scale_(shape_of(setup).scale) {
    if (std::ceil(params.corners.lo) > params.corners.hi)
      throw std::invalid_argument("circuit.corners holds no whole number");
    const Settings& settings = Access::parts(setup).settings;
    if (settings.has("bridge.count") && settings.get<std::int64_t>("bridge.count") > 0) {
      corners_needed_ = 5;
      require_at_most("the number of corners that a bridge needs", corners_needed_, "the greatest circuit.corners",
                      most_corners());
    }
    require_at_most("the least circuit.longest_straight", as_written(params.longest_straight.lo),
                    "half the greatest circuit.lap_length", as_written(params.lap_length.hi) / 2);
  }

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }
  double length_limit() const { return 1.001 * scale_ * params_.lap_length.hi; }

  static std::size_t arena_bytes() { return 0; }

  std::size_t kept_bytes(const StageSetup& /*setup*/) const {
    using Team = ThreadTeam<float>;
    const int vertices = circuit::most_vertices(most_corners());
    return circuit::Layout<Team>::bytes(most_corners()) + circuit::Lap<Team>::bytes(vertices) +
           spiral_chain_bytes(circuit::Lap<Team>::pieces(vertices));
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Arena /*arena*/, Draft& draft) const {
    DraftState& state = Access::inner(draft);
    const RoadPlan& plan = state.plan;
    const SpiralChain chain =
        draw(team, state.arena, draft.seed(), plan.size, plan.design_radius() * plan.width.widest(), plan.has_bridge);
    if (chain.starts.size == 0) state.fail(TrackStatus::no_layout);
    state.set_curve({Curve::Form::spirals, {}, {}, chain, chain.length()});
  }

 private:
  struct Drawn {
    float lap_length;
    circuit::Brief brief;
  };

  KOKKOS_FORCEINLINE_FUNCTION int most_corners() const { return static_cast<int>(params_.corners.hi); }
  KOKKOS_FORCEINLINE_FUNCTION int fewest_corners() const {
    return max(min(-static_cast<int>(floor(-params_.corners.lo)), most_corners()), corners_needed_);
  }

  // For a road of this half-width, margin included. The chain is empty if no layout was found.
  template <class Team>
  KOKKOS_FUNCTION SpiralChain draw(const Team& team, Arena& arena, std::uint32_t seed, float size, float half_width,
                                   bool crosses) const {
    RandomStream random(hash32(seed), 4793, 37);
    Drawn drawn{};
    TRACKGEN_GPU_UNROLL(1)
    for (int tries = 0; tries < 48; ++tries) {
      // A brief gets several layouts, or the easy ones would crowd out the rest.
      if (tries % 12 == 0) drawn = draw_brief(random, half_width / (size * scale_));
      drawn.brief.crosses = crosses;
      Arena rest = arena;
      circuit::Layout<Team> layout(team, rest, drawn.brief, random);
      if (!layout.grow()) continue;
      circuit::Lap<Team> lap(team, rest, drawn.brief, layout);
      if (!lap.fit(random)) continue;
      arena = rest;
      return lap.chain(arena, random, size * scale_ * drawn.lap_length);
    }
    return {};
  }

  // Measured between points, a lap comes out a little shorter and a straight a little different. So values keep
  // clear of the ends of their ranges.
  KOKKOS_FORCEINLINE_FUNCTION static DrawRange inside(DrawRange range, float above, float below) {
    const float middle = 0.5F * (range.lo + range.hi);
    return {true, min(range.lo * (1 + above), middle), max(range.hi * (1 - below), middle)};
  }

  KOKKOS_FUNCTION Drawn draw_brief(RandomStream& random, float half_width) const {
    const auto at = [](DrawRange range, float share) { return range.lo + share * (range.hi - range.lo); };
    const float long_lap = random.uniform();
    const float lap = at(inside(params_.lap_length, 0.01F, 0.001F), long_lap);
    // The wider the range of lengths, the more a long lap has the more corners.
    const float tied = 1 - params_.lap_length.lo / params_.lap_length.hi;
    const float busy = min(max(long_lap * tied + (1 - tied) * random.uniform(), 0.0F), 0.999F);
    const int corners =
        fewest_corners() + static_cast<int>(busy * static_cast<float>(most_corners() - fewest_corners() + 1));
    const float radius = max(at(params_.tightest_radius, random.uniform()), 1.1F * half_width);
    const DrawRange straights = inside(params_.longest_straight, 0.02F, 0.02F);
    // Few corners need long straights, and no straight leaves room for the rest beyond a third of the lap.
    const float aim = min(max(at(straights, random.uniform()) / lap, 1.4F / static_cast<float>(corners)), 0.3F);
    const float least = straights.lo / lap;
    const float most = straights.hi / lap;
    return {lap, {corners, min(radius / lap, 1.0F), clamp(aim, least, most), least, most, min(half_width / lap, 1.0F)}};
  }

  Params params_;
  float scale_;
  int corners_needed_ = 0;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
