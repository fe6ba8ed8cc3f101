#pragma once

#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace trackgen::test {

// run(op, case) for every case in one folder of the conformance cases. Finding none is a failure.
// A folder's files may be shared among tests, by how their ops begin.
template <class Run>
void for_each_case(const char* subject, Run run, const char* prefix = "") {
  const char* chosen = std::getenv("TRACKGEN_CONFORMANCE_DIR");
  const auto folder = std::filesystem::path(chosen != nullptr ? chosen : TRACKGEN_TESTS_DIR "/conformance") / subject;
  CAPTURE(folder);
  int cases = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".json") continue;
    const auto file = nlohmann::json::parse(std::ifstream(entry.path()));
    const auto op = file.at("op").get<std::string>();
    if (op.rfind(prefix, 0) != 0) continue;
    for (const nlohmann::json& test : file.at("cases")) {
      CAPTURE(op, test.at("name").get<std::string>());
      run(op, test);
      ++cases;
    }
  }
  CHECK(cases > 0);
}

}  // namespace trackgen::test
