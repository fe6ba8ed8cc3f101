#pragma once

// Questions about a road, by brute force in float64.

#include "batches.hpp"

#include <algorithm>
#include <complex>
#include <vector>

namespace trackgen::test {

using Point = std::complex<double>;
using Polygon = std::vector<Point>;

inline Point wide(Vec2 p) { return {p.x, p.y}; }
inline double dot(Point a, Point b) { return a.real() * b.real() + a.imag() * b.imag(); }
inline double cross(Point a, Point b) { return a.real() * b.imag() - a.imag() * b.real(); }

inline double distance_to_segment(Point p, Point a, Point b) {
  return std::sqrt(
      std::norm(p - a - std::clamp(dot(p - a, b - a) / std::max(std::norm(b - a), 1e-300), 0.0, 1.0) * (b - a)));
}

inline double distance_to(const Polygon& polygon, Point p) {
  double least = INFINITY;
  for (std::size_t i = 0; i < polygon.size(); ++i)
    least = std::min(least, distance_to_segment(p, polygon[i], polygon[(i + 1) % polygon.size()]));
  return least;
}

inline int winding_number(const Polygon& polygon, Point p) {
  int turns = 0;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point a = polygon[i] - p;
    const Point b = polygon[(i + 1) % polygon.size()] - p;
    if (a.real() <= 0 && b.real() > 0 && cross(a, b) < 0) --turns;
    if (a.real() > 0 && b.real() <= 0 && cross(a, b) > 0) ++turns;
  }
  return turns;
}

struct ReferenceRoad {
  Polygon center;
  Polygon left;
  Polygon right;

  ReferenceRoad(const HostTrackBatch& batch, int env) {
    for (std::size_t i = batch.first_point(env); i < batch.first_point(env) + batch.count()(env); ++i) {
      center.push_back(wide(batch.center()(i)));
      left.push_back(wide(batch.left()(i)));
      right.push_back(wide(batch.right()(i)));
    }
  }

  // Positive on the road.
  double clearance(Point p) const {
    const double distance = std::min(distance_to(left, p), distance_to(right, p));
    return winding_number(left, p) != winding_number(right, p) ? distance : -distance;
  }
};

}  // namespace trackgen::test
