// What cars and their speeds feel of a road's heights.

#include <trackgen/io/track.hpp>

#include "races.hpp"
#include "support/roads.hpp"
#include "support/traps.hpp"
#include "support/variants.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

constexpr double earth = 9.81;

// A circle that runs counter-clockwise, with elevation(angle) and one bank.
template <class Elevation>
HostTrackBatch hilly_ring(float radius, float bank, Elevation elevation) {
  constexpr int count = 400;
  const HostTrackBatch flat =
      snapshot(one_road(sampled(count, [&](float angle) { return radius * detail::direction(angle); }), 1));
  std::vector<float> z(count);
  for (int i = 0; i < count; ++i) z[i] = static_cast<float>(elevation(detail::two_pi * static_cast<double>(i) / count));
  const std::vector<float> banks(count, bank);
  TrackRef track = track_of(flat, 0);
  track.elevation = z.data();
  track.banking = banks.data();
  return batch_of({track});
}

struct Profiled {
  std::vector<float> speeds;
  float time;

  Profiled(const HostTrackBatch& tracks, SpeedLimits limits) : speeds(tracks.stride()) {
    const FloatingPointTraps traps;
    time = speed_profile(TrackView(tracks, 0), limits, speeds.data());
  }
};

LineResult line_on(const HostTrackBatch& tracks, SpeedLimits limits) {
  const RacingLines<Host> lines(
      Host(), tracks,
      {LineObjective::time, 0.8F, limits.lateral, limits.acceleration, limits.braking, limits.top_speed});
  const FloatingPointTraps traps;
  lines.update(Host());
  Host().fence();
  return lines.results()(0);
}

}  // namespace

TEST_CASE("a banked circle has the textbook's speed, on the centerline and on the racing line") {
  const SpeedLimits limits{8, 4, 8, 100};
  const double mu = limits.lateral / earth;
  for (const float inward : {0.3F, -0.2F}) {
    const HostTrackBatch tracks = hilly_ring(40, -inward, [](double /*angle*/) { return 0; });
    const double speed = std::sqrt(40 * earth * (mu + std::tan(inward)) / (1 - mu * std::tan(inward)));
    CHECK(std::abs(Profiled(tracks, limits).speeds[17] / speed - 1) < 2e-3);
    CHECK(std::abs(line_on(tracks, limits).lap_time * speed / (detail::two_pi * 40) - 1) < 0.01);
  }
}

TEST_CASE("speeds keep a car on the ground, and within its engine and brakes on a grade") {
  const auto waves = [](double angle) { return 1.2 * std::cos(10 * angle); };
  const HostTrackBatch tracks = hilly_ring(100, 0, waves);
  const TrackView track(tracks, 0);
  const SpeedLimits limits{1000, 1.5F, 2, 100};
  const Profiled lap(tracks, limits);
  // The radius of a crest is 100 * 100 / (1.2 * 10 * 10).
  CHECK(std::abs(lap.speeds[0] / std::sqrt(earth * 1e4 / 120) - 1) < 0.01);
  double least_room = INFINITY;
  for (int i = 0; i < track.count(); ++i) {
    const double rise = track.elevation(track.next(i)) - track.elevation(i);
    const double way = std::hypot(track.end_of(i) - track.start_of(i), rise);
    const double gain = (std::pow(lap.speeds[track.next(i)], 2) - std::pow(lap.speeds[i], 2)) / 2;
    const double pushed = (gain + earth * rise) / way;
    least_room = std::min({least_room, limits.acceleration - pushed, limits.braking + pushed});
  }
  CHECK(std::abs(least_room) < 1e-3);

  const HostTrackBatch mountain = hilly_ring(100, 0, [](double angle) { return 30 * std::cos(angle); });
  CHECK(std::isinf(Profiled(mountain, {10, 0.5F, 5, 10}).time));
  CHECK(line_on(mountain, {10, 0.5F, 5, 10}).status == LineStatus::too_steep);
  const double way = detail::two_pi * 100 * 1.022;
  CHECK(std::abs(Profiled(mountain, {10, 5, 5, 10}).time * 10 / way - 1) < 2e-3);
  CHECK(std::abs(line_on(mountain, {10, 5, 5, 10}).lap_time * 10 / way - 1) < 0.01);
}

