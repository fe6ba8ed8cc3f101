#pragma once

// Points, triangles and convex polygons above a plan.

#include "io/xy.hpp"

#include <array>

namespace trackgen::detail::exchange::mesh {

struct Point {
  Xy plan{};
  double z = 0;
};

inline Point operator+(Point a, Point b) { return {a.plan + b.plan, a.z + b.z}; }
inline Point operator-(Point a, Point b) { return {a.plan - b.plan, a.z - b.z}; }
inline Point operator*(double s, Point a) { return {s * a.plan, s * a.z}; }
inline double inner_product(Point a, Point b) { return dot(a.plan, b.plan) + a.z * b.z; }
inline double length_of(Point a) { return std::sqrt(inner_product(a, a)); }
inline Point vector_product(Point a, Point b) { return {to_left(a.z * b.plan - b.z * a.plan), cross(a.plan, b.plan)}; }
inline Point raised(Point a, double by) { return {a.plan, a.z + by}; }

// Exactly a at 0, and b at 1.
inline Point between(Point a, Point b, double t) { return t == 1 ? b : a + t * (b - a); }

// With y up, north becomes -z. That turns a mesh and does not mirror it.
inline std::array<double, 3> coordinates(Point a, bool y_is_up) {
  return y_is_up ? std::array{a.plan.x, a.z, -a.plan.y} : std::array{a.plan.x, a.plan.y, a.z};
}

// Anticlockwise in plan.
struct Triangle {
  std::array<Point, 3> corners;

  // Of its plane.
  double height_at(Xy place) const {
    const Point normal = vector_product(corners[1] - corners[0], corners[2] - corners[0]);
    return corners[0].z - dot(normal.plan, place - corners[0].plan) / normal.z;
  }
};

// What is left of a triangle after at most nine cuts.
class Fragment {
 public:
  explicit Fragment(const Triangle& triangle) {
    for (const Point corner : triangle.corners) add(corner);
  }

  // The part on the left of a line.
  Fragment left_of(Xy origin, Xy direction) const {
    Fragment part;
    for (std::size_t k = 0; k < size_; ++k) {
      const Point from = corners_[k];
      const Point to = corners_[k + 1 < size_ ? k + 1 : 0];
      const double before = cross(direction, from.plan - origin);
      const double after = cross(direction, to.plan - origin);
      if (before > 0) part.add(from);
      if ((before > 0) != (after > 0)) part.add(between(from, to, before / (before - after)));
    }
    return part;
  }

  bool empty() const { return size_ == 0; }
  const Point* begin() const { return corners_.data(); }
  const Point* end() const { return corners_.data() + size_; }

  double area() const {
    double twice = 0;
    for (std::size_t k = 2; k < size_; ++k)
      twice += cross(corners_[k - 1].plan - corners_[0].plan, corners_[k].plan - corners_[0].plan);
    return twice / 2;
  }

  XyBounds bounds() const {
    XyBounds all;
    for (const Point corner : *this) all.add(corner.plan);
    return all;
  }

 private:
  Fragment() = default;

  // Rounding can make a sliver wind about a cut, and what is lost then is as thin.
  void add(Point corner) {
    if (size_ < corners_.size()) corners_[size_++] = corner;
  }

  std::array<Point, 12> corners_;
  std::size_t size_ = 0;
};

}  // namespace trackgen::detail::exchange::mesh
