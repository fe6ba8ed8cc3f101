#include <trackgen/detail/core/text.hpp>

#include "lap.hpp"
#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

using Given = ImportCircuit::Given;

template <class Visit>
void for_each_point(ImportCircuit& circuit, Visit visit) {
  for (Gate& gate : circuit.gates) {
    visit(gate.center);
    if (circuit.given != Given::borders) continue;
    for (Xy& point : gate.border) visit(point);
  }
}

XyBounds bounds_of(ImportCircuit& circuit) {
  XyBounds bounds;
  for_each_point(circuit, [&](Xy point) { bounds.add(point); });
  return bounds;
}

Xy origin_in_degrees(const ImportCircuit& circuit) {
  const double first = circuit.gates[0].center.x;
  XyBounds bounds;
  for (const Gate& gate : circuit.gates) {
    const auto [longitude, latitude] = gate.center;
    if (std::abs(longitude) > 360 || std::abs(latitude) > 89) {
      circuit.refuse(gate.row, '(' + shortest(longitude) + ", " + shortest(latitude) +
                                   ") is not a longitude and a latitude in degrees, between 89 south and north");
    }
    bounds.add({first + std::remainder(longitude - first, 360), latitude});
  }
  if (std::max(bounds.hi.x - bounds.lo.x, bounds.hi.y - bounds.lo.y) > 2)
    circuit.refuse("it spans more than the limit of 2 degrees; coordinates must be longitude and latitude, not metres");
  // That is where export puts a track that is from nowhere, which so keeps its coordinates.
  if (bounds.reach() < 0.1) return {};
  return {std::remainder(bounds.middle().x, 360), bounds.middle().y};
}

void move_to_frame(ImportCircuit& circuit) {
  Xy origin{};
  if (circuit.frame.kind == TrackFrame::Kind::wgs84) {
    origin = origin_in_degrees(circuit);
  } else if (const XyBounds bounds = bounds_of(circuit); bounds.reach() > 4096) {
    // Nearer than that, float32 rounds by an eighth of a millimetre at most.
    origin = {std::round(bounds.middle().x), std::round(bounds.middle().y)};
    circuit.notes.add([&] { return "shifted, so that " + circuit.coordinates(origin) + " is the origin"; });
  }
  circuit.frame.origin = {origin.x, origin.y};
  for_each_point(circuit, [&](Xy& point) {
    const auto [x, y] = circuit.frame.to_track({point.x, point.y});
    point = {x, y};
  });
}

void give_widths(ImportCircuit& circuit, const ImportOptions& options) {
  if (circuit.given != Given::centerline) {
    if (options.half_width > 0) circuit.notes.add([] { return "it keeps its own widths, so half_width is not used"; });
    return;
  }
  for (Gate& gate : circuit.gates) gate.width.fill(as_written(options.half_width) / options.scale);
}

void scale_road(ImportCircuit& circuit, double scale) {
  for_each_point(circuit, [=](Xy& point) { point = scale * point; });
  double widest = 0;
  for (Gate& gate : circuit.gates) {
    for (double& width : gate.width) width *= scale;
    widest = std::max(widest, gate.full_width());
  }
  if (std::max(bounds_of(circuit).reach(), widest) > greatest_reach)
    circuit.refuse("it reaches further from its origin than the limit of " + metres(greatest_reach));
}

void require_metres(const ImportCircuit& circuit) {
  double narrowest = HUGE_VAL;
  for (const Gate& gate : circuit.gates) narrowest = std::min(narrowest, gate.full_width());
  const double length = Lap(circuit.centers()).length();
  if (length >= narrowest) return;
  circuit.refuse("the lap is " + metres(length) + " long, and the road " + metres(narrowest) +
                 " wide; if the coordinates are degrees, give them the header longitude,latitude");
}

// The first point stays the first.
void turn_around(ImportCircuit& circuit) {
  std::reverse(circuit.gates.begin() + 1, circuit.gates.end());
  for (Gate& gate : circuit.gates) {
    std::swap(gate.width[left_side], gate.width[right_side]);
    std::swap(gate.border[left_side], gate.border[right_side]);
  }
}

bool needs_reversing(const ImportCircuit& circuit, const ImportOptions& options) {
  if (options.direction == ImportOptions::Direction::given) return options.reverse;
  return (signed_area(circuit.centers()) > 0) != (options.direction == ImportOptions::Direction::ccw);
}

}  // namespace

void build_track(ImportCircuit& circuit, const ImportOptions& options) {
  const bool has_cones = circuit.given == Given::cones;
  if (has_cones) pave_cones(circuit);
  require_points(circuit);
  give_widths(circuit, options);
  move_to_frame(circuit);
  if (!has_cones) repair_loop(circuit, options.max_gap);
  require_points(circuit);
  if (circuit.given == Given::centerline && options.half_width == 0)
    circuit.refuse("it has no widths, so it needs --set half_width=METRES");

  scale_road(circuit, options.scale);
  require_metres(circuit);
  if (options.spacing > 0) resample_gates(circuit, as_written(options.spacing));
  if (options.smooth > 0) smooth_gates(circuit, options.smooth);
  if (needs_reversing(circuit, options)) turn_around(circuit);
  finish_road(circuit);
  if (options.narrow && !is_drivable(circuit.status)) narrow_road(circuit);
}

}  // namespace trackgen::detail::exchange
