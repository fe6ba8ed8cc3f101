#pragma once

// A road with heights, by brute force in float64.

#include "road_reference.hpp"

#include <optional>

namespace trackgen::test {

struct ReferenceHills : ReferenceRoad {
  int count;
  std::vector<double> z;
  std::vector<double> bank;
  std::vector<double> left_z;
  std::vector<double> right_z;

  ReferenceHills(const HostTrackBatch& batch, int env) : ReferenceRoad(batch, env), count(batch.count()(env)) {
    for (int i = 0; i < count; ++i) {
      z.push_back(batch.elevation()(batch.first_point(env) + i));
      bank.push_back(batch.banking()(batch.first_point(env) + i));
      left_z.push_back(z[i] + std::abs(left[i] - center[i]) * std::tan(bank[i]));
      right_z.push_back(z[i] - std::abs(right[i] - center[i]) * std::tan(bank[i]));
    }
  }

  int next(int i) const { return (i + 1) % count; }
  int apart(int i, int j) const { return std::min(std::abs(i - j), count - std::abs(i - j)); }
  Polygon cell(int i) const { return {right[i], right[next(i)], left[next(i)], left[i]}; }

  template <class T>
  T blend(const std::vector<T>& on_right, const std::vector<T>& on_left, int i, double u, double v) const {
    return (1 - v) * ((1 - u) * on_right[i] + u * on_right[next(i)]) +
           v * ((1 - u) * on_left[i] + u * on_left[next(i)]);
  }

  // Of cell i's patch, by Newton's method.
  double height(int i, Point p) const {
    double u = 0.5;
    double v = 0.5;
    for (int round = 0; round < 20; ++round) {
      const Point at = blend(right, left, i, u, v);
      const Point along = blend(right, left, i, u + 1, v) - at;
      const Point across = blend(right, left, i, u, v + 1) - at;
      u += cross(p - at, across) / cross(along, across);
      v += cross(along, p - at) / cross(along, across);
    }
    return blend(right_z, left_z, i, u, v);
  }

  std::vector<int> cells_at(Point p) const {
    std::vector<int> found;
    for (int i = 0; i < count; ++i) {
      const double reach = std::abs(left[i] - right[i]) + 2 * std::abs(center[next(i)] - center[i]);
      if (std::norm(p - center[i]) < reach * reach && winding_number(cell(i), p) != 0) found.push_back(i);
    }
    return found;
  }

  bool cells_meet(int i, int j) const {
    const auto separates = [](const Polygon& one, const Polygon& other) {
      for (int k = 0; k < 4; ++k) {
        const auto is_outside = [&](Point p) { return cross(one[(k + 1) % 4] - one[k], p - one[k]) < 0; };
        if (std::all_of(other.begin(), other.end(), is_outside)) return true;
      }
      return false;
    };
    const double reach =
        std::abs(left[i] - right[i]) + std::abs(left[j] - right[j]) + 4 * std::abs(center[1] - center[0]);
    return std::norm(center[i] - center[j]) < reach * reach && !separates(cell(i), cell(j)) &&
           !separates(cell(j), cell(i));
  }

  struct Overpass {
    int lower;
    int upper;
    double headroom;
  };

  // Of the cells that meet in plan, the two with the least room between them.
  std::optional<Overpass> overpass() const {
    const auto corners = [&](int i) { return std::minmax({left_z[i], right_z[i], left_z[next(i)], right_z[next(i)]}); };
    std::optional<Overpass> least;
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < count; ++j) {
        if (z[i] > z[j] || apart(i, j) < 2 || !cells_meet(i, j)) continue;
        const double room = corners(j).first - corners(i).second;
        if (!least || room < least->headroom) least = {i, j, room};
      }
    }
    return least;
  }
};

}  // namespace trackgen::test
