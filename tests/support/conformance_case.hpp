#pragma once

#include <trackgen/core/components.hpp>

#include "conformance.hpp"
#include "spaces.hpp"

#include <any>
#include <cmath>
#include <functional>
#include <map>

namespace trackgen::test {

// One conformance case's arguments as Views, and its results as numbers.
class Case {
 public:
  explicit Case(const nlohmann::json& test) : test_(test), args_(test.at("args")) {}

  bool has(const char* key) const { return args_.contains(key); }
  const nlohmann::json& argument(const char* key) const { return args_.at(key); }
  bool expects(const char* key) const { return test_.at("expect").contains(key); }
  bool is_array(const char* key) const { return args_.at(key).is_array(); }
  bool flag(const char* key) const { return args_.value(key, false); }
  int integer(const char* key) const { return args_.at(key).get<int>(); }
  std::string text(const char* key) const { return args_.at(key).get<std::string>(); }
  double real(const char* key) const { return number(args_.at(key)); }
  float real32(const char* key) const { return static_cast<float>(real(key)); }

  template <class T>
  SharedView<T> array(const char* key) const {
    using Part = PartOf<T>;
    std::vector<Part> parts;
    for (const auto& value : args_.at(key))
      parts.push_back(std::is_integral_v<Part> ? value.get<Part>() : static_cast<Part>(number(value)));
    auto view = zeros<T>(parts.size() * sizeof(Part) / sizeof(T));
    std::copy(parts.begin(), parts.end(), reinterpret_cast<Part*>(view.data()));
    return view;
  }

  // An optional array, kept alive by the case.
  template <class T>
  ViewOf<const T> optional(const char* key) {
    if (!has(key)) return {};
    return std::any_cast<SharedView<T>>(kept_[key] = array<T>(key));
  }

  // An output that is compared afterwards. It starts as the argument `before`, or as junk.
  template <class T>
  SharedView<T> output(const char* key, std::size_t size, const char* before = "") {
    return result(key, has(before) ? array<T>(before) : junk<T>(size));
  }

  template <class T>
  SharedView<T> result(const char* key, const SharedView<T>& view) {
    results_[key] = {bytes_in(view), [view] { return bytes_in(view); },
                     [view] {
                       const auto* first = reinterpret_cast<const PartOf<T>*>(view.data());
                       return std::vector<long double>(first, first + view.size() * sizeof(T) / sizeof *first);
                     },
                     std::is_integral_v<PartOf<T>>, std::is_same_v<PartOf<T>, float>};
    return view;
  }

  bool expects_error() const { return expects("error"); }

  void check_nothing_written() const {
    for (const auto& entry : results_) CHECK((entry.second.bytes() == entry.second.before));
  }

  void check_results() const {
    Kokkos::fence();
    for (const auto& item : test_.at("expect").items()) {
      CAPTURE(item.key());
      const Result& result = results_.at(item.key());
      const auto wanted = item.value().is_array() ? item.value() : nlohmann::json::array({item.value()});
      const std::vector<long double> got = result.numbers();
      REQUIRE(got.size() == wanted.size());
      const double tolerance = result.is_integer ? 0 : test_.at("atol").get<double>();
      for (std::size_t i = 0; i < got.size(); ++i) {
        long double want =
            result.is_integer ? static_cast<long double>(wanted[i].get<std::int64_t>()) : number(wanted[i]);
        if (result.is_float) want = static_cast<float>(want);
        if (got[i] == want || std::abs(got[i] - want) <= tolerance || (std::isnan(got[i]) && std::isnan(want)))
          continue;
        FAIL_CHECK("element " << i << " is " << got[i] << ", expected " << want);
        break;
      }
    }
  }

 private:
  template <class T>
  using PartOf = std::conditional_t<std::is_same_v<T, Vec3i>, int,
                                    std::conditional_t<std::is_same_v<T, Quat>, float, detail::ScalarOf<T>>>;

  struct Result {
    std::string before;
    std::function<std::string()> bytes;
    std::function<std::vector<long double>()> numbers;
    bool is_integer;
    bool is_float;
  };

  static double number(const nlohmann::json& value) {
    return value.is_null() ? NAN : value.is_string() ? std::stod(value.get<std::string>()) : value.get<double>();
  }

  const nlohmann::json& test_;
  const nlohmann::json& args_;
  std::map<std::string, std::any> kept_;
  std::map<std::string, Result> results_;
};

}  // namespace trackgen::test
