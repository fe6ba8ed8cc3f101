#pragma once

#include "roads.hpp"

namespace trackgen::test {

// Two half circles of radius 30, between straights that are cut into `parts` segments each. The road is 10 wide.
inline SharedTracks stadium(float straight, int parts) {
  std::vector<Vec2> center;
  for (const float side : {1.0F, -1.0F}) {
    for (int i = 0; i <= 12; ++i) {
      const Vec2 outwards = detail::direction(detail::pi * (static_cast<float>(i) / 12 - 0.5F));
      center.push_back(side * (Vec2{straight / 2, 0} + 30.0F * outwards));
    }
    for (int i = 1; i < parts; ++i)
      center.push_back(side * Vec2{straight * (0.5F - static_cast<float>(i) / static_cast<float>(parts)), 30});
  }
  SharedTracks tracks = one_road(center, 5);
  // The curvature through three points would depend on `parts` where a bend meets a straight.
  for (int i = 0; i < tracks.stride(); ++i) tracks.curvature()(i) = i % (12 + parts) <= 12 ? 1.0F / 30 : 0;
  return tracks;
}

}  // namespace trackgen::test
