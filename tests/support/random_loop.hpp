#pragma once

#include <trackgen/core/vec2.hpp>

#include <cmath>
#include <random>
#include <vector>

namespace trackgen::test {

using Polyline = std::vector<Vec2>;

// A sum of a few harmonics: nearly a circle at wildness 0, and knotted at 1.
inline Polyline random_loop(std::mt19937& random, int size, double wildness) {
  std::normal_distribution<double> normal;
  std::vector<double> weights(20);
  for (double& weight : weights) weight = wildness * normal(random);
  Polyline points(size);
  for (int i = 0; i < size; ++i) {
    const double t = 2 * M_PI * i / size;
    double x = std::cos(t);
    double y = std::sin(t);
    for (std::size_t k = 0; k < 5; ++k) {
      const auto order = static_cast<double>(k + 2);
      x += (weights[4 * k] * std::cos(order * t) + weights[4 * k + 1] * std::sin(order * t)) / order;
      y += (weights[4 * k + 2] * std::cos(order * t) + weights[4 * k + 3] * std::sin(order * t)) / order;
    }
    points[i] = {static_cast<float>(x), static_cast<float>(y)};
  }
  return points;
}

}  // namespace trackgen::test
