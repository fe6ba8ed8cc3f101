#include <trackgen/detail/core/text.hpp>

#include "readers.hpp"
#include "table_layout.hpp"

namespace trackgen::detail::exchange {
namespace {

class CsvReader {
 public:
  CsvReader(std::string_view text, const Channels& channels) : lines_(text), layout_(find_layout(lines_)) {
    const TableHeader& header = layout_.header;
    if (header.has_widths()) circuit_.given = ImportCircuit::Given::widths;
    if (header.has(Meaning::cone)) circuit_.given = ImportCircuit::Given::cones;
    if (!header.has(Meaning::x) || !header.has(Meaning::y)) circuit_.frame.kind = TrackFrame::Kind::wgs84;
    if (in_degrees() && header.has(Meaning::cone)) lines_.refuse("cones need x and y in metres");
    for (const ChannelSpec& channel : channels) {
      circuit_.channels.push_back({channel, {}});
      channel_columns_.push_back(column_of(channel));
    }
  }

  ImportCircuit read() {
    int rows = 0;
    do {
      if (!take_row()) continue;
      if (++rows > most_points) lines_.refuse("there are more rows than the limit of " + std::to_string(most_points));
      if (circuit_.given == ImportCircuit::Given::cones) {
        add_cone();
      } else {
        add_gate();
      }
    } while (lines_.next());
    return std::move(circuit_);
  }

 private:
  bool in_degrees() const { return circuit_.frame.kind == TrackFrame::Kind::wgs84; }
  Meaning first_coordinate() const { return in_degrees() ? Meaning::longitude : Meaning::x; }

  int column_of(const ChannelSpec& channel) const {
    if (circuit_.given == ImportCircuit::Given::cones) refuse_channels("a file of cones");
    if (!layout_.written) refuse_channels("a table without a header");
    const std::vector<int> columns = layout_.header.columns_named(channel.name);
    if (columns.size() == 1) return columns[0];
    const Cells& names = layout_.header.names;
    circuit_.refuse("the channel " + quote(channel.name) + " needs one column of that name, and the header has " +
                    (columns.empty() ? "none" : std::to_string(columns.size())) + ": " +
                    printable(join({names.begin(), names.end()}), 400));
  }

  bool repeats_header() const {
    const std::optional<TableHeader> header = header_in(lines_);
    if (!header || !layout_.written) return false;
    bool is_same = header->columns == layout_.written->columns;
    for (int k = 0; k < count_of(channel_columns_); ++k)
      is_same = is_same && header->columns_named(circuit_.channels[k].spec.name) == std::vector{channel_columns_[k]};
    if (!is_same && (!lines_.is_comment() || header->size == layout_.written->size))
      lines_.refuse("this header differs from the first");
    return is_same;
  }

  // Returns false for a comment, a title or a header.
  bool take_row() {
    if (lines_.is_comment()) {
      repeats_header();
      return false;
    }
    while (!split(lines_.text(), layout_.separator, cells_)) {
      if (!lines_.extend()) lines_.refuse("a quote is not closed");
    }
    const auto repeats_title = [&] {
      return std::count(layout_.titles.begin(), layout_.titles.end(), lines_.text()) > 0;
    };
    if (!number_in(cell(first_coordinate())) && (repeats_header() || repeats_title())) return false;
    const int size = layout_.header.size;
    // A cell too few or too many moves the others into the wrong columns.
    const bool has_more = count_of(cells_) > size && number_in(cells_[size]);
    const auto separators_seen = [&] {
      return std::count(lines_.text().begin(), lines_.text().end(), layout_.separator);
    };
    const bool has_fewer = count_of(cells_) < layout_.least_cells &&
                           (layout_.separator == ' ' || separators_seen() < layout_.least_cells - 1);
    if (has_more || has_fewer) {
      lines_.refuse("expected " + std::to_string(size) + " columns, found " + std::to_string(cells_.size()) + " in " +
                    excerpt(lines_.text()));
    }
    return true;
  }

