// What an episode's draws depend on, where its track comes from, and saving it.

#include "courses.hpp"
#include "races.hpp"
#include "support/batches.hpp"
#include "support/refusals.hpp"
#include "support/tool_events.hpp"

#include <set>

using namespace trackgen;
using namespace trackgen::test;

namespace {

Course<Device> shard(int first, int count, const CourseOptions& options = busy_race()) {
  Course<Device> course(Device(), kart_settings(), count, options);
  course.generate(Device(), SeedRange{5, static_cast<std::uint32_t>(first)});
  return course;
}

template <class View>
auto values_in(const View& view) {
  const auto copy = on_host(view);
  return std::set(copy.data(), copy.data() + copy.size());
}

}  // namespace

TEST_CASE("a run has the same bytes in one course, in three, and when two are saved and restored as three") {
  Course<Device> whole = shard(0, 9);
  race_on(whole, 0, 0, 90);
  std::string in_three;
  for (const int first : {0, 3, 6}) {
    Course<Device> part = shard(first, 3);
    race_on(part, first, 0, 90);
    in_three += state_of(part);
  }
  CHECK((in_three == state_of(whole)));

  std::string saved;
  for (const auto& [first, count] : {std::pair(0, 5), std::pair(5, 4)}) {
    Course<Device> part = shard(first, count);
    race_on(part, first, 0, 40);
    saved += state_of(part);
  }
  std::string resumed;
  for (const int first : {0, 3, 6}) {
    Course<Device> part(Device(), kart_settings(), 3, busy_race());
    restore_state(part, saved.substr(first * part.record_bytes(), 3 * part.record_bytes()));
    race_on(part, first, 40, 50);
    resumed += state_of(part);
  }
  CHECK((resumed == state_of(whole)));
  CHECK(values_in(whole.tracks().seed()).count(on_host(shard(0, 1).tracks().seed())(0)) == 0);
}

TEST_CASE("records that do not suit a course are refused, and change nothing") {
  Course<Device> course = shard(0, 2);
  const std::string before = state_of(course);
  std::string other = state_of(shard(2, 2));
  check_refused("bytes, expected", [&] { restore_state(course, other.substr(0, other.size() - 1)); });
  check_refused("not from a course like this",
                [&] { restore_state(course, state_of(shard(0, 2, busy_race(VehicleModel::dynamic)))); });
  other[course.record_bytes() + 99] ^= 1;
  check_refused("record 1 is damaged", [&] { restore_state(course, other); });
  CHECK((state_of(course) == before));

  Course<Device> on_own(Device(), course.tracks(), everything().distance_field(64, 64));
  on_own.refresh(Device());
  const std::string saved = state_of(on_own);
  on_own.reset(Device());
  restore_state(on_own, saved);
  CHECK((state_of(on_own) == saved));
  course.regenerate(Device(), view_of<int>({0, 1}));
  check_refused("record 1 was saved on another track", [&] { restore_state(on_own, saved); });
}

TEST_CASE("random starts do not repeat, on tracks without seeds too") {
  const auto tracks = shard(0, 4).tracks();
  Kokkos::deep_copy(tracks.seed(), 0);
  Course<Device> course(Device(), tracks, CourseOptions().start({StartKind::random}));
  std::set<int> starts;
  for (int turn = 0; turn < 10; ++turn) {
    turn % 2 == 0 ? course.refresh(Device()) : course.reset(Device());
    for (int env = 0; env < 4; ++env)
      starts.insert(
          static_cast<int>(1e5F * on_host(course.locations())(env).arclength / on_host(tracks.length())(env)));
  }
  CHECK(starts.size() == 40);
}

TEST_CASE("a course keeps to its range of tracks") {
  const std::set<int> allowed = values_in(generate(kart_settings(), 10, {5, 100}).seed());
  Course<Device> course = shard(0, 7, CourseOptions().track_range({100, 10}));
  CHECK(on_host(course.tracks().seed())(3) == generate(kart_settings(), 1, {5, 103}).seed()(0));
  std::set<int> met;
  for (int turn = 0; turn < 12; ++turn) {
    met.merge(values_in(course.tracks().seed()));
    course.regenerate(Device(), {});
  }
  CHECK(met == allowed);
  check_refused("could leave the track_range", [&] { course.generate(Device(), course.tracks().seed()); });
  check_refused("the end of track_range", [] { shard(0, 1, CourseOptions().track_range({distinct_tracks, 1})); });
}

