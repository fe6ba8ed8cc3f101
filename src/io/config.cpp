#include <trackgen/detail/core/text.hpp>
#include <trackgen/io/config.hpp>

#include "config_table.hpp"
#include "pipeline/idle_settings.hpp"
#include "unicode.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <memory>
#include <set>
#include <sstream>
#include <stdexcept>

namespace trackgen {
namespace {

using Kind = Setting::Kind;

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

using VisitEntry = std::function<void(const std::string& key, const toml::node& node)>;

// NOLINTNEXTLINE(misc-no-recursion): check_size bounds the depth
void visit_table(const toml::table& table, const std::string& prefix, const std::string& source,
                 const VisitEntry& visit) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (const auto* inner = node.as_table()) {
      visit_table(*inner, key + '.', source, visit);
      continue;
    }
    try {
      visit(key, node);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(source + ", line " + std::to_string(node.source().begin.line) + ": " + error.what());
    }
  }
}

// Visits each value with its dotted key. A refusal gains the source and the line.
void visit_document(std::string_view toml, const std::string& source, const VisitEntry& visit) {
  check_size(toml, source);
  try {
    visit_table(toml::parse(toml), "", source, visit);
  } catch (const toml::parse_error& error) {
    throw std::invalid_argument(source + ", line " + std::to_string(error.source().begin.line) +
                                ": not valid TOML: " + std::string(error.description()));
  }
}

// A setting that takes any value of the node's kind.
Setting setting_for(const std::string& key, const toml::node& node) {
  const auto of_kind = [&](Kind kind, double limit, const Value& initial) {
    return Setting{key, "", kind, {-limit, limit}, {}, initial, initial};
  };
  // An empty text would not be written if it were the default.
  if (node.is_string()) return of_kind(Kind::text, 0, std::string("none"));
  if (node.is_boolean()) return of_kind(Kind::flag, 0, false);
  if (node.is_integer()) return of_kind(Kind::integer, 0x1p53, std::int64_t{0});
  if (node.is_array()) return of_kind(Kind::interval, HUGE_VAL, Interval{});
  return of_kind(Kind::real, HUGE_VAL, 0.0);
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

// Text that is no value is returned as a word, which the setting then takes or refuses.
Value typed_value(const Setting& setting, const std::string& text) {
  const bool is_quoted = text.find_first_of("\"'") == 0;
  if ((setting.kind == Kind::text || setting.kind == Kind::choice) && !is_quoted) return text;
  // TOML has no ".5" or "007", but people type them.
  if (text.find_first_not_of("0123456789.-eE") == std::string::npos) {
    const std::optional<double> number = detail::parse_number(text);
    return number ? Value(*number) : Value(text);
  }
  try {
    const toml::table parsed = toml::parse("value = " + text);
    return parsed.size() == 1 ? to_value(setting, parsed.at("value")) : Value(text);
  } catch (const toml::parse_error&) {
    return text;
  }
}

// An empty text is a feature that is not in use, and so adds no key to the configs of those who do without it.
bool is_left_empty(const Setting& setting) {
  return setting.value == Value(std::string()) && setting.value == setting.default_value;
}

void insert_value(toml::table& table, const std::string& name, const Value& value) {
  std::visit(
      [&](const auto& held) {
        using Held = std::decay_t<decltype(held)>;
        if constexpr (std::is_same_v<Held, std::monostate>) {
          table.insert(name, "auto");
        } else if constexpr (std::is_same_v<Held, Interval>) {
          table.insert(name, toml::array{held[0], held[1]});
        } else {
          table.insert(name, held);
        }
      },
      value);
}

std::string formatted(const toml::table& document) {
  std::ostringstream text;
  // To guess at the width of an array, toml++ casts a logarithm that may be negative to size_t. That affects only
  // where lines break, but it would set off a host code's floating-point traps.
  std::fenv_t environment;
  std::feholdexcept(&environment);
  text << toml::toml_formatter(document, toml::format_flags::allow_unicode_strings) << '\n';
  std::fesetenv(&environment);
  return text.str();
}

}  // namespace

Settings detail::settings_from_toml(std::string_view toml, const std::string& source) {
  Settings settings;
  visit_document(toml, source, [&](const std::string& key, const toml::node& node) {
    const Setting setting = setting_for(key, node);
    settings.declare(setting);
    settings.set(key, to_value(setting, node));
  });
  return settings;
}

void apply_toml(Settings& settings, std::string_view toml, const std::string& source) {
  Settings changed = settings;
  std::set<std::string> seen;
  visit_document(toml, source, [&](const std::string& key, const toml::node& node) {
    const Setting& setting = changed.at(key);
    if (!seen.insert(setting.key).second) throw std::invalid_argument(setting.key + " is set twice");
    changed.set(key, to_value(setting, node), Setting::Origin::file);
  });
  settings = changed;
}

void apply_toml_file(Settings& settings, const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), &std::fclose);
  std::string bytes(max_toml_bytes + 1, '\0');
  if (file) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0)
    throw std::invalid_argument("cannot read " + path + ": " + std::strerror(errno));
  check_size(bytes, path);
  apply_toml(settings, detail::decoded(bytes), path);
}

void apply_assignment(Settings& settings, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos)
    throw std::invalid_argument(detail::quote(assignment) + " is not of the form KEY=VALUE");
  const Setting& setting = settings.at(trim(assignment.substr(0, equals)));
  const std::string text = detail::mended(trim(assignment.substr(equals + 1)));
  check_size(text, setting.key);
  settings.set(setting.key, typed_value(setting, text));
}

std::string to_toml(const Settings& settings) {
  const Settings effective = detail::with_idle_at_defaults(settings);
  toml::table document;
  // Bare keys go first. Where one has the name of a table, that table's keys stay whole, in quotes.
  for (const bool bare : {true, false}) {
    for (const Setting& setting : effective.table()) {
      const std::size_t dot = setting.key.find('.');
      if (bare != (dot == std::string::npos) || !effective.in_use(setting.key) || is_left_empty(setting)) continue;
      toml::table* const table =
          bare ? nullptr : document.insert(setting.key.substr(0, dot), toml::table()).first->second.as_table();
      if (table != nullptr) {
        insert_value(*table, setting.key.substr(dot + 1), setting.value);
      } else {
        insert_value(document, setting.key, setting.value);
      }
    }
  }
  return formatted(document);
}

}  // namespace trackgen
