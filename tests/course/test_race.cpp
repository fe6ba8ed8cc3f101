// What a step of a race means.

#include "courses.hpp"
#include "races.hpp"
#include "support/refusals.hpp"
#include "support/roads.hpp"

#include <set>

using namespace trackgen;
using namespace trackgen::test;

namespace {

const ViewOf<const Action> no_actions;

Course<Host> race_of(int num_envs, const CourseOptions& options) {
  Course<Host> course(Host(), kart_settings(), num_envs, options);
  course.generate(Host());
  return course;
}

// One car's step from the separate ops. Returns its poses, from the first to the last.
std::vector<Box> way_by_ops(VehicleModel model, CarState& state, Action action, float friction, Pose from) {
  const Vehicle car;
  std::vector<Box> way{{from, car.length, car.width}};
  const auto states = view_of<CarState>({state});
  for (int k = 0; k < 4; ++k) {
    const CarInput input{(std::clamp(action.steering, -1.0F, 1.0F) * car.s_max - states(0).steering) / 0.01F,
                         std::clamp(action.throttle, -1.0F, 1.0F) * car.a_max};
    if (std::abs(states(0).slip) <= detail::pi / 2)
      ops::integrate(Host(), model, car, states, view_of<CarInput>({input}), 0.01F, {}, view_of<float>({friction}));
    way.push_back(body_of(model, car, states(0)));
  }
  state = states(0);
  return way;
}

template <class View>
auto copy_of(const View& view) {
  using T = typename View::non_const_value_type;
  return view_of(std::vector<T>(view.data(), view.data() + view.size()));
}

}  // namespace

TEST_CASE("a course's step gives the bytes of the separate ops") {
  const Lidar lidar{40, 5, 9};
  const LookAhead ahead{3, 1};
  Course<Host> course = race_of(envs, CourseOptions()
                                          .cars(cars)
                                          .car_size(0.58F, 0.31F)
                                          .opponents()
                                          .obstacles(20)
                                          .lidar_sees_traffic()
                                          .lidar(lidar)
                                          .look_ahead(ahead)
                                          .checkpoints(30));
  const auto& tracks = course.tracks();
  const auto at = copy_of(course.locations());
  const auto progress = copy_of(course.progress());
  const auto boxes = zeros<Box>(at.size());
  const auto walls = copy_of(course.contacts());
  const auto swept = copy_of(walls);
  const auto traffic = junk<ObstacleContact>(at.size());
  const auto ranges = junk<float>(course.ranges().size());
  const auto points = junk<float>(course.look_ahead().size());
  Draws draws(1);
  int jumps[3] = {};
  for (int turn = 0; turn < 150; ++turn) {
    const auto from = copy_of(course.poses());
    const auto was_at = copy_of(at);
    const auto were = copy_of(walls);
    for (int car = 0; car < envs * cars; ++car) {
      const float along = at(car / cars * cars).arclength + draws.between(-3, 5);
      boxes(car) = {
          course.poses()(car) = place({tracks, car / cars}, along, draws.between(-1, 1), draws.between(-0.5F, 0.5F)),
          0.58F, 0.31F};
    }
    {
      const FloatingPointTraps traps;
      course.step(Host(), 0.1F);
    }
    ops::localize(Host(), tracks, course.poses(), at, at);
    ops::advance(Host(), tracks, at, 0.1F, 30, progress);
    ops::collide(Host(), tracks, boxes, walls);
    const auto moved = copy_of(boxes);
    for (int car = 0; car < envs * cars; ++car)
      moved(car) = were(car).clear() ? boxes(car) : Box{boxes(car).pose, 0, 0};
    ops::sweep(Host(), tracks, from, moved, swept, {}, was_at);
    for (int car = 0; car < envs * cars; ++car) {
      const bool jumped = walls(car).clear() && !swept(car).clear();
      jumps[0] += jumped ? 1 : 0;
      if (!jumped) swept(car) = walls(car);
    }
    REQUIRE((bytes_in(at) + bytes_in(progress) + bytes_in(swept) ==
             bytes_in(course.locations()) + bytes_in(course.progress()) + bytes_in(course.contacts())));
    ops::collide_obstacles(Host(), envs, boxes, course.obstacles(), traffic, {}, from);
    REQUIRE((bytes_in(traffic) == bytes_in(course.obstacle_contacts())));
    jumps[1] += !traffic(0).contact.clear() && collide(boxes(0), course.obstacles().data(), 20).contact.clear() ? 1 : 0;
    ops::collide_cars(Host(), tracks, boxes, traffic, {}, at, from);
    REQUIRE((bytes_in(traffic) == bytes_in(course.car_contacts())));
    jumps[2] += !traffic(0).contact.clear() && collide(boxes(0), &boxes(1), cars - 1).contact.clear() ? 1 : 0;
    ops::scan(Host(), tracks, course.poses(), lidar, ranges);
    ops::occlude(Host(), tracks, boxes, course.obstacles(), lidar, ranges);
    ops::look_ahead(Host(), tracks, course.poses(), at, ahead, points);
    REQUIRE((bytes_in(ranges) + bytes_in(points) == bytes_in(course.ranges()) + bytes_in(course.look_ahead())));
  }
  CHECK(*std::min_element(jumps, jumps + 3) > 5);
}

