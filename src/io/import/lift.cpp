// Raises one pass of a crossing over the other: a deck, and a ramp at each end of it.

#include <trackgen/detail/core/text.hpp>

#include "bridges.hpp"
#include "lap.hpp"
#include "overlaps.hpp"
#include "stages.hpp"

#include <numeric>

namespace trackgen::detail::exchange {
namespace {

struct Overlaps {
  std::string obstacle;                       // why they could not be found
  std::vector<std::array<int, 2>> crossings;  // the earlier cell, and the later
  double shortfall = -HUGE_VAL;               // of the headroom, at the worst place
  double needed = 0;                          // there
};

Overlaps overlaps_of(const ImportCircuit& circuit) {
  const std::vector<Gate>& gates = circuit.gates;
  Overlaps found;
  if (const std::optional<int> cell = find_folded_cell(gates)) {
    found.obstacle = "its surface is twisted at " + circuit.place(gates[*cell].row);
    return found;
  }
  const Clearance clearance(circuit);
  const bool is_whole = for_each_overlap(gates, [&](int i, int j) {
    if (cells_cross(gates, i, j)) found.crossings.push_back({i, j});
    const double shortfall = clearance.to_accept(i, j) - std::max(headroom(gates, i, j), headroom(gates, j, i));
    if (shortfall > found.shortfall)
      std::tie(found.shortfall, found.needed) = std::pair(shortfall, clearance.to_accept(i, j));
    return true;
  });
  if (!is_whole) found.obstacle = "too many of its points lie over one another";
  if (!found.obstacle.empty()) found.obstacle += ", which --set spacing=METRES may mend";
  return found;
}

// The cells that lead from the upper pass to the lower, one way round the lap. They are counted from the crossing.
struct Approach {
  int way;
  int deck = 0;       // the last cell that is over the other pass
  int underpass = 0;  // the first that is under it
};

class Ramp {
 public:
  // Down from the deck, through these cells.
  Ramp(const std::vector<Gate>& gates, const std::vector<int>& cells, const ImportOptions& options)
      : radius_(options.min_radius) {
    for (const int i : cells) {
      const Gate& next = around(gates, i + 1);
      const double step = norm(next.center - gates[i].center);
      const double shortest_step = std::min({step, norm(next.border[left_side] - gates[i].border[left_side]),
                                             norm(next.border[right_side] - gates[i].border[right_side])});
      // The grade holds on the inside of a bend too.
      steps_.push_back({step, room_ + step / 2, options.max_grade * shortest_step / step});
      room_ += step;
    }
    const auto ease = [&](Step& step, const Step& beside) {
      step.steepest = std::min(step.steepest, beside.steepest + std::abs(step.middle - beside.middle) / radius_);
    };
    for (int k = 1; k < count_of(steps_); ++k) ease(steps_[k], steps_[k - 1]);
    for (int k = count_of(steps_) - 1; k > 0; --k) ease(steps_[k - 1], steps_[k]);
  }

  double room() const { return room_; }

  // Of the longest ramp that fits.
  double greatest_height() const { return height_of(room_); }

  // Each cell's share of the shortest ramp of this height.
  std::vector<double> drops(double height) const {
    double too_short = 0;
    double length = room_;
    for (int halvings = 0; halvings < 50; ++halvings) {
      const double middle = (too_short + length) / 2;
      (height_of(middle) < height ? too_short : length) = middle;
    }
    std::vector<double> shares;
    for (const Step& step : steps_) {
      if (step.middle < length) shares.push_back(drop(step, length));
    }
    return shares;
  }

 private:
  struct Step {
    double length;
    double middle;
    double steepest;
  };

  double drop(const Step& step, double length) const {
    return step.length * std::clamp(std::min(step.middle, length - step.middle) / radius_, 0.0, step.steepest);
  }

  double height_of(double length) const {
    return std::accumulate(steps_.begin(), steps_.end(), 0.0,
                           [&](double sum, const Step& step) { return sum + drop(step, length); });
  }

  double radius_;
  double room_ = 0;
  std::vector<Step> steps_;
};

class Deck {
 public:
  Deck(const ImportCircuit& circuit, int upper, int lower) : count_(count_of(circuit.gates)), upper_(upper) {
    const Lap lap(circuit.centers());
    const Clearance clearance(circuit);
    for (Approach& approach : approaches_) approach.underpass = number_of(lower, approach);
    for_each_overlap(circuit.gates, [&](int over, int under) {
      if (lap.gap(over, upper) + lap.gap(under, lower) > lap.gap(under, upper) + lap.gap(over, lower))
        std::swap(over, under);
      height_ = std::max(height_, clearance.to_build(over, under) - headroom(circuit.gates, over, under));
      for (Approach& approach : approaches_) {
        if (number_of(over, approach) < number_of(lower, approach))
          approach.deck = std::max(approach.deck, number_of(over, approach));
        approach.underpass = std::min(approach.underpass, number_of(under, approach));
      }
      return true;
    });
  }

