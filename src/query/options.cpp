#include <trackgen/query/batched.hpp>

namespace trackgen::detail {

void check_option(const Check& check, const Lidar& lidar) {
  check.between("lidar.rays", lidar.rays, 1, 1 << 16);
  check.number("lidar.field_of_view", lidar.field_of_view, 1e-6F, two_pi);
  check.number("lidar.range", lidar.range, 1e-9F, FLT_MAX);
}

void check_option(const Check& check, const LookAhead& ahead) {
  check.between("look_ahead.points", ahead.points, 1, 1 << 16);
  check.number("look_ahead.spacing", ahead.spacing, -greatest_length, greatest_length);
}

void check_option(const Check& check, const Start& start) {
  check.between("start.kind", static_cast<int>(start.kind), 0, 1);
  check.number("start.gap", start.gap, 0, 1000);
  check.number("start.lateral", start.lateral, 0, 1);
  check.number("start.heading", start.heading, 0, pi);
}

void check_option(const Check& check, const SpeedLimits& limits) {
  check.number("limits.lateral", limits.lateral, 1e-9F, 1e9F);
  check.number("limits.acceleration", limits.acceleration, 1e-9F, 1e9F);
  check.number("limits.braking", limits.braking, 1e-9F, 1e9F);
  check.number("limits.top_speed", limits.top_speed, 1e-9F, 1e9F);
}

void check_option(const Check& check, const ObstacleRules& rules) {
  check.number("obstacles.radius", rules.radius, 1e-9F, greatest_length);
  check.number("obstacles.passage", rules.passage, 0, greatest_length);
  check.number("obstacles.start_gap", rules.start_gap, 0, greatest_length);
}

void check_option(const Check& check, const MarkSpacing& spacing) {
  check.number("spacing.gap", spacing.gap, 1e-9F, greatest_length);
  check.number("spacing.tolerance", spacing.tolerance, 1e-9F, greatest_length);
}

}  // namespace trackgen::detail
