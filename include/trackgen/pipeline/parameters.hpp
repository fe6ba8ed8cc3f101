#pragma once

#include <trackgen/pipeline/settings.hpp>

#include <cstddef>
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

namespace detail {

// A real parameter, and where its struct holds it.
struct RealField {
  enum class Form : std::uint8_t { as_float, as_double, as_range };

  std::string key;
  std::ptrdiff_t offset = 0;
  Form form = Form::as_float;
  bool is_per_env = false;
};

template <class Params>
std::vector<RealField> real_fields(const std::string& prefix);

}  // namespace detail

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

  // For a generator that is made of ops, and reads this one from Round::parameter.
  void per_env(const char* key, float& field, Interval range, const char* help) const;

  // The default is "auto", which the field holds as 0.
  void number_or_auto(const char* key, int& field, Interval range, const char* help) const;
  void number_or_auto(const char* key, float& field, Interval range, const char* help) const;

  // `names` lists the enumerators in order.
  template <class Enum>
  void choice(const char* key, Enum& field, const std::vector<std::string>& names, const char* help) const {
    field = static_cast<Enum>(choose(key, static_cast<int>(field), names, help));
  }

 private:
  template <class Params>
  friend std::vector<detail::RealField> detail::real_fields(const std::string& prefix);

  void note(const char* key, const void* field, detail::RealField::Form form) const;
  int choose(const char* key, int chosen, const std::vector<std::string>& names, const char* help) const;
  Value exchange(const char* key, Setting::Kind kind, const Value& initial, Interval range, const char* help,
                 const std::vector<std::string>& choices = {}) const;

  std::string prefix_;
  Exchange exchange_;
  std::vector<detail::RealField>* fields_ = nullptr;  // if set, gets the real fields ...
  const void* object_ = nullptr;                      // ... of this struct
};

namespace detail {

// Of those, the ones that lie in a struct of this size and whose keys a file can hold.
std::vector<RealField> storable(std::vector<RealField> fields, std::size_t bytes);

template <class Params>
std::vector<RealField> real_fields(const std::string& prefix) {
  Params params;
  std::vector<RealField> fields;
  Parameters noting(prefix, [](const Setting& setting) { return setting.default_value; });
  noting.fields_ = &fields;
  noting.object_ = &params;
  params.describe(noting);
  return storable(std::move(fields), sizeof params);
}

Parameters::Exchange declaring_in(Settings& settings, std::vector<RealField> may_vary);

template <class Params>
void declare_parameters(Settings& settings, const std::string& prefix, std::vector<RealField> may_vary = {}) {
  Params().describe(Parameters(prefix, declaring_in(settings, std::move(may_vary))));
}

// A number that is set to a range gets its lower end.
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
