#include <trackgen/detail/core/text.hpp>
#include <trackgen/pipeline/parameters.hpp>

#include <algorithm>
#include <stdexcept>

namespace trackgen {

using detail::as_written;
using Kind = Setting::Kind;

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
  field = std::get<double>(exchange(key, Kind::real, field, range, help));
}

void Parameters::number(const char* key, float& field, Interval range, const char* help) const {
  field = static_cast<float>(std::get<double>(exchange(key, Kind::real, as_written(field), range, help)));
}

void Parameters::interval(const char* key, DrawRange& field, Interval range, const char* help) const {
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
  const Value value = exchange(key, Kind::real, Value(), range, help);
  field = std::holds_alternative<double>(value) ? static_cast<float>(std::get<double>(value)) : 0;
}

int Parameters::choose(const char* key, int chosen, const std::vector<std::string>& names, const char* help) const {
  const auto name = std::get<std::string>(exchange(key, Kind::choice, names.at(chosen), {}, help, names));
  return static_cast<int>(std::find(names.begin(), names.end(), name) - names.begin());
}

void detail::require_at_most(const std::string& low_name, double low, const std::string& high_name, double high) {
  if (low <= high) return;
  throw std::invalid_argument(low_name + " is " + shortest(low) + ", expected at most " + high_name + ", which is " +
                              shortest(high));
}

}  // namespace trackgen
