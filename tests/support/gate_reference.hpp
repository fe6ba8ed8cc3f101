#pragma once

// A drone's step against a gate, the plain and slow way.

#include <trackgen/drones.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace trackgen::test {

struct Point3 {
  double x, y, z;
};

// In the gate's own axes, by the quaternion's conjugate.
inline Point3 seen_from(const Gate& gate, Vec3 point) {
  const auto cross = [](Point3 a, Point3 b) {
    return Point3{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  };
  const Point3 axis{-gate.orientation.x, -gate.orientation.y, -gate.orientation.z};
  const double w = gate.orientation.w;
  const double s = 2 / (axis.x * axis.x + axis.y * axis.y + axis.z * axis.z + w * w);
  const Point3 v{double{point.x} - gate.position.x, double{point.y} - gate.position.y,
                 double{point.z} - gate.position.z};
  const Point3 a = cross(axis, v);
  const Point3 b = cross(axis, a);
  return {v.x + s * (w * a.x + b.x), v.y + s * (w * a.y + b.y), v.z + s * (w * a.z + b.z)};
}

class ReferenceStep {
 public:
  ReferenceStep(const Gate& gate, Vec3 from, Vec3 to)
      : gate_(gate), from_(seen_from(gate, from)), to_(seen_from(gate, to)) {}

  bool is_forwards() const { return from_.x < 0; }

  std::optional<double> time_through() const {
    if ((from_.x < 0) == (to_.x < 0)) return {};
    const double t = from_.x / (from_.x - to_.x);
    if (std::abs(at(t).y) > gate_.size.x / 2 || std::abs(at(t).z) > gate_.size.y / 2) return {};
    return t;
  }

  // From the bars, and negative inside one.
  double distance(double t) const {
    const Point3 p = at(t);
    const auto box = [&](double y, double z) {
      const double x = std::abs(p.x) - gate_.depth / 2;
      const double most = std::max(x, std::max(y, z));
      const Point3 out{std::max(x, 0.0), std::max(y, 0.0), std::max(z, 0.0)};
      return most < 0 ? most : std::sqrt(out.x * out.x + out.y * out.y + out.z * out.z);
    };
    const double y = std::abs(p.y) - gate_.size.x / 2;
    const double z = std::abs(p.z) - gate_.size.y / 2;
    return std::min(box(std::max(-y, y - gate_.bar), z - gate_.bar), box(y - gate_.bar, std::max(-z, z - gate_.bar)));
  }

  // Whether a sphere goes more than twice `slack` into a bar before the time `end`. It may say so of half that depth.
  bool enters(double radius, double end, double slack) const {
    const double length = std::hypot(to_.x - from_.x, to_.y - from_.y, to_.z - from_.z);
    for (double t = 0; t < end;) {
      const double gap = distance(t) - radius + 2 * slack;
      if (gap < slack) return true;
      t += gap / std::max(length, 1e-30);
    }
    return false;
  }

 private:
  Point3 at(double t) const {
    return {from_.x + t * (to_.x - from_.x), from_.y + t * (to_.y - from_.y), from_.z + t * (to_.z - from_.z)};
  }

  Gate gate_;
  Point3 from_;
  Point3 to_;
};

}  // namespace trackgen::test
