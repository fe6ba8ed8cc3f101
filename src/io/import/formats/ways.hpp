#pragma once

// Lines on a map, as GeoJSON and KML have them. OpenStreetMap cuts a circuit into several, in no order.

#include "readers.hpp"

namespace trackgen::detail::exchange {

class WayMap {
 public:
  // `word` is what the format calls the things that the setting skip counts.
  WayMap(const Source& source, const char* word);

  // Starts the next of those. Returns false if it is to be left out. `use` is any tag that may say "pit lane".
  bool begin(std::string_view name, std::string_view use, bool is_one_of_several);
  // A new line of it, in degrees, which the caller fills.
  ImportCircuit& add_line();
  // For messages about it.
  const ImportCircuit& place() const { return blank_; }
  // The last two lines become the borders of one road.
  void pair_last_lines();

  std::vector<ImportCircuit>& lines() { return lines_; }

  // Each loop, whether it is one line or many.
  std::vector<ImportCircuit> finish();

 private:
  const char* word_;
  std::vector<int> skipped_;
  int number_ = -1;
  ImportCircuit blank_;
  std::vector<ImportCircuit> lines_;
  std::vector<int> numbers_;  // for each line
  Remarks left_out_;
};

}  // namespace trackgen::detail::exchange
