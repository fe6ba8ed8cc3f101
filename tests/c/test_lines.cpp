#include <trackgen.h>

#include <catch2/catch_test_macros.hpp>

#include <cmath>
#include <cstring>
#include <string>

TEST_CASE("the C interface finds lines, for a batch and for a course") {
  REQUIRE(trackgen_initialize(0) == TRACKGEN_OK);
  TrackgenCourseOptions options;
  REQUIRE(trackgen_course_options_init(&options) == TRACKGEN_OK);
  options.has_line = 1;
  options.line.margin = 0.03F;
  options.line_look_ahead_points = 2;
  TrackgenCourse* course = nullptr;
  TrackgenBatch* batch = nullptr;
  TrackgenLines* lines = nullptr;
  REQUIRE(trackgen_course_create(nullptr, nullptr, 1, TRACKGEN_HOST, &options, &course) == TRACKGEN_OK);
  REQUIRE(trackgen_course_generate(course, nullptr, 7, 0) == TRACKGEN_OK);
  REQUIRE(trackgen_course_tracks(course, &batch) == TRACKGEN_OK);
  REQUIRE(trackgen_lines_create(batch, &options.line, &lines) == TRACKGEN_OK);
  const auto array = [&](int which) {
    void* data = nullptr;
    REQUIRE(trackgen_course_array(course, which, &data, nullptr) == TRACKGEN_OK);
    return data;
  };
  const auto has = [&](int which, const void* data) {
    void* own = nullptr;
    size_t bytes = 0;
    return trackgen_course_array(course, which, &own, &bytes) == TRACKGEN_OK && bytes > 0 &&
           std::memcmp(own, data, bytes) == 0;
  };

  const float* points = nullptr;
  const float* speeds = nullptr;
  const TrackgenLineResult* results = nullptr;
  REQUIRE(trackgen_lines_arrays(lines, &points, &speeds, &results) == TRACKGEN_OK);
  CHECK((results->status == TRACKGEN_LINE_FOUND && results->margin == 0.03F && results->lap_time > 0));
  CHECK((has(TRACKGEN_COURSE_LINE_POINTS, points) && has(TRACKGEN_COURSE_LINE_SPEEDS, speeds)));

  REQUIRE(trackgen_course_regenerate(course, nullptr) == TRACKGEN_OK);
  const auto* pose = static_cast<const TrackgenPose*>(array(TRACKGEN_COURSE_POSES));
  const auto* at = static_cast<const TrackgenLocation*>(array(TRACKGEN_COURSE_LOCATIONS));
  TrackgenLineLocation beside;
  float ahead[6];
  REQUIRE(trackgen_locate_on_line(lines, 1, pose, at, &beside, nullptr) == TRACKGEN_OK);
  CHECK(std::isnan(beside.offset));  // The line is of the track before.
  REQUIRE(trackgen_lines_update(lines, nullptr) == TRACKGEN_OK);
  REQUIRE(trackgen_locate_on_line(lines, 1, pose, at, &beside, nullptr) == TRACKGEN_OK);
  REQUIRE(trackgen_look_along_line(lines, 1, pose, at, 2, options.line_look_ahead_spacing, ahead, nullptr) ==
          TRACKGEN_OK);
  CHECK(std::abs(beside.offset) < 0.1F);
  CHECK((has(TRACKGEN_COURSE_LINE_LOCATIONS, &beside) && has(TRACKGEN_COURSE_LINE_LOOK_AHEAD, ahead) &&
         has(TRACKGEN_COURSE_LINE_RESULTS, results)));
  trackgen_lines_destroy(lines);

  REQUIRE(trackgen_line_options_init(&options.line) == TRACKGEN_OK);
  options.line.braking = 0;
  CHECK(trackgen_lines_create(batch, &options.line, &lines) == TRACKGEN_BAD_ARGUMENT);
  CHECK(std::string(trackgen_last_error()).find("line.braking") != std::string::npos);
  trackgen_batch_destroy(batch);
  trackgen_course_destroy(course);
  CHECK(trackgen_finalize() == TRACKGEN_OK);
}
