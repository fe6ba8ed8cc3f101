// Formula Student cones.

#include "formats.hpp"

#include <algorithm>

namespace trackgen::detail::exporting {
namespace {

constexpr double longest_gap_in_the_rules = 5;

// The variances are those of the simulators' own tracks.
std::string cone_row(const char* tag, Xy position, double direction = 0) {
  return std::string(tag) + ',' + decimals(position, ",") + ',' + decimal(direction) + ",0.01,0.01,0.0\n";
}

// Whoever reads the cones draws a curve through them. Between two sharp corners that would swing wide, unless a
// cone shows that the border is straight there.
std::vector<Xy> cones_along(const std::vector<Xy>& border, double gap, double tolerance) {
  const std::vector<Xy> marks = marks_along(border, gap, tolerance);
  const auto step = [&](std::size_t k) { return marks[(k + 1) % marks.size()] - marks[k % marks.size()]; };
  const auto bend = [&](std::size_t k) {
    const Xy in = step(k + marks.size() - 1);
    return 2 * std::arg(step(k) * std::conj(in)) / std::max(std::abs(in) + std::abs(step(k)), 1e-30);
  };
  std::vector<Xy> cones;
  for (std::size_t k = 0; k < marks.size(); ++k) {
    cones.push_back(marks[k]);
    const double shared = std::clamp(0.0, std::min(bend(k), bend(k + 1)), std::max(bend(k), bend(k + 1)));
    if (std::abs(shared) * std::norm(step(k)) / 8 > 1.5 * tolerance) cones.push_back(marks[k] + step(k) / 2.0);
  }
  return cones;
}

// place(point) leads from the track's coordinates to the file's.
template <class Place>
std::string cone_rows(const Circuit& circuit, const ExportOptions& options, Place place) {
  // The margin is for float32's rounding, far from the origin.
  const double auto_gap = std::min(circuit.mean_width, 0.999 * longest_gap_in_the_rules);
  const double gap = options.cone_spacing > 0 ? options.cone_spacing : auto_gap;
  const double tolerance = options.cone_tolerance > 0 ? options.cone_tolerance : 0.02 * circuit.narrow_width;
  const std::vector<Xy> blue = cones_along(circuit.left, gap, tolerance);
  const std::vector<Xy> yellow = cones_along(circuit.right, gap, tolerance);

  std::string text;
  for (const Xy cone : blue) text += cone_row("blue", place(cone));
  for (const Xy cone : yellow) text += cone_row("yellow", place(cone));
  // On each side, one just past the start line and one just before it.
  for (const std::vector<Xy>* side : {&blue, &yellow}) {
    const Xy on = (*side)[1 % side->size()] - side->front();
    const Xy back = side->back() - side->front();
    const double reach = std::min({circuit.mean_width / 8, std::abs(on) / 2, std::abs(back) / 2});
    for (const Xy way : {on, back}) text += cone_row("big_orange", place(side->front() + reach * unit(way)));
  }
  return text;
}

}  // namespace

ExportedFiles write_eufs(const Circuit& circuit, const ExportOptions& options) {
  const auto place = [&](Xy point) { return point + circuit.shift; };
  return {{circuit.stem + ".csv", "tag,x,y,direction,x_variance,y_variance,xy_covariance\n" +
                                      cone_rows(circuit, options, place) +
                                      cone_row("car_start", place(circuit.center[0]), std::arg(circuit.tangent(0)))}};
}

ExportedFiles write_fsds(const Circuit& circuit, const ExportOptions& options) {
  const Xy turn = std::conj(circuit.tangent(0));
  const auto seen_from_the_car = [&](Xy point) { return (point - circuit.center[0]) * turn; };
  return {{circuit.stem + ".csv", cone_rows(circuit, options, seen_from_the_car)}};
}

}  // namespace trackgen::detail::exporting
