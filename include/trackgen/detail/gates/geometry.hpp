#pragma once

// A gate as axes and boxes.

#include <trackgen/detail/core/math.hpp>
#include <trackgen/gates/gate_batch.hpp>

namespace trackgen::detail {

struct Axes {
  Vec3 forward;
  Vec3 left;
  Vec3 up;

  KOKKOS_FORCEINLINE_FUNCTION Vec3 seen(Vec3 v) const { return {dot(forward, v), dot(left, v), dot(up, v)}; }

  // How far a box of these half sizes reaches along a unit vector.
  KOKKOS_FORCEINLINE_FUNCTION float extent(Vec3 half, Vec3 way) const {
    const Vec3 own = seen(way);
    return abs(own.x) * half.x + abs(own.y) * half.y + abs(own.z) * half.z;
  }
};

struct PlacedGate : Gate {
  Axes axes;
  float reach;  // of its frame, from its centre
};

inline namespace TRACKGEN_ISA {

KOKKOS_FORCEINLINE_FUNCTION float length(Vec3 v) { return sqrt(dot(v, v)); }
KOKKOS_FORCEINLINE_FUNCTION Vec3 unit(Vec3 v) { return (1 / max(length(v), 1e-8F)) * v; }

// The rows are forward, left and up. Real is float or double, and the quaternion may have any length but 0.
template <class Real>
struct Rotation {
  Real rows[3][3];

  KOKKOS_FORCEINLINE_FUNCTION explicit Rotation(Quat q) : Rotation(q.x, q.y, q.z, q.w) {}

  KOKKOS_FORCEINLINE_FUNCTION Real along(int axis, Real x, Real y, Real z) const {
    return rows[axis][0] * x + rows[axis][1] * y + rows[axis][2] * z;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Rotation(Real x, Real y, Real z, Real w)
      : Rotation(x, y, z, w, 2 / max<Real>(x * x + y * y + z * z + w * w, 1e-30F)) {}

  KOKKOS_FORCEINLINE_FUNCTION Rotation(Real x, Real y, Real z, Real w, Real s)
      : rows{{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
             {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
             {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}} {}
};

KOKKOS_FORCEINLINE_FUNCTION Axes axes_of(Quat orientation) {
  const Rotation<float> r(orientation);
  const auto row = [&](int k) TRACKGEN_INLINE_LAMBDA { return Vec3{r.rows[k][0], r.rows[k][1], r.rows[k][2]}; };
  return {row(0), row(1), row(2)};
}

// From the cosine and the sine of half the yaw, half the pitch and half the roll. Adding 0 leaves no negative zero.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Quat orientation_of_halves(BasicVec2<T> y, BasicVec2<T> p, BasicVec2<T> r) {
  const auto rounded = [](T value) { return static_cast<float>(value + 0); };
  return {rounded(r.y * p.x * y.x - r.x * p.y * y.y), rounded(r.x * p.y * y.x + r.y * p.x * y.y),
          rounded(r.x * p.x * y.y - r.y * p.y * y.x), rounded(r.x * p.x * y.x + r.y * p.y * y.y)};
}

// Faces along `forward`, which is not 0, and then rolls about that.
KOKKOS_FORCEINLINE_FUNCTION Quat orientation_along(Vec3 forward, float roll) {
  const Vec2 plan{forward.x, forward.y};
  const Vec2 y = direction(0.5F * angle_of(plan));
  const Vec2 p = forward.z != 0 ? small_direction(-0.5F * angle_of(Vec2{length(plan), forward.z})) : Vec2{1, 0};
  const Vec2 r = roll != 0 ? direction(0.5F * roll) : Vec2{1, 0};
  return orientation_of_halves(y, p, r);
}

// Half the sizes of the box around a gate's frame, and of its opening.
KOKKOS_FORCEINLINE_FUNCTION Vec3 outer_half(const Gate& gate) {
  return {gate.depth / 2, gate.size.x / 2 + gate.bar, gate.size.y / 2 + gate.bar};
}
KOKKOS_FORCEINLINE_FUNCTION Vec3 opening_half(const Gate& gate) { return {0, gate.size.x / 2, gate.size.y / 2}; }

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
