// Locations, and what is read off them: look-ahead and start poses.

#include "support/roads.hpp"
#include "support/spaces.hpp"
#include "support/traps.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

double angle_between(double a, double b) { return std::abs(std::remainder(a - b, 2 * M_PI)); }

struct ReferenceStation {
  std::size_t i = 0;
  std::size_t next;
  double fraction;

  ReferenceStation(const Polygon& center, double arclength) {
    for (;; i = next) {
      next = (i + 1) % center.size();
      const double run = std::abs(center[next] - center[i]);
      fraction = arclength / run;
      if (arclength < run) return;
      arclength -= run;
    }
  }

  template <class Value>
  auto mix(Value value) const {
    return (1 - fraction) * value(i) + fraction * value(next);
  }
};

Point point_at(const Polygon& center, double arclength) {
  return ReferenceStation(center, arclength).mix([&](std::size_t i) { return center[i]; });
}

}  // namespace

TEST_CASE("localize gives the nearest segment of a float64 scan") {
  const SharedTracks tracks = assorted_roads();
  const auto poses = assorted_poses(tracks, 200);
  const auto found = junk<Location>(poses.size());
  {
    const FloatingPointTraps traps;
    ops::localize(Device(), tracks, poses, found);
  }
  for_each_car(tracks, 200, [&](const ReferenceRoad& road, const TrackView& track, int car) {
    const Location at = found(car);
    const Point p = wide(poses(car).position);
    const double distance = distance_to(road.center, p);
    const Point a = road.center.at(at.segment);
    const Point b = road.center[track.next(at.segment)];
    REQUIRE((at.arclength >= 0 && at.arclength < track.length()));
    REQUIRE(std::abs(distance_to_segment(p, a, b) - distance) < 1e-6);
    REQUIRE((at.arclength >= track.start_of(at.segment) && at.arclength < track.end_of(at.segment)));
    if (road.clearance(p) > 0) {
      const Pose back = place(track, at.arclength, at.lateral, at.heading_error);
      REQUIRE(std::abs(wide(back.position) - p) + angle_between(back.heading, poses(car).heading) < 1e-5);
    }
    // Left is inside on an anticlockwise track.
    const bool anticlockwise = winding_number(road.right, road.left[0]) > 0;
    const bool on_left = (winding_number(road.center, p) != 0) == anticlockwise;
    REQUIRE(std::abs(at.lateral - (on_left ? distance : -distance)) < 1e-6);
    REQUIRE(angle_between(at.heading_error, poses(car).heading - std::arg(b - a)) < 2e-6);
    const int nearest = detail::nearest_segment<float>(track, poses(car).position);
    REQUIRE(at.arclength == detail::descend(track, poses(car), nearest).arclength);
  });
}

TEST_CASE("place is the inverse of localize, on any lap") {
  const SharedTracks tracks = assorted_roads();
  Draws draws(3);
  for_each_car(tracks, 100, [&](const ReferenceRoad& /*road*/, const TrackView& track, int /*car*/) {
    const int i = draws.below(track.count());
    const float arclength = track.start_of(i) + draws.between(0.3F, 0.7F) * (track.end_of(i) - track.start_of(i));
    const float lateral = draws.between(-0.03F, 0.03F);
    const float error = draws.between(-3, 3);
    const Location at = localize(
        track, place(track, arclength + static_cast<float>(draws.below(5) - 2) * track.length(), lateral, error));
    REQUIRE(at.segment == i);
    REQUIRE(std::abs(at.arclength - arclength) + std::abs(at.lateral - lateral) + std::abs(at.heading_error - error) <
            5e-6F);
  });
}

TEST_CASE("a car that keeps its offset gains evenly past each vertex, inside and outside") {
  const SharedTracks tracks = ring(24);
  const TrackView track(tracks, 0);
  for (const float radius : {0.91F, 1.09F}) {
    Location at = localize(track, {{radius, 0}});
    for (int step = 1; step < 1000; ++step) {
      const Location next =
          localize(track, {radius * detail::direction(detail::two_pi * 1e-3F * static_cast<float>(step))}, at);
      REQUIRE(std::abs(track.way_between(at.arclength, next.arclength) / (1e-3F * track.length()) - 1) < 0.02F);
      at = next;
    }
  }
}

TEST_CASE("with hints, a car on the road is where a scan finds it, at any spacing and stride") {
  for (const double spacing : {0.06, 0.006}) {
    const auto tracks = generate<Host>(default_settings().set("spacing", spacing), 16);
    for (int env = 0; env < 16; ++env) {
      const TrackView track(tracks, env);
      Draws draws(env);
      Location at;
      float arclength = 0;
      for (int step = 0; step < 200; ++step) {
        arclength += draws.between(-0.1F, 0.2F);
        const Pose pose = place(track, arclength, draws.between(-0.07F, 0.07F));
        at = localize(track, pose, at);
        const Location scanned = localize(track, pose);
        CAPTURE(spacing, env, step, at.segment, scanned.segment);
        REQUIRE(std::abs(at.lateral - scanned.lateral) < 1e-6F);
      }
    }
  }
}

