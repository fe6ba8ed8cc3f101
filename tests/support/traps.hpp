#pragma once

#include <cfenv>

namespace trackgen::test {

// Host codes turn these traps on.
class FloatingPointTraps {
 public:
  FloatingPointTraps() {
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  }
  FloatingPointTraps(const FloatingPointTraps&) = delete;
  FloatingPointTraps& operator=(const FloatingPointTraps&) = delete;
  ~FloatingPointTraps() { fedisableexcept(FE_ALL_EXCEPT); }
};

}  // namespace trackgen::test
