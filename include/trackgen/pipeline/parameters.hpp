#pragma once

#include <trackgen/pipeline/settings.hpp>

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace trackgen {

/// An interval to draw from, which kernels can hold.
struct DrawRange {
  bool is_set = false;
  float lo = 0;
  float hi = 0;
};

/// Ties the fields of a plain struct to settings. The struct's describe() names each field once, and
/// that serves both to declare the settings and to load them. A field's initial value is its default.
class Parameters {
 public:
  // Gets each setting as declared, and returns the field's new value.
  using Exchange = std::function<Value(const Setting&)>;

  Parameters(std::string prefix, Exchange exchange) : prefix_(std::move(prefix)), exchange_(std::move(exchange)) {}

  void flag(const char* key, bool& field, const char* help) const;
  void number(const char* key, int& field, Interval range, const char* help) const;
  void number(const char* key, double& field, Interval range, const char* help) const;
  void number(const char* key, float& field, Interval range, const char* help) const;
  void interval(const char* key, DrawRange& field, Interval range, const char* help) const;
  void text(const char* key, std::string& field, const char* help) const;

  // The default is "auto", which the field holds as 0.
  void number_or_auto(const char* key, int& field, Interval range, const char* help) const;
  void number_or_auto(const char* key, float& field, Interval range, const char* help) const;

  // `names` lists the enumerators in order.
  template <class Enum>
  void choice(const char* key, Enum& field, const std::vector<std::string>& names, const char* help) const {
    field = static_cast<Enum>(choose(key, static_cast<int>(field), names, help));
  }

 private:
  int choose(const char* key, int chosen, const std::vector<std::string>& names, const char* help) const;
  Value exchange(const char* key, Setting::Kind kind, const Value& initial, Interval range, const char* help,
                 const std::vector<std::string>& choices = {}) const;

  std::string prefix_;
  Exchange exchange_;
};

namespace detail {

template <class Params>
void declare_parameters(Settings& settings, const std::string& prefix) {
  Params().describe(Parameters(prefix, [&](const Setting& setting) {
    settings.declare(setting);
    return setting.default_value;
  }));
}

template <class Params>
Params load_parameters(const Settings& settings, const std::string& prefix) {
  Params params;
  params.describe(Parameters(prefix, [&](const Setting& setting) { return settings.at(setting.key).value; }));
  return params;
}

// For a rule between two settings: throws std::invalid_argument if low > high.
void require_at_most(const std::string& low_name, double low, const std::string& high_name, double high);

}  // namespace detail
}  // namespace trackgen
