#pragma once

// What the names of a table's columns mean, in any format.

#include "cells.hpp"

#include <array>

namespace trackgen::detail::exchange {

// Each line's three axes follow each other.
enum class Meaning {
  x,
  y,
  z,
  first_x,
  first_y,
  first_z,
  second_x,
  second_y,
  second_z,
  longitude,
  latitude,
  altitude,
  banking,
  left,
  right,
  full_width,
  half_width,
  cone,
  distance,
  count
};

inline Meaning operator+(Meaning meaning, int k) { return static_cast<Meaning>(static_cast<int>(meaning) + k); }

std::optional<Meaning> meaning_of(std::string_view name);

enum class ConeTag { blue, yellow, big_orange, car_start, unknown_colour, other };

std::optional<ConeTag> cone_tag_in(std::string_view cell);

struct TableHeader {
  // Counted from 1, with 0 for a meaning that no column has.
  std::array<int, static_cast<int>(Meaning::count)> columns{};
  int size = 0;
  std::vector<std::string> names;  // none if the header is implied
  std::vector<std::string> units;  // from a row of their own
  std::string repeated;            // a name that means what another does

  TableHeader() = default;
  explicit TableHeader(const Cells& cells);

  int& column(Meaning meaning) { return columns[static_cast<int>(meaning)]; }
  int column(Meaning meaning) const { return columns[static_cast<int>(meaning)]; }
  bool has(Meaning meaning) const { return column(meaning) > 0; }
  bool has_pair(Meaning first) const { return has(first) && has(first + 1); }
  bool has_borders() const { return has_pair(Meaning::first_x) && has_pair(Meaning::second_x); }
  bool has_points() const { return has_borders() || has_pair(Meaning::x) || has_pair(Meaning::longitude); }
  bool has_widths() const { return has(Meaning::left) || has(Meaning::full_width) || has(Meaning::half_width); }

  // The first coordinate of the line that is read.
  Meaning first_axis() const {
    return has_borders() ? Meaning::first_x : has_pair(Meaning::x) ? Meaning::x : Meaning::longitude;
  }

  // Those that have the name, but for letter case and punctuation.
  std::vector<int> columns_named(std::string_view name) const;
};

}  // namespace trackgen::detail::exchange
