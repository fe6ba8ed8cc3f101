#pragma once

#include <trackgen/pipeline/parameters.hpp>

#include <cstdint>

namespace trackgen::detail {

enum class Direction : std::uint8_t { natural, cw, ccw, random };

inline constexpr int max_capacity = 1 << 20;

// The settings of all that follows the generator.
struct RoadParams {
  float half_width = 0.1F;
  float spacing = 0;
  Direction direction = Direction::natural;
  int max_attempts = 64;
  int capacity = 0;
  bool relax_enable = true;
  int relax_iters = 100;
  float relax_margin = 0.15F;

  void describe(const Parameters& p) {
    p.number("half_width", half_width, {1e-4, 1e4}, "distance from the centerline to each border");
    p.number_or_auto("spacing", spacing, {1e-6, 1e5},
                     "distance between points, at least half_width / 200; auto: 0.6 half_width");
    p.choice("direction", direction, {"natural", "cw", "ccw", "random"},
             "direction of travel; natural: the generator's own");
    p.number("max_attempts", max_attempts, {1, 1024}, "seeds tried for a track before it is flagged invalid");
    p.number_or_auto("capacity", capacity, {4, max_capacity}, "most points in a track; auto: enough for any loop");
    p.flag("relax.enable", relax_enable, "open tight corners and narrow gaps; false keeps the raw centerline");
    p.number("relax.iters", relax_iters, {0, 10000}, "most sweeps; a loop that is good enough stops earlier");
    p.number("relax.margin", relax_margin, {0, 10}, "room to spare in corners and gaps, as a fraction of half_width");
  }
};

// RoadParams with every "auto" resolved, and what follows from them for one generator.
struct RoadPlan : RoadParams {
  // Throws std::invalid_argument if no track can meet the settings, or they pass a limit.
  RoadPlan(const RoadParams& params, double generator_length_limit);

  float design_radius;  // the half-width plus its margin
  float test_spacing;   // the spacing at which thickness is defined
  float min_length;
  float max_length;
};

}  // namespace trackgen::detail
