#pragma once

// A track's name is any bytes at all. Here it becomes a file's name, or text in a file.

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>

namespace trackgen::detail::exchange {

// With U+FFFD for the characters that XML cannot hold even when they are escaped.
std::string xml_text(std::string_view text);

// Gives each track in turn a stem for its files' names. No two are equal, even where letter case is ignored.
// A stem has no ASCII besides letters, digits and "-_.", so it is plain text in OBJ too.
class FileStems {
 public:
  explicit FileStems(bool keeps_dots = true) : keeps_dots_(keeps_dots) {}

  // One without a name is called by its kind and its index.
  std::string next(std::string_view name, const char* kind = "track");
  void skip(std::string_view name);

 private:
  bool keeps_dots_;
  std::int64_t index_ = 0;
  std::unordered_set<std::string> taken_;
};

}  // namespace trackgen::detail::exchange
