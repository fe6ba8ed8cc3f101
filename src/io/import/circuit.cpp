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

std::string metres(double length) { return rounded(length, length >= 10 ? 1 : length >= 0.1 ? 2 : 5) + " m"; }

}  // namespace trackgen::detail::exchange
