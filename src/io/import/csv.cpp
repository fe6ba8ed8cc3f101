#include "readers.hpp"
#include "table_layout.hpp"

namespace trackgen::detail::importing {
namespace {

class CsvReader {
 public:
  explicit CsvReader(std::string_view text) : lines_(text), layout_(find_layout(lines_)) {
    const TableHeader& header = layout_.header;
    if (header.has_widths()) circuit_.given = Circuit::Given::widths;
    if (header.has(Meaning::cone)) circuit_.given = Circuit::Given::cones;
    if (!header.has(Meaning::x) || !header.has(Meaning::y)) circuit_.frame.kind = TrackFrame::Kind::wgs84;
    if (in_degrees() && header.has(Meaning::cone)) lines_.refuse("cones need x and y in metres");
  }

  Circuit read() {
    int rows = 0;
    do {
      if (!take_row()) continue;
      if (++rows > most_points) lines_.refuse("there are more rows than the limit of " + std::to_string(most_points));
      if (circuit_.given == Circuit::Given::cones) {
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

  bool repeats_header() const {
    const std::optional<TableHeader> header = header_in(lines_);
    if (!header || !layout_.written) return false;
    const bool is_same = header->columns == layout_.written->columns;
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

  std::string_view cell(Meaning meaning) const {
    const int column = layout_.header.column(meaning);
    return column > 0 && column <= count_of(cells_) ? cells_[column - 1] : std::string_view();
  }

  [[noreturn]] void refuse(Meaning meaning, const std::string& cause) const {
    const std::string_view text = cell(meaning);
    lines_.refuse("column " + std::to_string(layout_.header.column(meaning)) + " is " +
                  (text.empty() ? "empty" : excerpt(text)) + ", " + cause);
  }

  double number(Meaning meaning) {
    const std::optional<CellNumber> parsed = number_in(cell(meaning));
    if (!parsed || !std::isfinite(parsed->value)) refuse(meaning, "expected a finite number");
    if (std::abs(parsed->value) > greatest_number) refuse(meaning, "which is past the limit of 1e9");
    if (decimal_mark_ == 0)
      std::tie(decimal_mark_, decimal_mark_line_) = std::pair(parsed->decimal_mark, lines_.number());
    if (parsed->decimal_mark != 0 && parsed->decimal_mark != decimal_mark_) {
      refuse(meaning, "which is ambiguous: line " + std::to_string(decimal_mark_line_) + " has a decimal " +
                          (decimal_mark_ == '.' ? "point" : "comma") + ", so use that mark throughout");
    }
    return parsed->value;
  }

  double width(Meaning meaning) {
    const double value = number(meaning);
    if (value < 0) refuse(meaning, "and a width cannot be negative");
    return value;
  }

  Xy point() { return {number(first_coordinate()), number(in_degrees() ? Meaning::latitude : Meaning::y)}; }

  void add_gate() {
    const TableHeader& header = layout_.header;
    Gate gate{point(), {}, {}, lines_.number()};
    if (header.has(Meaning::left)) {
      gate.width = {width(Meaning::left), width(Meaning::right)};
    } else if (header.has(Meaning::full_width)) {
      gate.width.fill(width(Meaning::full_width) / 2);
    } else if (header.has(Meaning::half_width)) {
      gate.width.fill(width(Meaning::half_width));
    }
    if (circuit_.given == Circuit::Given::widths && gate.full_width() == 0) {
      lines_.refuse(std::string("the road's width is 0") +
                    (layout_.written ? "" : "; if that column is no width, add a header such as x,y,z"));
    }
    if (header.has(Meaning::distance)) {
      const double distance = number(Meaning::distance);
      if (distance < distance_)
        refuse(Meaning::distance, "but seven columns without a header are a race line, whose s_m rises");
      distance_ = distance;
    }
    circuit_.gates.push_back(gate);
  }

  void add_cone() {
    const std::optional<ConeTag> tag = cone_tag_in(cell(Meaning::cone));
    if (!tag) refuse(Meaning::cone, "expected blue, yellow, orange, small_orange, big_orange, midpoint or car_start");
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
  Circuit circuit_;
  Cells cells_;
  char decimal_mark_ = 0;
  int decimal_mark_line_ = 0;
  double distance_ = 0;
};

}  // namespace

Circuit read_csv(std::string_view text) { return CsvReader(text).read(); }

}  // namespace trackgen::detail::importing
