#include <trackgen.h>

#include "support/roads.hpp"
#include "support/spaces.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

template <class T, class View>
bool same(const std::vector<T>& values, const View& view) {
  return std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)) == bytes_in(view);
}

}  // namespace

TEST_CASE("the C interface's queries give the bytes of a Course") {
  constexpr int envs = 3;
  constexpr int cars = 2;
  constexpr std::size_t all = std::size_t{envs} * cars;
  Course<Host> course(Host(), default_settings(), envs,
                      CourseOptions()
                          .cars(cars)
                          .car_size(0.1F, 0.05F)
                          .checkpoints(99)
                          .lidar({7, 3, 2})
                          .look_ahead({3, 0.2F})
                          .speed_limits({1, 2, 3, 4}));
  course.generate(Host());
  TrackgenPipeline* pipeline = nullptr;
  TrackgenBatch* batch = nullptr;
  REQUIRE(trackgen_pipeline_create(nullptr, nullptr, envs, TRACKGEN_HOST, &pipeline) == TRACKGEN_OK);
  REQUIRE(trackgen_batch_create(pipeline, TRACKGEN_HOST, &batch) == TRACKGEN_OK);
  const auto ok = [](int code) { REQUIRE(code == TRACKGEN_OK); };
  ok(trackgen_generate(pipeline, batch, 0, 0));

  std::vector<TrackgenPose> poses(all);
  std::vector<TrackgenLocation> at(all);
  std::vector<TrackgenProgress> progress(all);
  ok(trackgen_start_poses(batch, cars, nullptr, nullptr, poses.data(), nullptr));
  CHECK(same(poses, course.poses()));
  ok(trackgen_localize(batch, cars, poses.data(), nullptr, at.data(), nullptr));
  ok(trackgen_advance(batch, cars, at.data(), 0, 99, progress.data(), nullptr));
  for (TrackgenLocation& location : at) location.arclength += 0.12F;
  ok(trackgen_place(batch, cars, at.data(), poses.data(), nullptr));
  std::vector<TrackgenBox> boxes;
  for (std::size_t car = 0; car < all; ++car) {
    course.poses()(car) = {{poses[car].x, poses[car].y}, poses[car].heading};
    boxes.push_back({poses[car].x, poses[car].y, poses[car].heading, 0.1F, 0.05F});
  }
  course.step(Host(), 0.5F);

  std::vector<TrackgenContact> contacts(all);
  std::vector<float> ranges(all * 7);
  std::vector<float> ahead(all * 15);
  std::vector<float> speeds(course.speeds().size());
  std::vector<float> times(envs);
  const TrackgenSpeedLimits limits{1, 2, 3, 4};
  ok(trackgen_localize(batch, cars, poses.data(), at.data(), at.data(), nullptr));
  ok(trackgen_advance(batch, cars, at.data(), 0.5F, 99, progress.data(), nullptr));
  ok(trackgen_collide(batch, cars, TRACKGEN_BOXES, boxes.data(), contacts.data(), nullptr));
  ok(trackgen_scan(batch, cars, poses.data(), 7, 3, 2, ranges.data(), nullptr));
  ok(trackgen_look_ahead(batch, cars, poses.data(), at.data(), 3, 0.2F, ahead.data(), nullptr));
  ok(trackgen_speed_profile(batch, &limits, speeds.data(), times.data(), nullptr));
  CHECK((same(at, course.locations()) && same(progress, course.progress()) && same(contacts, course.contacts())));
  CHECK((same(ranges, course.ranges()) && same(ahead, course.look_ahead())));
  CHECK((same(speeds, course.speeds()) && same(times, course.ideal_lap_times())));
  CHECK((progress[0].reward > 0 && progress[0].checkpoints == course.progress()(0).checkpoints &&
         progress[0].lap_time == 0.5F));

  TrackgenIndex* index = nullptr;
  contacts.assign(all, {});
  ok(trackgen_index_create(batch, &index));
  ok(trackgen_index_update(index, nullptr));
  ok(trackgen_index_collide(index, cars, TRACKGEN_BOXES, boxes.data(), contacts.data(), nullptr));
  trackgen_index_destroy(index);
  CHECK(same(contacts, course.contacts()));

  const std::vector<TrackgenDisc> discs{{poses[0].x, poses[0].y, 0.01F}, {9, 9, 1}, {9, 9, 1}};
  std::vector<TrackgenObstacleContact> hits(all);
  ok(trackgen_collide_obstacles(batch, cars, boxes.data(), 1, discs.data(), hits.data(), nullptr));
  CHECK((std::abs(hits[0].contact.clearance + 0.035F) < 1e-6F && hits[2].contact.clearance > 5));

  TrackgenField* field = nullptr;
  const std::int32_t mask[] = {1, 0, 1};
  std::vector<TrackgenContact> baked(envs);
  ok(trackgen_field_create(batch, 128, 128, &field));
  ok(trackgen_field_bake(field, batch, mask));
  ok(trackgen_field_collide(field, 1, TRACKGEN_DISCS, discs.data(), baked.data(), nullptr));
  ok(trackgen_collide(batch, 1, TRACKGEN_DISCS, discs.data(), contacts.data(), nullptr));
  CHECK((std::abs(baked[0].clearance - contacts[0].clearance) < 0.01F && std::isnan(baked[1].clearance)));

  CHECK(trackgen_localize(batch, cars, nullptr, nullptr, at.data(), nullptr) == TRACKGEN_BAD_ARGUMENT);
  CHECK(std::string(trackgen_last_error()) == "poses is null");
  CHECK(trackgen_localize(batch, -1, poses.data(), nullptr, at.data(), nullptr) == TRACKGEN_BAD_ARGUMENT);
  CHECK(trackgen_collide(batch, cars, 3, boxes.data(), contacts.data(), nullptr) == TRACKGEN_BAD_ARGUMENT);
  trackgen_field_destroy(field);
  trackgen_batch_destroy(batch);
  trackgen_pipeline_destroy(pipeline);
}

