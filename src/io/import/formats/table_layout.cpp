#include "table_layout.hpp"

#include <trackgen/detail/core/text.hpp>

#include "readers.hpp"

#include <map>
#include <utility>

namespace trackgen::detail::exchange {
namespace {

constexpr int most_lines_before_data = 1000;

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

// Without a comment's mark, and without a label such as "columns:". A unit in brackets is part of its name.
Cells names_in(const Lines& line, char separator) {
  std::string_view text = line.text();
  if (separator == ' ') text.remove_prefix(std::min(text.find_first_not_of("#/% \t"), text.size()));
  const std::size_t colon = text.find(':');
  if (line.is_comment() && colon < text.find_first_of(",;\t|") && word_in(text.substr(0, colon)).size() > 3)
    text.remove_prefix(colon + 1);
  Cells cells;
  split(text, separator, cells);
  Cells names;
  for (const std::string_view cell : cells) {
    const bool is_unit = separator == ' ' && !names.empty() && cell.find_first_of("[(") == 0;
    if (!is_unit) names.push_back(cell);
    if (is_unit) names.back() = {names.back().data(), static_cast<std::size_t>(cell.end() - names.back().begin())};
  }
  return names;
}

// `skipped` columns come first, such as an index.
TableHeader implied_header(const Lines& line, const Cells& cells, int skipped) {
  using M = Meaning;
  static const std::map<int, std::vector<Meaning>> by_count{{2, {M::x, M::y}},
                                                            {3, {M::x, M::y, M::full_width}},
                                                            {4, {M::x, M::y, M::right, M::left}},
                                                            {5, {M::x, M::y, M::z, M::right, M::left}},
                                                            {7, {M::distance, M::x, M::y}}};
  const auto first = std::find_if(cells.begin() + skipped, cells.end(), [](auto cell) { return !cell.empty(); });
  const auto count = static_cast<int>(cells.end() - first);
  const bool is_cone = !number_in(*first) && (cone_tag_in(*first) || count == 7);
  if (!is_cone && by_count.count(count) == 0) {
    throw UnknownColumns(line, "it has " + std::to_string(count) + " columns and no header",
                         "; expected 2 to 5, or 7, or their names, as in --set columns=-,x,y,right,left");
  }
  TableHeader header;
  header.size = count_of(cells);
  int column = header.size - count;
  for (const Meaning meaning : is_cone ? std::vector{M::cone, M::x, M::y} : by_count.at(count))
    header.column(meaning) = ++column;
  if (count == 3 && !is_cone) header.column(M::z) = column;  // in case it is no width
  return header;
}

// A column called type or colour holds cones only if its first value does.
void settle_cones(TableHeader& header, const Cells& first_row) {
  const int column = header.column(Meaning::cone);
  if (column == 0 || (column <= count_of(first_row) && cone_tag_in(first_row[column - 1]))) return;
  if (word_in(header.names[column - 1]) == "conetype") return;
  if (column > 1 || header.has_widths() || number_in(first_row[0])) header.column(Meaning::cone) = 0;
}

TableHeader header_from_setting(const Cells& names, const Lines& first_row, char separator, int written_size) {
  const Cells cells = cells_of(first_row, separator);
  TableHeader header(names);
  if (!header.has_points() || !header.repeated.empty())
    refuse_file("columns does not name x and y, or longitude and latitude, or two borders, once each");
  if (header.size > std::max(count_of(cells), written_size))
    first_row.refuse("it has " + std::to_string(cells.size()) + " columns, and the setting columns names more");
  header.size = std::max(count_of(cells), written_size);
  settle_cones(header, cells);
  return header;
}

constexpr const char* how_to_name =
    "; name them with --set columns=NAMES, and convert other units with --set scale=FACTOR";

// Whether the line has nothing but metres, degrees or blanks in the columns that are read.
bool has_plain_units(const Lines& line, const TableHeader& header) {
  const auto is_plain = [&](const Cells& cells, int column) {
    const std::string unit = column > 0 && column <= count_of(cells) ? word_in(cells[column - 1]) : "";
    return unit.empty() || meaning_of('x' + unit) == Meaning::x || unit == "nan";
  };
  return std::any_of(separators.begin(), separators.end(), [&](char separator) {
    const Cells cells = cells_of(line, separator);
    const auto in_use = [&](Meaning meaning) { return is_plain(cells, header.column(meaning)); };
    const std::array read{header.first_axis(), header.first_axis() + 1, Meaning::left,
                          Meaning::right,      Meaning::full_width,     Meaning::half_width};
    return line.text().find(separator) != std::string_view::npos && std::all_of(read.begin(), read.end(), in_use);
  });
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

// `above` are the lines before the header. A log's first rows may have no position, and so show no separator.
TableLayout layout_below_header(Lines& lines, const std::vector<Lines>& above, const Cells& names) {
  Lines header_line = lines;
  std::optional<TableHeader> header = header_in(lines);
  std::vector<std::string_view> titles;
  std::optional<Lines> first_row;
  char separator = 0;
  while (separator == 0) {
    if (!lines.next()) header_line.refuse("no rows follow this header");
    if (const auto later = header_in(lines); later && (!lines.is_comment() || later->size >= header->size)) {
      std::tie(header, header_line) = std::pair(later, lines);
    } else if (!lines.is_comment()) {
      separator = separator_of(lines.text(), header);
      const bool has_digits = lines.text().find_first_of("0123456789") != std::string_view::npos;
      if (separator == 0 && names.empty() && !has_plain_units(lines, *header)) {
        const std::string cause = "expected a row of numbers, found " + excerpt(lines.text());
        if (has_digits) lines.refuse(cause);
        throw UnknownColumns(lines, cause + ". Its units are not those of the columns' names", how_to_name);
      }
      const bool lacks_fix = header->first_axis() == Meaning::longitude && has_digits &&
                             word_in(lines.text()).find("deg") == std::string::npos;
      if (separator == 0 && !lacks_fix && titles.size() < 10) titles.push_back(lines.text());
      if (!first_row && (separator != 0 || lacks_fix)) first_row = lines;
    }
  }
  for (const std::string_view title : titles) {
    Cells units;
    split(title, separator, units);
    // Blanks between cells leave no empty one, so a short row's units could be any column's.
    if (separator == ' ' ? count_of(units) == header->size : units.size() > 1)
      header->units.assign(units.begin(), units.end());
    if (!header->units.empty()) break;
  }
  for (const Lines& line : above) {
    if (count_numbers(cells_of(line, separator)) == header->size) line.refuse("this row is above the header");
    titles.push_back(line.text());
  }
  if (names.empty() && !header->repeated.empty())
    throw UnknownColumns(header_line, "the header has two columns that mean " + excerpt(header->repeated), how_to_name);
  TableLayout layout = layout_at(lines, separator);
  layout.titles = titles;
  layout.written = header;
  layout.header = names.empty() ? *header : header_from_setting(names, lines, separator, header->size);
  settle_cones(layout.header, cells_of(lines, separator));
  lines = first_row.value_or(lines);
  return layout;
}

[[noreturn]] void refuse_header(const Lines& line) {
  throw UnknownColumns(line, "the header " + excerpt(line.text()) + " does not name x and y in metres", how_to_name);
}

// Whether a comment has a word for each column. Those may put them in another order than their number implies.
bool could_be_header(const Lines& comment, const Cells& row, char row_separator, bool is_last) {
  return std::any_of(separators.begin(), separators.end(), [&](char separator) {
    const Cells names = names_in(comment, separator);
    const auto is_known = [](auto name) { return meaning_of(name).has_value(); };
    const auto is_terse = [](auto name) { return name.size() <= 3 || name.find_first_of("_[(") != std::string::npos; };
    if (names.size() != row.size() || count_words(names) < count_of(row)) return false;
    if (std::any_of(names.begin(), names.end(), is_known)) return separator == row_separator || is_last;
    return is_last &&
           (separator == ' ' ? std::all_of(names.begin(), names.end(), is_terse) : separator == row_separator);
  });
}

// What pandas writes for columns without names. A short one could be a point, unless the points have decimals.
bool numbers_the_columns(const Cells& cells, const Cells& row) {
  const auto has_decimals = [](auto cell) { return number_in(cell) && number_in(cell)->decimal_mark != 0; };
  int next = 0;
  const bool has_index = cells.size() > 2 && cells[0].empty();
  return (cells.size() >= 4 || has_index || std::any_of(row.begin(), row.end(), has_decimals)) &&
         std::all_of(cells.begin() + (has_index ? 1 : 0), cells.end(),
                     [&](auto cell) { return cell == std::to_string(next++); });
}

// The last of `seen` is a row of the table. The others are titles, and then rows.
TableLayout layout_without_header(Lines& lines, const std::vector<Lines>& seen, const std::vector<Lines>& comments,
                                  char separator, const Cells& names) {
  const Cells model = cells_of(seen.back(), separator);
  auto first = std::find_if(seen.begin(), seen.end() - 1,
                            [&](const Lines& line) { return is_row(line, separator, count_of(model)); });
  if (names.empty()) {
    for (auto title = seen.begin(); title != first; ++title) {
      // A row of units may come between.
      if (first - title <= 2 && count_words(names_in(*title, separator)) >= count_of(model) &&
          (title + 1 == first || separator != ' '))
        refuse_header(*title);
    }
    const auto below = std::find_if(comments.begin(), comments.end(),
                                    [&](const Lines& line) { return line.number() > first->number(); });
    for (auto comment = comments.begin(); comment != comments.end(); ++comment) {
      if (could_be_header(*comment, model, separator, comment + 1 == below)) refuse_header(*comment);
    }
  }
  const Cells top = cells_of(*first, separator);
  const bool is_from_pandas = first + 1 != seen.end() && numbers_the_columns(top, model);
  TableLayout layout = layout_at(seen.back(), separator);
  layout.header =
      names.empty() ? implied_header(seen.back(), model, is_from_pandas && top[0].empty() && !model[0].empty() ? 1 : 0)
                    : header_from_setting(names, seen.back(), separator, 0);
  lines = first[is_from_pandas ? 1 : 0];
  return layout;
}

}  // namespace

std::optional<TableHeader> header_in(const Lines& line) {
  for (const char separator : separators) {
    const Cells names = names_in(line, separator);
    TableHeader header(names);
    if (!header.has_points()) continue;
    // A sentence may mention x and y too.
    const auto is_telling = [](auto name) {
      return meaning_of(name) || name.find_first_of("_[.") != std::string::npos;
    };
    const auto has_stop = [](auto name) { return name.find_first_of(",:") != std::string::npos; };
    const bool has_underscore = line.text().find('_') != std::string_view::npos;
    const bool is_prose =
        separator == ' ' &&
        (std::any_of(names.begin(), names.end(), has_stop) ||
         (!has_underscore && 2 * std::count_if(names.begin(), names.end(), is_telling) < header.size));
    if (!is_prose) return header;
  }
  return std::nullopt;
}

TableLayout find_layout(Lines& lines, const Cells& names) {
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
    if (header_in(lines)) return layout_below_header(lines, seen, names);
    (lines.is_comment() ? comments : seen).push_back(lines);
    if (lines.is_comment()) continue;
    separator = separator_of(lines.text(), std::nullopt);
    const std::size_t last_size = std::exchange(size, cells_of(lines, separator).size());
    rows = separator == 0 ? 0 : size == last_size ? rows + 1 : 1;
  }
  if (seen.empty()) refuse_file("it has no rows");
  if (rows == 0) seen.back().refuse("expected a row of at least two numbers, found " + excerpt(seen.back().text()));
  return layout_without_header(lines, seen, comments, separator, names);
}

}  // namespace trackgen::detail::exchange
