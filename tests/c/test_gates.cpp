#include <trackgen.h>

#include <catch2/catch_test_macros.hpp>

#include <cmath>
#include <string>

TEST_CASE("the C interface flies a drone, by a course and by the queries") {
  REQUIRE(trackgen_initialize(0) == TRACKGEN_OK);
  TrackgenGates* gates = nullptr;
  TrackgenGates* own = nullptr;
  TrackgenGateCourse* course = nullptr;
  TrackgenGateCourse* fixed = nullptr;
  TrackgenGateCourseOptions options;
  REQUIRE(trackgen_gate_course_options_init(&options) == TRACKGEN_OK);
  options.gates_ahead = 1;
  CHECK(trackgen_gates_generate("f1tenth", nullptr, 1, TRACKGEN_HOST, 7, 0, &gates) == TRACKGEN_BAD_ARGUMENT);
  CHECK((trackgen_gates_load("no such file", TRACKGEN_HOST, &gates) != TRACKGEN_OK && gates == nullptr));
  REQUIRE(trackgen_gates_generate("split-s", "gates.bar = 0.2", 1, TRACKGEN_HOST, 7, 3, &gates) == TRACKGEN_OK);
  REQUIRE(trackgen_gate_course_create("split-s", "gates.bar = 0.2", 1, TRACKGEN_HOST, &options, &course) ==
          TRACKGEN_OK);
  REQUIRE(trackgen_gate_course_generate(course, nullptr, 7, 3) == TRACKGEN_OK);
  REQUIRE(trackgen_gate_course_gates(course, &own) == TRACKGEN_OK);
  const auto floats = [](const TrackgenGates* batch, int which) {
    const void* data = nullptr;
    REQUIRE(trackgen_gates_array(batch, which, &data) == TRACKGEN_OK);
    return static_cast<const float*>(data);
  };
  const auto array = [&](int which) {
    void* data = nullptr;
    REQUIRE(trackgen_gate_course_array(course, which, &data, nullptr) == TRACKGEN_OK);
    return data;
  };
  int32_t shape[3];
  REQUIRE(trackgen_gates_shape(gates, shape, shape + 1, shape + 2) == TRACKGEN_OK);
  CHECK((shape[0] == 1 && shape[1] == 7 && shape[2] == 112));
  const float length = *floats(gates, TRACKGEN_GATES_LENGTH);
  CHECK((length == *floats(own, TRACKGEN_GATES_LENGTH) && *floats(own, TRACKGEN_GATES_FRAME) == 0.2F));

  auto& pose = *static_cast<TrackgenDronePose*>(array(TRACKGEN_DRONE_POSES));
  TrackgenGateProgress progress{};
  TrackgenPathLocation at{};
  TrackgenGateContact contact{};
  float seen[11] = {};
  const auto is_the_courses = [&](int which, const auto& value) {
    return std::string(static_cast<const char*>(array(which)), sizeof value) ==
           std::string(reinterpret_cast<const char*>(&value), sizeof value);
  };
  for (int k = 0; k < 500; ++k) {
    const TrackgenDronePose before = pose;
    const float arclength = length * static_cast<float>(k) / 500;
    REQUIRE(trackgen_gates_place(gates, 1, &arclength, &pose, nullptr) == TRACKGEN_OK);
    if (k > 0) REQUIRE(trackgen_gate_course_step(course, 0.1F) == TRACKGEN_OK);
    REQUIRE(trackgen_gates_advance(gates, 1, pose.position, 0.1F, &progress, nullptr) == TRACKGEN_OK);
    REQUIRE(trackgen_gates_localize(gates, 1, pose.position, &at, &at, nullptr) == TRACKGEN_OK);
    REQUIRE(trackgen_gates_collide(gates, 1, before.position, pose.position, 0.1F, &contact, nullptr) == TRACKGEN_OK);
    REQUIRE((contact.gate == -1 && std::abs(at.arclength - arclength) < 1e-3F));
  }
  REQUIRE(trackgen_gates_look_ahead(gates, 1, &pose, &progress, 1, seen, nullptr) == TRACKGEN_OK);
  CHECK((progress.laps == 1 && progress.gates == 7 && seen[9] == 1.6F));
  CHECK((is_the_courses(TRACKGEN_DRONE_PROGRESS, progress) && is_the_courses(TRACKGEN_DRONE_LOCATIONS, at)));
  CHECK((is_the_courses(TRACKGEN_DRONE_LOOK_AHEAD, seen) && is_the_courses(TRACKGEN_DRONE_CONTACTS, contact)));

  const int32_t third = 2;
  REQUIRE(trackgen_gate_course_reset(course, nullptr, &pose, &third) == TRACKGEN_OK);
  CHECK(static_cast<TrackgenGateProgress*>(array(TRACKGEN_DRONE_PROGRESS))->next_gate == third);
  REQUIRE(trackgen_gate_course_regenerate(course, nullptr) == TRACKGEN_OK);
  CHECK(length != *floats(own, TRACKGEN_GATES_LENGTH));
  REQUIRE(trackgen_gate_course_create_on(gates, nullptr, &fixed) == TRACKGEN_OK);
  CHECK(trackgen_gate_course_regenerate(fixed, nullptr) == TRACKGEN_BAD_ARGUMENT);
  CHECK(trackgen_gates_advance(gates, 1, nullptr, 0.1F, &progress, nullptr) == TRACKGEN_BAD_ARGUMENT);
  CHECK(std::string(trackgen_last_error()) == "positions is null");

  trackgen_gate_course_destroy(fixed);
  trackgen_gate_course_destroy(course);
  trackgen_gates_destroy(own);
  trackgen_gates_destroy(gates);
  CHECK(trackgen_finalize() == TRACKGEN_OK);
}
