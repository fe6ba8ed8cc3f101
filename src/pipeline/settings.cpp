#include <trackgen/pipeline/settings.hpp>

#include <trackgen/detail/core/text.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace trackgen {
namespace {

using Kind = Setting::Kind;

bool allows_auto(const Setting& setting) { return std::holds_alternative<std::monostate>(setting.default_value); }

std::optional<double> as_number(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

// A bound given as a float, such as 0.85F, counts as that bound.
bool in_range(const Setting& setting, double x) {
  const auto [lo, hi] = setting.range;
  const bool is_bound = setting.kind != Kind::integer && (x == static_cast<float>(lo) || x == static_cast<float>(hi));
  return std::isfinite(x) && (is_bound || (x >= lo && x <= hi));
}

// The value in the setting's own type, if it fits.
std::optional<Value> convert(const Setting& setting, const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  const std::string word = text != nullptr ? detail::lower_case(*text) : "";
  if (allows_auto(setting) && (word == "auto" || std::holds_alternative<std::monostate>(value))) return Value();

  const std::optional<double> number = as_number(value);
  const bool fits = number && in_range(setting, *number);
  switch (setting.kind) {
    case Kind::flag:
      if (std::holds_alternative<bool>(value)) return value;
      if (word == "true" || word == "false") return Value(word == "true");
      break;
    case Kind::integer:
      if (fits && *number == std::floor(*number)) return Value(static_cast<std::int64_t>(*number));
      break;
    case Kind::real:
      if (fits) return Value(*number);
      if (!setting.may_vary) break;
      [[fallthrough]];
    case Kind::interval:
      if (const auto* ends = std::get_if<Interval>(&value)) {
        const auto [lo, hi] = *ends;
        if (in_range(setting, lo) && in_range(setting, hi) && lo <= hi) return value;
      }
      break;
    case Kind::choice:
      if (std::count(setting.choices.begin(), setting.choices.end(), word) > 0) return Value(word);
      break;
    case Kind::text:
      if (text != nullptr) return value;
      break;
  }
  return std::nullopt;
}

const Setting* find(const std::vector<Setting>& table, std::string_view key) {
  const std::string wanted = detail::lower_case(key);
  const auto found = std::find_if(table.begin(), table.end(), [&](const Setting& row) { return row.key == wanted; });
  return found != table.end() ? &*found : nullptr;
}

std::string advice(const Settings& settings, const Setting& setting, const Value& unfit) {
  if (const auto* text = std::get_if<std::string>(&unfit)) return detail::suggestion(*text, setting.choices);
  const std::string ranged = (setting.key == "scale" ? "size" : setting.key) + "_range";
  const bool wants_range = std::holds_alternative<Interval>(unfit) && !setting.may_vary && settings.has(ranged);
  return wants_range ? "; for a range, set " + ranged : "";
}

}  // namespace

std::string expected(const Setting& setting) {
  const std::string range = "from " + detail::shortest(setting.range[0]) + " to " + detail::shortest(setting.range[1]);
  const std::string or_auto = allows_auto(setting) ? ", or auto" : "";
  switch (setting.kind) {
    case Kind::flag: return "true or false" + or_auto;
    case Kind::integer: return "a whole number " + range + or_auto;
    case Kind::real: return "a number " + range + (setting.may_vary ? ", or [low, high] within that" : "") + or_auto;
    case Kind::interval: return "[low, high] in rising order, each " + range + or_auto;
    case Kind::text: return "text";
    case Kind::choice: break;
  }
  return "one of " + detail::join(setting.choices);
}

std::string to_string(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return detail::shortest(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return detail::quote(*text);
  if (const auto* ends = std::get_if<Interval>(&value)) {
    return '[' + detail::shortest((*ends)[0]) + ", " + detail::shortest((*ends)[1]) + ']';
  }
  return "\"auto\"";
}

Settings& Settings::set(std::string_view key, const Value& value, Setting::Origin origin) {
  Setting& setting = table_[&at(key) - table_.data()];
  const std::optional<Value> converted = convert(setting, value);
  if (!converted) {
    throw std::invalid_argument(setting.key + " is " + to_string(value) + ", expected " + expected(setting) +
                                advice(*this, setting, value));
  }
  setting.value = *converted;
  setting.origin = origin;
  return *this;
}

bool Settings::has(std::string_view key) const { return find(table_, key) != nullptr; }

const Setting& Settings::at(std::string_view key) const {
  if (const Setting* found = find(table_, key)) return *found;
  // Keys in use come first, and so win a tie.
  std::vector<std::string> keys;
  for (const bool used : {true, false}) {
    for (const Setting& row : table_) {
      if (in_use(row.key) == used) keys.push_back(row.key);
    }
  }
  throw std::invalid_argument("unknown setting " + detail::quote(key) + detail::suggestion(key, keys));
}

bool Settings::in_use(std::string_view key) const {
  const Setting* setting = find(table_, key);
  return setting == nullptr || !setting->used_if || setting->used_if(*this);
}

void Settings::declare(Setting setting) {
  setting.key = detail::lower_case(setting.key);
  if (find(table_, setting.key) != nullptr) {
    throw std::invalid_argument("the setting " + detail::quote(setting.key) + " is declared twice");
  }
  const std::optional<Value> initial = convert(setting, setting.default_value);
  if (!initial) throw std::invalid_argument("the default of " + setting.key + " is not " + expected(setting));
  setting.value = *initial;
  const std::string table = setting.key.substr(0, setting.key.find('.') + 1);
  const auto in_table = [&](const Setting& row) { return !table.empty() && row.key.rfind(table, 0) == 0; };
  const auto last = std::find_if(table_.rbegin(), table_.rend(), in_table);
  table_.insert(last != table_.rend() ? last.base() : table_.end(), std::move(setting));
}

}  // namespace trackgen
