#include "circuit.hpp"

#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/track.hpp>
#include <trackgen/query/border_marks.hpp>

#include "io/unicode.hpp"

#include <algorithm>

namespace trackgen::detail::exchange {
namespace {

GateLevel level_of(const TrackRef& track, const Gate& gate) {
  if (!track.has_heights()) return {};
  const double height = track.elevation[gate.sample];
  const float bank = track.banking[gate.sample];
  const double slope = within(bank, greatest_angle) ? detail::tangent_of(bank) : NAN;
  return {height, {height + slope * gate.width[left_side], height - slope * gate.width[right_side]}, bank};
}

}  // namespace

bool was_line_sought(const TrackRef& track) { return track.line.points != nullptr; }

std::string name_of(const TrackRef& track) { return std::string(track.name); }

std::vector<std::string> channel_names_of(const TrackRef& track) {
  std::vector<std::string> names;
  for (const ChannelRef& channel : track.channels) names.emplace_back(channel.name);
  return names;
}

std::optional<ExportCircuit> circuit_of(const TrackRef& track) {
  check_heights("trackgen::TrackExporter::add", track);
  ExportCircuit circuit;
  circuit.source = &track;
  circuit.has_bridge = track.bridges > 0;
  circuit.name = mended(track.name);
  circuit.status = track.status;
  circuit.frame = track.frame;
  circuit.curvature = track.curvature;
  for (const ChannelRef& channel : track.channels) circuit.channels.push_back({mended(channel.name), channel.values});
  for (int i = 0; i < track.count; ++i) {
    if (!is_usable(track.center[i]) || !is_usable(track.left[i]) || !is_usable(track.right[i])) return std::nullopt;
  }
  for (int i = 0; i < track.count; ++i) {
    Gate gate{widened(track.center[i]), {}, {widened(track.left[i]), widened(track.right[i])}};
    gate.measure_widths();
    gate.sample = i;
    const GateLevel level = level_of(track, gate);
    if (!(std::abs(level.border[left_side]) + std::abs(level.border[right_side]) < greatest_length))
      return std::nullopt;
    if (gate.center == widened(track.center[(i + 1) % track.count])) continue;
    circuit.gates.push_back(gate);
    circuit.levels.push_back(level);
    circuit.is_flat = circuit.is_flat && level.center == 0 && level.bank == 0;
    if (!track.line.ok()) continue;
    circuit.line.push_back(widened(track.line.points[i]));
    circuit.line_speeds.push_back(track.line.speeds[i]);
  }

  const auto width = [&](std::size_t i) { return circuit.gates[i].full_width(); };
  double area = 0;
  double least_width = INFINITY;
  for (std::size_t i = 0; i < circuit.size(); ++i) {
    const double step = norm(circuit.center(circuit.next(i)) - circuit.center(i));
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
  const std::vector<Vec2> points = in_floats(border);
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

}  // namespace trackgen::detail::exchange
