// Noise folds borders as tight corners do, but narrowing for it would spoil the whole road. So the two are told apart,
// and a remedy is tried before it is advised.

#include <trackgen/detail/core/text.hpp>

#include "lap.hpp"
#include "point_tree.hpp"
#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

double total_turning(const std::vector<Xy>& loop) {
  double sum = 0;
  for (int i = 0; i < count_of(loop); ++i)
    sum += std::abs(turn(loop[i] - around(loop, i - 1), around(loop, i + 1) - loop[i]));
  return sum;
}

// Of all its lines.
double total_turning(const ImportCircuit& circuit) {
  if (circuit.given != ImportCircuit::Given::borders) return total_turning(circuit.centers());
  return (total_turning(circuit.borders(left_side)) + total_turning(circuit.borders(right_side))) / 2;
}

// The least of 1, 2, 5, 10 and so on that is above the length.
double round_length_above(double length) {
  const double power = std::pow(10.0, std::floor(std::log10(1.001 * length)));
  const double digit = 1.001 * length / power;
  return as_written(static_cast<float>(power * (digit < 2 ? 2 : digit < 5 ? 5 : 10)));
}

double greatest_shift(const std::vector<Xy>& from, const std::vector<Xy>& to) {
  double greatest = 0;
  for (std::size_t i = 0; i < from.size(); ++i) greatest = std::max(greatest, norm(to[i] - from[i]));
  return greatest;
}

ImportCircuit smoothed(ImportCircuit circuit, double window) {
  smooth_gates(circuit, window);
  finish_road(circuit);
  return circuit;
}

// The window that takes out the noise, or 0 if there is none to speak of.
double window_for_noise(const ImportCircuit& circuit, double at_least) {
  const std::vector<Xy> centers = circuit.centers();
  const Lap lap(centers);
  const double width = std::max(circuit.usual_width(), 1e-4);
  const double longest = std::min({std::max(5 * width, 20 * lap.length() / lap.size()), lap.length() / 8, 1e4});
  const double turning = total_turning(circuit);
  double last_turning = turning;
  double best = 0;
  double window = std::max(width / 4, at_least);
  while ((window = round_length_above(window)) <= longest) {
    // Noise is small beside the road's width, and corners are not.
    if (greatest_shift(centers, lap.smoothed(centers, window)) > 0.2 * width) break;
    const ImportCircuit trial = smoothed(circuit, window);
    const double left = total_turning(trial);
    if (left < 0.7 * turning && is_drivable(trial.status)) return window;
    if (left < 0.7 * last_turning) best = window;
    if (left > 0.95 * last_turning && window > width) break;
    last_turning = left;
  }
  return best;
}

// Slides each border point that is far ahead of its center, or behind it, along its border.
ImportCircuit squared(ImportCircuit circuit) {
  const double slack = circuit.usual_width() / 4;
  std::array<std::vector<double>, 2> heights;
  for (const Gate& gate : circuit.gates) {
    for (const int side : {left_side, right_side}) heights[side].push_back(gate.border_height(side));
  }
  for (const int side : {left_side, right_side}) {
    const std::vector<Xy> border = circuit.borders(side);
    const std::vector<double> old_heights = heights[side];
    const Lap lap(border);
    if (lap.length() == 0) continue;
    PointTree tree(border);
    // Rungs as long as the lap would take quadratic time.
    for (int i = 0; i < lap.size() && tree.work() < 200 * std::int64_t{lap.size()}; ++i) {
      Gate& gate = circuit.gates[i];
      const auto ahead = [&](int k) { return std::remainder(lap.mark(k) - lap.mark(i), lap.length()); };
      const double reach = 2 * norm(border[i] - gate.center);
      const double lag = ahead(tree.nearest(gate.center, [&](int k) { return std::abs(ahead(k)) <= reach; }));
      // Part of the way, which keeps the points in order.
      const double slide = 0.75 * (lag - std::clamp(lag, -slack, slack));
      if (slide != 0) {
        const Lap::Spot spot = lap.locate(lap.mark(i) + slide);
        gate.border[side] = value_at(border, spot);
        heights[side][i] = value_at(old_heights, spot);
      }
      gate.width[side] = norm(gate.border[side] - gate.center);
    }
  }
  for (int i = 0; i < count_of(circuit.gates); ++i)
    circuit.gates[i].rest_on(heights[left_side][i], heights[right_side][i]);
  finish_road(circuit);
  return circuit;
}

}  // namespace

void mend_road(ImportCircuit& circuit, const ImportOptions& options) {
  if (circuit.given == ImportCircuit::Given::borders && circuit.status == TrackStatus::borders_fold) {
    if (ImportCircuit trial = squared(circuit); is_drivable(trial.status)) {
      trial.repair(circuit.fault_at.value_or(Xy{}),
                   [] { return "slid border points along their borders, to face each other"; });
      circuit = std::move(trial);
      return;
    }
  }
  const bool may_narrow = options.narrow || circuit.has_rough_widths;
  const double window = window_for_noise(circuit, options.smooth);
  ImportCircuit mended = window > 0 ? smoothed(circuit, window) : circuit;
  if (window > 0 && (may_narrow || circuit.is_recorded)) {
    mended.repairs.add([&] { return "smoothed over " + metres(window) + ", since the line is jagged"; });
    circuit = mended;
  }
  const bool needs_narrowing = !is_drivable(mended.status);
  if (needs_narrowing) narrow_road(mended);
  const bool can_be_mended = is_drivable(mended.status);
  if (can_be_mended && may_narrow) circuit = std::move(mended);
  if (is_drivable(circuit.status)) return;

  if (!can_be_mended) {
    circuit.fault += "; neither smoothing nor narrowing mends it, so the points and widths need a look";
  } else if (window == 0 || circuit.is_recorded) {
    circuit.fault += "; --set narrow=true narrows the road where it must";
  } else {
    circuit.fault += "; the line is jagged, and --set smooth=" + shortest(window) +
                     (needs_narrowing ? " --set narrow=true" : "") + " gives a sound road";
  }
}

}  // namespace trackgen::detail::exchange
