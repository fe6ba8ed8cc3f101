#include "spatial_tables.hpp"

#include <trackgen/detail/core/text.hpp>

#include "numbers.hpp"
#include "text_rows.hpp"

namespace trackgen::detail::exchange {
namespace {

constexpr std::size_t most_gate_rows = 64;
constexpr std::array gate_angle_names{"yaw", "pitch", "roll"};

struct UnitColumn {
  int column = 0;
  std::string unit;  // from its name, or from the row of units
};

std::vector<UnitColumn> columns_for(const TableHeader& header, std::string_view name) {
  static const std::vector<std::string_view> units{"",        "deg",  "degree", "degrees", "rad", "radian",
                                                   "radians", "m",    "metres", "meters",  "cm",  "mm",
                                                   "ft",      "feet", "in",     "inches"};
  std::vector<UnitColumn> found;
  for (int k = 0; k < count_of(header.names); ++k) {
    const std::string word = word_in(header.names[k]);
    std::string_view unit = word;
    remove_prefix(unit, "gate");
    if (!remove_prefix(unit, name) || std::count(units.begin(), units.end(), unit) == 0) continue;
    found.push_back({k + 1, unit.empty() && k < count_of(header.units) ? word_in(header.units[k]) : std::string(unit)});
    if (found.back().unit.empty() && header.names[k].find("\u00B0") != std::string::npos) found.back().unit = "deg";
  }
  return found;
}

UnitColumn column_for(const TableHeader& header, const std::string& name) {
  const std::vector<UnitColumn> found = columns_for(header, name);
  if (found.size() > 1) refuse_file("the header has two columns that mean " + name);
  return found.empty() ? UnitColumn() : found[0];
}

bool has_positions(const TableHeader& header) { return header.has_pair(Meaning::x) && header.has(Meaning::z); }

bool names_poses(const TableHeader& header) { return has_positions(header) && !columns_for(header, "yaw").empty(); }

// In a road's table, a column called height may be the z.
bool names_openings(const TableHeader& header) {
  const std::vector<UnitColumn> heights = columns_for(header, "height");
  return has_positions(header) && !columns_for(header, "width").empty() && !heights.empty() &&
         heights[0].column != header.column(Meaning::z);
}

// Refuses an unknown angle, and notes the other columns that are neither `read` nor labels.
void mind_other_columns(const TableHeader& header, std::vector<int> read, GateTable& table) {
  static const std::vector<std::string_view> labels{"", "id", "index", "label", "n", "name", "no", "number", "order"};
  read.insert(read.end(), {header.column(Meaning::x), header.column(Meaning::y), header.column(Meaning::z)});
  for (int k = 0; k < count_of(header.names); ++k) {
    const std::string whole = word_in(header.names[k]);
    std::string_view word = whole;
    remove_prefix(word, "gate");
    if (std::count(read.begin(), read.end(), k + 1) + std::count(labels.begin(), labels.end(), word) > 0) continue;
    const std::string column = "the column " + excerpt(header.names[k]);
    const auto ends_in = [&](std::string_view unit) { return word.size() > 3 && word.substr(word.size() - 3) == unit; };
    if (ends_in("deg") || ends_in("rad") || word == "tilt")
      refuse_file(column + " is an unknown angle; name it pitch_deg or roll_deg, or remove it");
    table.notes.push_back(column + " is not read");
    if (table.unread.empty()) table.unread = column;
  }
}

class SpatialTable {
 public:
  // `expected` says how the table should look.
  SpatialTable(std::string_view bytes, const char* expected) : text_(decoded(bytes)), rows_(rows_in(text_, expected)) {}
  SpatialTable(const SpatialTable&) = delete;
  SpatialTable& operator=(const SpatialTable&) = delete;

  const TableHeader& header() const { return rows_.header(); }

  // Calls visit(line), in which the functions below read that row.
  template <class Visit>
  void for_each(Visit visit) {
    rows_.for_each([&](const Cells& cells, int line) {
      cells_ = &cells;
      visit(line_ = line);
    });
  }

