#include "bridges.hpp"

#include "overlaps.hpp"

namespace trackgen::detail::exchange {

double headroom(const std::vector<Gate>& gates, int upper, int lower) {
  const auto extremes = [&](int cell) {
    const Gate& next = around(gates, cell + 1);
    return std::minmax({gates[cell].border_height(left_side), gates[cell].border_height(right_side),
                        next.border_height(left_side), next.border_height(right_side)});
  };
  return extremes(upper).first - extremes(lower).second;
}

Clearance::Clearance(const ImportCircuit& circuit) : gates_(circuit.gates), given_(circuit.clearance) {
  for (const Gate& gate : gates_) mean_half_width_ += gate.full_width();
  mean_half_width_ /= 2.0 * count_of(gates_);
}

int count_bridges(const ImportCircuit& circuit) {
  // A bridge that was built to the limit has lost a little to its file's decimals.
  constexpr double rounding = 1.0009;
  const std::vector<Gate>& gates = circuit.gates;
  if (!circuit.has_heights || find_folded_cell(gates)) return 0;
  const Clearance clearance(circuit);
  int crossings = 0;
  const bool all_clear = for_each_overlap(gates, [&](int i, int j) {
    crossings += cells_cross(gates, i, j) ? 1 : 0;
    return rounding * std::max(headroom(gates, i, j), headroom(gates, j, i)) >= clearance.to_accept(i, j);
  });
  return all_clear ? crossings : 0;
}

}  // namespace trackgen::detail::exchange
