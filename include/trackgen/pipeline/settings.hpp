#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace trackgen {

/// A lower and an upper bound.
using Interval = std::array<double, 2>;

/// A setting's value. The empty alternative is written "auto".
using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string, Interval>;

class Settings;

/// One row of the table that documents and validates the settings.
struct Setting {
  enum class Kind { flag, integer, real, choice, interval, text };
  /// Where a value came from. A later one outranks an earlier one.
  enum class Origin { built_in, preset, file, direct };

  std::string key;
  std::string help;
  Kind kind = Kind::real;
  Interval range{};                  ///< of a number, or of both ends of an interval
  std::vector<std::string> choices;  ///< of a choice
  Value default_value;               ///< if this is "auto", then "auto" may be set
  Value value;
  std::function<bool(const Settings&)> used_if{};  ///< empty if it is always in use
  bool starts_stage = false;                       ///< a flag that only the stage's own registry can obey
  Origin origin = Origin::built_in;
  bool may_vary = false;  ///< from track to track: a View may give it, and a number may be a range to draw from
};

/// What a setting accepts, in words.
std::string expected(const Setting& setting);

/// A value as TOML writes it.
std::string to_string(const Value& value);

/// Named values, each checked when it is set. Start from default_settings(). Letter case is ignored
/// in keys and choices.
class Settings {
 public:
  /// Throws std::invalid_argument, which names the cause, for an unknown key or an unfit value.
  Settings& set(std::string_view key, const Value& value, Setting::Origin origin = Setting::Origin::direct);
  Settings& set(std::string_view key, const char* choice) { return set(key, Value(std::string(choice))); }
  Settings& set(std::string_view key, const Interval& interval) { return set(key, Value(interval)); }

  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  Settings& set(std::string_view key, T number) {
    if constexpr (std::is_same_v<T, bool>) {
      return set(key, Value(number));
    } else if constexpr (std::is_integral_v<T>) {
      return set(key, Value(static_cast<std::int64_t>(number)));
    } else {
      return set(key, Value(static_cast<double>(number)));
    }
  }

  bool has(std::string_view key) const;

  /// Throws std::invalid_argument for an unknown key.
  const Setting& at(std::string_view key) const;

  /// T is bool, std::int64_t, double, std::string or Interval, according to the setting's kind. Any other
  /// throws std::invalid_argument, and so does a value of "auto": use at() where that can occur.
  template <class T>
  const T& get(std::string_view key) const {
    const Setting& setting = at(key);
    if (const T* value = std::get_if<T>(&setting.value)) return *value;
    throw std::invalid_argument("trackgen::Settings::get: " + setting.key + " is " + to_string(setting.value) +
                                ", which is not of the type asked for");
  }

  /// Whether a file's config has the key. The keys of a generator or a stage are in use only while it is chosen.
  bool in_use(std::string_view key) const;

  const std::vector<Setting>& table() const { return table_; }

  /// Adds a row after the others of its table, with its default as its value. A repeated key is refused.
  void declare(Setting setting);

 private:
  std::vector<Setting> table_;
};

}  // namespace trackgen
