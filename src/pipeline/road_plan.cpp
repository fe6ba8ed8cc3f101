#include <trackgen/core/text.hpp>
#include <trackgen/pipeline/road_plan.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace trackgen::detail {
namespace {

std::string text(float x) { return shortest(as_written(x)); }

}  // namespace

RoadPlan::RoadPlan(const RoadParams& params, double generator_length_limit)
    : RoadParams(params),
      design_radius(half_width * (1 + relax_margin)),
      test_spacing(0.6F * half_width),
      min_length(6.2831853F * (relax_enable ? design_radius : half_width)),
      max_length(static_cast<float>(generator_length_limit)) {
  if (spacing == 0) spacing = test_spacing;
  // Any finer, and float32 positions no longer resolve a border's edges on the inside of a corner.
  if (spacing * 200.001F < half_width) {
    throw std::invalid_argument("spacing is " + text(spacing) + ", expected at least half_width / 200, which is " +
                                text(half_width / 200));
  }
  if (min_length > max_length) {
    throw std::invalid_argument("no track can meet these settings: a road of half_width " + text(half_width) +
                                " does not fit in any loop of this scale; lower half_width or raise scale");
  }
  const double most_points = std::ceil(max_length / std::min(spacing, test_spacing));
  if (most_points > max_capacity) {
    throw std::invalid_argument("a track could have " + shortest(most_points) + " points, and the limit is " +
                                std::to_string(max_capacity) + "; raise half_width or spacing, or lower scale");
  }
  if (capacity == 0) capacity = std::max(4, static_cast<int>(std::ceil(max_length / spacing)));
}

}  // namespace trackgen::detail
