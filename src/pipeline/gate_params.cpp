#include <trackgen/detail/core/text.hpp>
#include <trackgen/detail/pipeline/gate_params.hpp>

#include <cmath>
#include <stdexcept>

namespace trackgen::detail {

void GateParams::check() const {
  const auto require = [](const char* low_name, float low, const char* high_name, float high) {
    if (low > 1.000001F * high) require_at_most(low_name, as_written(low), high_name, as_written(high));
  };
  if (std::ceil(count.lo) > count.hi) throw std::invalid_argument("gates.count holds no whole number");
  require("the number of gates that gates.stacks needs", static_cast<float>(fewest()), "the greatest gates.count",
          count.hi);
  if (2.004F * rules.drone_radius > min(width.lo, height.lo)) {
    throw std::invalid_argument("gates.drone_radius is " + shortest(as_written(rules.drone_radius)) +
                                ", and such a drone does not fit through an opening of " +
                                shortest(as_written(min(width.lo, height.lo))) +
                                "; lower it, or raise gates.width and gates.height");
  }
  const float lowest = (align == Align::upright && max_roll == 0 ? height.lo : min(width.lo, height.lo)) / 2;
  require("the altitude at which the least opening clears the floor", lowest, "the greatest gates.altitude",
          altitude.hi);
  require("the least gates.width with its two bars", min(width.lo, height.lo) + 2 * bar, "gates.arena", rules.arena);
  require("twice gates.min_radius", 2 * rules.min_radius, "gates.arena", rules.arena);
  require("gates.min_spacing", rules.min_spacing, "the arena's diagonal",
          length(Vec3{rules.arena, rules.arena, altitude.hi - altitude.lo}));
  const float between = max(rules.min_spacing, 2 * (lowest + bar));
  if (stacks > 0 && between > 1.000001F * (altitude.hi - max(altitude.lo, lowest))) {
    throw std::invalid_argument(
        "gates.stacks needs two gates one above the other, and gates.altitude leaves no room for that; " +
        std::string(rules.min_spacing < between ? "" : "lower gates.min_spacing, or ") + "raise its upper end to " +
        shortest(std::ceil(10.0 * (between + max(altitude.lo, lowest))) / 10));
  }
}

}  // namespace trackgen::detail
