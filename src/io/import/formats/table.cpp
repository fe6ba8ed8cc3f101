#include "table.hpp"

#include <trackgen/detail/core/text.hpp>

#include <utility>

namespace trackgen::detail::exchange {
namespace {

using Kind = ImportCircuit::Given;

// Whether each row has two points that are across the road from each other.
bool face_each_other(const std::vector<Gate>& gates) {
  std::array<int, 2> across{};
  std::array<double, 2> turning{};
  for (int i = 0; i < count_of(gates); ++i) {
    for (const int side : {left_side, right_side}) {
      const Xy here = gates[i].border[side];
      turning[side] += turn(here - around(gates, i - 1).border[side], around(gates, i + 1).border[side] - here);
    }
    const Xy ahead = around(gates, i + 1).center - around(gates, i - 1).center;
    const double sine = cross(unit(ahead), unit(gates[i].border[left_side] - gates[i].border[right_side]));
    if (std::abs(sine) > 0.8) ++across[sine > 0 ? 0 : 1];
  }
  // Those of an oval that run opposite ways face each other too, across the infield.
  return std::max(across[0], across[1]) >= 0.97 * count_of(gates) && turning[0] * turning[1] > -half_turn;
}

}  // namespace

TableReader::TableReader(TableHeader header, const Source& source, const char* row_word)
    : header_(std::move(header)), source_(source), numbers_(row_word) {
  circuit_.row_word = row_word;
  if (header_.first_axis() == Meaning::longitude) circuit_.frame.kind = TrackFrame::Kind::wgs84;
  if (header_.has_borders()) {
    circuit_.given = Kind::borders;
  } else if (header_.has(Meaning::cone)) {
    circuit_.given = Kind::cones;
  } else if (header_.has_widths() && !source.options.replace_widths && !source.options.borders) {
    circuit_.given = Kind::widths;
    if (header_.has(Meaning::full_width) && header_.has(Meaning::half_width) && !header_.has(Meaning::left))
      circuit_.refuse("the header has both a width and a half-width, expected one of them");
  }
  if (circuit_.given <= Kind::widths && !source.options.replace_widths &&
      header_.has(Meaning::left) != header_.has(Meaning::right))
    circuit_.refuse("the header names the width on one side only; expected w_tr_right_m and w_tr_left_m");
  if (!source.options.flatten && circuit_.given != Kind::cones) heights_ = height_columns_of(header_);
  for (const ChannelSpec& channel : source.channels) {
    circuit_.channels.push_back({channel, {}});
    channel_columns_.push_back(column_of(channel));
  }
}

int TableReader::column_of(const ChannelSpec& channel) const {
  if (circuit_.given == Kind::cones) refuse_channels("a file of cones");
  if (header_.names.empty()) refuse_channels("a table without a header");
  const std::vector<int> columns = header_.columns_named(channel.name);
  if (columns.size() == 1) return columns[0];
  circuit_.refuse("the channel " + quote(channel.name) + " needs one column of that name, and the header has " +
                  (columns.empty() ? "none" : std::to_string(columns.size())) + ": " +
                  printable(join(header_.names), 400));
}

void TableReader::add(const Cells& cells, int row) {
  cells_ = &cells;
  row_ = row;
  if (++rows_ > most_points)
    circuit_.refuse(row, "there are more rows than the limit of " + std::to_string(most_points));
  if (circuit_.given == Kind::cones) return add_cone();
  if (in_degrees() && is_missing(Meaning::longitude)) return rows_without_fix_.push_back(row);
  if (circuit_.given == Kind::borders) {
    // One border may have fewer points.
    if (!is_missing(Meaning::first_x)) add_point(0, Meaning::first_x);
    if (!is_missing(Meaning::second_x)) add_point(1, Meaning::second_x);
  } else {
    add_point(0, header_.first_axis());
  }
  add_gate();
}

std::string_view TableReader::cell(int column) const {
  return column > 0 && column <= count_of(*cells_) ? (*cells_)[column - 1] : std::string_view();
}

void TableReader::refuse(int column, const std::string& cause) const {
  const std::string_view text = cell(column);
  const bool is_text = circuit_.row_word == std::string_view("line");
  circuit_.refuse(row_, (is_text ? "column " + std::to_string(column) : printable(header_.names[column - 1], 60)) +
                            " is " + (text.empty() ? "empty" : excerpt(text)) + ", " + cause);
}

double TableReader::number(int column, const char* remedy) {
  return numbers_.read(cell(column), row_, [&](const std::string& cause) { refuse(column, cause + remedy); });
}

double TableReader::width(Meaning meaning) {
  const double value = number(meaning);
  if (value < 0 && !header_.names.empty()) refuse(header_.column(meaning), "and a width cannot be negative");
  return value;
}

// NaN if there is none, which matters only if the row ends up in the lap.
double TableReader::height(const ScaledColumn& column) {
  return is_blank(column.column) ? NAN : column.factor * number(column.column, or_flatten);
}

double TableReader::bank() {
  const double angle = height(heights_.banking);
  if (!heights_.banking.has_unit && std::abs(angle) <= greatest_bank * 180 / half_turn) return angle;
  if (static_cast<float>(std::abs(angle)) > static_cast<float>(greatest_bank)) {
    refuse(heights_.banking.column,
           "which is past the limit of " + shortest(greatest_bank) + " radians for a bank" +
               (heights_.banking.factor == 1 && heights_.banking.has_unit
                    ? "; if it is in degrees, name the column banking_deg, in the header or with --set columns=NAMES"
                    : "") +
               or_flatten);
  }
  return std::isnan(angle) ? angle : std::clamp(angle, -greatest_bank, greatest_bank);
}

bool TableReader::is_blank(int column) const {
  if (cell(column).find_first_of("0123456789") != std::string_view::npos) return false;
  const std::string word = word_in(cell(column));
  return word.empty() || word == "nan" || word == "na" || word == "null" || word == "none";
}

bool TableReader::is_missing(Meaning first) const {
  return is_blank(header_.column(first)) && is_blank(header_.column(first + 1));
}

bool TableReader::is_set(Meaning flag) const {
  const std::optional<CellNumber> parsed = number_in(cell(flag));
  return parsed ? parsed->value == 1 : word_in(cell(flag)) == "true";
}

void TableReader::add_point(int line, Meaning first) {
  lines_[line].push_back({{number(first), number(first + 1)}, row_, height(heights_.lines[line])});
  if (in_degrees() || !header_.has(first + 2)) return;
  const std::optional<CellNumber> third = number_in(cell(first + 2));
  third_axes_[line].push_back(third && std::abs(third->value) <= greatest_number ? third->value : NAN);
}

void TableReader::add_gate() {
  Gate gate{{}, {}, {}, row_, count_of(circuit_.gates)};
  gate.banking = bank();
  if (circuit_.given == Kind::widths) {
    if (header_.has(Meaning::left)) {
      gate.width = {width(Meaning::left), width(Meaning::right)};
    } else {
      gate.width.fill(header_.has(Meaning::full_width) ? width(Meaning::full_width) / 2 : width(Meaning::half_width));
    }
    if (gate.full_width() == 0 && !header_.names.empty()) circuit_.refuse(row_, "the road's width is 0");
  }
  if (header_.has(Meaning::distance)) {
    const double distance = number(Meaning::distance);
    if (std::exchange(distance_, distance) > distance) {
      refuse(header_.column(Meaning::distance),
             "but seven columns without a header are a race line, whose s_m rises; name them with --set columns=NAMES");
    }
  }
  for (int k = 0; k < count_of(channel_columns_); ++k)
    circuit_.channels[k].values.push_back(static_cast<float>(number(channel_columns_[k])));
  circuit_.gates.push_back(gate);
}

void TableReader::add_cone() {
  if (in_degrees()) circuit_.refuse(row_, "cones need x and y in metres");
  const std::optional<ConeTag> tag = cone_tag_in(cell(Meaning::cone));
  if (!tag)
    refuse(header_.column(Meaning::cone),
           "expected blue, yellow, orange, small_orange, big_orange, midpoint or car_start");
  const TrackCone cone{{number(Meaning::x), number(Meaning::y)}, row_};
  const std::optional<CellNumber> z = number_in(cell(Meaning::z));
  if (z && z->value != 0 && !source_.options.flatten && !std::exchange(has_raised_cones_, true))
    circuit_.notes.add([] { return "the road is flat, since the heights of cones are not used"; });
  ConeMap& cones = circuit_.cones;
  switch (*tag) {
    case ConeTag::blue: cones.sides[left_side].push_back(cone); break;
    case ConeTag::yellow: cones.sides[right_side].push_back(cone); break;
    case ConeTag::car_start: cones.cars.push_back(cone.at); break;
    case ConeTag::big_orange:
      cones.start_cones.push_back(cone.at);
      if (is_set(Meaning::left) != is_set(Meaning::right))
        cones.sided_start_cones[is_set(Meaning::left) ? left_side : right_side].push_back(cone.at);
      break;
    case ConeTag::unknown_colour:
      circuit_.notes.add([&] { return circuit_.place(cone.row) + ": left out a cone of unknown colour"; });
      break;
    case ConeTag::other: break;
  }
}

// A receiver without a fix writes 0, 0. A track that is from nowhere really lies there.
void TableReader::drop_rows_at_zero() {
  std::vector<Gate>& gates = circuit_.gates;
  const auto is_elsewhere = [](const Gate& gate) { return norm(gate.center) > 0.2; };
  if (std::any_of(gates.begin(), gates.end(), is_elsewhere)) {
    const auto fixed =
        std::stable_partition(gates.begin(), gates.end(), [](const Gate& gate) { return gate.center != Xy{}; });
    for (auto gate = fixed; gate != gates.end(); ++gate) rows_without_fix_.push_back(gate->row);
    gates.erase(fixed, gates.end());
  }
  if (rows_without_fix_.empty()) return;
  const auto [first, last] = std::minmax_element(rows_without_fix_.begin(), rows_without_fix_.end());
  const std::string places = circuit_.place(*first) + (*first != *last ? " to " + circuit_.place(*last) : "");
  circuit_.repairs.add([&] {
    const std::size_t count = rows_without_fix_.size();
    return places + ": dropped " + std::to_string(count) + (count == 1 ? " row" : " rows") + " without a position";
  });
}

// In a game engine, y is the height. No road climbs twice as far as it goes north.
void TableReader::turn_z_up() {
  Xy travel{};
  for (std::size_t i = 1; i < third_axes_[0].size(); ++i) {
    travel = travel + Xy{std::abs(lines_[0][i].at.y - lines_[0][i - 1].at.y),
                         std::abs(third_axes_[0][i] - third_axes_[0][i - 1])};
  }
  const auto has_z = [&](int line) {
    const std::vector<double>& values = third_axes_[line];
    return values.size() == lines_[line].size() &&
           std::none_of(values.begin(), values.end(), [](double z) { return std::isnan(z); });
  };
  if (!(travel.y > 2 * travel.x) || !has_z(0) || !has_z(1)) return;
  // Nor is a height that jitters, or has a few wild values, a way north.
  std::vector<double> ys(lines_[0].size());
  std::transform(lines_[0].begin(), lines_[0].end(), ys.begin(), [](const TrackCone& point) { return point.at.y; });
  const auto spread = [](const std::vector<double>& values) { return quantile(values, 0.9) - quantile(values, 0.1); };
  if (spread(third_axes_[0]) <= spread(ys)) return;
  if (header_.names.empty()) {
    circuit_.refuse(
        "column 3 changes far more than column 2, so which is y? Say with --set columns=x,-,y or columns=x,y, "
        "and with z for a column of heights to keep");
  }
  for (const int line : {0, 1}) {
    for (int i = 0; i < count_of(lines_[line]); ++i)
      lines_[line][i].height = std::exchange(lines_[line][i].at.y, third_axes_[line][i]);
  }
  circuit_.notes.add([] {
    return "y is taken as the height, and the road from x and z; if that is its mirror image, --set mirror=true";
  });
}

void TableReader::take_borders() {
  std::vector<Gate>& gates = circuit_.gates;
  const bool are_whole = lines_[0].size() == gates.size() && lines_[1].size() == gates.size();
  for (std::size_t i = 0; i < gates.size() && are_whole; ++i) {
    gates[i].border = {lines_[0][i].at, lines_[1][i].at};
    gates[i].center = mix(gates[i].border[0], gates[i].border[1], 0.5);
  }
  if (are_whole && face_each_other(gates)) {
    std::vector<double> banks(gates.size());
    for (std::size_t i = 0; i < gates.size(); ++i) {
      banks[i] = gates[i].banking;
      const auto [first, second] = std::pair(lines_[0][i].height, lines_[1][i].height);
      if (std::isnan(first + second) && (std::abs(first) > 0 || std::abs(second) > 0))
        circuit_.refuse(gates[i].row, std::string("the height of one border is missing") + or_flatten);
      gates[i].rest_on(first, second);
    }
    put_left_first(gates);
    // A column's bank is to the driver's left, whichever border that is.
    for (std::size_t i = 0; i < gates.size() && heights_.banking.column > 0; ++i) gates[i].banking = banks[i];
    return;
  }
  if (std::any_of(gates.begin(), gates.end(), [](const Gate& gate) { return std::abs(gate.banking) > 0; }))
    circuit_.refuse(std::string("a column of banks needs borders that face each other row by row") + or_flatten);
  if (!source_.channels.empty()) refuse_channels("a table whose two borders do not face each other row by row");
  gates.clear();
  circuit_.given = Kind::lines;
  circuit_.cones.sides = std::move(lines_);
}

// A column without a unit is in radians, unless no road could lean so much. A velodrome has 45 degrees, and between
// the two it could be either. A few steep rows may be mere slips.
void TableReader::settle_bank_unit() {
  double steepest = 0;
  for (const Gate& gate : circuit_.gates) steepest = std::fmax(steepest, std::abs(gate.banking));
  if (heights_.banking.has_unit || steepest <= half_turn / 4) return;
  const auto steep = std::count_if(circuit_.gates.begin(), circuit_.gates.end(),
                                   [](const Gate& gate) { return std::abs(gate.banking) > half_turn / 4; });
  if (steepest <= greatest_bank || 20 * steep < count_of(circuit_.gates)) {
    circuit_.refuse("a bank of " + shortest(steepest) +
                    " is steep for radians; name the column banking_deg or banking_rad, "
                    "in the header or with --set columns=NAMES" +
                    or_flatten);
  }
  for (Gate& gate : circuit_.gates) gate.banking *= half_turn / 180;
  circuit_.notes.add(
      [] { return "the banks have no unit, and are taken as degrees, since they are too steep for radians"; });
}

ImportCircuit TableReader::finish() {
  if (circuit_.given == Kind::cones) return std::move(circuit_);
  settle_bank_unit();
  turn_z_up();
  if (circuit_.given == Kind::borders) {
    take_borders();
    return std::move(circuit_);
  }
  for (Gate& gate : circuit_.gates) {
    gate.center = lines_[0][gate.sample].at;
    gate.elevation = lines_[0][gate.sample].height;
  }
  if (in_degrees()) drop_rows_at_zero();
  if (header_.names.empty() && circuit_.given == Kind::widths) judge_unnamed_widths(circuit_, header_, source_.options);
  if (header_.names.empty() && heights_.lines[0].column > 0) judge_unnamed_heights(circuit_, header_, source_.options);
  return std::move(circuit_);
}

}  // namespace trackgen::detail::exchange
