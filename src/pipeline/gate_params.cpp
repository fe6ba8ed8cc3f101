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
  if (stacks > 0) {
    require("the height between stacked gates, by gates.min_spacing and their frames,",
            max(rules.min_spacing, 2 * (lowest + bar)), "what gates.altitude leaves above the floor",
            altitude.hi - max(altitude.lo, lowest));
  }
}

}  // namespace trackgen::detail
