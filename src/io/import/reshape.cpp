#include <trackgen/detail/core/pinch.hpp>

#include "lap.hpp"
#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

// The centerline with each corner cut by a parabola. Unlike a spline through the points, it never swings wide
// of a long straight.
class RoundedLine {
 public:
  RoundedLine(const ImportCircuit& circuit, const std::vector<Xy>& points, const Lap& lap)
      : gates_(circuit.gates), points_(points), lap_(lap) {}

  // The point that stands for a spot on the polygon.
  Xy at(Lap::Spot spot) const {
    const auto [before, corner, weight] = cut_at(spot);
    if (weight == 0) return value_at(points_, spot);
    const Xy bend = unit(around(points_, corner + 1) - points_[corner]) - unit(points_[corner] - points_[before]);
    return value_at(points_, spot) + weight * bend;
  }

  // Crests and dips are cut likewise, or each would be a kink between the new, nearer points.
  double elevation_at(Lap::Spot spot) const {
    const auto [before, corner, weight] = cut_at(spot);
    const double straight = gates_[spot.edge].elevation + spot.fraction * rise(spot.edge);
    if (weight == 0) return straight;
    return straight + weight * (rise(corner) / lap_.step(corner) - rise(before) / lap_.step(before));
  }

 private:
  // The nearest corner, and how much of the change of direction there counts at a spot.
  struct Cut {
    int before;
    int corner;
    double weight;
  };

  double rise(int edge) const { return around(gates_, edge + 1).elevation - gates_[edge].elevation; }

  Cut cut_at(Lap::Spot spot) const {
    const bool is_past = spot.fraction < 0.5;
    const int corner = wrapped(spot.edge + (is_past ? 0 : 1), lap_.size());
    const int before = wrapped(corner - 1, lap_.size());
    const double cut = std::min({lap_.step(before) / 2, lap_.step(corner) / 2, gates_[corner].full_width()});
    const double inside = cut - (is_past ? spot.fraction : 1 - spot.fraction) * lap_.step(spot.edge);
    return {before, corner, inside > 0 ? inside * inside / (4 * cut) : 0};
  }

  const std::vector<Gate>& gates_;
  const std::vector<Xy>& points_;
  const Lap& lap_;
};

float value_between(const SampledChannel& channel, const Gate& from, const Gate& to, double fraction) {
  const double before = channel.values[from.sample];
  const double after = channel.values[to.sample];
  if (channel.spec.interpolation == Interpolation::linear)
    return static_cast<float>(before + fraction * (after - before));
  // A new point that falls on an old one has that one's label, even if rounding leaves it just short.
  return static_cast<float>(fraction > 1 - 1e-6 ? after : before);
}

// Narrows the new gates, which stand at these marks of the old lap, where old ones between them are narrower.
void narrow_to_pinches(const std::vector<Gate>& old, const Lap& lap, const Lap& marks, std::vector<Gate>& gates) {
  const std::vector<Gate> sampled = gates;
  for (int k = 0, end = 0; k < marks.size(); ++k) {
    const int first = end;
    while (end < lap.size() && (k + 1 == marks.size() || lap.mark(end) < marks.mark(k + 1))) ++end;
    const int next = wrapped(k + 1, marks.size());
    for (const int side : {left_side, right_side}) {
      const StepWidths<double> step =
          within_given(StepWidths<double>{sampled[k].width[side], sampled[next].width[side]}, [&](auto visit) {
            for (int i = first; i < end; ++i)
              visit((lap.mark(i) - marks.mark(k)) / std::max(marks.step(k), 1e-30), old[i].width[side]);
          });
      gates[k].width[side] = std::min(gates[k].width[side], step.from);
      gates[next].width[side] = std::min(gates[next].width[side], step.to);
    }
  }
}

// A given border point may lie at a slant, and the border itself nearer.
void measure_widths_squarely(std::vector<Gate>& gates) {
  const int count = count_of(gates);
  for (int i = 0; i < count; ++i) {
    for (const int side : {left_side, right_side}) {
      for (const int way : {1, -1}) {
        for (int k = 0; k < std::min(count - 1, 64); ++k) {
          const double distance = distance_to(around(gates, i + way * k).border[side],
                                              around(gates, i + way * (k + 1)).border[side], gates[i].center);
          if (distance > gates[i].width[side]) break;
          gates[i].width[side] = distance;
        }
      }
    }
  }
}

// Between border points at a slant, a part of the difference in height is the road's grade.
void measure_banks_squarely(std::vector<Gate>& gates) {
  for (int i = 0; i < count_of(gates); ++i) {
    const Xy ahead = around(gates, i + 1).center - around(gates, i - 1).center;
    const Xy rung = seen_along(unit(ahead), unit(gates[i].border[left_side] - gates[i].border[right_side]));
    if (rung.y < 0.3) continue;
    const double grade = (around(gates, i + 1).elevation - around(gates, i - 1).elevation) / norm(ahead);
    gates[i].banking = std::atan((std::tan(gates[i].banking) - rung.x * grade) / rung.y);
  }
}

