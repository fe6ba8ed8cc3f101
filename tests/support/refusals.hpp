#pragma once

#include <catch2/catch_test_macros.hpp>

#include <stdexcept>
#include <string>

namespace trackgen::test {

// That call() throws std::invalid_argument, with these words in its message.
template <class Call>
void check_refused(const std::string& words, Call call) {
  std::string message = "nothing was thrown";
  try {
    call();
  } catch (const std::invalid_argument& error) {
    message = error.what();
  }
  CAPTURE(message, words);
  CHECK(message.find(words) != std::string::npos);
}

}  // namespace trackgen::test
