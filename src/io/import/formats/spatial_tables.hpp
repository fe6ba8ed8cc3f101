#pragma once

// Tables of gates, and of positions. Bad input throws std::invalid_argument, and the caller adds the file's name.

#include <trackgen/core/vec3.hpp>

#include "columns.hpp"

namespace trackgen::detail::exchange {

struct GateRow {
  int line = 0;
  Vec3 position{};
  std::array<double, 3> angles{};             // yaw, pitch and roll, in radians
  std::array<std::optional<float>, 4> sizes;  // width, height, bar and depth, if the table has them
};

inline constexpr std::array gate_size_names{"width", "height", "bar", "depth"};

struct GateTable {
  std::vector<GateRow> gates;  // from 2 to 64
  std::vector<std::string> notes;
  std::string unread;  // the first column whose name means nothing here
};

// Whether it has a position, a yaw, a width and a height, as no road does.
bool names_whole_gates(const TableHeader& header);

// Positions with a yaw but no whole opening may also be a road's waypoints. That is likelier if they are many. A few
// with a width could be either.
enum class GateLikeness { none, unlikely, ambiguous, likely, certain };

// It does not throw.
GateLikeness gate_likeness(std::string_view bytes);

GateTable read_gate_table(std::string_view bytes);
std::vector<Vec3> read_positions(std::string_view bytes);

}  // namespace trackgen::detail::exchange
