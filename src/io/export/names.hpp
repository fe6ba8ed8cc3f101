#pragma once

// A track's name is any bytes at all. Here it becomes a file's name, or text in a file.

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>

namespace trackgen::detail::exporting {

// With its quotes. What is not UTF-8 becomes U+FFFD.
std::string json_string(std::string_view text);
std::string xml_attribute(std::string_view text);

// Gives each track in turn a stem for its files' names. No two are equal, even where letter case is ignored.
// A stem has no ASCII besides letters, digits and "-_.", so it is plain text in YAML and OBJ too.
class FileStems {
 public:
  std::string next(std::string_view name);
  void skip(std::string_view name);

 private:
  std::int64_t index_ = 0;
  std::unordered_set<std::string> taken_;
};

}  // namespace trackgen::detail::exporting
