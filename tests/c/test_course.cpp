#include <trackgen.h>

#include "course/races.hpp"
#include "support/batches.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

constexpr const char* kart_toml = "generator = 'polar'\nscale = 10\nhalf_width = 1.1\nfriction.range = [0.8, 1.1]";

void require_ok(int code) {
  INFO(trackgen_last_error());
  REQUIRE(code == TRACKGEN_OK);
}

template <class T>
T* array_of(const TrackgenCourse* course, int which, std::size_t* bytes = nullptr) {
  void* data = nullptr;
  require_ok(trackgen_course_array(course, which, &data, bytes));
  return static_cast<T*>(data);
}

TrackgenCourseOptions busy_options() {
  TrackgenCourseOptions options;
  require_ok(trackgen_course_options_init(&options));
  options.is_race = options.race.drivers = 1;
  options.race.model = TRACKGEN_SATURATING;
  options.race.max_steps = 40;
  options.race.new_track = TRACKGEN_NEW_TRACK_ALWAYS;
  options.cars = 3;
  options.obstacles = 4;
  options.obstacle_rules.start_gap = 1;
  options.start = {TRACKGEN_RANDOM, 0.75F, 0.5F, 0.2F};
  options.rays = 45;
  options.look_ahead_points = 2;
  options.look_ahead_spacing = 2;
  return options;
}

}  // namespace

TEST_CASE("a race through the C interface has the bytes of one in C++") {
  Course<Host> expected(Host(), kart_settings(), 4, busy_race());
  const TrackgenCourseOptions options = busy_options();
  TrackgenCourse* course = nullptr;
  require_ok(trackgen_course_create(nullptr, kart_toml, 4, TRACKGEN_HOST, &options, &course));
  require_ok(trackgen_course_generate(course, nullptr, 3, 8));
  expected.generate(Host(), SeedRange{3, 8});
  for (int step = 0; step < 50; ++step)
    require_ok(trackgen_course_act(course, reinterpret_cast<const TrackgenAction*>(actions_for(0, 4, 3, step).data())));
  race_on(expected, 0, 0, 50);
  const std::uint8_t flags[] = {0, 255, 0, 1};
  const TrackgenMask mask{flags, 4, 1};
  require_ok(trackgen_course_regenerate(course, &mask));
  expected.regenerate(Host(), view_of<int>({0, 1, 0, 1}));

  int which = 0;
  const auto in_order = [&](const auto&... views) {
    const auto check = [&](const auto& view) {
      std::size_t bytes = 0;
      const char* const data = array_of<char>(course, which++, &bytes);
      CHECK((std::string(data, bytes) == bytes_in(view)));
    };
    (check(views), ...);
  };
  in_order(expected.poses(), expected.locations(), expected.contacts(), expected.obstacle_contacts(),
           expected.car_contacts(), expected.progress(), expected.places(), expected.ranges(), expected.look_ahead(),
           expected.obstacles(), expected.speeds(), expected.ideal_lap_times(), expected.states(), expected.outcomes(),
           expected.observations(), expected.vehicles(), expected.rewards(), expected.terminated(),
           expected.truncated(), expected.steps());

  std::size_t bytes = 0;
  require_ok(trackgen_course_record_bytes(course, &bytes));
  std::string records(4 * bytes, 0);
  require_ok(trackgen_course_save(course, records.data(), records.size()));
  CHECK((records == state_of(expected)));
  require_ok(trackgen_course_reset(course, nullptr, nullptr));
  require_ok(trackgen_course_restore(course, records.data(), records.size()));
  CHECK(array_of<TrackgenPose>(course, TRACKGEN_COURSE_POSES)->x == expected.poses()(0).position.x);
  CHECK(trackgen_course_step(course, 0.1F) == TRACKGEN_BAD_ARGUMENT);
  CHECK(trackgen_course_save(course, records.data(), 1) == TRACKGEN_BAD_ARGUMENT);
  trackgen_course_destroy(course);
}

