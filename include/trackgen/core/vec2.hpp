#pragma once

#include <trackgen/detail/compat/host_device.hpp>

namespace trackgen {

/// A point or direction in the plane. T is a float, a double, or a pack of floats.
template <class T>
struct BasicVec2 {
  T x;
  T y;

  TRACKGEN_FUNCTION friend BasicVec2 operator+(BasicVec2 a, BasicVec2 b) { return {a.x + b.x, a.y + b.y}; }
  TRACKGEN_FUNCTION friend BasicVec2 operator-(BasicVec2 a, BasicVec2 b) { return {a.x - b.x, a.y - b.y}; }
  TRACKGEN_FUNCTION friend BasicVec2 operator*(T s, BasicVec2 a) { return {s * a.x, s * a.y}; }
  TRACKGEN_FUNCTION friend BasicVec2 operator/(BasicVec2 a, T s) { return {a.x / s, a.y / s}; }
  TRACKGEN_FUNCTION friend T dot(BasicVec2 a, BasicVec2 b) { return a.x * b.x + a.y * b.y; }
  /// Positive if b points to the left of a.
  TRACKGEN_FUNCTION friend T cross(BasicVec2 a, BasicVec2 b) { return a.x * b.y - a.y * b.x; }
};

using Vec2 = BasicVec2<float>;

}  // namespace trackgen
