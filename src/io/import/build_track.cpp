#include <trackgen/detail/core/text.hpp>

#include "lap.hpp"
#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

using Given = ImportCircuit::Given;

// Calls visit(point, row).
template <class Visit>
void for_each_road_point(ImportCircuit& circuit, Visit visit) {
  for (Gate& gate : circuit.gates) {
    visit(gate.center, gate.row);
    if (circuit.given != Given::borders) continue;
    for (Xy& point : gate.border) visit(point, gate.row);
  }
  for (std::vector<TrackCone>& side : circuit.cones.sides) {
    for (TrackCone& cone : side) visit(cone.at, cone.row);
  }
}

template <class Move>
void move_all_points(ImportCircuit& circuit, Move move) {
  for_each_road_point(circuit, [&](Xy& point, int /*row*/) { point = move(point); });
  ConeMap& cones = circuit.cones;
  for (std::vector<Xy>* points : {&circuit.source, &circuit.repaired, &cones.cars, &cones.start_cones,
                                  &cones.sided_start_cones[left_side], &cones.sided_start_cones[right_side]})
    std::transform(points->begin(), points->end(), points->begin(), move);
}

XyBounds bounds_of(ImportCircuit& circuit) {
  XyBounds bounds;
  for_each_road_point(circuit, [&](Xy point, int /*row*/) { bounds.add(point); });
  return bounds;
}

// Enough of them for a picture.
void keep_source(ImportCircuit& circuit) {
  const std::size_t every = 1 + (circuit.gates.size() + circuit.cones.sides[left_side].size()) / 2000;
  std::size_t seen = 0;
  for_each_road_point(circuit, [&](Xy point, int /*row*/) {
    if (seen++ % every == 0) circuit.source.push_back(point);
  });
}

Xy origin_in_degrees(ImportCircuit& circuit) {
  const double first = circuit.source[0].x;
  XyBounds bounds;
  for_each_road_point(circuit, [&](Xy point, int row) {
    if (std::abs(point.x) > 360 || std::abs(point.y) > 89) {
      circuit.refuse(row, '(' + shortest(point.x) + ", " + shortest(point.y) +
                              ") is not a longitude and a latitude in degrees, between 89 south and north");
    }
    bounds.add({first + std::remainder(point.x - first, 360), point.y});
  });
  if (std::max(bounds.hi.x - bounds.lo.x, bounds.hi.y - bounds.lo.y) > 2)
    circuit.refuse("it spans more than the limit of 2 degrees; coordinates must be longitude and latitude, not metres");
  // That is where export puts a track that is from nowhere, which so keeps its coordinates.
  if (bounds.reach() < 0.1) return {};
  return {std::remainder(bounds.middle().x, 360), bounds.middle().y};
}

void move_to_frame(ImportCircuit& circuit, double scale) {
  Xy origin{};
  if (circuit.frame.kind == TrackFrame::Kind::wgs84) {
    origin = origin_in_degrees(circuit);
  } else if (const XyBounds bounds = bounds_of(circuit); scale * bounds.reach() > 4096) {
    // Nearer than that, float32 rounds by an eighth of a millimetre at most.
    origin = {std::round(bounds.middle().x), std::round(bounds.middle().y)};
    circuit.notes.add([&] { return "shifted, so that " + circuit.coordinates(origin) + " is the origin"; });
  }
  circuit.frame.origin = {origin.x, origin.y};
  move_all_points(circuit, [&](Xy point) {
    const auto [x, y] = circuit.frame.to_track({point.x, point.y});
    return Xy{x, y};
  });
}

void give_widths(ImportCircuit& circuit, const ImportOptions& options) {
  if (options.replace_widths) circuit.given = Given::centerline;
  for (Gate& gate : circuit.gates) {
    if (circuit.given != Given::centerline && !std::isnan(gate.full_width())) continue;
    if (options.half_width == 0) {
      const std::string cause = circuit.given == Given::centerline ? "it has no widths" : "a part of it has no width";
      circuit.refuse(cause + circuit.why_no_widths + ", so it needs --set half_width=METRES");
    }
    gate.width.fill(as_written(options.half_width) / options.scale);
    circuit.uses_half_width = true;
  }
}

void swap_sides(ImportCircuit& circuit) {
  for (Gate& gate : circuit.gates) gate.swap_sides();
}