  std::string_view cell(Meaning meaning) const { return cell(layout_.header.column(meaning)); }
  std::string_view cell(int column) const {
    return column > 0 && column <= count_of(cells_) ? cells_[column - 1] : std::string_view();
  }

  [[noreturn]] void refuse(int column, const std::string& cause) const {
    const std::string_view text = cell(column);
    lines_.refuse("column " + std::to_string(column) + " is " + (text.empty() ? "empty" : excerpt(text)) + ", " +
                  cause);
  }

  double number(Meaning meaning) { return number(layout_.header.column(meaning)); }
  double number(int column) {
    const std::optional<CellNumber> parsed = number_in(cell(column));
    if (parsed && parsed->flaw != nullptr) refuse(column, parsed->flaw);
    if (!parsed || !std::isfinite(parsed->value)) refuse(column, "expected a finite number");
    if (std::abs(parsed->value) > greatest_number) refuse(column, "which is past the limit of 1e9");
    if (decimal_mark_ == 0)
      std::tie(decimal_mark_, decimal_mark_line_) = std::pair(parsed->decimal_mark, lines_.number());
    if (parsed->decimal_mark != 0 && parsed->decimal_mark != decimal_mark_) {
      refuse(column, "which is ambiguous: line " + std::to_string(decimal_mark_line_) + " has a decimal " +
                         (decimal_mark_ == '.' ? "point" : "comma") + ", so use that mark throughout");
    }
    return parsed->value;
  }

  double width(Meaning meaning) {
    const double value = number(meaning);
    if (value < 0) refuse(layout_.header.column(meaning), "and a width cannot be negative");
    return value;
  }

  Xy point() { return {number(first_coordinate()), number(in_degrees() ? Meaning::latitude : Meaning::y)}; }

  void add_gate() {
    const TableHeader& header = layout_.header;
    Gate gate{point(), {}, {}, lines_.number(), count_of(circuit_.gates)};
    if (header.has(Meaning::left)) {
      gate.width = {width(Meaning::left), width(Meaning::right)};
    } else if (header.has(Meaning::full_width)) {
      gate.width.fill(width(Meaning::full_width) / 2);
    } else if (header.has(Meaning::half_width)) {
      gate.width.fill(width(Meaning::half_width));
    }
    if (circuit_.given == ImportCircuit::Given::widths && gate.full_width() == 0) {
      lines_.refuse(std::string("the road's width is 0") +
                    (layout_.written ? "" : "; if that column is no width, add a header such as x,y,z"));
    }
    if (header.has(Meaning::distance)) {
      const double distance = number(Meaning::distance);
      if (distance < distance_)
        refuse(header.column(Meaning::distance), "but seven columns without a header are a race line, whose s_m rises");
      distance_ = distance;
    }
    for (int k = 0; k < count_of(channel_columns_); ++k)
      circuit_.channels[k].values.push_back(static_cast<float>(number(channel_columns_[k])));
    circuit_.gates.push_back(gate);
  }

  void add_cone() {
    const std::optional<ConeTag> tag = cone_tag_in(cell(Meaning::cone));
    if (!tag)
      refuse(layout_.header.column(Meaning::cone),
             "expected blue, yellow, orange, small_orange, big_orange, midpoint or car_start");
    const TrackCone cone{point(), lines_.number()};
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

  bool is_set(Meaning flag) const {
    const std::optional<CellNumber> parsed = number_in(cell(flag));
    return parsed ? parsed->value == 1 : word_in(cell(flag)) == "true";
  }

  Lines lines_;
  TableLayout layout_;
  ImportCircuit circuit_;
  std::vector<int> channel_columns_;
  Cells cells_;
  char decimal_mark_ = 0;
  int decimal_mark_line_ = 0;
  double distance_ = 0;
};

}  // namespace

ImportCircuit read_csv(std::string_view text, const Channels& channels) { return CsvReader(text, channels).read(); }

}  // namespace trackgen::detail::exchange
