// Two borders whose points do not face each other. They may start anywhere, and run either way.

#include "cone_order.hpp"
#include "lap.hpp"
#include "point_tree.hpp"
#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

// So that no curve is laid through the corners of a sparse line.
std::vector<TrackCone> subdivided(const std::vector<TrackCone>& line, double longest_step) {
  const Lap lap(places_of(line));
  longest_step = std::max({longest_step, lap.length() / 100000, 1e-9});
  std::vector<TrackCone> points;
  for (int i = 0; i < lap.size(); ++i) {
    const int parts = static_cast<int>(lap.step(i) / longest_step) + 1;
    const TrackCone& next = around(line, i + 1);
    for (int k = 0; k < parts; ++k) {
      const double fraction = static_cast<double>(k) / parts;
      points.push_back({mix(line[i].at, next.at, fraction), line[i].row,
                        line[i].height + fraction * (next.height - line[i].height)});
    }
  }
  return points;
}

// Between the lines, at a hundred places.
std::vector<double> distances_between(const ConeRows& lines) {
  PointTree tree(places_of(subdivided(lines[1], 0)));
  std::vector<double> distances;
  for (std::size_t i = 0; i < lines[0].size(); i += 1 + lines[0].size() / 100)
    distances.push_back(tree.distance(lines[0][i].at));
  return distances;
}

// Each line is repaired as a centerline is.
void repair_line(ImportCircuit& circuit, int k, double width, double max_gap) {
  std::vector<TrackCone>& points = circuit.cones.sides[k];
  const std::string part = circuit.part;
  circuit.part += (part.empty() ? "" : ": ") + std::string(k == 0 ? "the first border" : "the second border");
  for (const TrackCone& point : points)
    circuit.gates.push_back({point.at, {width / 2, width / 2}, {}, point.row, 0, point.height});
  repair_loop(circuit, max_gap);
  require_points(circuit);
  points.clear();
  for (const Gate& gate : circuit.gates) points.push_back({gate.center, gate.row, gate.elevation});
  circuit.gates.clear();
  circuit.part = part;
}

}  // namespace

void pave_lines(ImportCircuit& circuit, double max_gap) {
  ConeRows& lines = circuit.cones.sides;
  if (std::min(count_of(lines[0]), count_of(lines[1])) < least_points)
    circuit.refuse("a border needs at least " + std::to_string(least_points) + " points");
  const double width = quantile(distances_between(lines), 0.5);
  for (const int k : {0, 1}) {
    repair_line(circuit, k, width, max_gap);
    lines[k] = subdivided(lines[k], width / 4);
  }
  if (width < 1e-6 * Lap(places_of(lines[0])).length()) circuit.refuse("the two borders are the same line");

  // The lap follows the first line. Most places decide, since some may be at a crossing.
  PointTree tree(places_of(lines[1]));
  int agreement = 0;
  int leftness = 0;
  int places = 0;
  for (int i = 0; i < count_of(lines[0]); i += 1 + count_of(lines[0]) / 100, ++places) {
    const int j = tree.nearest(lines[0][i].at, [](int /*index*/) { return true; });
    const Xy ahead = around(lines[0], i + 1).at - lines[0][i].at;
    agreement += dot(ahead, around(lines[1], j + 1).at - lines[1][j].at) > 0 ? 1 : -1;
    leftness += cross(ahead, lines[1][j].at - lines[0][i].at) < 0 ? 1 : -1;
  }
  if (std::min(std::abs(agreement), std::abs(leftness)) < 0.7 * places)
    circuit.refuse("the two borders do not run side by side, as those of one road do");
  if (agreement < 0) std::reverse(lines[1].begin(), lines[1].end());
  face_first_cones(lines);
  const Xy start = mix(lines[0][0].at, lines[1][0].at, 0.5);
  if (leftness < 0) std::swap(lines[0], lines[1]);
  circuit.cones.cars = {start};
  pave_between(circuit, lines, 1);
  if (!circuit.has_heights || !circuit.has_rough_heights) return;
  for (Gate& gate : circuit.gates) gate.banking = 0;
  circuit.notes.add([] { return "the road has no bank, since its borders' heights are too rough to give one"; });
}

}  // namespace trackgen::detail::exchange
