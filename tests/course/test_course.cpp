#include "courses.hpp"
#include "support/refusals.hpp"
#include "support/roads.hpp"
#include "support/tool_events.hpp"

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("a masked regeneration renews all that is derived for its envs alone, and only launches kernels", "[tools]") {
  const Device exec = own_instance();
  const auto options = everything().distance_field(32, 32);
  Course<Device> course(exec, default_settings(), envs, options);
  Course<Device> untouched(exec, default_settings(), envs, options);
  Course<Device> fresh(exec, default_settings(), envs, options);
  const Kokkos::View<int*> mask("mask", envs);
  const auto selected = view_of<int>({1, 0, 0, 2, -1, 1});
  Kokkos::deep_copy(mask, selected);
  for (auto* each : {&course, &untouched}) {
    each->generate(exec, SeedRange{1});
    step(*each, roll);
  }
  fresh.generate(exec, SeedRange{2});
  Kokkos::fence();
  record_events([&] { course.regenerate(exec, mask, SeedRange{2}); }).check_only_kernels(exec, "trackgen::");
  for (int k = 0; k < 2; ++k) {
    for (int env = 0; env < envs; ++env)
      CHECK((results_of(course, env) == results_of(selected(env) > 0 ? fresh : untouched, env)));
    for (auto* each : {&course, &untouched, &fresh}) step(*each, roll);
  }

  const auto seeds = snapshot(course.tracks()).seed();
  Kokkos::fence();
  record_events([&] {
    course.regenerate(exec, mask);
    course.reset(exec, mask);
    course.step(exec, 0.1F);
  }).check_only_kernels(exec, "trackgen::");
  for (int env = 0; env < envs; ++env)
    CHECK((on_host(course.tracks().seed())(env) != seeds(env)) == (selected(env) > 0));
}

TEST_CASE("a course's reset gives a new start and no event") {
  Course<Device> course(Device(), default_settings(), envs, everything());
  course.generate(Device());
  const Vec2 first = on_host(course.poses())(0).position;
  step(course, roll);
  CHECK(on_host(course.progress())(0).reward > 0);
  course.reset(Device());
  CHECK(on_host(course.poses())(0).position.x != first.x);
  for (int k = 0; k < 2; ++k) {
    for (int car = 0; car < envs * cars; ++car) {
      const Progress race = on_host(course.progress())(car);
      CHECK((race.reward == 0 && race.checkpoints + race.laps + race.wrong_way + race.flagged == 0));
      CHECK(on_host(course.contacts())(car).clear());
    }
    course.step(Device(), 0.1F);
  }

  course.reset(Device(), {}, view_of(std::vector(std::size_t{envs} * cars, Pose{first})));
  CHECK((on_host(course.poses())(1).position.x == first.x && on_host(course.progress())(1).reward == 0));
}

TEST_CASE("a step onto a track that has changed without a refresh is no move through its walls") {
  auto pipeline = make_pipeline(Device(), default_settings(), envs);
  const auto tracks = pipeline.make_batch(Device());
  pipeline.generate(Device(), tracks, SeedRange{1});
  Course<Device> course(Device(), tracks, everything());
  course.refresh(Device());
  pipeline.generate(Device(), tracks, SeedRange{2});
  ops::start_poses(Device(), tracks, {}, course.poses());
  step(course, [](Pose& /*pose*/, int /*car*/) {});
  for (int car = 0; car < envs * cars; ++car) CHECK(on_host(course.contacts())(car).clear());
}

TEST_CASE("one car is reset without the others of its env") {
  Course<Device> course(Device(), default_settings(), envs, everything());
  course.generate(Device());
  step(course, roll);
  const auto before = bytes_in(on_host(course.progress()));
  const auto ranges = bytes_in(on_host(course.ranges()));
  const auto mask = zeros<int>(course.poses().size());
  mask(0) = 1;
  course.reset(Device(), mask);
  CHECK(on_host(course.progress())(0).lap_time == 0);
  CHECK((bytes_in(on_host(course.progress())).substr(sizeof(Progress)) == before.substr(sizeof(Progress))));
  CHECK((bytes_in(on_host(course.ranges())) != ranges));
  CHECK((bytes_in(on_host(course.ranges())).substr(50 * sizeof(float)) == ranges.substr(50 * sizeof(float))));
}

TEST_CASE("the driver manages a road whose centerline is near one border") {
  const SharedTracks tracks = ring(100);
  lay_road(tracks, 0, sampled(100, detail::direction<float>), {{0.015F, 0.185F}});
  CHECK(drive(Device(), tracks)[0].outcome == DriveOutcome::finished);
}

