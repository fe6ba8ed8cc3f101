#pragma once

// Which of a table's columns give heights and banks, and in what unit.

#include "columns.hpp"

namespace trackgen::detail::exchange {

struct ScaledColumn {
  int column = 0;     // from 1, or 0 for none
  double factor = 1;  // to metres or radians
  bool has_unit = false;
};

struct HeightColumns {
  std::array<ScaledColumn, 2> lines;  // of the centerline alone, or of the two borders
  ScaledColumn banking;
};

// Refuses a unit that it does not know, and heights on one border only.
HeightColumns height_columns_of(const TableHeader& header);

}  // namespace trackgen::detail::exchange
