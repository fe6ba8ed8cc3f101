#include <trackgen/detail/core/text.hpp>
#include <trackgen/pipeline/parameters.hpp>
#include <trackgen/track/parameter_keys.hpp>

#include <algorithm>
#include <stdexcept>

namespace trackgen {

using detail::as_written;
using Kind = Setting::Kind;
using Form = detail::RealField::Form;

namespace {

// 0 for "auto".
double least_of(const Value& value) {
  if (const auto* ends = std::get_if<Interval>(&value)) return (*ends)[0];
  return std::holds_alternative<std::monostate>(value) ? 0 : std::get<double>(value);
}

}  // namespace

void Parameters::note(const char* key, const void* field, Form form) const {
  if (fields_ == nullptr) return;
  const auto offset = reinterpret_cast<std::intptr_t>(field) - reinterpret_cast<std::intptr_t>(object_);
  fields_->push_back({detail::lower_case(prefix_ + key), offset, form, false});
}

Value Parameters::exchange(const char* key, Kind kind, const Value& initial, Interval range, const char* help,
                           const std::vector<std::string>& choices) const {
  return exchange_({prefix_ + key, help, kind, range, choices, initial, initial});
}

void Parameters::flag(const char* key, bool& field, const char* help) const {
  field = std::get<bool>(exchange(key, Kind::flag, field, {}, help));
}

void Parameters::number(const char* key, int& field, Interval range, const char* help) const {
  field = static_cast<int>(std::get<std::int64_t>(exchange(key, Kind::integer, std::int64_t{field}, range, help)));
}

void Parameters::number(const char* key, double& field, Interval range, const char* help) const {
  note(key, &field, Form::as_double);
  field = least_of(exchange(key, Kind::real, field, range, help));
}

void Parameters::number(const char* key, float& field, Interval range, const char* help) const {
  note(key, &field, Form::as_float);
  field = static_cast<float>(least_of(exchange(key, Kind::real, as_written(field), range, help)));
}

void Parameters::per_env(const char* key, float& field, Interval range, const char* help) const {
  number(key, field, range, help);
  if (fields_ != nullptr) fields_->back().is_per_env = true;
}

void Parameters::interval(const char* key, DrawRange& field, Interval range, const char* help) const {
  note(key, &field.lo, Form::as_range);
  Value initial;
  if (field.is_set) initial = Interval{as_written(field.lo), as_written(field.hi)};
  const Value value = exchange(key, Kind::interval, initial, range, help);
  const auto* ends = std::get_if<Interval>(&value);
  field =
      ends != nullptr ? DrawRange{true, static_cast<float>((*ends)[0]), static_cast<float>((*ends)[1])} : DrawRange{};
}

void Parameters::text(const char* key, std::string& field, const char* help) const {
  field = std::get<std::string>(exchange(key, Kind::text, field, {}, help));
}

void Parameters::number_or_auto(const char* key, int& field, Interval range, const char* help) const {
  const Value value = exchange(key, Kind::integer, Value(), range, help);
  field = std::holds_alternative<std::int64_t>(value) ? static_cast<int>(std::get<std::int64_t>(value)) : 0;
}

void Parameters::number_or_auto(const char* key, float& field, Interval range, const char* help) const {
  note(key, &field, Form::as_float);
  field = static_cast<float>(least_of(exchange(key, Kind::real, Value(), range, help)));
}

int Parameters::choose(const char* key, int chosen, const std::vector<std::string>& names, const char* help) const {
  const auto name = std::get<std::string>(exchange(key, Kind::choice, names.at(chosen), {}, help, names));
  return static_cast<int>(std::find(names.begin(), names.end(), name) - names.begin());
}

std::vector<detail::RealField> detail::storable(std::vector<RealField> fields, std::size_t bytes) {
  const auto is_not = [&](const RealField& field) {
    return field.offset < 0 || static_cast<std::size_t>(field.offset) >= bytes || !is_parameter_key(field.key);
  };
  fields.erase(std::remove_if(fields.begin(), fields.end(), is_not), fields.end());
  return fields;
}

Parameters::Exchange detail::declaring_in(Settings& settings, std::vector<RealField> may_vary) {
  return [&settings, fields = std::move(may_vary)](Setting setting) {
    setting.may_vary = std::any_of(fields.begin(), fields.end(),
                                   [&](const RealField& field) { return field.key == lower_case(setting.key); });
    settings.declare(setting);
    return setting.default_value;
  };
}

void detail::require_at_most(const std::string& low_name, double low, const std::string& high_name, double high) {
  if (low <= high) return;
  throw std::invalid_argument(low_name + " is " + shortest(low) + ", expected at most " + high_name + ", which is " +
                              shortest(high));
}

}  // namespace trackgen
