#include "cells.hpp"

#include <trackgen/detail/core/text.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace trackgen::detail::exchange {
namespace {

constexpr std::size_t most_line_bytes = 65536;
constexpr std::size_t nowhere = std::string_view::npos;

bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

// For text that starts with a quote. Two in a row stand for one.
std::size_t closing_quote(std::string_view text) {
  std::size_t at = text.find('"', 1);
  while (at != nowhere && text.substr(at + 1, 1) == "\"") at = text.find('"', at + 2);
  return at;
}

// Whether the text starts as 1,234,567 or 1 234,5 does, and holds only digits and such marks.
bool has_thousands(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  const std::size_t lead = text.find_first_not_of(digits);
  if (lead == 0 || lead > 3) return false;
  text.remove_prefix(lead);
  // The last three are the no-break spaces and the typographic apostrophe.
  for (const std::string_view mark : {",", ".", " ", "'", "\u00A0", "\u202F", "\u2019"}) {
    if (!remove_prefix(text, mark)) continue;
    return std::min(text.find_first_not_of(digits), text.size()) == 3 &&
           text.find_first_not_of(std::string(digits).append(".,").append(mark)) == nowhere;
  }
  return false;
}

std::optional<CellNumber> plain_number_in(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  if (comma == nowhere) {
    const std::optional<double> value = parse_number(cell);
    return value ? std::optional(CellNumber{*value, cell.find('.') != nowhere ? '.' : '\0'}) : std::nullopt;
  }
  const std::optional<double> value = parse_number(std::string(cell).replace(comma, 1, "."));
  return value ? std::optional(CellNumber{*value, ','}) : std::nullopt;
}

}  // namespace

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  const bool is_there = text.substr(0, prefix.size()) == prefix;
  if (is_there) text.remove_prefix(prefix.size());
  return is_there;
}

bool remove_suffix(std::string_view& text, std::string_view suffix) {
  const bool is_there = text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
  if (is_there) text.remove_suffix(suffix.size());
  return is_there;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00A0";
  do {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  } while (remove_prefix(text, no_break_space) || remove_suffix(text, no_break_space));
  return text;
}

void Lines::take_line(const char* start) {
  const auto ends_line = [](char c) { return c == '\n' || c == '\r'; };
  const std::size_t end = std::find_if(rest_.begin(), rest_.end(), ends_line) - rest_.begin();
  text_ = {start, static_cast<std::size_t>(rest_.data() + end - start)};
  rest_.remove_prefix(std::min(end + (rest_.substr(end, 2) == "\r\n" ? 2 : 1), rest_.size()));
  ++taken_;
  if (text_.size() > most_line_bytes)
    refuse("it is longer than the limit of " + std::to_string(most_line_bytes) + " bytes");
}

bool Lines::next() {
  while (!rest_.empty()) {
    number_ = taken_ + 1;
    take_line(rest_.data());
    // Files that were joined have a byte order mark in the middle, and DOS ends a file with 0x1A.
    remove_prefix(text_, "\uFEFF");
    if (text_.find_first_not_of(" \t,;|\"\x1A") != nowhere) return true;
  }
  return false;
}

bool Lines::extend() {
  if (rest_.empty() || taken_ - number_ >= 20) return false;
  take_line(text_.data());
  return true;
}

bool Lines::is_comment() const {
  const std::string_view start = text_.substr(std::min(text_.find_first_not_of(" \t\""), text_.size()));
  // A spreadsheet writes #N/A or #REF! for a value that it lost.
  const bool is_lost_value = start.substr(0, 4) == "#N/A" || start.substr(0, 5) == "#REF!" ||
                             start.substr(0, 7) == "#VALUE!" || start.substr(0, 7) == "#DIV/0!";
  return (start.substr(0, 1) == "#" && !is_lost_value) || start.substr(0, 2) == "//" || start.substr(0, 1) == "%";
}

void Lines::refuse(const std::string& cause) const {
  throw std::invalid_argument("line " + std::to_string(number_) + ": " + cause);
}

bool split(std::string_view line, char separator, Cells& cells) {
  const auto separates = [=](char c) { return c == separator || (separator == ' ' && c == '\t'); };
  cells.clear();
  while (!line.empty()) {
    while (!line.empty() && is_blank(line[0]) && (line[0] != separator || separator == ' ')) line.remove_prefix(1);
    const std::size_t quote = line.substr(0, 1) == "\"" ? closing_quote(line) : 0;
    if (quote == nowhere) return false;
    const std::size_t end = std::find_if(line.begin() + quote, line.end(), separates) - line.begin();
    const std::string_view cell = trimmed(line.substr(0, end));
    line.remove_prefix(std::min(end + 1, line.size()));
    if (const std::size_t remark = quote == 0 ? cell.find(" #") : nowhere; remark != nowhere) {
      cells.push_back(trimmed(cell.substr(0, remark)));
      break;
    }
    cells.push_back(quote > 0 && quote + 1 == cell.size() ? trimmed(cell.substr(1, quote - 1)) : cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return true;
}

std::optional<CellNumber> number_in(std::string_view cell) {
  if (cell.size() > 1 && cell[0] == '+' && cell[1] != '-') cell.remove_prefix(1);
  if (const std::optional<CellNumber> number = plain_number_in(cell)) return number;
  // Fortran writes a double's exponent with a D.
  const std::size_t d = cell.find_first_of("Dd");
  if (d != nowhere && cell.find_first_of(".,") < d && cell.find_first_of("+-", d) == d + 1)
    return plain_number_in(std::string(cell).replace(d, 1, "e"));
  // The minus sign of typesetting, and the en dash.
  if ((remove_prefix(cell, "\u2212") || remove_prefix(cell, "\u2013")) &&
      (plain_number_in(cell) || has_thousands(cell)))
    return CellNumber{NAN, 0, "which has a typographic minus sign; write a plain - in its place"};
  remove_prefix(cell, "-");
  if (has_thousands(cell)) return CellNumber{NAN, 0, "which has a thousands separator; write numbers without one"};
  return std::nullopt;
}

std::string word_in(std::string_view cell) {
  std::string word = lower_case(cell);
  const auto is_other = [](char c) { return !is_digit(c) && (c < 'a' || c > 'z'); };
  word.erase(std::remove_if(word.begin(), word.end(), is_other), word.end());
  return word;
}

}  // namespace trackgen::detail::exchange
