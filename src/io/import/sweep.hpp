#pragma once

#include "io/xy.hpp"

#include <array>

namespace trackgen::detail::exchange {

// The edge that leads from a point of a loop to the next.
struct LoopEdge {
  int loop;
  int index;
};

using Meeting = std::array<LoopEdge, 2>;

// Pairs of edges that touch or cross, other than neighbours at their shared point. Where rounding leaves a doubt,
// they do. An edge is set aside once it is found, so the time is n log n for any shape, where EdgeIndex's boxes
// can take n^2. Of every two edges that meet, at least one is in the result.
std::vector<Meeting> find_meetings(const std::vector<std::vector<Xy>>& loops);

}  // namespace trackgen::detail::exchange
