#pragma once

#include "cells.hpp"
#include "io/import/circuit.hpp"

namespace trackgen::detail::exchange {

// Reads a table's numbers, which must keep to one decimal mark.
class TableNumbers {
 public:
  // Messages count the rows by `row_word`.
  explicit TableNumbers(const char* row_word) : row_word_(row_word) {}

  // refuse(cause) must throw.
  template <class Refuse>
  double read(std::string_view cell, int row, Refuse refuse) {
    const CellNumber parsed = number_in(cell).value_or(CellNumber{NAN, 0});
    if (parsed.flaw != nullptr) refuse(parsed.flaw);
    if (!std::isfinite(parsed.value)) refuse("expected a finite number");
    if (std::abs(parsed.value) > greatest_number) refuse("which is past the limit of 1e9");
    if (mark_ == 0) std::tie(mark_, mark_row_) = std::pair(parsed.decimal_mark, row);
    if (parsed.decimal_mark != 0 && parsed.decimal_mark != mark_) {
      refuse(std::string("which is ambiguous: ") + row_word_ + ' ' + std::to_string(mark_row_) + " has a decimal " +
             (mark_ == '.' ? "point" : "comma") + ", so use that mark throughout");
    }
    return parsed.value;
  }

 private:
  const char* row_word_;
  char mark_ = 0;
  int mark_row_ = 0;
};

}  // namespace trackgen::detail::exchange
