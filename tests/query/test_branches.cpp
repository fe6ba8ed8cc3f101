// A road that passes over itself. Each of its two branches must act like a sound road of the same shape.

#include "support/roads.hpp"
#include "support/spaces.hpp"
#include "support/traps.hpp"

#include <trackgen/course/drive.hpp>

using namespace trackgen;
using namespace trackgen::test;

namespace {

constexpr float half_width = 0.1F;

// Its bridge is at the origin, at the start and at half the lap.
SharedTracks figure_of_eight(int count) {
  SharedTracks tracks = one_road(sampled(count,
                                         [](float angle) {
                                           return Vec2{2 * std::sin(angle), std::sin(2 * angle)};
                                         }),
                                 half_width);
  tracks.status()(0) = TrackStatus::crossing;
  return tracks;
}

// The walls of the half of the lap around a segment, as pairs of ends.
std::vector<std::pair<Point, Point>> walls_around(const ReferenceRoad& road, int segment) {
  const int count = static_cast<int>(road.center.size());
  std::vector<std::pair<Point, Point>> walls;
  for (int k = segment + count - count / 5; k < segment + count + count / 5; ++k) {
    for (const Polygon* border : {&road.left, &road.right})
      walls.emplace_back((*border)[k % count], (*border)[(k + 1) % count]);
  }
  return walls;
}

}  // namespace

TEST_CASE("a car with a hint meets only the walls of its own branch") {
  Draws draws(5);
  for (const int count : {90, 700}) {
    const SharedTracks tracks = figure_of_eight(count);
    const ReferenceRoad road(snapshot(tracks), 0);
    const TrackView track(tracks, 0);
    const FloatingPointTraps traps;
    for (int trial = 0; trial < 300; ++trial) {
      const float along = (trial % 2 == 0 ? 0 : track.length() / 2) + draws.between(-0.4F, 0.4F);
      const float lateral = draws.between(-0.18F, 0.18F);
      const Pose pose = place(track, along, lateral, draws.between(-3, 3));
      Location hint;
      for (const float back : {1.0F, 0.8F, 0.6F, 0.4F, 0.2F, 0.0F})
        hint = localize(track, place(track, along - back * 1.2F, (1 - back) * lateral), hint);
      CAPTURE(count, along, lateral);
      const auto walls = walls_around(road, hint.segment);
      double nearest = INFINITY;
      for (const auto& [a, b] : walls) nearest = std::min(nearest, distance_to_segment(wide(pose.position), a, b));
      if (nearest < 2e-3) continue;
      const bool on_road = std::abs(lateral) < half_width;
      CHECK(std::abs(collide(track, pose.position, hint).clearance - (on_road ? nearest : -nearest)) < 1e-5);
      if (std::abs(nearest - 0.02) > 1e-4)
        CHECK(collide(track, Disc{pose.position, 0.02F}, hint).clear() == (on_road && nearest > 0.02));
      if (nearest > 0.023 || nearest < 0.01)
        CHECK(collide(track, Box{pose, 0.04F, 0.02F}, hint).clear() == (on_road && nearest > 0.01));
      if (!on_road) continue;
      CHECK(collide(track, pose.position).clearance >= nearest - 1e-5);

      const Lidar lidar{37, 6, 10};
      std::vector<float> ranges(lidar.rays);
      scan(track, pose, lidar, ranges.data(), hint);
      for (int ray = 0; ray < lidar.rays; ++ray) {
        const Point ahead = std::polar(1.0, double{pose.heading} + lidar.angle(static_cast<float>(ray)));
        double first = lidar.range;
        for (const auto& [a, b] : walls) {
          const Point from = (a - wide(pose.position)) / ahead;
          const Point to = (b - wide(pose.position)) / ahead;
          if (from.imag() * to.imag() >= 0) continue;
          const double distance = cross(from, to) / (to.imag() - from.imag());
          if (distance > 0) first = std::min(first, distance);
        }
        if (first < lidar.range) CHECK(std::abs(ranges[ray] - first) < 1e-3);
      }
    }
  }
}

TEST_CASE("a Course and the driver pass the bridge, and a car cannot turn off there") {
  const SharedTracks tracks = figure_of_eight(200);
  const TrackView track(tracks, 0);
  CHECK(drive(Host(), tracks, DriveOptions().laps(2))[0].outcome == DriveOutcome::finished);

  Course<Host> course(Host(), tracks, CourseOptions().car_size(0.06F, 0.03F).lidar({/*rays=*/1}));
  course.refresh(Host());
  const auto move_to = [&](Pose pose) {
    course.poses()(0) = pose;
    course.step(Host(), 0.01F);
    Host().fence();
  };
  move_to(place(track, -1));
  course.reset(Host(), {}, course.poses());
  for (int step = -50; step <= 0; ++step) {
    move_to(place(track, 0.02F * static_cast<float>(step), 0.06F));
    CHECK(std::abs(course.contacts()(0).clearance - 0.025) < 2e-3);
    CHECK(course.ranges()(0) > 0.5);
  }
  const Pose on_other_branch = place(track, 0, 0.15F);
  move_to(on_other_branch);
  CHECK(course.contacts()(0).clearance < -0.05);
  CHECK(collide(track, Box{on_other_branch, 0.06F, 0.03F}).clear());
}

TEST_CASE("every start, a field and the other cars keep a car to its own branch") {
  const SharedTracks tracks = figure_of_eight(200);
  const TrackView track(tracks, 0);
  const Pose above = place(track, 0.01F, 0.05F);
  const Pose below = place(track, track.length() / 2 + 0.04F);
  REQUIRE(!collide(Box{above, 0.1F, 0.1F}, Box{below, 0.1F, 0.1F}).clear());
  CHECK(std::abs(localize(track, above).arclength - 0.01F) < 1e-5F);
  const auto options = CourseOptions().cars(2).car_size(0.06F, 0.06F).opponents().lidar({8}).lidar_sees_traffic();
  Course<Host> course(Host(), tracks, CourseOptions(options).distance_field(256, 256));
  course.reset(Host(), {}, view_of<Pose>({above, below}));
  CHECK((course.car_contacts()(0).contact.clearance == FLT_MAX && course.ranges()(0) > 0.04F));
  course.poses()(0) = place(track, 0.01F, 0.15F);
  course.step(Host(), 0.1F);
  CHECK(course.contacts()(0).clearance < -0.05F);

  Course<Host> many(Host(), tracks, CourseOptions().cars(500).start({StartKind::random, 0, 0.9F, 3}));
  many.refresh(Host());
  for (int car = 1; car < 500; ++car)
    REQUIRE(std::abs(track.way_between(many.locations()(car).arclength, many.locations()(car - 1).arclength) -
                     track.length() / 500) < 1e-4F);
}

TEST_CASE("a baked distance holds both branches") {
  const SharedTracks tracks = figure_of_eight(200);
  const DistanceField<SharedSpace> field(Host(), 1, 300, 200);
  field.bake(Host(), tracks);
  Host().fence();
  const TrackView track(tracks, 0);
  Draws draws(6);
  for (int trial = 0; trial < 300; ++trial) {
    const Vec2 point{draws.between(-0.3F, 0.3F), draws.between(-0.3F, 0.3F)};
    // Near the bridge, the branches are the two diagonals.
    const float expected = half_width - std::abs(std::abs(point.x) - std::abs(point.y)) / std::sqrt(2.0F);
    CHECK(std::abs(collide(track, point).clearance - expected) < 4e-3);
    CHECK(std::abs(collide(field, 0, point).clearance - expected) < 0.012);
  }
}
