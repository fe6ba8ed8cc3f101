#include "support/roads.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

struct Racer {
  static constexpr int checkpoints = 10;
  SharedTracks tracks;
  TrackView track{tracks, 0};
  Location at;
  Progress race;
  double rewards = 0;

  Racer(SharedTracks road, float start) : tracks(std::move(road)) { go(start); }

  const Progress& go(Pose pose, float dt = 1) {
    at = localize(track, pose, at);
    advance(track, at, dt, checkpoints, race);
    rewards += race.reward;
    return race;
  }

  // To this many laps from the start line.
  const Progress& go(float laps, float dt = 1) { return go(place(track, laps * track.length()), dt); }

  void drive(float from, float to, int steps, float dt = 1) {
    for (int k = 1; k <= steps; ++k) go(from + (to - from) * static_cast<float>(k) / static_cast<float>(steps), dt);
  }
};

// On a ring this wide, a step of up to 0.4 laps stays on the road.
SharedTracks wide_ring(int count) { return one_road(sampled(count, detail::direction<float>), 0.8F); }

bool no_event(const Progress& race) {
  return race.reward == 0 && race.new_laps + race.new_checkpoints + race.wrong_way + race.flagged == 0;
}

}  // namespace

TEST_CASE("rocking over the start line scores no lap") {
  for (const float start : {0.0F, -0.01F, 0.01F}) {
    Racer car(ring(50), start);
    for (int k = 0; k < 20; ++k) {
      CHECK(car.go(-0.02F).wrong_way == 1);
      CHECK(car.go(0.02F).wrong_way == 0);
    }
    CHECK(car.race.laps == 0);
    CHECK(car.race.checkpoints == (start < 0 ? 1 : 0));
    car.drive(0.02F, 1.02F, 20);
    for (int k = 0; k < 20; ++k) car.go(k % 2 == 0 ? 0.98F : 1.02F);
    CHECK(car.race.laps == 1);
  }
}

TEST_CASE("a lap backwards scores nothing, and nor does undoing it") {
  Racer car(ring(50), 0);
  car.drive(0, -1.5F, 30);
  CHECK(std::abs(car.race.distance + 1.5F) < 1e-5F);
  car.drive(-1.5F, 0.05F, 30);
  CHECK(car.race.laps + car.race.checkpoints == 0);
}

TEST_CASE("a neighbouring stretch does not trigger the line") {
  // The line is at the waist. The car passes on the other side of it, nearer to the line than to its own centre.
  const auto waist = [](float a) {
    return Vec2{-3 * std::sin(a), std::cos(a) * (0.12F + 3 * std::sin(a) * std::sin(a))};
  };
  Racer car(one_road(sampled(300, waist), 0.1F), 0.3F);
  for (int k = 0; k <= 400; ++k) {
    car.go(place(car.track, (0.3F + 0.001F * static_cast<float>(k)) * car.track.length(), 0.15F));
    REQUIRE((car.race.wrong_way == 0 && car.race.reward < 0.003F));
  }
  CHECK(car.race.laps == 0);
  CHECK(car.race.checkpoints <= 4);
}

TEST_CASE("a car that cuts across the grass is found again, and earns nothing for it") {
  const auto tracks = generate<Host>(default_settings(), 100);
  int found = 0;
  for (int env = 0; env < 100; ++env) {
    const TrackView track(tracks, env);
    const Vec2 from = place(track, 0).position;
    const Vec2 to = place(track, 0.45F * track.length()).position;
    Location at;
    Progress race;
    for (int k = 0; k <= 400; ++k) {
      at = localize(track, {from + 0.0025F * static_cast<float>(k) * (to - from)}, at);
      advance(track, at, 1, 10, race);
      REQUIRE(std::abs(race.reward) < 0.1F);
    }
    found += std::abs(at.lateral) < 1e-5F ? 1 : 0;
  }
  CHECK(found == 100);
}

TEST_CASE("a jump across a wall earns nothing, with or without hints, however long or short") {
  const auto tracks = generate<Host>(default_settings(), 60);
  Draws draws(3);
  int cuts = 0;
  for (int env = 0; env < 60; ++env) {
    const TrackView track(tracks, env);
    const ReferenceRoad road(tracks, env);
    for (int trial = 0; trial < 30; ++trial) {
      const float along = draws.between(0, track.length());
      const float gain = draws.between(0.05F, 1.5F);
      const Pose from = place(track, along, draws.between(-0.09F, 0.09F));
      const Pose to = place(track, along + gain, draws.between(-0.09F, 0.09F));
      double least = INFINITY;
      for (int k = 0; k <= 50; ++k)
        least = std::min(least, road.clearance(wide(from.position) + k / 50.0 * wide(to.position - from.position)));
      const Location first = localize(track, from);
      const Location second = localize(track, to, trial % 2 == 0 ? first : Location{});
      Progress race;
      advance(track, first, 1, 10, race);
      advance(track, second, 1, 10, race);
      CAPTURE(env, trial, least, gain);
      if (least > 0.005 && std::abs(second.lateral) < 0.1F)
        REQUIRE(std::abs(race.reward * track.length() - gain) < 1e-3F);
      if (least < 0 && gain > 1.02F * detail::length(to.position - from.position) && std::abs(second.lateral) < 0.1F) {
        REQUIRE((race.reward == 0 && race.checkpoints == 0));
        ++cuts;
      }
    }
  }
  CHECK(cuts > 300);
}

