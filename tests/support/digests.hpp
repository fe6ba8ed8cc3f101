#pragma once

#include "batches.hpp"

#include <catch2/catch_test_macros.hpp>

#include <fstream>
#include <map>
#include <sstream>

namespace trackgen::test {

template <class Space>
void check_digest(const std::string& subject, std::uint64_t hash) {
  std::map<std::string, std::string> stored;
  std::ifstream file(TRACKGEN_TESTS_DIR "/data/digests.txt");
  for (std::string name; file >> name;) file >> stored[name];
  std::ostringstream hex;
  hex << std::hex << hash;
  CAPTURE(subject, Space::name(), Space().concurrency(), build_info().simd);
  CHECK(hex.str() == stored[subject]);
}

}  // namespace trackgen::test