  // By which it must rise.
  double height() const { return height_; }

  // Returns the length of road that rose.
  double raise(ImportCircuit& circuit, double height, const ImportOptions& options) const {
    std::vector<Gate>& gates = circuit.gates;
    double length = 0;
    for (const Approach& approach : approaches_) {
      std::vector<int> cells;
      for (int k = approach.deck + 1; k < approach.underpass; ++k) cells.push_back(cell_of(k, approach));
      const Ramp ramp(gates, cells, options);
      if (ramp.greatest_height() < height) {
        circuit.refuse("bridge.lift must raise the road by " + metres(height) + ", and within the " +
                       metres(ramp.room()) + " between its passes it can climb only " + metres(ramp.greatest_height()) +
                       "; lower bridge.clearance or elevation.min_radius, or raise elevation.max_grade");
      }
      std::vector<double> drops = ramp.drops(height);
      drops.insert(drops.begin(), approach.deck + 1, 0.0);
      double rise = height;
      for (int k = 0; k < count_of(drops); ++k) {
        const int cell = cell_of(k, approach);
        rise -= drops[k];
        if (k + 1 < count_of(drops)) gates[wrapped(cell + (approach.way > 0 ? 1 : 0), count_)].elevation += rise;
        if (k > 0 || approach.way > 0) length += norm(around(gates, cell + 1).center - gates[cell].center);
      }
    }
    return length;
  }

 private:
  int number_of(int cell, const Approach& approach) const { return wrapped(approach.way * (cell - upper_), count_); }
  int cell_of(int number, const Approach& approach) const { return wrapped(upper_ + approach.way * number, count_); }

  int count_;
  int upper_;
  double height_ = 0;
  std::array<Approach, 2> approaches_{{{1}, {-1}}};
};

}  // namespace

void lift_pass(ImportCircuit& circuit, ImportOptions options) {
  const Overlaps overlaps = overlaps_of(circuit);
  if (!overlaps.obstacle.empty()) circuit.refuse("bridge.lift cannot raise the road, since " + overlaps.obstacle);
  if (overlaps.crossings.size() != 1) {
    circuit.refuse("bridge.lift needs a single crossing, and the road has " +
                   std::to_string(overlaps.crossings.size()));
  }
  const bool is_later = options.lift == ImportOptions::Lift::later;
  const std::string pass = is_later ? "the later pass" : "the earlier pass";
  const int upper = overlaps.crossings[0][is_later ? 1 : 0];
  const Deck deck(circuit, upper, overlaps.crossings[0][is_later ? 0 : 1]);
  if (deck.height() == 0) return circuit.notes.add([&] { return pass + " clears the other already"; });

  if (options.min_radius == 0) options.min_radius = static_cast<float>(50 * Clearance(circuit).mean_half_width());
  // With enough to spare for float32.
  const double height = deck.height() + 1e-6 * (deck.height() + std::abs(circuit.gates[upper].elevation));
  const double length = deck.raise(circuit, height, options);
  circuit.repair(circuit.gates[upper].center, [&] {
    return circuit.place(circuit.gates[upper].row) + ": raised " + pass + " by " + metres(height) +
           ", on a bridge that is " + metres(length) + " long with its ramps";
  });
  circuit.has_heights = true;
  circuit.given = ImportCircuit::Given::borders;
  finish_road(circuit);
}

void explain_crossing(ImportCircuit& circuit) {
  const Overlaps overlaps = overlaps_of(circuit);
  if (!overlaps.obstacle.empty()) {
    circuit.fault += "; it can have no bridge, not even by bridge.lift, since " + overlaps.obstacle;
    return;
  }
  if (circuit.has_heights) {
    circuit.fault += "; the headroom is " + metres(std::max(overlaps.needed - overlaps.shortfall, 0.0)) +
                     ", and bridge.clearance asks for " + metres(overlaps.needed);
  }
  circuit.fault += overlaps.crossings.size() == 1
                       ? "; --set bridge.lift=earlier or --set bridge.lift=later raises that pass over the other"
                       : "; bridge.lift raises only a single crossing, so the file's heights must part these";
}

}  // namespace trackgen::detail::exchange
