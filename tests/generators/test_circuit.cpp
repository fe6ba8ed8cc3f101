#include <trackgen/io/config.hpp>
#include <trackgen/racing.hpp>

#include "support/draws.hpp"
#include "support/reference.hpp"
#include "support/refusals.hpp"
#include "support/variants.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

// Times the lap's length, at a point that may lie beyond either end.
double bend_at(const TrackView& track, int i) {
  return double{track.curvature((i + track.count()) % track.count())} * track.length();
}

}  // namespace

TEST_CASE("a circuit keeps to the designer's ranges, and starts on its longest straight") {
  Draws draws(4);
  for (int round = 0; round < 12; ++round) {
    const double lap = draws.between(40, 120);
    const int corners = 6 + draws.below(20);
    const double radius = lap * draws.between(0.004F, 0.008F);
    const double straight = lap * draws.between(0.14F, 0.22F);
    const Settings settings = settings_for("circuit")
                                  .set("circuit.lap_length", Interval{lap, 1.1 * lap})
                                  .set("circuit.corners", Interval{1.0 * corners, 1.0 * corners})
                                  .set("circuit.tightest_radius", Interval{radius, 1.05 * radius})
                                  .set("circuit.longest_straight", Interval{straight, 1.2 * straight});
    CAPTURE(to_toml(settings));
    const HostTrackBatch batch = generate(settings, 8);
    for (int env = 0; env < batch.num_envs(); ++env) {
      REQUIRE(batch.valid(env));
      const TrackView track(batch, env);
      CHECK((track.length() >= lap && track.length() <= 1.1 * lap));
      double sharpest = 0;
      for (int i = 0; i < track.count(); ++i) sharpest = std::max(sharpest, std::abs(bend_at(track, i)));
      CHECK(track.length() / sharpest > 0.99 * radius);
      CHECK(track.length() / sharpest < 1.07 * radius);

      const ShapeStatistics shape = shape_statistics(track);
      CHECK(shape.corners == static_cast<float>(corners));
      const double longest = shape.longest_straight_share * track.length();
      CHECK((longest >= straight && longest <= 1.2 * straight));
      int at_start = 0;
      for (const int way : {1, -1}) {
        for (int i = 0; std::abs(bend_at(track, i)) < 10; i += way) ++at_start;
      }
      CHECK(std::abs(1.0 * at_start / track.count() - shape.longest_straight_share) < 0.008);
    }
  }
}

TEST_CASE("a circuit's main straight is straight across the start line, and its curvature has no jump") {
  const HostTrackBatch batch = generate(settings_for("circuit").set("spacing", 0.01), 10);
  for (int env = 0; env < batch.num_envs(); ++env) {
    REQUIRE(batch.valid(env));
    const reference::Polygon center(row(batch, batch.center(), env));
    const int reach = center.size() / 60;
    const reference::Point ahead = center[reach] - center[-reach];
    double aside = 0;
    for (int i = -reach; i <= reach; ++i) aside = std::max(aside, std::abs(((center[i] - center[0]) / ahead).imag()));
    CHECK(aside < 3e-6);
    // An arc straight after a straight would change it by half of the tightest curvature in a step.
    double jump = 0;
    double tightest = 0;
    for (int i = 0; i < center.size(); ++i) {
      jump = std::max(jump, std::abs(reference::curvature(center, i + 1) - reference::curvature(center, i)));
      tightest = std::max(tightest, std::abs(reference::curvature(center, i)));
    }
    CHECK(jump < 0.35 * tightest);
  }
}

TEST_CASE("relaxation leaves a circuit alone") {
  const Settings plain = settings_for("circuit");
  CHECK(digest(generate(plain, 8)) == digest(generate(Settings(plain).set("relax.enable", false), 8)));
}

TEST_CASE("ranges that no circuit meets are refused, or flagged") {
  const Settings plain = settings_for("circuit");
  check_refused("no whole number", [&] { generate(Settings(plain).set("circuit.corners", Interval{7.2, 7.8}), 1); });
  check_refused("circuit.longest_straight is 60", [&] {
    generate(Settings(plain).set("circuit.longest_straight", Interval{60, 70}), 1);
  });
  const Settings cramped = Settings(plain).set("circuit.tightest_radius", Interval{9, 9}).set("max_attempts", 2);
  CHECK(generate(cramped, 1).status()(0) == TrackStatus::no_layout);
}
