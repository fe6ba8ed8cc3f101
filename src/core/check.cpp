#include <trackgen/detail/core/check.hpp>
#include <trackgen/detail/core/text.hpp>

#include "compat/runtime.hpp"

#include <climits>
#include <cmath>
#include <stdexcept>

namespace trackgen::detail {
namespace {

std::string has(Named argument) {
  return std::string(argument.name) + " has " + std::to_string(argument.array.size) + " elements";
}

}  // namespace

bool overlap(const ArrayInfo& a, const ArrayInfo& b) {
  const auto first = reinterpret_cast<std::uintptr_t>(a.address);
  const auto second = reinterpret_cast<std::uintptr_t>(b.address);
  return a.bytes > 0 && b.bytes > 0 && first < second + b.bytes && second < first + a.bytes;
}

void Check::fail(const std::string& got, const std::string& expected) const {
  throw std::invalid_argument(std::string(call_) + ": " + got + ", expected " + expected);
}

void Check::between(const char* name, std::int64_t value, std::int64_t lo, std::int64_t hi) const {
  if (value < lo || value > hi)
    fail(std::string(name) + " is " + std::to_string(value), std::to_string(lo) + " to " + std::to_string(hi));
}

void Check::finite(const char* name, float value) const {
  if (!std::isfinite(value)) fail(std::string(name) + " is " + shortest(value), "a finite number");
}

void Check::number(const char* name, float value, float lo, float hi) const {
  finite(name, value);
  if (value < lo || value > hi) {
    fail(std::string(name) + " is " + shortest(as_written(value)),
         shortest(as_written(lo)) + " to " + shortest(as_written(hi)));
  }
}

void Check::usable(Named argument) const {
  const ArrayInfo& array = argument.array;
  if (!(on_host_ ? array.host_can_access : array.device_can_access)) {
    fail(std::string(argument.name) + " is in " + array.space + " memory",
         "memory that the execution space can access");
  }
  if (gpu_ >= 0 && !array.host_can_access) {
    if (const int holder = gpu_that_holds(array.address); holder >= 0 && holder != gpu_)
      fail(std::string(argument.name) + " is on GPU " + std::to_string(holder), "GPU " + std::to_string(gpu_));
  }
  if (!array.contiguous) fail(std::string(argument.name) + " is strided", "contiguous elements");
}

void Check::exactly(Named argument, std::size_t size) const {
  usable(argument);
  if (argument.array.given && argument.array.size != size) fail(has(argument), std::to_string(size));
}

void Check::at_least(Named argument, std::size_t size) const {
  usable(argument);
  if (argument.array.size < size) fail(has(argument), "at least " + std::to_string(size));
}

int Check::rows(Named argument, int stride) const {
  between("stride", stride, 1, max_stride);
  usable(argument);
  if (argument.array.size % stride != 0) fail(has(argument), "a multiple of the stride " + std::to_string(stride));
  if (argument.array.size / stride > INT_MAX) fail(has(argument), "at most " + std::to_string(INT_MAX) + " envs");
  return static_cast<int>(argument.array.size / stride);
}

void Check::apart(std::initializer_list<Named> written, std::initializer_list<Named> read) const {
  for (const Named* mine = written.begin(); mine != written.end(); ++mine) {
    const auto against = [&](const Named& other) {
      if (overlap(mine->array, other.array))
        fail(std::string(mine->name) + " overlaps " + other.name, "separate memory");
    };
    for (const Named* later = mine + 1; later != written.end(); ++later) against(*later);
    for (const Named& other : read) against(other);
  }
}

}  // namespace trackgen::detail
