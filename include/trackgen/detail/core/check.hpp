#pragma once

#include <trackgen/core/mask.hpp>
#include <trackgen/detail/core/access.hpp>

#include <cstdint>
#include <initializer_list>
#include <string>

namespace trackgen::detail {

struct Named {
  const char* name;
  const ArrayInfo& array;
};

bool overlap(const ArrayInfo& a, const ArrayInfo& b);

// Checks one call's arguments. A failure throws std::invalid_argument with the call, the argument,
// what came and what was expected. An optional array that was not given passes.
class Check {
 public:
  // `gpu` is the device that will use the arrays, if that is known.
  explicit Check(const char* call, bool on_host = true, int gpu = -1) : call_(call), on_host_(on_host), gpu_(gpu) {}

  const char* call() const { return call_; }

  [[noreturn]] void fail(const std::string& got, const std::string& expected) const;

  void between(const char* name, std::int64_t value, std::int64_t lo, std::int64_t hi) const;
  void finite(const char* name, float value) const;
  void number(const char* name, float value, float lo, float hi) const;

  // That the execution space can use the array as one run of elements.
  void usable(Named argument) const;
  void exactly(Named argument, std::size_t size) const;
  void at_least(Named argument, std::size_t size) const;

  // The number of rows of `stride` elements in the array.
  int rows(Named argument, int stride) const;

  // That no array that is written shares memory with another array.
  void apart(std::initializer_list<Named> written, std::initializer_list<Named> read = {}) const;

 private:
  const char* call_;
  bool on_host_;
  int gpu_;
};

// Kernels count a row's points in floats.
inline constexpr int max_stride = 1 << 23;

}  // namespace trackgen::detail
