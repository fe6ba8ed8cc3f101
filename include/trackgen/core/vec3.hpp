#pragma once

#include <trackgen/detail/compat/host_device.hpp>

namespace trackgen {

struct Vec3 {
  float x;
  float y;
  float z;

  TRACKGEN_FUNCTION friend Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  TRACKGEN_FUNCTION friend Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  TRACKGEN_FUNCTION friend Vec3 operator*(float s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
  TRACKGEN_FUNCTION friend float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  TRACKGEN_FUNCTION friend Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
};

/// A quaternion, with its real part last.
struct Quat {
  float x;
  float y;
  float z;
  float w;
};

}  // namespace trackgen
