#pragma once

#include "io/xy.hpp"

#include <utility>

namespace trackgen::detail::exchange {

// Rising marks on a closed scale, such as the arc lengths of a loop's points. Edge i leads from mark i to the next.
class Lap {
 public:
  struct Spot {
    int edge;
    double fraction;
  };

  // From 0 to the lap's length, so there is one more than there are edges.
  explicit Lap(std::vector<double> marks) : marks_(std::move(marks)) {}
  explicit Lap(const std::vector<Xy>& loop);

  int size() const { return count_of(marks_) - 1; }
  double length() const { return marks_.back(); }
  double mark(int i) const { return marks_[i]; }
  double step(int edge) const { return marks_[edge + 1] - marks_[edge]; }
  double mark(Spot spot) const { return mark(spot.edge) + spot.fraction * step(spot.edge); }

  // For s in any lap.
  Spot locate(double s) const;

  // The shorter way round from s to the edge, and between two edges.
  double distance(double s, int edge) const;
  double gap(int edge, int other) const { return std::min(distance(mark(edge), other), distance(mark(other), edge)); }

  // Each mark's value, averaged twice over a window along the lap. The values are linear between marks.
  std::vector<Xy> averaged(std::vector<Xy> values, double window) const;
  // The same, but what that takes from a bend is averaged too and given back, so that a loop does not shrink.
  std::vector<Xy> smoothed(const std::vector<Xy>& values, double window) const;

 private:
  std::vector<double> marks_;
};

inline Xy value_at(const std::vector<Xy>& values, Lap::Spot spot) {
  return mix(values[spot.edge], around(values, spot.edge + 1), spot.fraction);
}

inline double value_at(const std::vector<double>& values, Lap::Spot spot) {
  return values[spot.edge] + spot.fraction * (around(values, spot.edge + 1) - values[spot.edge]);
}

// The turn over the mean of the two steps, which unlike a circle's curvature stays true at a sharp corner.
inline double curvature_at(const std::vector<Xy>& loop, int i) {
  const Xy in = loop[i] - around(loop, i - 1);
  const Xy out = around(loop, i + 1) - loop[i];
  return in == Xy{} || out == Xy{} ? 0 : 2 * turn(in, out) / std::max(norm(in) + norm(out), 1e-30);
}

}  // namespace trackgen::detail::exchange
