#pragma once

#include <trackgen/detail/env/width_profile.hpp>
#include <trackgen/pipeline/env_inputs.hpp>
#include <trackgen/pipeline/parameters.hpp>

#include <cstdint>

namespace trackgen::detail {

enum class Direction : std::uint8_t { natural, cw, ccw, random };

inline constexpr int max_capacity = 1 << 20;
inline constexpr Interval half_width_limits{1e-4, 1e4};
inline constexpr Interval size_limits{0.1, 10};

// The settings that a kernel keeps as they are.
struct RoadRules {
  float half_width = 0.1F;
  float spacing = 0;
  Direction direction = Direction::natural;
  int max_attempts = 64;
  int capacity = 0;
  bool relax_enable = true;
  int relax_iters = 100;
  float relax_margin = 0.15F;
  WidthProfile profile;
};

// The settings of all that follows the generator.
struct RoadParams : RoadRules {
  DrawRange size_range;
  DrawRange half_width_range;
  DrawRange left;
  DrawRange right;

  void describe(const Parameters& p) {
    p.number("half_width", half_width, half_width_limits, "distance from the centerline to each border");
    p.number_or_auto("spacing", spacing, {1e-6, 1e5},
                     "distance between points, at least half_width / 200; auto: 0.6 half_width");
    p.choice("direction", direction, {"natural", "cw", "ccw", "random"},
             "direction of travel; natural: the generator's own");
    p.number("max_attempts", max_attempts, {1, 1024}, "seeds tried for a track before it is flagged invalid");
    p.number_or_auto("capacity", capacity, {4, max_capacity}, "most points in a track; auto: enough for any loop");
    p.interval("size_range", size_range, size_limits, "each track draws a multiplier of scale from this; auto: 1");
    p.interval("half_width_range", half_width_range, half_width_limits,
               "each track draws its half-width from this; auto: half_width");
    p.interval("width.left", left, {0.25, 4},
               "the left half-width varies along the lap between these multiples of half_width; auto: 1");
    p.interval("width.right", right, {0.25, 4}, "the same on the right");
    p.number("width.corners", profile.corners, {0, 1},
             "how much of that follows the corners, which widen, and not chance");
    p.number("width.span", profile.span, {4, 1e4}, "distance from one random width to the next, in half-widths");
    p.flag("relax.enable", relax_enable, "open tight corners and narrow gaps; false keeps the raw centerline");
    p.number("relax.iters", relax_iters, {0, 10000}, "most sweeps; a loop that is good enough stops earlier");
    p.number("relax.margin", relax_margin, {0, 10}, "room to spare in corners and gaps, as a fraction of half_width");
  }
};

// The settings for one track, with every "auto" resolved, and what follows from them.
struct RoadPlan : RoadRules {
  float design_radius;  // the half-width plus its margin
  float test_spacing;   // the spacing at which thickness is defined
  float min_length;
  float max_length;
  float narrowest;  // the least local half-width
};

// A per-env value: from an array if there is one, else drawn from the bounds, which may be equal.
struct EnvParameter {
  const float* values;
  float lo;
  float hi;

  KOKKOS_FUNCTION bool allows(float value) const { return value >= lo && value <= hi; }
};

// Makes each track's plan.
struct RoadPlanner {
  // Throws std::invalid_argument if no track can meet the settings, or they pass a limit.
  RoadPlanner(const RoadParams& road, double generator_length_limit, const EnvArrays& inputs);

  KOKKOS_FORCEINLINE_FUNCTION RoadPlan plan(float track_size, float track_half_width) const {
    RoadPlan result{params,
                    track_half_width * (1 + params.relax_margin),
                    0.6F * track_half_width,
                    0,
                    length_limit * track_size,
                    track_half_width * params.profile.narrowest()};
    result.half_width = track_half_width;
    if (params.spacing == 0) result.spacing = result.test_spacing;
    result.min_length =
        6.2831853F * (params.relax_enable ? result.design_radius : track_half_width) * params.profile.narrowest();
    return result;
  }

  // The plan with the most points.
  RoadPlan largest_plan() const { return plan(size.hi, half_width.lo); }

  RoadRules params;
  float length_limit;
  EnvParameter size;
  EnvParameter half_width;
};

}  // namespace trackgen::detail