void smooth_heights(std::vector<Gate>& gates, const Lap& lap, double window) {
  std::vector<Xy> heights(gates.size());
  std::transform(gates.begin(), gates.end(), heights.begin(), [](const Gate& gate) {
    return Xy{gate.elevation, gate.banking};
  });
  heights = lap.smoothed(heights, window);
  for (int i = 0; i < lap.size(); ++i)
    std::tie(gates[i].elevation, gates[i].banking) = std::pair(heights[i].x, heights[i].y);
}

}  // namespace

void move_start(ImportCircuit& circuit, double distance) {
  std::vector<Gate>& gates = circuit.gates;
  const Lap::Spot spot = Lap(circuit.centers()).locate(distance);
  const Gate from = gates[spot.edge];
  const Gate to = around(gates, spot.edge + 1);
  std::rotate(gates.begin(), gates.begin() + spot.edge + (spot.fraction < 1e-4 ? 0 : 1), gates.end());
  if (spot.fraction < 1e-4 || spot.fraction > 1 - 1e-4) return;
  Gate first = from;
  first.center = mix(from.center, to.center, spot.fraction);
  first.elevation += spot.fraction * (to.elevation - from.elevation);
  first.banking += spot.fraction * (to.banking - from.banking);
  for (const int side : {left_side, right_side}) {
    first.border[side] = mix(from.border[side], to.border[side], spot.fraction);
    first.width[side] += spot.fraction * (to.width[side] - from.width[side]);
  }
  for (SampledChannel& channel : circuit.channels) {
    first.sample = count_of(channel.values);
    channel.values.push_back(value_between(channel, from, to, spot.fraction));
  }
  gates.insert(gates.begin(), first);
}

void resample_gates(ImportCircuit& circuit, double spacing) {
  if (circuit.given == ImportCircuit::Given::borders) {
    measure_widths_squarely(circuit.gates);
    measure_banks_squarely(circuit.gates);
  }
  const std::vector<Xy> points = circuit.centers();
  const Lap lap(points);
  const double wanted = std::round(lap.length() / spacing);
  if (wanted < least_points || wanted > most_points) {
    circuit.refuse("a spacing of " + metres(spacing) + " on a lap of " + metres(lap.length()) + " does not give from " +
                   std::to_string(least_points) + " to " + std::to_string(most_points) + " points");
  }
  const auto count = static_cast<int>(wanted);
  const RoundedLine line(circuit, points, lap);
  const auto spot_of = [&](double index) { return lap.locate(index * lap.length() / count); };

  // Even steps along the polygon come closer together in its corners, so they are measured and spread again.
  std::vector<Xy> trial(count);
  for (int k = 0; k < count; ++k) trial[k] = line.at(spot_of(k));
  const Lap measured(trial);
  std::vector<Gate> gates(count);
  std::vector<double> marks(count + 1, lap.length());
  std::vector<SampledChannel> channels;
  for (const SampledChannel& channel : circuit.channels) channels.push_back({channel.spec, std::vector<float>(count)});
  for (int k = 0; k < count; ++k) {
    const Lap::Spot even = measured.locate(k * measured.length() / count);
    const Lap::Spot spot = spot_of(even.edge + even.fraction);
    const Gate& from = circuit.gates[spot.edge];
    const Gate& to = around(circuit.gates, spot.edge + 1);
    marks[k] = lap.mark(spot);
    gates[k].center = line.at(spot);
    gates[k].elevation = line.elevation_at(spot);
    gates[k].banking = from.banking + spot.fraction * (to.banking - from.banking);
    gates[k].row = spot.fraction < 0.5 ? from.row : to.row;
    for (const int side : {left_side, right_side})
      gates[k].width[side] = from.width[side] + spot.fraction * (to.width[side] - from.width[side]);
    gates[k].sample = k;
    for (int c = 0; c < count_of(channels); ++c)
      channels[c].values[k] = value_between(circuit.channels[c], from, to, spot.fraction);
  }
  narrow_to_pinches(circuit.gates, lap, Lap(std::move(marks)), gates);
  circuit.gates = std::move(gates);
  circuit.channels = std::move(channels);
  circuit.given = ImportCircuit::Given::widths;
}

void smooth_gates(ImportCircuit& circuit, double window) {
  const Lap lap(circuit.centers());
  if (window > lap.length() / 4)
    circuit.refuse("smooth is " + metres(window) + ", expected at most a quarter of the lap of " +
                   metres(lap.length()));
  // A shorter window moves no point, and its averages would be all rounding.
  if (window < 1e-7 * lap.length()) return;
  const std::vector<Xy> points = lap.smoothed(circuit.centers(), window);
  for (int i = 0; i < lap.size(); ++i) circuit.gates[i].center = points[i];
  if (circuit.has_heights) smooth_heights(circuit.gates, lap, window);
  if (circuit.given != ImportCircuit::Given::borders) return;
  for (const int side : {left_side, right_side}) {
    const std::vector<Xy> border = lap.smoothed(circuit.borders(side), window);
    for (int i = 0; i < lap.size(); ++i) circuit.gates[i].border[side] = border[i];
  }
  for (Gate& gate : circuit.gates) gate.measure_widths();
}

}  // namespace trackgen::detail::exchange