void scale_and_mirror(ImportCircuit& circuit, double scale, bool mirror) {
  const auto move = [=](Xy point) { return scale * Xy{point.x, mirror ? -point.y : point.y}; };
  move_all_points(circuit, move);
  if (mirror) swap_sides(circuit);
  if (circuit.frame.kind == TrackFrame::Kind::plane) {
    const Xy origin = move({circuit.frame.origin[0], circuit.frame.origin[1]});
    circuit.frame.origin = {origin.x, origin.y + 0.0};  // The sum turns -0 into 0.
  }
  double widest = 0;
  for (Gate& gate : circuit.gates) {
    for (double& width : gate.width) width *= scale;
    gate.elevation *= scale;
    widest = std::max(widest, gate.full_width());
  }
  if (std::max(bounds_of(circuit).reach(), widest) > greatest_reach)
    circuit.refuse("it reaches further from its origin than the limit of " + metres(greatest_reach));
}

void require_metres(const ImportCircuit& circuit) {
  double narrowest = HUGE_VAL;
  for (const Gate& gate : circuit.gates) narrowest = std::min(narrowest, gate.full_width());
  const double length = Lap(circuit.centers()).length();
  if (length >= narrowest || length == 0) return;
  circuit.refuse("the lap is " + metres(length) + " long, and the road " + metres(narrowest) +
                 " wide; if the coordinates are degrees, give them the header longitude,latitude or "
                 "latitude,longitude, or say so with --set columns=NAMES");
}

bool needs_reversing(const ImportCircuit& circuit, const ImportOptions& options) {
  if (options.direction == ImportOptions::Direction::given) return options.reverse;
  return (signed_area(circuit.centers()) > 0) != (options.direction == ImportOptions::Direction::ccw);
}

void reshape(ImportCircuit& circuit, const ImportOptions& options) {
  const bool reverses = needs_reversing(circuit, options);
  // Resampling would turn the noise of given borders into widths.
  const bool smooths_first = circuit.given == Given::borders;
  if (options.smooth > 0 && smooths_first) smooth_gates(circuit, options.smooth);
  if (options.spacing > 0) {
    move_start(circuit, reverses ? -options.start : options.start);
    resample_gates(circuit, as_written(options.spacing));
  }
  if (options.smooth > 0 && !smooths_first) smooth_gates(circuit, options.smooth);
  if (!reverses) return;
  std::reverse(circuit.gates.begin() + 1, circuit.gates.end());
  swap_sides(circuit);
}

void bridge_crossing(ImportCircuit& circuit, const ImportOptions& options) {
  if (options.lift != ImportOptions::Lift::none) {
    if (circuit.status == TrackStatus::crossing || circuit.bridges > 0) lift_pass(circuit, options);
    if (!is_drivable(circuit.status)) circuit.fault += "; until that is mended, bridge.lift raises nothing";
  }
  if (circuit.status == TrackStatus::crossing) explain_crossing(circuit);
}

}  // namespace

void build_track(ImportCircuit& circuit, const ImportOptions& options) {
  const Given given = circuit.given;
  const bool has_gates = given != Given::cones && given != Given::lines;
  if (has_gates) require_points(circuit);
  if (circuit.source.empty()) keep_source(circuit);
  if (circuit.source.empty()) circuit.refuse("it has no points on its borders");
  options.flatten ? drop_heights(circuit) : find_heights(circuit);
  circuit.clearance = options.clearance;
  move_to_frame(circuit, options.scale);
  if (given == Given::cones) pave_cones(circuit, options.max_gap);
  if (given == Given::lines) pave_lines(circuit, options.max_gap);
  give_widths(circuit, options);
  if (given == Given::centerline) require_metres(circuit);
  if (has_gates) repair_loop(circuit, options.max_gap);
  require_points(circuit);

  scale_and_mirror(circuit, options.scale, options.mirror);
  require_metres(circuit);
  require_possible_heights(circuit);
  reshape(circuit, options);
  finish_road(circuit);
  if (!is_drivable(circuit.status)) mend_road(circuit, options);
  // Only now, since a new point beside an old one could fold the borders that are laid at it.
  if (options.start != 0 && options.spacing == 0) {
    circuit.given = Given::borders;
    move_start(circuit, options.start);
    const auto [status, fault] = std::pair(circuit.status, circuit.fault);
    finish_road(circuit);
    if (!is_drivable(status) && circuit.status == status) circuit.fault = fault;
  }
  bridge_crossing(circuit, options);
  if (circuit.says_start) {
    circuit.notes.add([&] {
      return "the lap starts at " + circuit.coordinates(circuit.gates[0].center) + " and runs " +
             (signed_area(circuit.centers()) > 0 ? "counter-clockwise" : "clockwise") +
             "; the settings start and reverse change that";
    });
  }
}

}  // namespace trackgen::detail::exchange
