#pragma once

// Plane geometry in doubles, which UTM coordinates need. Unlike Vec2, it does without Kokkos.

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

namespace trackgen::detail::importing {

inline constexpr double half_turn = 3.14159265358979323846;

struct Xy {
  double x = 0;
  double y = 0;

  friend Xy operator+(Xy a, Xy b) { return {a.x + b.x, a.y + b.y}; }
  friend Xy operator-(Xy a, Xy b) { return {a.x - b.x, a.y - b.y}; }
  friend Xy operator*(double s, Xy a) { return {s * a.x, s * a.y}; }
  friend bool operator==(Xy a, Xy b) { return a.x == b.x && a.y == b.y; }
  friend bool operator!=(Xy a, Xy b) { return !(a == b); }
  friend bool operator<(Xy a, Xy b) { return std::tie(a.x, a.y) < std::tie(b.x, b.y); }
};

inline double dot(Xy a, Xy b) { return a.x * b.x + a.y * b.y; }
inline double cross(Xy a, Xy b) { return a.x * b.y - a.y * b.x; }
inline double norm(Xy a) { return std::sqrt(dot(a, a)); }
inline Xy to_left(Xy a) { return {-a.y, a.x}; }
inline Xy mix(Xy a, Xy b, double t) { return a + t * (b - a); }
inline double turn(Xy in, Xy out) { return std::atan2(cross(in, out), dot(in, out)); }

inline Xy unit(Xy a) {
  const double size = norm(a);
  return size > 0 ? (1 / size) * a : Xy{};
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

// Of at least one value.
inline double quantile(std::vector<double> values, double fraction) {
  const auto nth = values.begin() + static_cast<int>(fraction * (count_of(values) - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

}  // namespace trackgen::detail::importing
