#include "table_heights.hpp"

#include <trackgen/detail/core/text.hpp>

#include "readers.hpp"

namespace trackgen::detail::exchange {
namespace {

using UnitFactors = std::initializer_list<std::pair<std::string_view, double>>;

// Its letters, with the signs for degrees and percent spelt out.
std::string unit_word_in(std::string_view text) {
  if (text.find('%') != std::string_view::npos) return "percent";
  // A Latin-1 degree sign has become U+FFFD.
  const auto has = [&](std::string_view sign) { return text.find(sign) != std::string_view::npos; };
  return has("\u00b0") || has("\ufffd") ? "deg" : word_in(text);
}

// The unit is in the row of units, or else ends the name.
ScaledColumn scaled_column(const TableHeader& header, Meaning meaning, UnitFactors factors) {
  const int column = header.column(meaning);
  if (column == 0 || header.names.empty()) return {column};
  const std::string below = column <= count_of(header.units) ? unit_word_in(header.units[column - 1]) : "";
  const std::string name = unit_word_in(header.names[column - 1]);
  for (const auto& [unit, factor] : factors) {
    std::string_view rest = name;
    if (below.empty() ? remove_suffix(rest, unit) : below == unit) return {column, factor, true};
  }
  if (below.empty() && name != "percent") return {column};
  refuse_file("the unit of " + excerpt(header.names[column - 1]) +
              " is not known; convert the column and name it with " + "--set columns=NAMES" + or_flatten);
}

}  // namespace

HeightColumns height_columns_of(const TableHeader& header) {
  constexpr double foot_length = 0.3048;
  constexpr double degree = half_turn / 180;
  const auto lengths = [&](Meaning meaning) {
    return scaled_column(header, meaning,
                         {{"mm", 1e-3},
                          {"cm", 1e-2},
                          {"m", 1},
                          {"metres", 1},
                          {"meters", 1},
                          {"ft", foot_length},
                          {"feet", foot_length}});
  };
  if (header.has_borders() && header.has(Meaning::first_z) != header.has(Meaning::second_z))
    refuse_file(std::string("the header names the height of one border only; name the other's too") + or_flatten);
  if (header.has_borders() && header.has(Meaning::first_z))
    return {{lengths(Meaning::first_z), lengths(Meaning::second_z)}, {}};

  // Three columns without names end in a width, a speed or a height, and only the user knows which.
  if (header.names.empty() && header.column(Meaning::z) == header.column(Meaning::full_width)) return {};
  const bool prefers_altitude = header.first_axis() == Meaning::longitude || !header.has(Meaning::z);
  const ScaledColumn height =
      lengths(prefers_altitude && header.has(Meaning::altitude) ? Meaning::altitude : Meaning::z);
  return {{height, height},
          scaled_column(header, Meaning::banking, {{"rad", 1}, {"radians", 1}, {"deg", degree}, {"degrees", degree}})};
}

}  // namespace trackgen::detail::exchange
