#pragma once

#include "io/xy.hpp"

namespace trackgen::detail::record {

// A square of the scene that belongs to one env.
struct Plot {
  exchange::Xy middle{};
  double side = 0;
};

// Hands out plots in rows, and never the same ground twice. So a track that outgrows its plot moves, and no other must.
class PlotLayout {
 public:
  explicit PlotLayout(int envs) : columns_(static_cast<int>(std::ceil(std::sqrt(envs)))) {}

  Plot take(double side) {
    if (taken_++ % columns_ == 0) corner_ = {0, bottom_};
    const Plot plot{corner_ + exchange::Xy{side / 2, -side / 2}, side};
    corner_.x += side;
    bottom_ = std::min(bottom_, corner_.y - side);
    return plot;
  }

 private:
  int columns_;
  int taken_ = 0;
  exchange::Xy corner_{};  // the upper left one of the next plot
  double bottom_ = 0;
};

}  // namespace trackgen::detail::record
