#include "device_functions.hpp"

std::vector<trackgen::test::Answer> answers_with_fused_math(const trackgen::test::Question& question) {
  return trackgen::test::answers_to(question);
}

bool math_is_fused() {
  const volatile float x = 1 + 0x1p-20F;
  const volatile float rounded = x * x;
  return x * x - rounded != 0;
}
