#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/config.hpp>

#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <set>
#include <stdexcept>

namespace trackgen {
namespace {

constexpr std::size_t max_toml_bytes = std::size_t{64} << 10U;
constexpr int max_dots_in_line = 256;

Value to_value(const Setting& setting, const toml::node& node) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* real = node.as_floating_point()) return real->get();
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* array = node.as_array(); array != nullptr && array->size() == 2) {
    const auto lo = array->at(0).value<double>();
    const auto hi = array->at(1).value<double>();
    if (lo && hi) return Interval{*lo, *hi};
  }
  const char* what = node.is_array() ? "a list" : node.is_table() ? "a table" : "a date or a time";
  throw std::invalid_argument(setting.key + " is " + what + ", expected " + expected(setting));
}

// toml++ recurses once for each part of a dotted key, without a limit of its own.
void check_size(std::string_view toml, const std::string& source) {
  if (toml.size() > max_toml_bytes) throw std::invalid_argument(source + ": larger than the limit of 64 KiB");
  int dots = 0;
  char last = 0;
  for (const char c : toml) {
    dots = c == '\n' ? 0 : dots + (c == '.' && last != '.' ? 1 : 0);
    last = c;
    if (dots > max_dots_in_line) throw std::invalid_argument(source + ": a line has more than 256 dotted parts");
  }
}

// NOLINTNEXTLINE(misc-no-recursion): check_size bounds the depth
void apply_table(Settings& settings, const toml::table& table, const std::string& prefix, const std::string& source,
                 std::set<std::string>& seen) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (const auto* inner = node.as_table()) {
      apply_table(settings, *inner, key + '.', source, seen);
      continue;
    }
    try {
      const Setting& setting = settings.at(key);
      if (!seen.insert(setting.key).second) throw std::invalid_argument(setting.key + " is set twice");
      settings.set(key, to_value(setting, node));
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(source + ", line " + std::to_string(node.source().begin.line) + ": " + error.what());
    }
  }
}

// Keys and values are all ASCII, so other characters only need to stay other characters.
std::string narrow_if_utf16(const std::string& bytes) {
  const bool little = bytes.rfind("\xFF\xFE", 0) == 0;
  if (!little && bytes.rfind("\xFE\xFF", 0) != 0) return bytes;
  std::string text;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const char low = bytes[little ? i : i + 1];
    const char high = bytes[little ? i + 1 : i];
    text += high == 0 && static_cast<unsigned char>(low) < 0x80 ? low : '?';
  }
  return text;
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

// TOML has no ".5" or "007", but people type them.
Value word_or_number(std::string_view text) {
  if (const auto number = detail::parse_number(text)) return *number;
  return std::string(text);
}

}  // namespace

void apply_toml(Settings& settings, std::string_view toml, const std::string& source) {
  check_size(toml, source);
  try {
    Settings changed = settings;
    std::set<std::string> seen;
    apply_table(changed, toml::parse(toml), "", source, seen);
    settings = changed;
  } catch (const toml::parse_error& error) {
    throw std::invalid_argument(source + ", line " + std::to_string(error.source().begin.line) +
                                ": not valid TOML: " + std::string(error.description()));
  }
}

void apply_toml_file(Settings& settings, const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), &std::fclose);
  std::string bytes(max_toml_bytes + 1, '\0');
  if (file) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0)
    throw std::invalid_argument("cannot read " + path + ": " + std::strerror(errno));
  check_size(bytes, path);
  apply_toml(settings, narrow_if_utf16(bytes), path);
}

void apply_assignment(Settings& settings, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos)
    throw std::invalid_argument(detail::quote(assignment) + " is not of the form KEY=VALUE");
  const Setting& setting = settings.at(trim(assignment.substr(0, equals)));
  const std::string text(trim(assignment.substr(equals + 1)));
  check_size(text, setting.key);
  toml::table parsed;
  try {
    parsed = toml::parse("value = " + text);
  } catch (const toml::parse_error&) {
    parsed.clear();
  }
  settings.set(setting.key, parsed.size() == 1 ? to_value(setting, parsed.at("value")) : word_or_number(text));
}

std::string to_toml(const Settings& settings) {
  std::string bare;
  std::string tables;
  std::string table;
  for (const Setting& setting : settings.table()) {
    if (!settings.in_use(setting.key)) continue;
    const std::size_t dot = setting.key.find('.');
    const std::string line = setting.key.substr(dot + 1) + " = " + to_string(setting.value) + '\n';
    if (dot == std::string::npos) {
      bare += line;
      continue;
    }
    if (setting.key.substr(0, dot) != table) {
      table = setting.key.substr(0, dot);
      tables += "\n[" + table + "]\n";
    }
    tables += line;
  }
  return bare + tables;
}

}  // namespace trackgen