TEST_CASE("a race's step gives the bytes of the separate ops and functions") {
  std::set<Outcome> outcomes;
  for (const VehicleModel model : {VehicleModel::kinematic, VehicleModel::dynamic, VehicleModel::saturating}) {
    RaceRules rules;
    rules.model = model;
    rules.autoreset = Autoreset::off;
    const Lidar lidar{20};
    Course<Host> course =
        race_of(24, CourseOptions().race(rules).obstacles(12, {0.15F, 0.62F, 1}).lidar(lidar).look_ahead({1, 2}));
    for (int turn = 0; turn < 60; ++turn) {
      const auto actions = actions_for(0, 24, 1, turn);
      if (turn == 30) course.states()(0).slip = 2;
      const auto states = copy_of(course.states());
      const auto from = copy_of(course.poses());
      const auto at = copy_of(course.locations());
      const auto progress = copy_of(course.progress());
      const auto friction = copy_of(course.channel("friction"));
      course.step(Host(), actions);
      for (int env = 0; env < 24; ++env) {
        CAPTURE(model, turn, env);
        const TrackView track(course.tracks(), env);
        const std::vector<Box> way = way_by_ops(model, states(env), actions(env), friction(env), from(env));
        const Box box = way.back();
        const Disc* const discs = &course.obstacles()(12 * env);
        bool on_road = collide(track, box).clear();
        bool is_free = collide(box, discs, 12).contact.clear();
        for (int leg = 0; leg < 4; ++leg) {
          on_road = on_road && sweep(track, way[leg].pose, way[leg + 1]).clear();
          for (int k = 0; k < 12; ++k)
            is_free = is_free && !(sweep(way[leg].pose, way[leg + 1], discs[k]).clearance < 0);
        }
        REQUIRE(course.outcomes()(env) == (std::abs(states(env).slip) > detail::pi / 2 ? Outcome::spun
                                           : !on_road                                  ? Outcome::off_road
                                           : is_free                                   ? Outcome::racing
                                                                                       : Outcome::hit_obstacle));
        outcomes.insert(course.outcomes()(env));
        at(env) = localize(track, box.pose, at(env));
        advance(track, at(env), 4 * 0.01F, 1, progress(env));
        const CarState state = states(env);
        const auto seen = view_of<float>(
            {state.speed, state.steering, state.yaw_rate, state.slip, at(env).lateral, at(env).heading_error});
        const auto ranges = zeros<float>(25);
        scan(track, box.pose, lidar, ranges.data());
        for (int k = 0; k < 12; ++k) occlude(box.pose, lidar, discs[k], ranges.data());
        look_ahead(track, box.pose, at(env), {1, 2}, &ranges(20));
        REQUIRE((bytes_in(seen) + bytes_in(ranges) == bytes_in(course.observations(), std::size_t{31} * env, 31)));
        REQUIRE((course.rewards()(env) == progress(env).reward &&
                 course.terminated()(env) == is_crash(course.outcomes()(env))));
      }
      REQUIRE((bytes_in(states) + bytes_in(progress) == bytes_in(course.states()) + bytes_in(course.progress())));
      course.restart(Host());
    }
  }
  CHECK(outcomes == std::set{Outcome::racing, Outcome::off_road, Outcome::hit_obstacle, Outcome::spun});
}

TEST_CASE("a lap's rewards sum to 1, and the step after it begins an episode on a new track") {
  RaceRules rules;
  rules.drivers = 1;
  Course<Host> course = race_of(1, CourseOptions().race(rules).lidar({5}));
  const int seed = course.tracks().seed()(0);
  double sum = 0;
  while (!course.terminated()(0) && !course.truncated()(0)) {
    course.step(Host(), no_actions);
    sum += course.rewards()(0);
  }
  CHECK((course.outcomes()(0) == Outcome::finished && sum >= 1 - 1e-5 && sum < 1.01 &&
         course.tracks().seed()(0) == seed));
  course.step(Host(), no_actions);
  CHECK(
      (course.rewards()(0) == 0 && !course.terminated()(0) && course.steps()(0) == 0 && course.observations()(0) == 0));
  CHECK((course.tracks().seed()(0) != seed && course.outcomes()(0) == Outcome::racing));
}

