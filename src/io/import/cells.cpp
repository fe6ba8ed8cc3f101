#include "cells.hpp"

#include <trackgen/detail/core/text.hpp>

#include <algorithm>
#include <stdexcept>

namespace trackgen::detail::importing {
namespace {

constexpr std::size_t most_line_bytes = 65536;
constexpr std::size_t nowhere = std::string_view::npos;

bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// For text that starts with a quote. Two in a row stand for one.
std::size_t closing_quote(std::string_view text) {
  std::size_t at = text.find('"', 1);
  while (at != nowhere && text.substr(at + 1, 1) == "\"") at = text.find('"', at + 2);
  return at;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != nowhere; at = text.find(from, at)) text.replace(at, from.size(), to);
}

// Removes marks between thousands, and returns false if one of them is anything else.
bool ungroup(std::string& text, char mark) {
  for (std::size_t at = text.find(mark); at != nowhere; at = text.find(mark, at)) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789", at + 1), text.size()) - at - 1;
    if (at == 0 || !is_digit(text[at - 1]) || digits != 3) return false;
    text.erase(at, 1);
  }
  return true;
}

std::optional<CellNumber> typed_number_in(std::string_view cell) {
  if (cell.size() > 100) return std::nullopt;
  std::string text(cell);
  replace_all(text, "\xE2\x88\x92", "-");
  for (const char* no_break_space : {"\xC2\xA0", "\xE2\x80\xAF"}) replace_all(text, no_break_space, " ");
  text = std::string(trimmed(text));
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.erase(0, 1);
  const std::size_t last = text.find_last_of(".,");
  const char mark = last == nowhere ? '\0' : text[last];
  if (!ungroup(text, ' ') || !ungroup(text, '\'') || !ungroup(text, mark == ',' ? '.' : ',')) return std::nullopt;
  std::replace(text.begin(), text.end(), ',', '.');
  const std::optional<double> value = parse_number(text);
  return value ? std::optional(CellNumber{*value, mark}) : std::nullopt;
}

}  // namespace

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
    if (text_.substr(0, 3) == "\xEF\xBB\xBF") text_.remove_prefix(3);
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
  return (start.substr(0, 1) == "#" && !is_lost_value) || start.substr(0, 2) == "//";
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
  if (const auto value = parse_number(cell)) return CellNumber{*value, cell.find('.') != nowhere ? '.' : '\0'};
  return std::any_of(cell.begin(), cell.end(), is_digit) ? typed_number_in(cell) : std::nullopt;
}

std::string word_in(std::string_view cell) {
  std::string word = lower_case(cell);
  const auto is_other = [](char c) { return !is_digit(c) && (c < 'a' || c > 'z'); };
  word.erase(std::remove_if(word.begin(), word.end(), is_other), word.end());
  return word;
}

}  // namespace trackgen::detail::importing
