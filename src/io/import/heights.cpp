// Which of a file's heights make a road.

#include <trackgen/detail/core/text.hpp>

#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

// Of the gates, or of the two lines that are not yet paved.
template <class Visit>
void for_each_height(ImportCircuit& circuit, Visit visit) {
  for (Gate& gate : circuit.gates) visit(gate.elevation);
  for (std::vector<TrackCone>& side : circuit.cones.sides) {
    for (TrackCone& point : side) visit(point.height);
  }
}

// A value that is missing is NaN, and says as little as 0 does.
bool says_something(double value) { return std::abs(value) > 0; }

void require_given(const ImportCircuit& circuit) {
  for (const Gate& gate : circuit.gates) {
    if (!std::isnan(gate.elevation) && !std::isnan(gate.banking)) continue;
    circuit.refuse(gate.row, std::string(std::isnan(gate.elevation) ? "the height" : "the bank") +
                                 " is missing or not a finite number" + or_flatten);
  }
}

// The file's heights are kept as they are, but these would surprise.
void note_cliff(ImportCircuit& circuit) {
  const std::vector<Gate>& gates = circuit.gates;
  const double width = circuit.usual_width();
  for (int i = 0; i < count_of(gates); ++i) {
    const Gate& next = around(gates, i + 1);
    const double step = norm(next.center - gates[i].center);
    const double rise = std::abs(next.elevation - gates[i].elevation);
    if (rise <= step + 0.05 * width) continue;
    return circuit.notes.add([&] {
      return circuit.place(next.row) + ": the height changes by " + metres(rise) + " in a step of " + metres(step) +
             "; if the road is not that steep, mend the file" + or_flatten;
    });
  }
}

}  // namespace

void drop_heights(ImportCircuit& circuit) {
  for_each_height(circuit, [](double& height) { height = 0; });
  for (Gate& gate : circuit.gates) gate.banking = 0;
  circuit.has_heights = false;
}

void find_heights(ImportCircuit& circuit) {
  bool is_raised = false;
  for_each_height(circuit, [&](double height) { is_raised = is_raised || says_something(height); });
  const bool is_banked = std::any_of(circuit.gates.begin(), circuit.gates.end(),
                                     [](const Gate& gate) { return says_something(gate.banking); });
  if (!is_raised) for_each_height(circuit, [](double& height) { height = 0; });
  for (Gate& gate : circuit.gates) gate.banking = is_banked ? gate.banking : 0;
  circuit.has_heights = is_raised || is_banked;
}

void settle_heights(ImportCircuit& circuit, const std::vector<Gate>& as_read) {
  if (!circuit.has_heights) return;
  require_given(circuit);
  if (circuit.is_log || circuit.frame.kind == TrackFrame::Kind::wgs84) {
    mend_logged_heights(circuit, as_read);
  } else {
    note_cliff(circuit);
  }
}

void require_possible_heights(const ImportCircuit& circuit) {
  for (const Gate& gate : circuit.gates) {
    if (std::abs(gate.banking) > greatest_bank) {
      circuit.refuse(gate.row, "one border is " +
                                   metres(std::abs(gate.border_height(left_side) - gate.border_height(right_side))) +
                                   " above the other, which banks the road by more than the limit of " +
                                   shortest(greatest_bank) + " radians" + or_flatten);
    }
    if (std::abs(gate.elevation) > greatest_reach)
      circuit.refuse(gate.row, "the height is past the limit of " + metres(greatest_reach) + or_flatten);
  }
}

}  // namespace trackgen::detail::exchange