TEST_CASE("a crash or a truncation keeps the track, unless the rules say otherwise") {
  for (const NewTrack when : {NewTrack::finished, NewTrack::always}) {
    RaceRules rules;
    rules.max_steps = 40;
    rules.new_track = when;
    Course<Host> course = race_of(2, CourseOptions().race(rules));
    const auto seeds = copy_of(course.tracks().seed());
    int crashes = 0;
    for (int turn = 1; turn <= 41; ++turn) {
      course.step(Host(), view_of<Action>({{0, 0}, {0, INFINITY}}));
      REQUIRE((course.truncated()(0) == (turn == 40) && !course.terminated()(0)));
      crashes += course.terminated()(1) ? 1 : 0;
    }
    CHECK(crashes > 0);
    for (int env = 0; env < 2; ++env)
      CHECK((course.tracks().seed()(env) == seeds(env)) == (when == NewTrack::finished));
  }
}

TEST_CASE("a NaN action, state or vehicle crashes that car alone, unmoved") {
  const auto options = CourseOptions().race().cars(2).lidar({9}).look_ahead({1}).start({StartKind::random});
  Course<Host> course = race_of(4, options);
  Course<Host> sound = race_of(4, options);
  const auto actions = view_of(std::vector(8, Action{0, 0.3F}));
  for (auto* each : {&course, &sound}) each->step(Host(), actions);
  sound.step(Host(), actions);
  const std::string before = bytes_in(course.states(), 0, 1);
  actions(0).steering = NAN;
  course.states()(3).speed = NAN;
  course.vehicles()(2).lr = NAN;
  {
    const FloatingPointTraps traps;
    course.step(Host(), actions);
  }
  for (int car = 0; car < 8; ++car) {
    const bool is_bad = car == 0 || (car >= 3 && car <= 5);
    CHECK(course.outcomes()(car) == (is_bad ? Outcome::bad_input : Outcome::racing));
    CHECK((is_bad ? course.progress()(car).reward == 0
                  : bytes_in(course.states(), car, 1) == bytes_in(sound.states(), car, 1)));
  }
  CHECK((bytes_in(course.states(), 0, 1) == before && !course.terminated()(0) && course.terminated()(2)));
  const auto seen = course.observations();
  CHECK(std::all_of(seen.data(), seen.data() + seen.size(), [](float x) { return std::isfinite(x); }));
}

TEST_CASE("a car whose race is over stands still, and is neither seen nor hit") {
  RaceRules rules;
  rules.model = VehicleModel::kinematic;
  const SharedTracks tracks = one_road(sampled(400, [](float angle) { return 300.0F * detail::direction(angle); }), 5);
  const TrackView track(tracks, 0);
  for (const bool is_over : {false, true}) {
    Course<Host> course(Host(), snapshot(tracks), CourseOptions().race(rules).cars(2).lidar({1}));
    course.reset(Host(), {}, view_of<Pose>({place(track, 2), place(track, 0.5F)}));
    CHECK((course.places()(0) == 1 && course.places()(1) == 2 && std::abs(course.ranges()(1) - 1.21F) < 1e-3F));
    // So fast that one substep takes it from behind the other car to in front of it.
    course.vehicles()(0).v_max = course.states()(1).speed = is_over ? 10 : 300;
    const auto actions = view_of<Action>({{is_over ? NAN : 0, 0}, {0, 0}});
    course.step(Host(), actions);
    if (!is_over) {
      CHECK((course.outcomes()(0) == Outcome::hit_car && course.outcomes()(1) == Outcome::hit_car &&
             course.terminated()(0)));
      continue;
    }
    CHECK(course.ranges()(1) == 30);
    actions(0) = {0, 1};
    for (int turn = 0; turn < 6; ++turn) course.step(Host(), actions);
    CHECK((course.outcomes()(1) == Outcome::racing && course.states()(0).speed == 0 && course.places()(1) == 1));
    CHECK(course.rewards()(0) == course.progress()(1).reward / 2);
  }
}

TEST_CASE("a full grid of drivers races among obstacles, and keeps its order to the finish") {
  Settings settings = default_settings();
  apply_preset(settings, "f1tenth");
  RaceRules rules;
  rules.drivers = max_opponents;
  rules.autoreset = Autoreset::off;
  Course<Host> course(Host(), settings, 1, CourseOptions().race(rules).cars(max_opponents).obstacles(3));
  course.generate(Host());
  for (int car = 0; car < max_opponents; ++car) {
    REQUIRE((course.places()(car) == car + 1 && course.car_contacts()(car).contact.clear() &&
             course.contacts()(car).clear()));
    REQUIRE(detail::gap_to(course.obstacles().data(), 3, {course.poses()(car).position, 0}) >= 3);
  }
  while (!course.terminated()(0) && !course.truncated()(0)) course.step(Host(), no_actions);
  for (int car = 0; car < max_opponents; ++car)
    CHECK((course.outcomes()(car) == Outcome::finished && course.places()(car) == car + 1));
}

