#include <trackgen.h>

#include <catch2/catch_test_macros.hpp>

#include <algorithm>
#include <cmath>

TEST_CASE("the C interface has heights, for a batch and for a course") {
  REQUIRE(trackgen_initialize(0) == TRACKGEN_OK);
  TrackgenCourseOptions options;
  REQUIRE(trackgen_course_options_init(&options) == TRACKGEN_OK);
  options.terrain_width = 300;
  options.terrain_height = 200;
  TrackgenCourse* course = nullptr;
  TrackgenBatch* batch = nullptr;
  const char* const toml = "elevation.profile = 'noise'\nbanking.max = 0.1\nbridge.count = 1";
  REQUIRE(trackgen_course_create("f1tenth", toml, 1, TRACKGEN_HOST, &options, &course) == TRACKGEN_OK);
  REQUIRE(trackgen_course_generate(course, nullptr, 7, 0) == TRACKGEN_OK);
  REQUIRE(trackgen_course_tracks(course, &batch) == TRACKGEN_OK);
  const auto of_course = [&](int which) {
    void* data = nullptr;
    REQUIRE(trackgen_course_array(course, which, &data, nullptr) == TRACKGEN_OK);
    return data;
  };
  const auto of_batch = [&](int which) {
    const void* data = nullptr;
    REQUIRE(trackgen_batch_array(batch, which, &data) == TRACKGEN_OK);
    return data;
  };
  CHECK(*static_cast<const int32_t*>(of_batch(TRACKGEN_BRIDGES)) == 1);
  CHECK(std::isnan(*static_cast<const float*>(of_course(TRACKGEN_COURSE_ALTITUDES))));

  const auto* center = static_cast<const float*>(of_batch(TRACKGEN_CENTER));
  const auto* elevation = static_cast<const float*>(of_batch(TRACKGEN_ELEVATION));
  const TrackgenPose pose{center[0], center[1], 0};
  TrackgenLocation at;
  TrackgenSurface under[2];
  REQUIRE(trackgen_localize_at_height(batch, 1, &pose, elevation, nullptr, &at, nullptr) == TRACKGEN_OK);
  REQUIRE(trackgen_surface(batch, 1, 2, center, &at, under, nullptr) == TRACKGEN_OK);
  CHECK((elevation[1] > 0 && std::abs(under[1].height - elevation[1]) < 1e-4F));
  CHECK(std::abs(static_cast<const TrackgenSurface*>(of_course(TRACKGEN_COURSE_SURFACES))->height - elevation[0]) <
        0.3F);
  CHECK(trackgen_surface(batch, 1, 0, center, &at, under, nullptr) == TRACKGEN_BAD_ARGUMENT);

  TrackgenTerrain* terrain = nullptr;
  const float* heights = nullptr;
  const TrackgenFrame* frame = nullptr;
  float ground = 0;
  REQUIRE(trackgen_terrain_create(batch, 300, 200, &terrain) == TRACKGEN_OK);
  REQUIRE(trackgen_terrain_bake(terrain, batch, nullptr) == TRACKGEN_OK);
  REQUIRE(trackgen_terrain_arrays(terrain, &heights, &frame) == TRACKGEN_OK);
  REQUIRE(trackgen_terrain_height(terrain, 1, center, &ground, nullptr) == TRACKGEN_OK);
  CHECK(std::abs(ground - elevation[0]) < 0.01F);
  CHECK(std::equal(heights, heights + 60000, static_cast<const float*>(of_course(TRACKGEN_COURSE_TERRAIN))));
  CHECK(frame->texel[1] == static_cast<const TrackgenFrame*>(of_course(TRACKGEN_COURSE_TERRAIN_FRAMES))->texel[1]);

  TrackgenCarState state{};
  const TrackgenCarInput input{};
  const TrackgenSurface ramp{0, {0.6F, 0, 0.8F}};
  REQUIRE(trackgen_integrate_on(TRACKGEN_HOST, TRACKGEN_KINEMATIC, nullptr, 1, &state, &input, nullptr, &ramp, 0.1F) ==
          TRACKGEN_OK);
  CHECK(std::abs(state.speed - 0.6F * 0.981F) < 1e-5F);

  trackgen_terrain_destroy(terrain);
  trackgen_batch_destroy(batch);
  trackgen_course_destroy(course);
  CHECK(trackgen_finalize() == TRACKGEN_OK);
}
