#pragma once

// Plane geometry in doubles, which UTM coordinates need.

#include <trackgen/core/vec2.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

// The standard algorithms look for these beside the type.
namespace trackgen {

inline bool operator==(BasicVec2<double> a, BasicVec2<double> b) { return a.x == b.x && a.y == b.y; }
inline bool operator!=(BasicVec2<double> a, BasicVec2<double> b) { return !(a == b); }
inline bool operator<(BasicVec2<double> a, BasicVec2<double> b) { return std::tie(a.x, a.y) < std::tie(b.x, b.y); }

}  // namespace trackgen

namespace trackgen::detail::exchange {

using Xy = BasicVec2<double>;

inline constexpr double half_turn = 3.14159265358979323846;

inline double norm(Xy a) { return std::sqrt(dot(a, a)); }
inline Xy to_left(Xy a) { return {-a.y, a.x}; }
inline Xy mix(Xy a, Xy b, double t) { return a + t * (b - a); }
inline double turn(Xy in, Xy out) { return std::atan2(cross(in, out), dot(in, out)); }
inline double angle_of(Xy a) { return std::atan2(a.y, a.x); }

// In the frame whose x axis is the unit vector `ahead`.
inline Xy seen_along(Xy ahead, Xy a) { return {dot(ahead, a), cross(ahead, a)}; }

inline Xy unit(Xy a) {
  const double size = norm(a);
  return size > 0 ? (1 / size) * a : Xy{};
}

inline Xy widened(Vec2 a) { return {a.x, a.y}; }

inline std::vector<Vec2> in_floats(const std::vector<Xy>& points) {
  std::vector<Vec2> floats(points.size());
  std::transform(points.begin(), points.end(), floats.begin(), [](Xy point) {
    return Vec2{static_cast<float>(point.x), static_cast<float>(point.y)};
  });
  return floats;
}

// The nearest point that a track can hold.
inline Xy as_stored(Xy a) {
  // Without volatile, g++ 12 vectorises the two round trips and then drops them.
  const volatile auto x = static_cast<float>(a.x);
  const volatile auto y = static_cast<float>(a.y);
  return {x, y};
}

// The fraction of the way from a to b that is nearest to p.
inline double foot(Xy a, Xy b, Xy p) {
  const double squared = dot(b - a, b - a);
  return squared > 0 ? std::clamp(dot(p - a, b - a) / squared, 0.0, 1.0) : 0;
}

inline double distance_to(Xy a, Xy b, Xy p) { return norm(mix(a, b, foot(a, b, p)) - p); }

struct XyBounds {
  Xy lo{HUGE_VAL, HUGE_VAL};
  Xy hi{-HUGE_VAL, -HUGE_VAL};

  void add(Xy p) {
    lo = {std::min(lo.x, p.x), std::min(lo.y, p.y)};
    hi = {std::max(hi.x, p.x), std::max(hi.y, p.y)};
  }
  Xy middle() const { return mix(lo, hi, 0.5); }
  // The greatest coordinate, whatever its sign.
  double reach() const { return std::max({-lo.x, -lo.y, hi.x, hi.y}); }
  double squared_distance(Xy p) const {
    const Xy outside{std::max({lo.x - p.x, 0.0, p.x - hi.x}), std::max({lo.y - p.y, 0.0, p.y - hi.y})};
    return dot(outside, outside);
  }
};

template <class T>
int count_of(const std::vector<T>& values) {
  return static_cast<int>(values.size());
}

// For an index at most one lap outside a loop of `count` points.
inline int wrapped(int i, int count) { return i < 0 ? i + count : i >= count ? i - count : i; }

template <class T>
const T& around(const std::vector<T>& loop, int i) {
  return loop[wrapped(i, count_of(loop))];
}

// Positive for a loop that runs counter-clockwise.
inline double signed_area(const std::vector<Xy>& loop) {
  double twice = 0;
  for (int i = 0; i < count_of(loop); ++i) twice += cross(loop[i] - loop[0], around(loop, i + 1) - loop[0]);
  return twice / 2;
}

// Of at least one value.
inline double quantile(std::vector<double> values, double fraction) {
  const auto nth = values.begin() + static_cast<int>(fraction * (count_of(values) - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

}  // namespace trackgen::detail::exchange
