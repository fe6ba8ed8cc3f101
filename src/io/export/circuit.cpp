#include "circuit.hpp"

#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/track.hpp>
#include <trackgen/query/border_marks.hpp>

#include <algorithm>

namespace trackgen::detail::exporting {
namespace {

Xy widened(Vec2 point) { return {point.x, point.y}; }

}  // namespace

std::string name_of(const TrackRef& track) { return std::string(track.name); }

std::optional<Circuit> circuit_of(const TrackRef& track) {
  Circuit circuit;
  circuit.name = name_of(track);
  circuit.sound = track.status == TrackStatus::valid;
  circuit.frame = track.frame;
  for (int i = 0; i < track.count; ++i) {
    if (!is_usable(track.center[i]) || !is_usable(track.left[i]) || !is_usable(track.right[i])) return std::nullopt;
  }
  for (int i = 0; i < track.count; ++i) {
    if (widened(track.center[i]) == widened(track.center[(i + 1) % track.count])) continue;
    circuit.center.push_back(widened(track.center[i]));
    circuit.left.push_back(widened(track.left[i]));
    circuit.right.push_back(widened(track.right[i]));
  }

  const auto width = [&](std::size_t i) { return circuit.left_width(i) + circuit.right_width(i); };
  double area = 0;
  double least_width = INFINITY;
  for (std::size_t i = 0; i < circuit.size(); ++i) {
    const double step = std::abs(circuit.center[circuit.next(i)] - circuit.center[i]);
    circuit.length += step;
    area += step * (width(i) + width(circuit.next(i))) / 2;
    least_width = std::min(least_width, width(i));
  }
  if (circuit.size() < 3 || area == 0) return std::nullopt;
  circuit.mean_width = area / circuit.length;
  circuit.narrow_width = std::max(least_width, circuit.mean_width / 4);
  return circuit;
}

std::vector<Xy> marks_along(const std::vector<Xy>& border, double gap, double tolerance) {
  std::vector<Vec2> points(border.size());
  std::transform(border.begin(), border.end(), points.begin(), [](Xy point) {
    return Vec2{static_cast<float>(point.real()), static_cast<float>(point.imag())};
  });
  const Row<const Vec2> polygon(points.data(), static_cast<int>(points.size()));
  const MarkSpacing spacing{static_cast<float>(gap), std::max(static_cast<float>(tolerance), 1e-9F)};
  const int count = mark_polygon(polygon, spacing, nullptr, 0);
  if (count == most_border_marks) {
    throw std::invalid_argument("a border would have " + std::to_string(count) + " cones or more at a spacing of " +
                                shortest(as_written(spacing.gap)) + "; raise cones.spacing or cones.tolerance");
  }
  std::vector<BorderMark> marks(count);
  mark_polygon(polygon, spacing, marks.data(), count);
  std::vector<Xy> positions(count);
  std::transform(marks.begin(), marks.end(), positions.begin(), [](BorderMark mark) { return widened(mark.position); });
  return positions;
}

}  // namespace trackgen::detail::exporting
