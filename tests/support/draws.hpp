#pragma once

#include <trackgen/core/components.hpp>

#include "memory.hpp"

#include <cfloat>
#include <random>

namespace trackgen::test {

// Random numbers that are the same with every standard library.
class Draws {
 public:
  explicit Draws(unsigned seed) : engine_(seed) {}

  float between(float lo, float hi) { return lo + (hi - lo) * (static_cast<float>(engine_() >> 8U) * 0x1p-24F); }
  int below(int end) { return static_cast<int>(engine_() % end); }

  // Each component of each element is between lo and hi.
  template <class T>
  SharedView<T> view(std::size_t size, float lo, float hi) {
    using Scalar = detail::ScalarOf<T>;
    auto result = zeros<T>(size);
    auto* const scalars = reinterpret_cast<Scalar*>(result.data());
    for (std::size_t k = 0; k < size * detail::Components<T>::count; ++k)
      scalars[k] = static_cast<Scalar>(between(lo, hi));
    return result;
  }

 private:
  std::mt19937 engine_;
};

inline constexpr float not_finite[] = {NAN, INFINITY, -INFINITY};
inline constexpr float huge[] = {FLT_MAX, -FLT_MAX, 0x1p31F, -0x1p31F, 0x1.fffffep30F, 1e12F, -3e9F, 0x1p24F};

}  // namespace trackgen::test
