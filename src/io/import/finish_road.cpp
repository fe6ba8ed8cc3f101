#include "lap.hpp"
#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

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
    // Smoothing may overshoot a bank that is at the limit. The sum turns -0 into 0.
    const Xy heights = as_stored({gate.elevation + 0.0, std::clamp(gate.banking, -greatest_bank, greatest_bank) + 0.0});
    std::tie(gate.elevation, gate.banking) = std::pair(heights.x, heights.y);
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

void require_points(const ImportCircuit& circuit) {
  if (count_of(circuit.gates) >= least_points) return;
  circuit.refuse("it has " + std::to_string(circuit.gates.size()) + " different points, and a loop needs at least " +
                 std::to_string(least_points));
}

void finish_road(ImportCircuit& circuit) {
  drop_unresolved_points(circuit);
  require_points(circuit);
  if (circuit.given == ImportCircuit::Given::borders) {
    store_and_judge(circuit);
  } else {
    lay_borders_and_judge(circuit);
  }
}

}  // namespace trackgen::detail::exchange