TEST_CASE("running wide is paid, and a leap off the road is not") {
  Racer car(ring(200), 0);
  for (int k = 1; k <= 100; ++k) car.go(place(car.track, 0.001F * static_cast<float>(k) * car.track.length(), -0.15F));
  CHECK(std::abs(car.rewards - 0.1) < 1e-4);
  CHECK(car.go(Pose{{-100, 100}}).reward == 0);
}

TEST_CASE("driving one stretch over and over, and cutting back, is paid once") {
  Racer car(ring(50), 0);
  for (int turn = 0; turn < 5; ++turn) {
    car.drive(0, 0.3F, 30);
    CHECK(car.go(0.0F).reward == 0);
  }
  CHECK(std::abs(car.rewards - 0.3) < 1e-4);
  car.drive(0, 1.001F, 100);
  CHECK((std::abs(car.rewards - 1.001) < 1e-4 && car.race.laps == 1 && std::abs(car.race.distance - 1.001F) < 1e-4F));
}

TEST_CASE("a track's stamp tells it from one of the same seed with another width or direction") {
  const Settings plain = settings_for("polar")
                             .set("relax.enable", false)
                             .set("spacing", 0.01)
                             .set("half_width", 0.02)
                             .set("direction", "cw");
  const auto first = generate<Host>(plain, 20);
  for (const Settings& other : {Settings(plain).set("half_width", 0.021), Settings(plain).set("direction", "ccw")}) {
    const auto second = generate<Host>(other, 20);
    for (int env = 0; env < 20; ++env) CHECK(TrackView(first, env).stamp() != TrackView(second, env).stamp());
  }
}

TEST_CASE("a car has one lap after one lap, wherever it spawns") {
  Draws draws(1);
  for (int k = 0; k < 200; ++k) {
    const float start = k == 0 ? 0 : k == 1 ? -1e-7F : k < 12 ? 0.1F * static_cast<float>(k) : draws.between(0, 1);
    CAPTURE(start);
    Racer car(ring(30 + k), start);
    car.drive(start, start + 0.999F, 27);
    REQUIRE(car.race.laps == 0);
    REQUIRE(car.go(start + 1).new_laps == 1);
    REQUIRE(car.race.checkpoints == Racer::checkpoints);
    REQUIRE(car.go(start + 1.01F).laps == 1);
  }
}

TEST_CASE("a step that jumps several checkpoints is credited with all of them") {
  Racer car(wide_ring(50), 0.85F);
  CHECK(car.go(1.22F).new_checkpoints == 4);
  CHECK(car.go(1.05F).new_checkpoints == 0);
  CHECK(car.go(1.45F).new_checkpoints == 2);
}

TEST_CASE("a lap's total reward is 1, whatever the number of points and steps") {
  for (const int points : {8, 80, 8000}) {
    for (const int steps : {7, 700}) {
      Racer car(wide_ring(points), 0.3F);
      car.drive(0.3F, 1.3F, steps);
      CHECK(std::abs(car.rewards - 1) < 1e-5);
    }
  }
}

TEST_CASE("a reset causes no event, and nor does a new track") {
  Racer car(ring(50), 0);
  car.drive(0, 1.97F, 40);
  car.race = {};
  CHECK(no_event(car.go(0.01F)));
  CHECK((car.race.laps == 0 && car.race.lap_time == 0));
  car.drive(0.01F, 0.9F, 20);
  ++car.tracks.seed()(0);
  car.track = {car.tracks, 0};
  CHECK(no_event(car.go(0.2F)));
  CHECK(car.race.checkpoints == 0);
}

TEST_CASE("lap times are interpolated within a step, and do not drift") {
  Racer car(ring(64), 0.5F);
  car.drive(0.5F, 2, 13, 15.0F / 13);
  CHECK(std::abs(car.race.last_lap_time - 10) < 1e-4F);
  car.drive(2, 2.6F, 60000, 0.002F);
  CHECK(std::abs(car.race.last_lap_time - 105) < 3e-3F);
  CHECK(std::abs(car.race.best_lap_time - 10) < 1e-4F);
}

TEST_CASE("a flagged step keeps the race, which goes on from the last location") {
  Racer car(wide_ring(50), 0);
  car.go(0.15F);
  CHECK(car.go(Pose{{NAN, 0}}).flagged == 1);
  CHECK((car.race.reward == 0 && car.race.checkpoints == 1));
  CHECK(std::abs(car.go(0.25F).reward - 0.1F) < 1e-6F);
  CHECK((car.race.flagged == 0 && car.race.lap_time == 3));
}

TEST_CASE("progress agrees with a float64 odometer") {
  const SharedTracks tracks = assorted_roads();
  Draws draws(2);
  for_each_car(tracks, 1, [&](const ReferenceRoad& /*road*/, const TrackView& track, int /*car*/) {
    const double start = draws.between(0, 1);
    double now = start;
    double farthest = start;
    Progress race;
    for (int step = 0; step < 2000; ++step) {
      advance(track, localize(track, place(track, static_cast<float>((now - std::floor(now)) * track.length()))), 1, 7,
              race);
      farthest = std::max(farthest, now);
      REQUIRE(std::abs(race.distance - (now - start)) < 1e-5);
      REQUIRE(race.laps == std::floor(farthest - start));
      REQUIRE(race.checkpoints == std::floor(7 * farthest) - std::floor(7 * start));
      now += draws.between(-0.02F, 0.028F) / track.length() * 2;
    }
  });
}
