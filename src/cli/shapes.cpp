#include "shapes.hpp"

#include <trackgen/course/drive.hpp>
#include <trackgen/detail/core/text.hpp>
#include <trackgen/query/shape_statistics.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace trackgen::cli {
namespace {

constexpr std::array names{"compactness",         "length_over_width",          "straight_share",
                           "dead_straight_share", "longest_straight_share",     "corners",
                           "total_turning",       "tightest_radius_over_width", "lap_time"};

constexpr std::array<std::pair<const char*, double>, 5> quantiles{
    {{"min", 0}, {"p10", 0.1}, {"median", 0.5}, {"p90", 0.9}, {"max", 1}}};

// Interpolated, as NumPy does it.
float quantile(std::vector<float> values, double share) {
  std::sort(values.begin(), values.end());
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const float above = values[std::min(below + 1, values.size() - 1)];
  return static_cast<float>(values[below] + (place - static_cast<double>(below)) * (above - values[below]));
}

}  // namespace

void ShapeSummary::add(const TrackRef& track) {
  if (seen_++ < due_) return;
  const TrackView view(track);
  if (!view.ok()) return;
  due_ = seen_ + stride_ - 1;
  const ShapeStatistics shape = shape_statistics(view);
  std::vector<float> speeds(track.count);
  const float lap_time = speed_profile(view, driver_limits(view), speeds.data());
  const std::array values{shape.compactness,         shape.length_over_width,          shape.straight_share,
                          shape.dead_straight_share, shape.longest_straight_share,     shape.corners,
                          shape.total_turning,       shape.tightest_radius_over_width, lap_time};
  if (!std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); })) return;
  for (std::size_t k = 0; k < values.size(); ++k) values_.at(k).push_back(values.at(k));
}

void ShapeSummary::print(std::ostream& out) const {
  if (values_[0].empty()) return;
  std::ostringstream table;
  const std::string tracks = std::to_string(values_[0].size()) + (values_[0].size() == 1 ? " track" : " tracks");
  table << "shape     " << std::left << std::setw(26) << (stride_ > 1 ? "a sample of " : "of ") + tracks << std::right;
  for (const auto& [label, share] : quantiles) table << std::setw(10) << label;
  for (std::size_t k = 0; k < names.size(); ++k) {
    table << "\n          " << std::left << std::setw(26) << names.at(k) << std::right << std::setprecision(4);
    for (const auto& [label, share] : quantiles) table << std::setw(10) << quantile(values_.at(k), share);
  }
  out << table.str() << '\n';
}

std::string ShapeSummary::to_json() const {
  if (values_[0].empty()) return "null";
  nlohmann::ordered_json object{{"measured", values_[0].size()}};
  for (std::size_t k = 0; k < names.size(); ++k) {
    for (const auto& [label, share] : quantiles)
      object[names.at(k)][label] = detail::as_written(quantile(values_.at(k), share));
  }
  return object.dump();
}

}  // namespace trackgen::cli