TEST_CASE("a course draws its tracks from a pool") {
  const HostTrackBatch pool = generate(kart_settings(), 5);
  Course<Device> course(Device(), TrackPool{pool}, 12, busy_race().track_range({1, 4}));
  course.generate(Device());
  std::set<int> on_first_env;
  for (int turn = 0; turn < 20; ++turn) {
    const HostTrackBatch now = snapshot(course.tracks());
    for (int env = 0; env < 12; ++env) {
      const auto source =
          static_cast<int>(std::find(&pool.seed()(0), &pool.seed()(4), now.seed()(env)) - &pool.seed()(0));
      REQUIRE((bytes_of(now, env, true) == bytes_of(pool, source, true)));
      REQUIRE((turn == 0 ? source == 1 + env % 4 : source > 0));
      if (env == 0) on_first_env.insert(source);
    }
    race_on(course, 0, 0, 21);
  }
  CHECK(on_first_env.size() > 2);
  check_refused("in this pool", [&] {
    Course<Device>(Device(), TrackPool{pool}, 2, CourseOptions().track_range({2, 4}));
  });
  pool.status()(3) = TrackStatus::tangled;
  check_refused("track 3 of the pool is tangled", [&] { Course<Device>(Device(), TrackPool{pool}, 2); });
}

TEST_CASE("a mix draws its pipelines by their weights, whatever the shard") {
  const auto mixed = [](int first, int count) {
    PipelineMix<Device> mix;
    mix.add(make_pipeline(Device(), settings_for("polar"), count), 3);
    mix.add(make_pipeline(Device(), settings_for("polar").set("scale", 10).set("half_width", 0.5), count), 1);
    check_refused("the pipeline has the channel friction",
                  [&] { mix.add(make_pipeline(Device(), kart_settings(), count)); });
    Course<Device> course(Device(), std::move(mix), CourseOptions().seeds({3, static_cast<std::uint32_t>(first)}));
    course.generate(Device(), {});
    course.generate(Device());
    course.regenerate(Device(), {});
    return snapshot(course.tracks());
  };
  const HostTrackBatch all = mixed(0, 200);
  int large = 0;
  for (int env = 0; env < 200; ++env) large += all.valid(env) && all.length()(env) > 15 ? 1 : 0;
  CHECK((large > 35 && large < 65));
  const HostTrackBatch part = mixed(190, 10);
  for (int env = 0; env < 10; ++env) CHECK((bytes_of(part, env) == bytes_of(all, 190 + env)));
}

TEST_CASE("a step or a reset is one launch, and new tracks take one more", "[tools]") {
  const Device exec = own_instance();
  Course<Device> course(exec, default_settings(), envs, everything().opponents().obstacles(2, {0.01F, 0.05F, 0.1F}));
  Course<Device> race(exec, kart_settings(), envs, busy_race());
  Course<Device> pooled(exec, TrackPool{generate(kart_settings(), 3)}, envs, busy_race());
  const Kokkos::View<bool*> mask("mask", envs);
  const auto actions = actions_for(0, envs, cars, 0);
  const auto launches = [&](const std::function<void()>& call) {
    const ToolEvents events = record_events(call);
    events.check_only_kernels(exec, "trackgen::");
    return events.kernels.size();
  };
  CHECK(launches([&] { course.generate(exec); }) == 2);
  CHECK(launches([&] { course.step(exec, 0.1F); }) == 1);
  CHECK(launches([&] { course.reset(exec, mask); }) == 1);
  CHECK(launches([&] { course.regenerate(exec, mask); }) == 2);
  CHECK(launches([&] { race.step(exec, actions); }) == 2);
  CHECK(launches([&] { pooled.step(exec, actions); }) == 1);
  exec.fence();
}

TEST_CASE("masks may be of bool, and poses of double") {
  Course<Device> by_bools = shard(0, 3, everything());
  Course<Device> by_ints = shard(0, 3, everything());
  const auto flags = zeros<bool>(3);
  flags(1) = true;
  by_bools.regenerate(Device(), flags);
  by_ints.regenerate(Device(), view_of<int>({0, 5, -1}));
  CHECK((state_of(by_bools) == state_of(by_ints) && state_of(by_ints) != state_of(shard(0, 3, everything()))));

  const auto wide = view_of(std::vector(std::size_t{3} * cars * 3, 0.25 + 2e6 * M_PI));
  wide(3 * cars + 3) = 1e300;
  const Pose first = on_host(by_bools.poses())(0);
  by_bools.set_poses(Device(), wide, flags);
  const auto poses = on_host(by_bools.poses());
  CHECK((poses(0).heading == first.heading && std::abs(poses(cars).heading - 0.25F) < 1e-6F &&
         std::isnan(poses(cars + 1).position.x)));
  check_refused("poses has 2", [&] { by_bools.set_poses(Device(), zeros<double>(2)); });
}