TEST_CASE("the C interface's queries of traffic give what a course on a pool does") {
  TrackgenCourse* source = nullptr;
  TrackgenCourse* course = nullptr;
  TrackgenBatch* pool = nullptr;
  TrackgenBatch* tracks = nullptr;
  require_ok(trackgen_course_create(nullptr, kart_toml, 2, TRACKGEN_HOST, nullptr, &source));
  require_ok(trackgen_course_generate(source, nullptr, 0, 0));
  require_ok(trackgen_course_tracks(source, &pool));
  TrackgenCourseOptions options = busy_options();
  options.is_race = 0;
  options.opponents = options.lidar_sees_traffic = 1;
  options.car_length = options.car_width = 0.3F;
  options.start.kind = TRACKGEN_GRID;
  require_ok(trackgen_course_create_pool(pool, 1, TRACKGEN_HOST, &options, &course));
  require_ok(trackgen_course_generate(course, nullptr, 0, 1));
  require_ok(trackgen_course_tracks(course, &tracks));

  // The first and the last car change places, and the middle one goes to the far side of the loop.
  const auto* const poses = array_of<TrackgenPose>(course, TRACKGEN_COURSE_POSES);
  const std::vector<TrackgenPose> from(poses, poses + 3);
  TrackgenLocation far{20, 0, 0, 0, 0, {}};
  TrackgenPose across{};
  require_ok(trackgen_place(tracks, 1, &far, &across, nullptr));
  std::vector<double> wide;
  std::vector<TrackgenBox> boxes;
  for (const TrackgenPose& to : {from[2], across, from[0]}) {
    wide.insert(wide.end(), {to.x, to.y, to.heading});
    boxes.push_back({to.x, to.y, to.heading, 0.3F, 0.3F});
  }
  require_ok(trackgen_course_set_poses(course, nullptr, wide.data()));
  require_ok(trackgen_course_step(course, 0.1F));

  const auto* const at = array_of<TrackgenLocation>(course, TRACKGEN_COURSE_LOCATIONS);
  TrackgenContact walls[3];
  TrackgenObstacleContact others[3];
  std::vector<float> ranges(std::size_t{3} * 45);
  require_ok(trackgen_sweep(tracks, 3, from.data(), boxes.data(), nullptr, walls, nullptr));
  CHECK((walls[1].clearance < 0 &&
         walls[1].clearance == array_of<TrackgenContact>(course, TRACKGEN_COURSE_CONTACTS)[1].clearance));
  require_ok(trackgen_collide_from(tracks, 3, TRACKGEN_BOXES, boxes.data(), at, walls, nullptr));
  CHECK(walls[1].clearance > 0.5F);
  require_ok(trackgen_collide_cars(tracks, 3, boxes.data(), at, from.data(), others, nullptr));
  CHECK((others[0].obstacle == 2 && others[0].contact.clearance < 0));
  require_ok(trackgen_scan_from(tracks, 3, poses, at, 45, options.field_of_view, 30, ranges.data(), nullptr));
  require_ok(trackgen_occlude(tracks, 3, boxes.data(), at, 4, array_of<TrackgenDisc>(course, TRACKGEN_COURSE_OBSTACLES),
                              45, options.field_of_view, 30, ranges.data(), nullptr));
  CHECK(std::equal(ranges.begin(), ranges.end(), array_of<float>(course, TRACKGEN_COURSE_RANGES)));
  TrackgenDisc discs[2];
  require_ok(trackgen_place_obstacles(tracks, 2, nullptr, nullptr, discs, nullptr));
  CHECK(discs[1].radius == 0.15F);
  for (TrackgenCourse* each : {source, course}) trackgen_course_destroy(each);
  for (TrackgenBatch* each : {pool, tracks}) trackgen_batch_destroy(each);
}

TEST_CASE("the C interface integrates cars, and names a bad parameter") {
  TrackgenVehicle vehicle;
  require_ok(trackgen_vehicle_init(&vehicle));
  require_ok(trackgen_vehicle_set(&vehicle, "a_max", 2));
  TrackgenCarState state{0, 0, 0, 1, 0, 0, 0};
  const TrackgenCarInput input{0, 5};
  require_ok(trackgen_integrate(TRACKGEN_HOST, TRACKGEN_DYNAMIC, &vehicle, 1, &state, &input, nullptr, 0.5F));
  CHECK((std::abs(state.speed - 2) < 1e-6F && std::abs(state.x - 0.75F) < 1e-6F));
  vehicle.lf = 0;
  CHECK(trackgen_integrate(TRACKGEN_HOST, TRACKGEN_DYNAMIC, &vehicle, 1, &state, &input, nullptr, 0.5F) ==
        TRACKGEN_BAD_ARGUMENT);
  CHECK(std::string(trackgen_last_error()).find("lf is 0") != std::string::npos);
}
