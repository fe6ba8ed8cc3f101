#pragma once

#include <trackgen/detail/pipeline/height_params.hpp>
#include <trackgen/pipeline/draft.hpp>

#include <array>

namespace trackgen::detail {

// The built-in profiles of elevation. Each gives evenly spaced knots their heights, and a B-spline joins those. So a
// place keeps its height at any spacing and in either direction.
class Hills {
 public:
  static constexpr const char* name = "hills";
  static constexpr StageKind kind = StageKind::elevation;
  using Params = HeightParams;

  // The first is no stage at all.
  enum class Profile : std::uint8_t { flat, terrain, uniform, random_walk, noise };
  static constexpr std::array<const char*, 5> profiles{"flat", "terrain", "uniform", "random_walk", "noise"};

  Hills() = default;
  Hills(const StageSetup& setup, const Params& params) : params_(params) {
    const SetupData& data = Access::parts(setup);
    for (std::size_t k = 0; k < profiles.size(); ++k) {
      if (data.settings.get<std::string>("elevation.profile") == profiles[k]) profile_ = static_cast<Profile>(k);
    }
    max_knots_ = knots_for(data.largest.max_length / data.largest.half_width / params_.span) + 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }
  std::size_t arena_bytes() const { return 2 * loop_bytes(max_knots_); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, Draft& draft) const {
    DraftState& state = Access::inner(draft);
    const float spans = state.curve.length / draft.half_width() / params_.span;
    const Loop knots = take_loop(arena, knots_for(spans));  // with the heights as x
    const std::uint32_t seed = hash32(draft.seed() + 0x3C6EF372U);
    if (profile_ == Profile::terrain || profile_ == Profile::noise) {
      add_waves(team, arena, state.road, seed, spans, 1 / (params_.span * draft.half_width()), knots);
    } else {
      team.single([&] { draw_steps(seed, knots); });
      close(team, knots);
    }
    join_knots(team, knots, state.road);
    state.road.has_elevation = state.road.is_only_shape = true;
  }

 private:
  static constexpr int waves = 8;

  // Independent knots turn at two in three, and a random walk at one in two.
  KOKKOS_FORCEINLINE_FUNCTION int knots_for(float spans) const {
    const float per_span = profile_ == Profile::uniform ? 1.8F : profile_ == Profile::random_walk ? 2.5F : 8;
    return static_cast<int>(max(floor(per_span * spans + 0.5F), 2 * per_span));
  }

  KOKKOS_FORCEINLINE_FUNCTION void draw_steps(std::uint32_t seed, Loop knots) const {
    RandomStream random(seed, 5227, 71);
    float height = 0;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < knots.size; ++k) {
      height = random.symmetric() + (profile_ == Profile::random_walk ? height : 0);
      knots.set(k, Vec2{height, 0});
    }
    // A walk is tilted, so that it comes home.
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < knots.size && profile_ == Profile::random_walk; ++k)
      knots.x[k] -= height * static_cast<float>(k + 1) / static_cast<float>(knots.size);
  }

  // Noise is harmonics of the lap. Terrain is plane waves, so stretches that lie side by side have like heights.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void add_waves(const Team& team, Arena arena, const Road& road, std::uint32_t seed,
                                             float spans, float per_span, Loop knots) const {
    using P = typename Team::Pack;
    const bool is_terrain = profile_ == Profile::terrain;
    const Loop places = take_loop(arena, knots.size);
    const float per_knot = 1 / static_cast<float>(knots.size);
    fill_points(team, places, [&](int k) TRACKGEN_INLINE_LAMBDA {
      const float share = static_cast<float>(k) * per_knot;
      if (!is_terrain) return Vec2{share, 0};
      const float place = (road.reversed ? 1 - share : share) * static_cast<float>(road.center.size);
      const int i = static_cast<int>(place);
      return per_span * (road.center.at(i) + (place - static_cast<float>(i)) * road.center.edge(i) - road.center.at(0));
    });
    fill_packs(team, knots, [&](int k) TRACKGEN_INLINE_LAMBDA {
      RandomStream random(seed, 5227, 73);
      P height = 0.0F;
      TRACKGEN_GPU_UNROLL(1)
      for (int wave = 1; wave <= waves; ++wave) {
        // In turns per span, of which a half goes from a hilltop to a valley.
        const float pitch = 0.7F * (static_cast<float>(wave) + random.symmetric() / 2) / waves;
        const Vec2 way = is_terrain ? 1.4F * pitch * direction(pi * random.symmetric())
                                    : Vec2{max(round_nearest(pitch * max(spans, 2.0F)), 1.0F), 0};
        const P turns = dot(broadcast<P>(way), places.at<P>(k)) + random.uniform();
        height = height + random.between(0.3F, 1) / (0.3F + pitch) * direction(two_pi * (turns - floor(turns))).x;
      }
      return BasicVec2<P>{height, 0.0F};
    });
  }

  // A pack may reach into the next knot's points, which are written later.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void join_knots(const Team& team, Loop knots, const Road& road) {
    using P = typename Team::Pack;
    const int count = road.center.size;
    const float knots_per_point = static_cast<float>(knots.size) / static_cast<float>(count);
    const auto first_point = [&](int k) {
      return static_cast<int>((std::int64_t{k} * count + knots.size - 1) / knots.size);
    };
    team.for_each(knots.size, [&](int k) TRACKGEN_INLINE_LAMBDA {
      const auto knot = [&](int on)
                            TRACKGEN_INLINE_LAMBDA { return knots.x[road.reversed ? knots.size - k - on : k + on]; };
      const float level = (knot(-1) + 4 * knot(0) + knot(1)) / 6;
      const float slope = (knot(1) - knot(-1)) / 2;
      const float bend = (knot(1) + knot(-1)) / 2 - knot(0);
      const float jerk = (knot(2) - knot(-1)) / 6 + (knot(0) - knot(1)) / 2;
      for (int i = first_point(k), end = first_point(k + 1); i < end; i += Lanes<P>::count) {
        const P u = lane_index<P>(i) * knots_per_point - static_cast<float>(k);
        store(road.heights.x, i, level + u * (slope + u * (bend + u * jerk)));
      }
    });
    close(team, road.heights);
  }

  Profile profile_ = Profile::flat;
  Params params_;
  int max_knots_ = 0;
};

}  // namespace trackgen::detail
