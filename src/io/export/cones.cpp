// Formula Student cones.

#include "formats.hpp"

#include <algorithm>

namespace trackgen::detail::exchange {
namespace {

constexpr double longest_gap_in_the_rules = 5;
constexpr double run_up_in_the_rules = 6;  // from the staged car to the timing line

// The variances are those of the simulators' own tracks.
std::string cone_row(const char* tag, Xy position, double direction = 0) {
  return std::string(tag) + ',' + decimals(position, ",") + ',' + decimal(direction) + ",0.01,0.01,0.0\n";
}

// A border's point, this far along the centerline from the start.
Xy border_after(const ExportCircuit& circuit, int side, double distance) {
  for (std::size_t i = 0;; i = circuit.next(i)) {
    const double step = norm(circuit.center(circuit.next(i)) - circuit.center(i));
    if (distance <= step) return mix(circuit.border(side, i), circuit.border(side, circuit.next(i)), distance / step);
    distance -= step;
  }
}

// place(point) leads from the track's coordinates to the file's.
template <class Place>
std::string cone_rows(const ExportCircuit& circuit, const ExportOptions& options, Place place) {
  // The margin is for float32's rounding, far from the origin.
  const double auto_gap = std::min(circuit.mean_width, 0.999 * longest_gap_in_the_rules);
  const double gap = options.cone_spacing > 0 ? options.cone_spacing : auto_gap;
  const double tolerance = options.cone_tolerance > 0 ? options.cone_tolerance : 0.02 * circuit.narrow_width;
  const std::vector<Xy> blue = marks_along(circuit.borders(left_side), gap, tolerance);
  const std::vector<Xy> yellow = marks_along(circuit.borders(right_side), gap, tolerance);

  std::string text;
  for (const Xy cone : blue) text += cone_row("blue", place(cone));
  for (const Xy cone : yellow) text += cone_row("yellow", place(cone));
  // The car stands on the track's start. On each side, one is just past the timing line and one just before it.
  const double run_up = std::min({run_up_in_the_rules, 2 * circuit.mean_width, circuit.length / 8});
  for (const int side : {left_side, right_side}) {
    for (const double share : {1.05, 0.95})
      text += cone_row("big_orange", place(border_after(circuit, side, share * run_up)));
  }
  return text;
}

}  // namespace

ExportedFiles write_eufs(const ExportCircuit& circuit, const ExportOptions& options) {
  const auto place = [&](Xy point) { return point + circuit.shift; };
  return {{circuit.stem + ".csv", "tag,x,y,direction,x_variance,y_variance,xy_covariance\n" +
                                      cone_rows(circuit, options, place) +
                                      cone_row("car_start", place(circuit.center(0)), angle_of(circuit.tangent(0)))}};
}

ExportedFiles write_fsds(const ExportCircuit& circuit, const ExportOptions& options) {
  const auto seen_from_the_car = [&](Xy point) { return seen_along(circuit.tangent(0), point - circuit.center(0)); };
  return {{circuit.stem + ".csv", cone_rows(circuit, options, seen_from_the_car)}};
}

}  // namespace trackgen::detail::exchange