  double number(int column) {
    return numbers_.read(cell(column), line_, [&](const std::string& cause) { refuse(column, cause); });
  }

  Vec3 position(double farthest, const char* too_far) {
    const auto axis = [&](Meaning meaning) {
      const double value = number(header().column(meaning));
      if (std::abs(value) > farthest) refuse(header().column(meaning), too_far);
      return static_cast<float>(value);
    };
    return {axis(Meaning::x), axis(Meaning::y), axis(Meaning::z)};
  }

  [[noreturn]] void refuse(int column, const std::string& cause) const {
    refuse_file("line " + std::to_string(line_) + ": column " + std::to_string(column) + " is " +
                (cell(column).empty() ? "empty" : excerpt(cell(column))) + ", " + cause);
  }

 private:
  static TextRows rows_in(const std::string& text, const std::string& expected) {
    if (text.find('\0') != std::string::npos)
      refuse_file("it is binary data, or UTF-16 without a byte order mark; " + expected);
    try {
      return TextRows(text);
    } catch (const UnknownColumns& error) {
      refuse_file(error.without_advice() + "; " + expected);
    }
  }

  std::string_view cell(int column) const {
    return column <= count_of(*cells_) ? (*cells_)[column - 1] : std::string_view();
  }

  std::string text_;
  TextRows rows_;
  TableNumbers numbers_{"line"};
  const Cells* cells_ = nullptr;
  int line_ = 0;
};

// Angles without a unit share one. They are degrees if any is over a full turn in radians.
void convert_angles(GateTable& table, const std::array<UnitColumn, 3>& columns) {
  double greatest = 0;
  for (const GateRow& gate : table.gates) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (columns[k].unit.empty()) greatest = std::max(greatest, std::abs(gate.angles[k]));
    }
  }
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const std::string& unit = columns[k].unit;
    const std::string name = gate_angle_names[k];
    const bool in_degrees = unit.empty() ? greatest > 6.3 : unit.rfind("deg", 0) == 0;
    if (!unit.empty() && !in_degrees && unit.rfind("rad", 0) != 0)
      refuse_file("the unit of " + name + " is " + excerpt(unit) + ", expected deg or rad");
    if (columns[k].column > 0 && unit.empty()) {
      table.notes.push_back(name + " has no unit, and is taken as " + (in_degrees ? "degrees" : "radians"));
      table.notes.back() += "; name the column " + name + (in_degrees ? "_rad" : "_deg") + " if that is wrong";
    }
    for (GateRow& gate : table.gates) gate.angles[k] *= in_degrees ? half_turn / 180 : 1;
  }
}

void drop_closing_row(GateTable& table) {
  const GateRow& first = table.gates.front();
  const GateRow& last = table.gates.back();
  const Vec3 apart = last.position - first.position;
  if (table.gates.size() < 3 || dot(apart, apart) > 0 || last.angles != first.angles || last.sizes != first.sizes)
    return;
  table.notes.push_back("line " + std::to_string(last.line) + " repeats the first gate, and is left out");
  table.gates.pop_back();
}

}  // namespace

bool names_whole_gates(const TableHeader& header) { return names_poses(header) && names_openings(header); }

