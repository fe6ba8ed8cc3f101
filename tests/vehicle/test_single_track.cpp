#include <trackgen/vehicle/batched.hpp>

#include "support/spaces.hpp"

#include <nlohmann/json.hpp>

#include <fstream>

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("the models follow the reference trajectories", "[conformance][vehicles]") {
  const auto file = nlohmann::json::parse(std::ifstream(TRACKGEN_TESTS_DIR "/data/single_track.json"));
  REQUIRE(file.at("cases").size() == 50);
  for (const auto& test : file.at("cases")) {
    CAPTURE(test.at("name").get<std::string>());
    Vehicle vehicle;
    const auto changes = test.value("parameters", nlohmann::json::object());
    for (const auto& [name, value] : changes.items()) set_parameter(vehicle, name, value.get<float>());
    const auto model = test.at("model") == "kinematic" ? VehicleModel::kinematic : VehicleModel::dynamic;
    const auto states = zeros<CarState>(1);
    auto* const columns = reinterpret_cast<float*>(states.data());
    for (std::size_t k = 0; k < test.at("initial").size(); ++k) columns[k] = test.at("initial")[k];
    for (std::size_t step = 0; step < test.at("inputs").size(); ++step) {
      const auto inputs = view_of<CarInput>({{test.at("inputs")[step][0], test.at("inputs")[step][1]}});
      for (int k = 0; k < file.at("hold"); ++k) ops::integrate(Device(), model, vehicle, states, inputs, file.at("dt"));
      Kokkos::fence();
      const auto& expected = test.at("states")[step];
      for (std::size_t k = 0; k < expected.size(); ++k) {
        const double error = columns[k] - expected[k].get<double>();
        CAPTURE(step, k);
        REQUIRE(std::abs(k == 4 ? std::remainder(error, 2 * M_PI) : error) <= file.at("tolerance")[k].get<double>());
      }
    }
  }
}
