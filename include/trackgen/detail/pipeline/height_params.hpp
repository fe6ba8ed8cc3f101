#pragma once

#include <trackgen/detail/pipeline/road_plan.hpp>

namespace trackgen::detail {

// The settings of elevation, banking and bridges. Those that are "auto" go by each track's own half-width.
struct HeightParams {
  DrawRange rise;
  float span = 80;
  float max_grade = 0.15F;
  float fixed_min_radius = 0;
  float max_bank = 0;
  float fixed_max_twist = 0;
  int bridges = 0;
  float fixed_clearance = 0;

  void describe(const Parameters& p) {
    p.interval("elevation.rise", rise, {0, 1e6},
               "highest minus lowest point, before the limits and a bridge; auto: 0.5 to 2 % of the lap");
    p.number("elevation.span", span, {4, 1e4}, "distance from a hilltop to a valley, in half-widths");
    p.number("elevation.max_grade", max_grade, {0, 2}, "steepest climb, as rise over run, on the borders too");
    p.number_or_auto("elevation.min_radius", fixed_min_radius, {1e-4, 1e9},
                     "least radius of a crest or a dip; auto: 50 half-widths");
    p.number("banking.max", max_bank, {0, 1.1}, "steepest bank, in radians");
    p.number_or_auto("banking.max_twist", fixed_max_twist, {1e-9, 1e4},
                     "fastest change of the bank, in radians per unit of length; auto: 0.025 per half-width");
    p.number("bridge.count", bridges, {0, 1}, "1 makes a circuit pass over itself once");
    p.number_or_auto("bridge.clearance", fixed_clearance, {1e-6, 1e6},
                     "least height from the lower road to the upper; auto: one half-width");
  }

  KOKKOS_FORCEINLINE_FUNCTION float min_radius(float half_width) const {
    return fixed_min_radius != 0 ? fixed_min_radius : 50 * half_width;
  }
  KOKKOS_FORCEINLINE_FUNCTION float max_twist(float half_width) const {
    return fixed_max_twist != 0 ? fixed_max_twist : 0.025F / half_width;
  }
  KOKKOS_FORCEINLINE_FUNCTION float clearance(float half_width) const {
    return fixed_clearance != 0 ? fixed_clearance : half_width;
  }

  // Throws std::invalid_argument if they contradict each other, on the longest lap of the narrowest road.
  void check(const Settings& settings, const RoadPlan& largest) const;
};

}  // namespace trackgen::detail
