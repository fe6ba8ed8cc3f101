#pragma once

// Where a road lies over itself in plan. Cell i is the road between gates i and i + 1.

#include "io/circuit.hpp"

#include <functional>
#include <optional>

namespace trackgen::detail::exchange {

// The first cell in which a border folds, or whose center is not between the borders.
std::optional<int> find_folded_cell(const std::vector<Gate>& gates);

// Calls visit(i, j) for the cells i < j that meet and are not consecutive, until it returns false. No cell may be
// folded. Returns whether it came to the end, which it also does not if there are tens of millions.
bool for_each_overlap(const std::vector<Gate>& gates, const std::function<bool(int, int)>& visit);

// Whether their centerlines cross. A crossing right at a gate belongs to one pair of cells.
bool cells_cross(const std::vector<Gate>& gates, int i, int j);

}  // namespace trackgen::detail::exchange
