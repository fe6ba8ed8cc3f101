// Loggers write a heading, a speed, a time or a height where TUM's files have their widths.

#include <trackgen/detail/core/text.hpp>

#include "io/import/lap.hpp"
#include "table.hpp"

namespace trackgen::detail::exchange {
namespace {

// Whether the values turn as the road does, in radians or degrees, either way and from any zero.
bool is_heading(const std::vector<Gate>& gates, const std::vector<double>& values) {
  for (const double radians : {1.0, -1.0, half_turn / 180, -half_turn / 180}) {
    Xy sum{};
    for (int i = 0; i < count_of(gates); ++i) {
      const double rest = angle_of(around(gates, i + 1).center - around(gates, i - 1).center) - radians * values[i];
      sum = sum + Xy{std::cos(rest), std::sin(rest)};
    }
    if (norm(sum) > 0.95 * count_of(gates)) return true;
  }
  return false;
}

// Empty if they may be widths or heights.
std::string why_no_length(const ImportCircuit& circuit, const std::vector<double>& values) {
  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  if (*least == *greatest || values.size() < 8) return "";
  if (std::adjacent_find(values.begin(), values.end(), std::greater_equal<>()) == values.end()) return "only rises";
  return is_heading(circuit.gates, values) ? "is the heading" : "";
}

std::string why_no_width(const ImportCircuit& circuit, const std::vector<double>& values) {
  const auto least = std::min_element(values.begin(), values.end());
  if (*least < 0) return "is negative in " + circuit.place(circuit.gates[least - values.begin()].row);
  return why_no_length(circuit, values);
}

}  // namespace

void judge_unnamed_widths(ImportCircuit& circuit, const TableHeader& header, const ImportOptions& options) {
  const std::vector<Gate>& gates = circuit.gates;
  if (gates.empty()) return;
  const auto falls = [](const Gate& a, const Gate& b) { return a.center.x >= b.center.x; };
  if (gates.size() >= 8 && std::adjacent_find(gates.begin(), gates.end(), falls) == gates.end()) {
    circuit.refuse(
        "its first column only rises, so the road is open. If that is a time or an index, --set columns=-,x,y");
  }
  const auto take_as_none = [&](int column, const std::string& cause) {
    circuit.given = ImportCircuit::Given::centerline;
    const std::string why = "column " + std::to_string(column) + ", which has no name, " + cause;
    circuit.why_no_widths = " (" + why + ')';
    circuit.notes.add([&] { return why + ", so half_width gives the widths"; });
  };
  const bool is_one_column = header.has(Meaning::full_width);
  const auto column_for = [&](int side) {
    return header.column(is_one_column ? Meaning::full_width : side == left_side ? Meaning::left : Meaning::right);
  };
  for (const int side : {right_side, left_side}) {
    std::vector<double> values(gates.size());
    std::transform(gates.begin(), gates.end(), values.begin(),
                   [&](const Gate& gate) { return is_one_column ? gate.full_width() : gate.width[side]; });
    if (const std::string cause = why_no_width(circuit, values); !cause.empty())
      return take_as_none(column_for(side), cause);
  }
  const auto is_closed = [](const Gate& gate) { return gate.full_width() == 0; };
  if (const auto closed = std::find_if(gates.begin(), gates.end(), is_closed); closed != gates.end())
    return take_as_none(column_for(right_side), "is 0 in " + circuit.place(closed->row));

  // A height, beside a speed or alone.
  for (const int side : {right_side, left_side}) {
    const double first = gates[0].width[side];
    const auto is_same = [&](const Gate& gate) { return gate.width[side] == first; };
    if (!std::all_of(gates.begin(), gates.end(), is_same)) continue;
    const double width = circuit.usual_width();
    const auto is_as_wide = [&](const Gate& gate) { return gate.full_width() == gates[0].full_width(); };
    if (std::all_of(gates.begin(), gates.end(), is_as_wide)
            ? width < 0.2 && Lap(circuit.centers()).length() > 3000 * width
            : first < 0.1 * width)
      return take_as_none(column_for(side), "is always " + shortest(is_one_column ? width : first));
  }

  const auto differs = [&](const Gate& gate) { return gate.width != gates[0].width; };
  if (std::none_of(gates.begin(), gates.end(), differs)) return;
  const auto is_unit = [](const Gate& gate) { return std::abs(std::hypot(gate.width[0], gate.width[1]) - 1) < 2e-3; };
  if (std::all_of(gates.begin(), gates.end(), is_unit))
    return take_as_none(column_for(right_side), "is of a quaternion");
  if (!is_one_column) return;
  if (options.half_width > 0) return take_as_none(column_for(right_side), "varies");
  circuit.refuse("column " + std::to_string(column_for(right_side)) +
                 " has no name and varies, so it may be a width, a speed or a height. If it is the road's width, --set "
                 "columns=x,y,width; otherwise --set half_width=METRES, and for a height columns=x,y,z too");
}

void judge_unnamed_heights(ImportCircuit& circuit, const TableHeader& header, const ImportOptions& options) {
  std::vector<double> values(circuit.gates.size());
  std::transform(circuit.gates.begin(), circuit.gates.end(), values.begin(),
                 [](const Gate& gate) { return gate.elevation; });
  if (std::none_of(values.begin(), values.end(), [](double value) { return std::abs(value) > 0; })) return;
  // Five columns are x, y, z and two widths only if the last two are widths.
  const bool has_widths = circuit.given == ImportCircuit::Given::widths || options.replace_widths || options.borders;
  if (has_widths && why_no_length(circuit, values).empty()) return;
  for (Gate& gate : circuit.gates) gate.elevation = 0;
  if (has_widths) return;
  circuit.notes.add([&] {
    return "column " + std::to_string(header.column(Meaning::z)) +
           ", which has no name, is not taken as the height; if it is one, name it z with --set columns=NAMES";
  });
}

}  // namespace trackgen::detail::exchange
