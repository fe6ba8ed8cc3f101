#pragma once

// Where the rows of a table in text start, and what their columns mean.

#include "columns.hpp"

#include <stdexcept>

namespace trackgen::detail::exchange {

// Its message ends with advice on the settings that name a road's columns.
class UnknownColumns : public std::invalid_argument {
 public:
  UnknownColumns(const Lines& line, const std::string& cause, const std::string& advice)
      : std::invalid_argument("line " + std::to_string(line.number()) + ": " + cause + advice),
        advice_size_(advice.size()) {}

  std::string without_advice() const {
    const std::string all = what();
    return all.substr(0, all.size() - advice_size_);
  }

 private:
  std::size_t advice_size_;
};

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
