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
  double elevation = 0;
  double banking = 0;  // positive if the left side is higher

  double full_width() const { return width[left_side] + width[right_side]; }

  double border_height(int side) const {
    return elevation + (side == left_side ? 1 : -1) * norm(border[side] - center) * std::tan(banking);
  }

  // Sets the elevation and the bank that put the borders at these heights.
  void rest_on(double left_height, double right_height) {
    const double to_right = norm(border[right_side] - center);
    const double across = to_right + norm(border[left_side] - center);
    elevation = right_height + (across > 0 ? to_right / across : 0.5) * (left_height - right_height);
    banking = std::atan2(left_height - right_height, across);
  }

  void swap_sides() {
    std::swap(width[left_side], width[right_side]);
    std::swap(border[left_side], border[right_side]);
    banking = -banking;
  }

  void measure_widths() {
    for (const int side : {left_side, right_side}) width[side] = norm(border[side] - center);
  }

  // For a gate in the same place that is dropped, since a file may give a sudden pinch as two widths at one point.
  // Less than 1 % is a survey's noise, for which no border leaves its own point.
  void keep_narrower_of(const Gate& other) {
    for (const int side : {left_side, right_side}) {
      if (other.width[side] >= 0.99 * width[side]) continue;
      width[side] = other.width[side];
      border[side] = other.border[side];
    }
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
