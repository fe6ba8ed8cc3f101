#include <trackgen/detail/core/text.hpp>
#include <trackgen/detail/pipeline/height_params.hpp>

#include <cmath>
#include <stdexcept>

namespace trackgen::detail {

void HeightParams::check(const Settings& settings, const RoadPlan& largest) const {
  const auto& profile = settings.get<std::string>("elevation.profile");
  if (max_grade == 0 && (profile != "flat" || bridges > 0)) {
    throw std::invalid_argument("elevation.max_grade is 0, and " +
                                (bridges > 0 ? "a bridge" : "the elevation.profile " + quote(profile)) +
                                " needs a slope; raise elevation.max_grade");
  }
  if (bridges == 0) return;
  // The two levels are at most half a lap apart. The road between them is a dip, a steady climb and a crest.
  const double run = largest.max_length / 2.0;
  const double radius = min_radius(largest.half_width);
  const double most = run >= 2 * max_grade * radius ? max_grade * (run - max_grade * radius) : run * run / (4 * radius);
  if (most >= clearance(largest.half_width)) return;
  const auto rounded = [](double x) {
    const double scale = std::pow(10, 2 - std::floor(std::log10(x)));
    return shortest(as_written(static_cast<float>(std::round(x * scale) / scale)));
  };
  throw std::invalid_argument("a bridge.clearance of " + rounded(clearance(largest.half_width)) +
                              " cannot be reached: with an elevation.max_grade of " + rounded(max_grade) +
                              " and an elevation.min_radius of " + rounded(radius) +
                              ", half of the longest lap climbs at most " + rounded(most));
}

}  // namespace trackgen::detail