TEST_CASE("a bad pose or a failed track flags its own cars, and disturbs no other") {
  for (const CourseOptions& options : {everything(), everything().distance_field(32, 32)}) {
    Course<Device> sound(Device(), default_settings(), envs, options);
    sound.generate(Device());
    const Pipeline<Device>::Batch tracks(Device(), envs, sound.tracks().stride());
    deep_copy(Device(), tracks, sound.tracks());
    Kokkos::deep_copy(Kokkos::subview(tracks.status(), 0), TrackStatus::tangled);
    Course<Device> course(Device(), tracks, options);
    course.refresh(Device());
    step(sound, [](Pose& /*pose*/, int /*car*/) {});
    step(course, [](Pose& pose, int car) {
      if (car == 0) pose = {};
      if (car == 3) pose.position.x = NAN;
      if (car == 4) pose.heading = INFINITY;
      if (car == 5) pose.position.y = -FLT_MAX;
    });
    for (int car = 0; car < 2 * cars; ++car) {
      CHECK_FALSE((on_host(course.locations())(car).ok() || on_host(course.contacts())(car).ok()));
      CHECK(on_host(course.progress())(car).flagged == 1);
      CHECK(
          (std::isnan(on_host(course.ranges())(50 * car + 49)) && std::isnan(on_host(course.look_ahead())(50 * car))));
    }
    CHECK(std::isnan(on_host(course.ideal_lap_times())(0)));
    for (int env = 2; env < envs; ++env) CHECK((results_of(course, env) == results_of(sound, env)));
    CHECK(drive(Device(), tracks)[0].outcome == DriveOutcome::no_track);
    check_refused("your own tracks", [&] { course.generate(Device()); });
  }
}

TEST_CASE("the farthest pose and the largest box that are allowed raise no exception") {
  const SharedTracks tracks = ring(20);
  const TrackView track(tracks, 0);
  const FloatingPointTraps traps;
  const Pose pose{{1e8F, -1e8F}, 1e6F};
  float ranges[5];
  scan(track, pose, {5, 6, FLT_MAX}, ranges);
  CHECK(ranges[0] > 1e8F);
  CHECK(localize(track, pose, localize(track, {})).ok());
  CHECK(collide(track, Box{pose, 1e8F, 1e8F}).clearance < -1e8F);
  CHECK(collide(track, Box{{}, 1e8F, 1e8F}).clearance < 0);
  CHECK(std::isfinite(place(track, -1e8F, 1e8F, 1e6F).heading));
}

TEST_CASE("the driver finishes, times out, or crashes if it cannot steer") {
  const auto tracks = generate(default_settings(), 20);
  for (const DriveResult& result : drive(Host(), tracks, DriveOptions().laps(2).paths(20))) {
    CHECK((result.outcome == DriveOutcome::finished && result.laps == 2 && result.path.size() > 100));
    CHECK(std::abs(static_cast<float>(result.steps) / 60 / result.best_lap_time - 2.1F) < 0.11F);
  }
  for (const DriveResult& result : drive(Host(), tracks, DriveOptions().max_steps(30)))
    CHECK((result.outcome == DriveOutcome::timed_out && result.steps == 30));
  for (const DriveResult& result : drive(Host(), tracks, DriveOptions().steering_lock(0)))
    CHECK((result.outcome == DriveOutcome::crashed && result.laps == 0));
}

TEST_CASE("queries refuse bad arguments by name") {
  const Device exec;
  const SharedTracks tracks(Host(), 2, 8);
  const auto poses = zeros<Pose>(4);
  const auto at = zeros<Location>(4);
  check_refused("poses has 3 elements, expected the same number for each of 2",
                [&] { ops::localize(exec, tracks, zeros<Pose>(3), at); });
  check_refused("hints has 2", [&] { ops::localize(exec, tracks, poses, at, zeros<Location>(2)); });
  check_refused("mask has 3", [&] { ops::place(exec, tracks, at, poses, zeros<int>(3)); });
  check_refused("dt is -1", [&] { ops::advance(exec, tracks, at, -1, 1, zeros<Progress>(4)); });
  check_refused("checkpoints is 0", [&] { ops::advance(exec, tracks, at, 1, 0, zeros<Progress>(4)); });
  check_refused("ranges has 4 elements, expected 40", [&] { ops::scan(exec, tracks, poses, {10}, zeros<float>(4)); });
  check_refused("field_of_view is 270", [&] { ops::scan(exec, tracks, poses, {1, 270}, zeros<float>(4)); });
  check_refused("limits.braking is -3", [&] {
    ops::speed_profile(exec, tracks, {1, 1, -3, 1}, zeros<float>(16), zeros<float>(2));
  });
  check_refused("cars is 0", [&] { Course<Device>(exec, default_settings(), 2, CourseOptions().cars(0)); });
  check_refused("laps is 0", [&] { drive(exec, tracks, DriveOptions().laps(0)); });
}
