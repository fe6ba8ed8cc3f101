#include "table_layout.hpp"

#include <trackgen/detail/core/text.hpp>

#include "readers.hpp"

#include <map>
#include <utility>

namespace trackgen::detail::exchange {
namespace {

constexpr int most_lines_before_data = 1000;

std::optional<Meaning> meaning_of(std::string_view cell) {
  using M = Meaning;
  static const std::map<std::string, Meaning, std::less<>> names{{"x", M::x},
                                                                 {"posx", M::x},
                                                                 {"xpos", M::x},
                                                                 {"centerx", M::x},
                                                                 {"xref", M::x},
                                                                 {"easting", M::x},
                                                                 {"y", M::y},
                                                                 {"posy", M::y},
                                                                 {"ypos", M::y},
                                                                 {"centery", M::y},
                                                                 {"yref", M::y},
                                                                 {"northing", M::y},
                                                                 {"longitude", M::longitude},
                                                                 {"lon", M::longitude},
                                                                 {"lng", M::longitude},
                                                                 {"long", M::longitude},
                                                                 {"latitude", M::latitude},
                                                                 {"lat", M::latitude},
                                                                 {"wtrleft", M::left},
                                                                 {"leftwidth", M::left},
                                                                 {"widthleft", M::left},
                                                                 {"wleft", M::left},
                                                                 {"left", M::left},
                                                                 {"wtrright", M::right},
                                                                 {"rightwidth", M::right},
                                                                 {"widthright", M::right},
                                                                 {"wright", M::right},
                                                                 {"right", M::right},
                                                                 {"width", M::full_width},
                                                                 {"wtr", M::full_width},
                                                                 {"trackwidth", M::full_width},
                                                                 {"halfwidth", M::half_width},
                                                                 {"tag", M::cone},
                                                                 {"conetype", M::cone},
                                                                 {"color", M::cone},
                                                                 {"colour", M::cone},
                                                                 {"type", M::cone}};
  const std::string word = word_in(cell);
  for (const std::string_view unit : {"", "m", "metres", "meters", "deg", "degrees"}) {
    if (word.size() <= unit.size() || word.substr(word.size() - unit.size()) != unit) continue;
    if (const auto found = names.find(word.substr(0, word.size() - unit.size())); found != names.end())
      return found->second;
  }
  return std::nullopt;
}

int count_numbers(const Cells& cells) {
  return static_cast<int>(
      std::count_if(cells.begin(), cells.end(), [](auto cell) { return number_in(cell).has_value(); }));
}

int count_words(const Cells& cells) {
  return count_of(cells) - count_numbers(cells) - static_cast<int>(std::count(cells.begin(), cells.end(), ""));
}

// The one that gives the header's number of cells, or else the fewest that are not numbers. 0 if none gives two
// numbers.
char separator_of(std::string_view line, const std::optional<TableHeader>& header) {
  char best = 0;
  int least_misfit = 0;
  Cells cells;
  for (const char separator : separators) {
    split(line, separator, cells);
    if (count_numbers(cells) < 2) continue;
    const int misfit = header && header->size == count_of(cells) ? -1 : count_words(cells);
    if (best == 0 || misfit < least_misfit) std::tie(best, least_misfit) = std::pair(separator, misfit);
  }
  return best;
}

Cells cells_of(const Lines& line, char separator) {
  Cells cells;
  split(line.text(), separator, cells);
  return cells;
}

TableHeader implied_header(const Lines& line, const Cells& cells) {
  using M = Meaning;
  static const std::map<int, std::vector<Meaning>> by_count{{2, {M::x, M::y}},
                                                            {3, {M::x, M::y, M::full_width}},
                                                            {4, {M::x, M::y, M::right, M::left}},
                                                            {5, {M::x, M::y, M::count, M::right, M::left}},
                                                            {7, {M::distance, M::x, M::y}}};
  const auto first = std::find_if(cells.begin(), cells.end(), [](auto cell) { return !cell.empty(); });
  const auto count = static_cast<int>(cells.end() - first);
  const bool is_cone = !number_in(*first) && (cone_tag_in(*first) || count == 7);
  if (!is_cone && by_count.count(count) == 0) {
    line.refuse("it has " + std::to_string(count) +
                " columns and no header; expected 2 to 5, or 7, or a header such as x_m,y_m,w_tr_right_m,w_tr_left_m");
  }
  TableHeader header;
  header.size = count_of(cells);
  int column = header.size - count;
  for (const Meaning meaning : is_cone ? std::vector{M::cone, M::x, M::y} : by_count.at(count)) {
    ++column;
    if (meaning != M::count) header.column(meaning) = column;
  }
  return header;
}

// A column called type or colour holds cones only if its first value does.
void settle_meanings(TableHeader& header, const Lines& header_line, const Cells& first_row) {
  const int column = header.column(Meaning::cone);
  if (column > 0 && column <= count_of(first_row) && cone_tag_in(first_row[column - 1])) return;
  if (word_in(header_line.text()).find("conetype") != std::string::npos) return;
  if (column > 1 || header.has_widths() || number_in(first_row[0])) header.column(Meaning::cone) = 0;
  if (header.has(Meaning::full_width) && header.has(Meaning::half_width) && !header.has(Meaning::left))
    header_line.refuse("the header has both a width and a half-width, expected one of them");
  if (header.has(Meaning::left) != header.has(Meaning::right))
    header_line.refuse("the header names the width on one side only; expected w_tr_right_m and w_tr_left_m");
}

// Whether the line is a row like the table's, even a broken one, and so is no title.
bool is_row(const Lines& line, char separator, int size) {
  const Cells cells = cells_of(line, separator);
  const int numbers = count_numbers(cells);
  return numbers > 0 && (count_words(cells) == 0 ? numbers > 1 : count_of(cells) == size && 2 * numbers >= size);
}

TableLayout layout_at(const Lines& first_row, char separator) {
  TableLayout layout;
  layout.separator = separator;
  const Cells cells = cells_of(first_row, separator);
  for (int k = 0; k < count_of(cells); ++k) {
    if (number_in(cells[k])) layout.least_cells = k + 1;
  }
  return layout;
}

// `above` are the lines before the header.
TableLayout layout_below_header(Lines& lines, const std::vector<Lines>& above) {
  Lines header_line = lines;
  std::optional<TableHeader> header = header_in(lines);
  char separator = 0;
  for (int k = 0; separator == 0; ++k) {
    if (k == most_lines_before_data || !lines.next()) header_line.refuse("no rows follow this header");
    if (const auto later = header_in(lines); later && (!lines.is_comment() || later->size >= header->size)) {
      std::tie(header, header_line) = std::pair(later, lines);
    } else if (!lines.is_comment()) {
      separator = separator_of(lines.text(), header);
      const bool is_metres_or_dashes = word_in(lines.text()).find_first_not_of('m') == std::string::npos &&
                                       lower_case(lines.text()).find("mm") == std::string::npos;
      if (separator == 0 && !is_metres_or_dashes)
        lines.refuse("expected a row of numbers, found " + excerpt(lines.text()));
    }
  }
  for (const Lines& line : above) {
    if (count_numbers(cells_of(line, separator)) == header->size) line.refuse("this row is above the header");
  }
  TableLayout layout = layout_at(lines, separator);
  for (const Lines& line : above) layout.titles.push_back(line.text());
  layout.written = header;
  layout.header = *header;
  settle_meanings(layout.header, header_line, cells_of(lines, separator));
  return layout;
}

[[noreturn]] void refuse_header(const Lines& line) {
  line.refuse("the header " + excerpt(line.text()) +
              " does not name x and y in metres; expected names such as x_m,y_m,w_tr_right_m,w_tr_left_m");
}

// What pandas writes for columns without names. With fewer than four, it could be a point.
bool numbers_the_columns(const Cells& cells) {
  int next = 0;
  return cells.size() >= 4 &&
         std::all_of(cells.begin(), cells.end(), [&](auto cell) { return cell == std::to_string(next++); });
}

// The last of `seen` is a row of the table. The others are titles, and then rows.
TableLayout layout_without_header(Lines& lines, const std::vector<Lines>& seen, const std::vector<Lines>& comments,
                                  char separator) {
  const Cells model = cells_of(seen.back(), separator);
  auto first = std::find_if(seen.begin(), seen.end() - 1,
                            [&](const Lines& line) { return is_row(line, separator, count_of(model)); });
  if (first != seen.begin() && count_words(cells_of(first[-1], separator)) >= count_of(model)) refuse_header(first[-1]);
  // A header that is understood in part may put the columns in another order than their number implies.
  for (const Lines& comment : comments) {
    const Cells cells = cells_of(comment, separator);
    const auto is_known = [](auto cell) { return meaning_of(cell).has_value(); };
    if (cells.size() == model.size() && std::any_of(cells.begin(), cells.end(), is_known)) refuse_header(comment);
  }
  if (first + 1 != seen.end() && numbers_the_columns(cells_of(*first, separator))) ++first;
  TableLayout layout = layout_at(seen.back(), separator);
  layout.header = implied_header(seen.back(), model);
  lines = *first;
  return layout;
}

}  // namespace

std::optional<ConeTag> cone_tag_in(std::string_view cell) {
  static const std::map<std::string, ConeTag> tags{{"blue", ConeTag::blue},
                                                   {"yellow", ConeTag::yellow},
                                                   {"bigorange", ConeTag::big_orange},
                                                   {"orangebig", ConeTag::big_orange},
                                                   {"carstart", ConeTag::car_start},
                                                   {"orange", ConeTag::other},
                                                   {"smallorange", ConeTag::other},
                                                   {"midpoint", ConeTag::other},
                                                   {"unknown", ConeTag::unknown_colour}};
  const auto found = tags.find(word_in(cell));
  return found != tags.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<int> TableHeader::columns_named(std::string_view name) const {
  std::vector<int> found;
  for (int k = 0; k < count_of(names); ++k) {
    if (word_in(names[k]) == word_in(name)) found.push_back(k + 1);
  }
  return found;
}

std::optional<TableHeader> header_in(const Lines& line) {
  Cells cells;
  for (const char separator : separators) {
    std::string_view text = line.text();
    if (separator == ' ') text.remove_prefix(std::min(text.find_first_not_of("#/ \t"), text.size()));
    split(text, separator, cells);
    TableHeader header;
    header.size = count_of(cells);
    int known = 0;
    std::optional<std::string_view> repeated;
    for (int k = 0; k < header.size; ++k) {
      const std::optional<Meaning> meaning = meaning_of(cells[k]);
      if (!meaning) continue;
      ++known;
      if (!header.has(*meaning)) {
        header.column(*meaning) = k + 1;
      } else if (*meaning != Meaning::cone) {
        repeated = cells[k];
      }
    }
    const bool has_point = (header.has(Meaning::x) && header.has(Meaning::y)) ||
                           (header.has(Meaning::longitude) && header.has(Meaning::latitude));
    // A sentence may mention x and y too.
    const bool has_stops = text.find_first_of(",:") != std::string_view::npos;
    const bool has_many_words = text.find('_') == std::string_view::npos && 2 * known < header.size;
    const bool is_prose = separator == ' ' && (has_stops || has_many_words);
    if (!has_point || is_prose) continue;
    if (repeated) line.refuse("the header has two columns that mean " + excerpt(*repeated));
    header.names = std::move(cells);
    return header;
  }
  return std::nullopt;
}

TableLayout find_layout(Lines& lines) {
  // A title may hold numbers, so it takes some rows in a row to show that there is no header.
  constexpr int convincing_rows = 4;
  std::vector<Lines> seen;
  std::vector<Lines> comments;
  int rows = 0;
  std::size_t size = 0;
  char separator = 0;
  for (int k = 0; rows < convincing_rows && lines.next(); ++k) {
    if (k == most_lines_before_data)
      lines.refuse("no table has started within the limit of " + std::to_string(most_lines_before_data) + " lines");
    if (header_in(lines)) return layout_below_header(lines, seen);
    (lines.is_comment() ? comments : seen).push_back(lines);
    if (lines.is_comment()) continue;
    separator = separator_of(lines.text(), std::nullopt);
    const std::size_t last_size = std::exchange(size, cells_of(lines, separator).size());
    rows = separator == 0 ? 0 : size == last_size ? rows + 1 : 1;
  }
  if (seen.empty()) throw std::invalid_argument("it has no rows");
  if (rows == 0) seen.back().refuse("expected a row of at least two numbers, found " + excerpt(seen.back().text()));
  return layout_without_header(lines, seen, comments, separator);
}

}  // namespace trackgen::detail::exchange
