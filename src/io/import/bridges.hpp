#pragma once

// Whether a road that lies over itself keeps its levels apart.

#include "circuit.hpp"

namespace trackgen::detail::exchange {

// From the highest corner of the lower cell up to the lowest corner of the upper one.
double headroom(const std::vector<Gate>& gates, int upper, int lower);

// The headroom that two cells need. Unless the user gives it, that is a half-width, of which a road has many.
class Clearance {
 public:
  explicit Clearance(const ImportCircuit& circuit);

  double to_accept(int i, int j) const { return given_ > 0 ? given_ : half_widths(i, j).first; }
  double to_build(int i, int j) const { return given_ > 0 ? given_ : half_widths(i, j).second; }
  double mean_half_width() const { return mean_half_width_; }

 private:
  std::pair<double, double> half_widths(int i, int j) const {
    return std::minmax({mean_half_width_, gates_[i].full_width() / 2, gates_[j].full_width() / 2});
  }

  const std::vector<Gate>& gates_;
  double given_;
  double mean_half_width_ = 0;
};

// The centerline's crossings, if no border folds and all cells that overlap clear each other. Otherwise 0.
int count_bridges(const ImportCircuit& circuit);

}  // namespace trackgen::detail::exchange
