#pragma once

// Where the rows of a table in text start, and what their columns mean.

#include "columns.hpp"

namespace trackgen::detail::exchange {

// If the line names a line's coordinates.
std::optional<TableHeader> header_in(const Lines& line);

struct TableLayout {
  TableHeader header;  // as the user names it, or as written, or else as the number of columns implies
  std::optional<TableHeader> written;
  std::vector<std::string_view> titles;  // and the row of units
  char separator = ',';
  int least_cells = 0;
};

// Leaves `lines` at the first row of data. `names` is the setting columns.
TableLayout find_layout(Lines& lines, const Cells& names);

}  // namespace trackgen::detail::exchange