TEST_CASE("the op gives the device function's bytes, with hints in place") {
  const SharedTracks tracks = assorted_roads();
  const auto poses = assorted_poses(tracks, 37);
  const auto found = junk<Location>(poses.size());
  const auto expected = junk<Location>(poses.size());
  Draws draws(7);
  for (const float stride : {0.0F, 0.02F, 0.02F, 0.1F, 1.0F}) {
    for_each_car(tracks, 37, [&](const ReferenceRoad& /*road*/, const TrackView& track, int car) {
      poses(car).position = poses(car).position + stride * Vec2{draws.between(-1, 1), draws.between(-1, 1)};
      expected(car) = localize(track, poses(car), expected(car));
    });
    ops::localize(Device(), tracks, poses, found, found);
    CHECK((bytes_in(found) == bytes_in(expected)));
  }
}

TEST_CASE("a hint keeps a car on its own branch") {
  const auto follows = [](const SharedTracks& tracks, float lateral, bool hinted) {
    const TrackView track(tracks, 0);
    Location at;
    for (int step = 0; step < 2000; ++step) {
      const float arclength = 0.01F * static_cast<float>(step);
      at = localize(track, place(track, arclength, lateral), hinted ? at : Location{});
      if (std::abs(std::remainder(at.arclength - arclength, track.length())) > 0.05F) return false;
    }
    return true;
  };
  const auto eight = one_road(sampled(200, [](float a) { return Vec2{2 * std::cos(a), std::sin(2 * a)}; }), 0.1F);
  // The two sides of the waist are 0.24 apart.
  const auto peanut =
      one_road(sampled(300,
                       [](float a) {
                         return Vec2{3 * std::cos(a), std::sin(a) * (0.12F + 3 * std::cos(a) * std::cos(a))};
                       }),
               0.1F);
  CHECK(follows(eight, 0.05F, true));
  CHECK_FALSE(follows(eight, 0.05F, false));
  CHECK(follows(peanut, 0.15F, true));
  CHECK_FALSE(follows(peanut, 0.15F, false));
}

TEST_CASE("a hint from another track, from afar or of junk gives what a scan does") {
  const SharedTracks tracks = assorted_roads();
  const auto poses = assorted_poses(tracks, 50);
  for_each_car(tracks, 50, [&](const ReferenceRoad& /*road*/, const TrackView& track, int car) {
    const Location scanned = localize(track, poses(car));
    const Location foreign = localize(TrackView(tracks, (car / 50 + 1) % tracks.num_envs()), poses(car));
    for (const Location hint : {foreign, Location{0, 0, 0, 0, 0}, Location{0, 0, 0, 1 << 30, 0, track.stamp()},
                                Location{0, 0, 0, -7, 0, track.stamp()}})
      REQUIRE(localize(track, poses(car), hint).arclength == scanned.arclength);
    REQUIRE(std::abs(localize(track, place(track, scanned.arclength), localize(track, place(track, 0))).lateral) <
            0.3F);
  });
}

TEST_CASE("look-ahead agrees with float64") {
  const SharedTracks tracks = assorted_roads();
  const auto poses = assorted_poses(tracks, 16);
  const auto at = junk<Location>(poses.size());
  const LookAhead ahead{12, 0.77F};
  const auto out = junk<float>(poses.size() * ahead.size());
  ops::localize(Device(), tracks, poses, at);
  ops::look_ahead(Device(), tracks, poses, at, ahead, out);
  for_each_car(tracks, 16, [&](const ReferenceRoad& road, const TrackView& track, int car) {
    for (int k = 0; k < ahead.points; ++k) {
      const float* values = &out((car * ahead.points + k) * 5);
      const double arclength = at(car).arclength + k * double{ahead.spacing};
      const ReferenceStation s(road.center, arclength);
      const Point seen =
          (point_at(road.center, arclength) - wide(poses(car).position)) * std::polar(1.0, -double{poses(car).heading});
      REQUIRE(std::abs(Point(values[0], values[1]) - seen) < 1e-5);
      REQUIRE(std::abs(values[2] - s.mix([&](std::size_t i) { return std::abs(road.left[i] - road.center[i]); })) <
              1e-5);
      REQUIRE(std::abs(values[3] - s.mix([&](std::size_t i) { return std::abs(road.right[i] - road.center[i]); })) <
              1e-5);
      REQUIRE(std::abs(values[4] - s.mix([&](std::size_t i) { return track.curvature(static_cast<int>(i)); })) < 1e-3);
    }
  });
}

TEST_CASE("start poses are on the road and apart, and random ones cover the lap") {
  const auto tracks = generate<Host>(default_settings(), 400);
  constexpr int cars = 6;
  const auto poses = junk<Pose>(std::size_t{400} * cars);
  for (const Start start : {Start{}, Start{StartKind::random, 0, 0.6F, 0.2F}}) {
    ops::start_poses(Host(), tracks, start, poses);
    Kokkos::fence();
    std::vector<int> quarters(4);
    for (int car = 0; car < 400 * cars; ++car) {
      const TrackView track(tracks, car / cars);
      const Location at = localize(track, poses(car));
      REQUIRE(collide(track, Disc{poses(car).position, 0.03F}).clear());
      REQUIRE(std::abs(at.heading_error) < 0.9F);
      if (car % cars > 0) REQUIRE(detail::length(poses(car).position - poses(car - 1).position) > 0.07F);
      if (car % cars == 0) ++quarters.at(static_cast<int>(4 * at.arclength / track.length()));
      if (start.kind == StartKind::grid) REQUIRE((at.lateral > 0) == (car % 2 == 0));
    }
    CHECK((start.kind == StartKind::grid ? quarters[1] + quarters[2] == 0
                                         : *std::min_element(quarters.begin(), quarters.end()) > 70));
  }
  CHECK(detail::length(start_pose({tracks, 0}, {}, 0, 1, 0).position - tracks.center()(0)) == 0);
}
