#pragma once

// Plain, slow versions of the tuned geometry, in double and over all pairs.

#include <trackgen/core/vec2.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <vector>

namespace trackgen::reference {

using Point = std::complex<double>;

// A closed polygon, whose indices wrap.
class Polygon {
 public:
  explicit Polygon(const std::vector<Vec2>& points) {
    for (const Vec2 point : points) points_.emplace_back(point.x, point.y);
  }

  int size() const { return static_cast<int>(points_.size()); }
  Point operator[](int i) const { return points_[(i + 2 * size()) % size()]; }
  Point& at(int i) { return points_.at(i); }
  Point edge(int i) const { return (*this)[i + 1] - (*this)[i]; }
  int steps_apart(int i, int j) const { return std::min(std::abs(i - j), size() - std::abs(i - j)); }

 private:
  std::vector<Point> points_;
};

inline double cross(Point a, Point b) { return (std::conj(a) * b).imag(); }

inline double perimeter(const Polygon& loop) {
  double sum = 0;
  for (int i = 0; i < loop.size(); ++i) sum += std::abs(loop.edge(i));
  return sum;
}

inline double signed_area(const Polygon& loop) {
  double sum = 0;
  for (int i = 0; i < loop.size(); ++i) sum += cross(loop[i], loop[i + 1]) / 2;
  return sum;
}

inline double turning(const Polygon& loop) {
  double sum = 0;
  for (int i = 0; i < loop.size(); ++i) sum += std::arg(loop.edge(i) / loop.edge(i - 1));
  return sum;
}

inline Point point_at(const Polygon& loop, double arc_length) {
  int i = 0;
  for (; arc_length > std::abs(loop.edge(i)) || loop.edge(i) == 0.0; ++i) arc_length -= std::abs(loop.edge(i));
  return loop[i] + arc_length / std::abs(loop.edge(i)) * loop.edge(i);
}

inline double distance_to(const Polygon& loop, Point point) {
  double nearest = HUGE_VAL;
  for (int i = 0; i < loop.size(); ++i) {
    const double along = std::clamp(((point - loop[i]) / loop.edge(i)).real(), 0.0, 1.0);
    nearest = std::min(nearest, std::abs(point - loop[i] - along * loop.edge(i)));
  }
  return nearest;
}

// Pairs of edges whose ends lie on both sides of the other's line, by more than `tolerance` of its length.
inline int crossings(const Polygon& a, const Polygon& b, double tolerance) {
  const auto straddled = [&](const Polygon& line, int i, const Polygon& other, int j) {
    const double one = cross(line.edge(i), other[j] - line[i]);
    const double two = cross(line.edge(i), other[j + 1] - line[i]);
    const double least = tolerance * std::norm(line.edge(i));
    return std::max(one, two) > least && std::min(one, two) < -least;
  };
  int count = 0;
  for (int i = 0; i < a.size(); ++i) {
    for (int j = 0; j < b.size(); ++j) {
      if (&a == &b && (j < i || a.steps_apart(i, j) < 2)) continue;
      count += straddled(a, i, b, j) && straddled(b, j, a, i) ? 1 : 0;
    }
  }
  return count;
}

inline bool borders_cross(const Polygon& left, const Polygon& right) {
  return crossings(left, left, 0) + crossings(right, right, 0) + crossings(left, right, 0) > 0;
}

inline bool encloses(const Polygon& loop, Point point) {
  double angle = 0;
  for (int i = 0; i < loop.size(); ++i) angle += std::arg((loop[i + 1] - point) / (loop[i] - point));
  return std::abs(angle) > M_PI;
}

inline bool road_is_sound(const Polygon& left, const Polygon& right) {
  return !borders_cross(left, right) && (encloses(left, right[0]) || encloses(right, left[0]));
}

inline double curvature(const Polygon& loop, int i) {
  return 2 * std::sin(std::arg(loop.edge(i) / loop.edge(i - 1))) / std::abs(loop[i + 1] - loop[i - 1]);
}

inline double thickness(const Polygon& loop, int band) {
  double least = 1e12;
  for (int i = 0; i < loop.size(); ++i) {
    least = std::min(least, 1 / std::max(std::abs(curvature(loop, i)), 1e-12));
    for (int j = 0; j < i; ++j) {
      if (loop.steps_apart(i, j) > band) least = std::min(least, std::abs(loop[i] - loop[j]) / 2);
    }
  }
  return least;
}

}  // namespace trackgen::reference
