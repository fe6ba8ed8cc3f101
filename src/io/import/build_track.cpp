#include <trackgen/detail/core/text.hpp>

#include "lap.hpp"
#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

using Given = ImportCircuit::Given;

constexpr double greatest_reach = 1e6;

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

void require_points(const ImportCircuit& circuit) {
  if (count_of(circuit.gates) >= least_points) return;
  circuit.refuse("it has " + std::to_string(circuit.gates.size()) + " different points, and a loop needs at least " +
                 std::to_string(least_points));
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

void drop_unresolved_points(ImportCircuit& circuit) {
  const auto absorbs = [](Gate& kept, const Gate& other) {
    const bool coincide = norm(as_stored(kept.center) - as_stored(other.center)) < 1e-9;
    if (coincide) kept.keep_narrower_of(other);
    return coincide;
  };
  std::vector<Gate>& gates = circuit.gates;
  const std::size_t before = gates.size();
  std::size_t last = 0;
  for (std::size_t i = 1; i < before; ++i) {
    if (!absorbs(gates[last], gates[i])) gates[++last] = gates[i];
  }
  gates.resize(last + 1);
  while (gates.size() > 1 && absorbs(gates.front(), gates.back())) gates.pop_back();
  if (gates.size() == before) return;
  circuit.repairs.add([&] {
    return "dropped " + std::to_string(before - gates.size()) + " points that float32 cannot tell from the one before";
  });
}

// These agree where the steps are even. The chord between a point's neighbours is the tangent of a batch.
enum class TangentRule { chord, bisector, circle };

Xy tangent_of(Xy in, Xy out, TangentRule rule) {
  const Xy weighted = unit(rule == TangentRule::chord ? in + out : norm(out) * unit(in) + norm(in) * unit(out));
  // At a sharp corner, a tangent that follows one step would leave the other no width.
  const bool is_askew = std::min(dot(weighted, unit(in)), dot(weighted, unit(out))) < 0.7;
  return rule == TangentRule::bisector || is_askew ? unit(unit(in) + unit(out)) : weighted;
}

void lay_borders(ImportCircuit& circuit, const std::vector<Xy>& centers, TangentRule rule) {
  for (int i = 0; i < count_of(centers); ++i) {
    const Xy tangent = tangent_of(centers[i] - around(centers, i - 1), around(centers, i + 1) - centers[i], rule);
    Gate& gate = circuit.gates[i];
    gate.border = {centers[i] + gate.width[left_side] * to_left(tangent),
                   centers[i] - gate.width[right_side] * to_left(tangent)};
  }
}

void store_and_judge(ImportCircuit& circuit) {
  for (Gate& gate : circuit.gates) {
    gate.center = as_stored(gate.center);
    for (Xy& point : gate.border) point = as_stored(point);
  }
  judge_road(circuit);
}

bool is_evenly_spaced(const std::vector<Xy>& centers) {
  const Lap lap(centers);
  for (int i = 0; i < lap.size(); ++i) {
    const auto [shorter, longer] = std::minmax({lap.step(i), lap.step(wrapped(i + 1, lap.size()))});
    if (longer > 1.5 * shorter) return false;
  }
  return true;
}

void lay_borders_and_judge(ImportCircuit& circuit) {
  const std::vector<Xy> centers = circuit.centers();
  lay_borders(circuit, centers, TangentRule::chord);
  store_and_judge(circuit);
  if (circuit.status != TrackStatus::borders_fold || is_evenly_spaced(centers)) return;
  // Uneven steps swing the chord about, which can fold a border that has room enough.
  for (const TangentRule rule : {TangentRule::bisector, TangentRule::circle}) {
    ImportCircuit other = circuit;
    lay_borders(other, centers, rule);
    store_and_judge(other);
    if (!is_drivable(other.status)) continue;
    circuit = std::move(other);
    return;
  }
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
  drop_unresolved_points(circuit);
  require_points(circuit);

  if (circuit.given == Given::borders) {
    store_and_judge(circuit);
  } else {
    lay_borders_and_judge(circuit);
  }
  if (options.narrow && !is_drivable(circuit.status)) narrow_road(circuit);
}

}  // namespace trackgen::detail::exchange
