#pragma once

// Where a CSV file's rows start, and what their columns mean.

#include "cells.hpp"

#include <array>

namespace trackgen::detail::exchange {

enum class Meaning { x, y, longitude, latitude, left, right, full_width, half_width, cone, distance, count };

enum class ConeTag { blue, yellow, big_orange, car_start, unknown_colour, other };

std::optional<ConeTag> cone_tag_in(std::string_view cell);

struct TableHeader {
  // Counted from 1, with 0 for a meaning that no column has.
  std::array<int, static_cast<int>(Meaning::count)> columns{};
  int size = 0;
  Cells names;  // none if the header is implied

  int& column(Meaning meaning) { return columns[static_cast<int>(meaning)]; }
  int column(Meaning meaning) const { return columns[static_cast<int>(meaning)]; }
  bool has(Meaning meaning) const { return column(meaning) > 0; }
  bool has_widths() const { return has(Meaning::left) || has(Meaning::full_width) || has(Meaning::half_width); }

  // Those that have the name, but for letter case and punctuation.
  std::vector<int> columns_named(std::string_view name) const;
};

// If the line names both coordinates.
std::optional<TableHeader> header_in(const Lines& line);

struct TableLayout {
  TableHeader header;  // as written, or else as the number of columns implies
  std::optional<TableHeader> written;
  std::vector<std::string_view> titles;  // above that
  char separator = ',';
  int least_cells = 0;
};

// Leaves `lines` at the first row of data.
TableLayout find_layout(Lines& lines);

}  // namespace trackgen::detail::exchange