TEST_CASE("a car that coasts keeps its energy, and one on a bank slides down it") {
  const Ground ramp{{0.3F, 0}};
  for (const VehicleModel model : {VehicleModel::kinematic, VehicleModel::dynamic, VehicleModel::saturating}) {
    CAPTURE(model);
    CarState uphill{0, 0, 0, 8};
    CarState across{0, 0, 0, 5, detail::pi / 2};
    for (int step = 0; step < 100; ++step) {
      uphill = integrate(model, Vehicle{}, uphill, {}, 0.01F, 1, ramp);
      if (step < 30) across = integrate(model, Vehicle{}, across, {}, 0.01F, 1, ramp);
    }
    CHECK(std::abs(uphill.speed - (8 - earth * 0.3 / std::hypot(1, 0.3))) < 1e-3);
    CHECK(std::abs(uphill.speed * uphill.speed / 2 + earth * 0.3 * uphill.x - 32) < 1e-2);
    CHECK((model == VehicleModel::kinematic ? std::abs(across.x) < 1e-4F : across.x < -0.03F));

    const CarState turning{1, 2, 0.1F, 6, 0.4F, 0.5F, -0.02F};
    const CarState both[] = {integrate(model, Vehicle{}, turning, {1, 2}, 0.01F),
                             integrate(model, Vehicle{}, turning, {1, 2}, 0.01F, 1, Ground{})};
    CHECK(bytes_in(view_of<CarState>({both[0]})) == bytes_in(view_of<CarState>({both[1]})));
    const auto states = view_of<CarState>({turning});
    const Surface tilted{0, {-0.6F, 0, 0.8F}};
    ops::integrate(Host(), model, {}, states, view_of<CarInput>({{1, 2}}), 0.01F, {}, {}, view_of<Surface>({tilted}));
    CHECK(bytes_in(states) ==
          bytes_in(view_of<CarState>({integrate(model, Vehicle{}, turning, {1, 2}, 0.01F, 1, ground_of(tilted))})));
  }
  // Over a crest the tyres have less grip.
  const auto braked = [](float dip) {
    return integrate(VehicleModel::saturating, Vehicle{}, CarState{0, 0, 0, 10}, {0, -9}, 0.01F, 1, Ground{{0, 0}, dip})
        .speed;
  };
  CHECK(std::abs((10 - braked(-0.05F)) / 0.01 - 0.95 * Vehicle{}.mu * (earth - 5)) < 0.05);
}

TEST_CASE("in a race a car rolls down a hill, and one on a flat track beside it is not disturbed") {
  const HostTrackBatch hill = hilly_ring(30, 0, [](double angle) { return -3 * std::sin(angle); });
  const HostTrackBatch level = hilly_ring(30, 0, [](double /*angle*/) { return 0; });
  const auto raced = [](const HostTrackBatch& tracks) {
    Course<Host> course(Host(), tracks, CourseOptions().race());
    course.refresh(Host());
    const FloatingPointTraps traps;
    for (int step = 0; step < 25; ++step) course.step(Host(), view_of<Action>({{0, 0}, {0.1F, 0.1F}}));
    Host().fence();
    return course;
  };
  const Course<Host> mixed = raced(batch_of({track_of(hill, 0), track_of(level, 0)}));
  CHECK(std::abs(mixed.states()(0).speed - earth * 0.1) < 0.03);
  CHECK(bytes_in(mixed.states(), 1, 1) ==
        bytes_in(raced(batch_of({track_of(level, 0), track_of(level, 0)})).states(), 1, 1));
}

TEST_CASE("the driver laps hills and bridges of every size", "[long]") {
  for (const Settings& settings :
       {hilly("default").set("elevation.span", 10), hilly("f1tenth", "terrain", 1), hilly("deepracer", "uniform", 1)}) {
    const HostTrackBatch tracks = generate<Host>(settings, 16);
    for (const bool follows_line : {false, true}) {
      for (const DriveResult& result : drive(Host(), tracks, DriveOptions().laps(2).follow_line(follows_line))) {
        CHECK(result.outcome == DriveOutcome::finished);
        CHECK((result.par > 0 && result.par < result.best_lap_time));
      }
    }
  }
}

TEST_CASE("with tyres that slip, the driver finishes about as often on hills as on the flat", "[long]") {
  constexpr int count = 32;
  const auto finishers = [](VehicleModel model, const Settings& settings) {
    Course<Host> race(Host(), settings, count,
                      CourseOptions().race({model, 4, 0.01F, 1, 8000, NewTrack::never, Autoreset::off, 1}));
    race.generate(Host());
    for (int step = 0; step < 2500; ++step) race.step(Host(), ViewOf<const Action>());
    Host().fence();
    return std::count(race.outcomes().data(), race.outcomes().data() + count, Outcome::finished);
  };
  const Settings hills = hilly("f1tenth", "noise", 1).set("elevation.span", 30);
  CHECK(finishers(VehicleModel::dynamic, hills) == count);
  // This car loses one flat track in a hundred too.
  CHECK(finishers(VehicleModel::saturating, hills) >= count - 1);
}
