#include <trackgen/detail/core/text.hpp>
#include <trackgen/detail/pipeline/road_plan.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace trackgen::detail {
namespace {

std::string text(float x) { return shortest(as_written(x)); }

}  // namespace

RoadPlanner::RoadPlanner(const RoadParams& road, double generator_length_limit, Variations& variations,
                         DrawRange row_widths)
    : rules(road),
      length_limit(static_cast<float>(generator_length_limit)),
      size(variations.claim("size", road.size_range, {nullptr, 1, 1, 59, true})),
      half_width(variations.claim("half_width", road.half_width_range,
                                  {nullptr, road.half_width, road.half_width, 0x80000043U})),
      relax_margin(variations.claim("relax.margin", road.relax_margin)) {
  if (row_widths.is_set) {
    half_width.lo = row_widths.lo;
    half_width.hi = row_widths.hi;
  }
  const auto or_constant = [](DrawRange range) { return range.is_set ? range : DrawRange{true, 1, 1}; };
  rules.width.least = {or_constant(road.left).lo, or_constant(road.right).lo};
  rules.width.greatest = {or_constant(road.left).hi, or_constant(road.right).hi};
  // Any finer, and float32 positions no longer resolve a border's edges on the inside of a corner.
  if (rules.fixed_spacing != 0 && rules.fixed_spacing * 200.001F < half_width.hi) {
    throw std::invalid_argument("spacing is " + text(rules.fixed_spacing) +
                                ", expected at least half_width / 200, which is " + text(half_width.hi / 200));
  }
  const RoadPlan largest = largest_plan();
  if (!(largest.min_length() <= largest.max_length)) {
    throw std::invalid_argument("no track can meet these settings: a road of half_width " + text(half_width.lo) +
                                " does not fit in any loop up to " + text(largest.max_length) +
                                " long; lower half_width, or make the loops larger");
  }
  const double most_points =
      std::ceil(largest.max_length / std::min({largest.spacing(), largest.test_spacing(), 0.6F * largest.narrowest}));
  if (most_points > max_capacity) {
    throw std::invalid_argument("a track could have " + shortest(most_points) + " points, and the limit is " +
                                std::to_string(max_capacity) + "; raise half_width or spacing, or lower scale");
  }
  rules.max_outline_points = largest.outline_points(largest.max_length);
  if (rules.capacity == 0)
    rules.capacity = std::max(4, static_cast<int>(std::ceil(largest.max_length / largest.spacing())));
}

}  // namespace trackgen::detail