GateLikeness gate_likeness(std::string_view bytes) {
  GateLikeness least = GateLikeness::none;
  try {
    SpatialTable table(bytes, "");
    const TableHeader& header = table.header();
    if (names_whole_gates(header)) return GateLikeness::certain;
    if (!(names_poses(header) || names_openings(header)) || header.has(Meaning::left) || header.has_borders() ||
        header.has(Meaning::cone))
      return least;
    least = GateLikeness::unlikely;
    std::vector<Vec3> points;
    table.for_each([&](int /*line*/) { points.push_back(table.position(greatest_number, "")); });
    if (points.size() > most_gate_rows + 1) return least;
    if (names_openings(header)) return GateLikeness::certain;
    // No road climbs a metre at more than 45 degrees.
    const auto is_cliff = [](Vec3 a, Vec3 b) {
      return std::abs(b.z - a.z) > std::max(std::hypot(b.x - a.x, b.y - a.y), 1.0F);
    };
    // In a game engine, z may point north.
    const auto [south, north] =
        std::minmax_element(points.begin(), points.end(), [](Vec3 a, Vec3 b) { return a.y < b.y; });
    const auto [low, high] =
        std::minmax_element(points.begin(), points.end(), [](Vec3 a, Vec3 b) { return a.z < b.z; });
    if (std::adjacent_find(points.begin(), points.end(), is_cliff) != points.end() &&
        high->z - low->z < north->y - south->y)
      return GateLikeness::certain;
    return header.has_widths() ? GateLikeness::ambiguous : GateLikeness::likely;
  } catch (const std::invalid_argument&) {
    return least;
  }
}

GateTable read_gate_table(std::string_view bytes) {
  constexpr const char* expected = "gates need a header such as x,y,z,yaw_deg,width,height";
  SpatialTable rows(bytes, expected);
  if (!names_poses(rows.header()))
    refuse_file(std::string("it does not name x, y, z and yaw, which is the direction of flight from +x towards +y; ") +
                expected);
  std::array<UnitColumn, 3> angles;
  std::array<UnitColumn, 4> sizes;
  for (std::size_t k = 0; k < angles.size(); ++k) angles[k] = column_for(rows.header(), gate_angle_names[k]);
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    sizes[k] = column_for(rows.header(), gate_size_names[k]);
    const std::string& unit = sizes[k].unit;
    if (!unit.empty() && unit != "m" && unit != "metres" && unit != "meters")
      refuse_file(std::string("the unit of ") + gate_size_names[k] + " is " + excerpt(unit) + ", expected metres");
  }
  GateTable table;
  std::vector<int> read{angles[0].column, angles[1].column, angles[2].column};
  for (const UnitColumn& size : sizes) read.push_back(size.column);
  mind_other_columns(rows.header(), read, table);
  const std::string too_many = "it has more gates than the limit of " + std::to_string(most_gate_rows);
  rows.for_each([&](int line) {
    if (table.gates.size() > most_gate_rows) refuse_file(too_many);
    GateRow& gate = table.gates.emplace_back();
    gate.line = line;
    gate.position = rows.position(
        1e4, "which is over 10 km from the origin and too coarse in float32; move the origin to the course");
    for (std::size_t k = 0; k < angles.size(); ++k)
      gate.angles[k] = angles[k].column > 0 ? rows.number(angles[k].column) : 0;
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      if (sizes[k].column == 0) continue;
      const double size = rows.number(sizes[k].column);
      if (size < 1e-3 || size > 1e3)
        rows.refuse(sizes[k].column, std::string("expected a ") + gate_size_names[k] + " from 0.001 to 1000 m");
      gate.sizes[k] = static_cast<float>(size);
    }
  });
  if (table.gates.size() < 2)
    refuse_file("a course needs at least 2 gates, and it has " + std::to_string(table.gates.size()));
  drop_closing_row(table);
  if (table.gates.size() > most_gate_rows) refuse_file(too_many);
  convert_angles(table, angles);
  return table;
}

std::vector<Vec3> read_positions(std::string_view bytes) {
  constexpr const char* expected = "expected rows of x,y,z in metres, or a header that names those";
  SpatialTable rows(bytes, expected);
  const TableHeader& header = rows.header();
  if (!has_positions(header) || (header.names.empty() && header.column(Meaning::z) != header.size))
    refuse_file((header.names.empty() ? "it has " + std::to_string(header.size) + " columns and no header; "
                                      : std::string("its header does not name x, y and z; ")) +
                expected);
  std::vector<Vec3> positions;
  rows.for_each([&](int /*line*/) { positions.push_back(rows.position(1e7, "which is past the limit of 1e7")); });
  return positions;
}

}  // namespace trackgen::detail::exchange
