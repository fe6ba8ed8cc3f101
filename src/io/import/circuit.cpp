#include "circuit.hpp"

#include <trackgen/detail/core/text.hpp>

namespace trackgen::detail::exchange {
namespace {

std::string rounded(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return shortest(std::round(value * scale) / scale + 0.0);  // The sum turns -0 into 0.
}

}  // namespace

std::vector<std::string> Remarks::lines() const {
  std::vector<std::string> all = lines_;
  if (count_ > all.size()) all.push_back("and " + std::to_string(count_ - all.size()) + " more");
  return all;
}

std::string ImportCircuit::place(int row) const { return row_word + (' ' + std::to_string(row)); }

std::string ImportCircuit::coordinates(Xy point) const {
  const auto [x, y] = frame.to_source({point.x, point.y});
  const int decimals = frame.kind == TrackFrame::Kind::wgs84 ? 6 : 3;
  return '(' + rounded(x, decimals) + ", " + rounded(y, decimals) + ')';
}

void ImportCircuit::refuse(const std::string& cause) const {
  throw std::invalid_argument(part.empty() ? cause : part + ": " + cause);
}

double ImportCircuit::usual_width() const {
  std::vector<double> widths;
  for (std::size_t i = 0; i < gates.size(); i += 1 + gates.size() / 1000) widths.push_back(gates[i].full_width());
  return quantile(widths, 0.5);
}

void pair_as_borders(ImportCircuit& first, const ImportCircuit& second) {
  if (std::max(first.given, second.given) > ImportCircuit::Given::widths)
    first.refuse("a border must be one line, and not a road");
  if (first.frame.kind != second.frame.kind) first.refuse("one border is in degrees, and the other in metres");
  if (!first.channels.empty()) first.refuse("channels cannot come from two borders");
  for (const int k : {0, 1}) {
    for (const Gate& gate : (k == 0 ? first : second).gates)
      first.cones.sides[k].push_back({gate.center, gate.row, gate.elevation});
  }
  first.gates.clear();
  first.given = ImportCircuit::Given::lines;
  for (const std::string& line : second.repairs.lines())
    first.repairs.add([&] { return "the second border: " + line; });
}

std::string metres(double length) { return rounded(length, length >= 10 ? 1 : length >= 0.1 ? 2 : 5) + " m"; }

}  // namespace trackgen::detail::exchange
