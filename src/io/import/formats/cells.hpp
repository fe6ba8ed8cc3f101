#pragma once

// The lines, cells and numbers of a table in text, as people and spreadsheets write them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trackgen::detail::exchange {

using Cells = std::vector<std::string_view>;

// In order of preference. A space stands for any run of blanks.
inline constexpr std::string_view separators = ";\t,| ";

// Both return whether it was there.
bool remove_prefix(std::string_view& text, std::string_view prefix);
bool remove_suffix(std::string_view& text, std::string_view suffix);

// Without the blanks around it.
std::string_view trimmed(std::string_view text);

// The lines that hold more than blanks and separators.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  bool next();
  std::string_view text() const { return text_; }
  int number() const { return number_; }
  bool is_comment() const;

  // Takes in the next line, for a quoted cell that goes on there.
  bool extend();

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  void take_line(const char* start);

  std::string_view rest_;
  std::string_view text_;
  int number_ = 0;
  int taken_ = 0;
};

// Cells lose their quotes and the blanks around them, and empty ones at the end are dropped.
// Returns false if a quote is left open.
bool split(std::string_view line, char separator, Cells& cells);

struct CellNumber {
  double value;
  char decimal_mark;  // a point, a comma, or 0 if it has none
  // Why a cell that is meant as a number is refused. It still counts as one, so that its row is not taken for a title.
  const char* flaw = nullptr;
};

std::optional<CellNumber> number_in(std::string_view cell);

// Only the letters and digits, in lower case.
std::string word_in(std::string_view cell);

}  // namespace trackgen::detail::exchange