TEST_CASE("random starts keep clear of obstacles, walls and each other") {
  Course<Host> course = race_of(30, CourseOptions().race().cars(2).obstacles(5).start({StartKind::random, 0, 1, 0.3F}));
  for (int turn = 0; turn < 5; ++turn, course.reset(Host())) {
    for (int car = 0; car < 60; ++car) {
      REQUIRE(detail::gap_to(&course.obstacles()(car / 2 * 5), 5, {course.poses()(car).position, 0}) >= 3);
      REQUIRE((course.contacts()(car).clear() && course.car_contacts()(car).contact.clear()));
    }
  }
}

TEST_CASE("a car that begins anew alone is not put on another") {
  for (const StartKind kind : {StartKind::grid, StartKind::random}) {
    Course<Host> course = race_of(100, CourseOptions().cars(8).car_size(0.58F, 0.31F).opponents().start({kind}));
    const auto mask = zeros<bool>(800);
    for (int car = 0; car < 800; ++car) {
      mask(car) = car % 8 < 2;
      if (car % 8 == 7) course.poses()(car) = course.poses()(car - 7);
    }
    course.step(Host(), 1);
    course.reset(Host(), mask);
    for (int car = 0; car < 800; ++car) REQUIRE((!mask(car) || course.car_contacts()(car).contact.clear()));
  }
}

TEST_CASE("a step that curves round a bend is paid, however many substeps it has") {
  RaceRules rules;
  rules.model = VehicleModel::kinematic;
  rules.substeps = 40;
  const SharedTracks tracks = one_road(sampled(200, [](float angle) { return 4.0F * detail::direction(angle); }), 1.1F);
  Course<Host> course(Host(), snapshot(tracks), CourseOptions().race(rules));
  const float steering = std::atan((Vehicle().lf + Vehicle().lr) / 3.15F);
  course.reset(Host(), {}, view_of<Pose>({{{3.15F, Vehicle().lr}, detail::pi / 2}}));
  course.states()(0).speed = 10;
  course.states()(0).steering = steering;
  for (int turn = 0; turn < 5; ++turn) course.step(Host(), view_of<Action>({{steering / Vehicle().s_max, 0}}));
  CHECK(course.outcomes()(0) == Outcome::finished);
}

TEST_CASE("a CourseView knows what the course does") {
  Course<Host> course = race_of(3, busy_race());
  race_on(course, 0, 0, 3);
  const CourseRef all = course.ref();
  const CourseView env(all, 2);
  const Box box = env.box_at(env.pose(1));
  const auto ranges = zeros<float>(45);
  env.scan(1, env.pose(1), env.location(1), ranges.data());
  CHECK((bytes_in(ranges) == bytes_in(course.ranges(), std::size_t{7} * 45, 45) &&
         env.ranges(1) == &course.ranges()(7 * 45)));
  CHECK((env.localize(env.pose(1)).arclength == course.locations()(7).arclength &&
         env.collide(box).clearance == env.contact(1).clearance));
  CHECK(env.collide_obstacles(box).contact.clearance == course.obstacle_contacts()(7).contact.clearance);
  CHECK(env.collide_cars(1, box).contact.clearance == course.car_contacts()(7).contact.clearance);
  CHECK((env.channel(0, 1) == course.channel(0)(7) && env.state(1).speed == env.observation(1)[0] &&
         env.place(1) == course.places()(7)));
}

TEST_CASE("a race refuses bad options and calls by name") {
  const auto refuses = [](const char* words, const CourseOptions& options) {
    check_refused(words, [&] { race_of(1, options); });
  };
  Vehicle vehicle;
  vehicle.inertia = 0;
  refuses("the vehicle's I is 0", CourseOptions().race({}, vehicle));
  refuses("race.substeps is 0", CourseOptions().race({VehicleModel::dynamic, 0}));
  refuses("cars, for opponents, is 33", CourseOptions().race().cars(33));
  refuses("car_size differs", CourseOptions().race().car_size(1, 1));
  refuses("obstacles is -1", CourseOptions().obstacles(-1));
  Course<Host> race = race_of(1, CourseOptions().race());
  check_refused("stepped by a time", [&] { race.step(Host(), 0.1F); });
  check_refused("actions has 2", [&] { race.step(Host(), zeros<Action>(2)); });
  check_refused("actions is left out", [&] { race.step(Host(), no_actions); });
  check_refused("not a race", [&] { race_of(1, {}).step(Host(), zeros<Action>(1)); });
}
