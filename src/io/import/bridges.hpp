#pragma once

// Whether a road that lies over itself keeps its levels apart.

#include "circuit.hpp"

namespace trackgen::detail::exchange {

// From the highest corner of the lower cell up to the lowest corner of the upper one.
double headroom(const std::vector<Gate>& gates, int upper, int lower);

// The headroom that two cells need. Unless the user gives it, that is a half-width, of which a road has many.
class Clearance {
 public:
  explicit Clearance(const ImportCircuit& circuit)
      : gates_(circuit.gates), given_(circuit.clearance), usual_width_(circuit.usual_width()) {}

  double to_accept(int i, int j) const { return given_ > 0 ? given_ : widths(i, j).first / 2; }
  double to_build(int i, int j) const { return given_ > 0 ? given_ : widths(i, j).second / 2; }

 private:
  std::pair<double, double> widths(int i, int j) const {
    return std::minmax({usual_width_, gates_[i].full_width(), gates_[j].full_width()});
  }

  const std::vector<Gate>& gates_;
  double given_;
  double usual_width_;
};

// The centerline's crossings, if no border folds and all cells that overlap clear each other. Otherwise 0.
int count_bridges(const ImportCircuit& circuit);

}  // namespace trackgen::detail::exchange