TEST_CASE("the C interface has a batch's channels, in a copy too, and their query") {
  const HostTrackBatch expected = generate<Host>(default_settings().set("friction.range", Interval{0.5, 1}), 2);
  const auto ok = [](int code) { REQUIRE(code == TRACKGEN_OK); };
  TrackgenPipeline* pipeline = nullptr;
  TrackgenBatch* made = nullptr;
  TrackgenBatch* batch = nullptr;
  ok(trackgen_pipeline_create(nullptr, "friction.range = [0.5, 1]", 2, TRACKGEN_DEVICE, &pipeline));
  ok(trackgen_batch_create(pipeline, TRACKGEN_DEVICE, &made));
  ok(trackgen_batch_create(pipeline, TRACKGEN_HOST, &batch));
  ok(trackgen_generate(pipeline, made, 0, 0));
  ok(trackgen_batch_copy(batch, made));

  std::int32_t count = 0;
  std::int32_t index = -1;
  TrackgenChannel friction{};
  ok(trackgen_batch_num_channels(batch, &count));
  ok(trackgen_batch_find_channel(batch, "friction", &index));
  ok(trackgen_batch_channel(batch, index, &friction));
  CHECK((count == 1 && friction.name == std::string("friction") && friction.held == 0));
  CHECK(same(std::vector(friction.values, friction.values + expected.channel(0).size()), expected.channel(0)));

  std::vector<TrackgenPose> poses;
  for (const int env : {0, 1})
    poses.push_back({row(expected, expected.center(), env)[9].x, row(expected, expected.center(), env)[9].y, 0});
  std::vector<TrackgenLocation> at(2);
  std::vector<float> values(2);
  ok(trackgen_localize(batch, 1, poses.data(), nullptr, at.data(), nullptr));
  ok(trackgen_channel(batch, 1, index, at.data(), values.data(), nullptr));
  for (const int env : {0, 1})
    CHECK(std::abs(values[env] - expected.channel(0)(expected.first_point(env) + 9)) < 1e-5F);

  CHECK(trackgen_batch_find_channel(batch, "grip", &index) == TRACKGEN_BAD_ARGUMENT);
  CHECK(trackgen_batch_find_channel(batch, nullptr, &index) == TRACKGEN_BAD_ARGUMENT);
  CHECK(trackgen_batch_channel(batch, 1, &friction) == TRACKGEN_BAD_ARGUMENT);
  CHECK(trackgen_channel(batch, 1, -1, at.data(), values.data(), nullptr) == TRACKGEN_BAD_ARGUMENT);
  trackgen_batch_destroy(batch);
  trackgen_batch_destroy(made);
  trackgen_pipeline_destroy(pipeline);
}
