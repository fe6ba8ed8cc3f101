#pragma once

// A track in float64, as import and export both hold it. It keeps Kokkos out of the readers and the writers.

#include <trackgen/io/frame.hpp>
#include <trackgen/track/status.hpp>

#include "xy.hpp"

#include <array>
#include <string>

namespace trackgen::detail::exchange {

// What is kept for each side of the road is indexed by these.
inline constexpr int left_side = 0;
inline constexpr int right_side = 1;

// A cross-section of the road.
struct Gate {
  Xy center{};
  std::array<double, 2> width{};  // from the center to each border
  std::array<Xy, 2> border{};
  int row = 0;     // in the file that it was read from
  int sample = 0;  // which of a channel's values is its own

  double full_width() const { return width[left_side] + width[right_side]; }

  void measure_widths() {
    for (const int side : {left_side, right_side}) width[side] = norm(border[side] - center);
  }
};

struct Circuit {
  std::string name;
  TrackFrame frame;
  TrackStatus status = TrackStatus::not_generated;
  std::vector<Gate> gates;

  std::vector<Xy> centers() const {
    std::vector<Xy> points(gates.size());
    std::transform(gates.begin(), gates.end(), points.begin(), [](const Gate& gate) { return gate.center; });
    return points;
  }

  std::vector<Xy> borders(int side) const {
    std::vector<Xy> points(gates.size());
    std::transform(gates.begin(), gates.end(), points.begin(), [=](const Gate& gate) { return gate.border[side]; });
    return points;
  }
};

}  // namespace trackgen::detail::exchange
