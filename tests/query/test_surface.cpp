// The queries on hills, and on and under a bridge.

#include "support/height_reference.hpp"
#include "support/refusals.hpp"
#include "support/roads.hpp"
#include "support/spaces.hpp"
#include "support/traps.hpp"
#include "support/variants.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

Vec2 narrow(Point p) { return {static_cast<float>(p.real()), static_cast<float>(p.imag())}; }

void check_surface(const ReferenceHills& road, int cell, Vec2 point, const Surface& found) {
  const Point p = wide(point);
  const double east = (road.height(cell, p + 1e-4) - road.height(cell, p - 1e-4)) / 2e-4;
  const double north = (road.height(cell, p + Point(0, 1e-4)) - road.height(cell, p - Point(0, 1e-4))) / 2e-4;
  const double up = 1 / std::hypot(east, north, 1);
  CHECK(std::abs(found.height - road.height(cell, p)) < 2e-5);
  CHECK(std::hypot(found.normal.x + east * up, found.normal.y + north * up, found.normal.z - up) < 1e-4);
}

// For the stretch of this many cells each way from one.
template <class Visit>
void for_walls_near(const ReferenceHills& road, int cell, int reach, Visit visit) {
  for (int k = -reach; k <= reach; ++k) {
    const int i = (cell + k + road.count) % road.count;
    for (const Polygon* border : {&road.left, &road.right}) visit((*border)[i], (*border)[road.next(i)]);
  }
}

}  // namespace

TEST_CASE("surface is the bilinear patch, on the road and beside it, with any hint") {
  Draws draws(4);
  const HostTrackBatch tracks =
      generate<Host>(hilly("formula-student").set("banking.max", 0.8).set("elevation.span", 20), 3);
  const FloatingPointTraps traps;
  for (int env = 0; env < tracks.num_envs(); ++env) {
    const ReferenceHills road(tracks, env);
    const TrackView track(tracks, env);
    for (int trial = 0; trial < 300; ++trial) {
      const int cell = draws.below(road.count);
      const Vec2 point =
          narrow(road.blend(road.right, road.left, cell, draws.between(0.01F, 0.99F), draws.between(-0.1F, 1.1F)));
      CAPTURE(env, trial);
      const Location car = localize(track, place(track, track.start_of(cell) + draws.between(-3, 3)));
      const Location far = localize(track, place(track, draws.between(0, 200)));
      for (const Location& hint : {Location{}, car}) check_surface(road, cell, point, surface(track, point, hint));
      if (!road.cells_at(wide(point)).empty()) check_surface(road, cell, point, surface(track, point, far));
    }
    for (const float x : {1e3F, -1e8F, 0.0F}) {
      const Surface distant = surface(track, {x, 0.3F * x});
      CHECK((distant.ok() && distant.normal.z > 0));
    }
    for (const float x : not_finite) CHECK(!surface(track, {x, 0}).ok());
  }
  const Surface level = surface(TrackView(generate<Host>(default_settings(), 1), 0), {1, 2});
  CHECK((level.height == 0 && level.normal.z == 1 && !surface(TrackView(), {0, 0}).ok()));
}

TEST_CASE("on and under a bridge, each query sees only the car's level") {
  Draws draws(8);
  const HostTrackBatch tracks = generate<Host>(hilly("f1tenth", "terrain", 1), 6);
  const BorderIndex<Kokkos::HostSpace> index(Host(), tracks);
  Host().fence();
  const FloatingPointTraps traps;
  int on_both = 0;
  for (int env = 0; env < tracks.num_envs(); ++env) {
    const ReferenceHills road(tracks, env);
    const TrackView track(tracks, env);
    const auto overpass = road.overpass().value();
    for (int trial = 0; trial < 150; ++trial) {
      const int cell =
          ((trial % 2 == 0 ? overpass.lower : overpass.upper) + draws.below(13) - 6 + road.count) % road.count;
      const Point p = road.blend(road.right, road.left, cell, draws.between(0.01F, 0.99F), draws.between(0.02F, 0.98F));
      const Pose pose{narrow(p), draws.between(-3, 3)};
      const auto z = static_cast<float>(road.height(cell, p));
      CAPTURE(env, trial);
      const Location at = localize(track, pose, z + draws.between(-0.4F, 0.4F));
      REQUIRE(road.apart(at.segment, cell) <= 1);
      check_surface(road, cell, pose.position, surface(track, pose.position, at));
      double lowest = INFINITY;
      for (const int other : road.cells_at(p)) {
        lowest = std::min(lowest, road.height(other, p));
        if (other == cell) continue;
        ++on_both;
        const auto other_z = static_cast<float>(road.height(other, p));
        const Location there = localize(track, pose, other_z);
        CHECK(road.apart(there.segment, other) <= 1);
        CHECK(localize(track, pose, other_z, at).segment == at.segment);
        CHECK(!on_one_level(track, pose, at, pose, there));
        // A hint from far along either level is no reason to stay on it.
        const Location earlier = localize(track, place(track, there.arclength - 15));
        CHECK(localize(track, pose, z, earlier).segment == at.segment);
      }
      CHECK(std::abs(surface(track, pose.position).height - lowest) < 2e-5);

      double nearest = INFINITY;
      for_walls_near(road, cell, 20,
                     [&](Point a, Point b) { nearest = std::min(nearest, distance_to_segment(p, a, b)); });
      CHECK(std::abs(collide(track, pose.position, at).clearance - nearest) < 1e-4);
      CHECK(std::abs(collide(index, env, Disc{pose.position, 0.2F}, at).clearance - (nearest - 0.2)) < 1e-4);
      if (nearest > 0.34 || nearest < 0.15)
        CHECK(collide(track, Box{pose, 0.58F, 0.31F}, at).clear() == (nearest > 0.2));

      const Lidar lidar{25, 6, 12};
      float ranges[25];
      scan(track, pose, lidar, ranges, at);
      for (int ray = 0; ray < lidar.rays; ++ray) {
        const Point ahead = std::polar(1.0, double{pose.heading} + lidar.angle(static_cast<float>(ray)));
        double first = lidar.range;
        for_walls_near(road, cell, 24, [&](Point a, Point b) {
          const Point from = (a - p) / ahead;
          const Point to = (b - p) / ahead;
          if (from.imag() * to.imag() >= 0) return;
          if (const double distance = cross(from, to) / (to.imag() - from.imag()); distance > 0)
            first = std::min(first, distance);
        });
        CHECK(std::abs(ranges[ray] - first) < 2e-3);
        const auto swept = [&](double way) {
          return sweep(track, pose, Box{{narrow(p + way * ahead), pose.heading}, 0, 0}, at).clear();
        };
        if (ray % 6 == 0 && first < 11) CHECK((swept(0.98 * first) && !swept(1.02 * first + 0.01)));
      }
    }
  }
  CHECK(on_both > 100);
}

TEST_CASE("a course takes its cars' altitudes, and the ops give the device functions' answers") {
  const HostTrackBatch tracks = generate<Host>(hilly("f1tenth", "flat", 1), 1);
  const TrackView track(tracks, 0);
  const ReferenceHills road(tracks, 0);
  const auto overpass = road.overpass().value();
  int lower = overpass.lower - 8 + road.count;
  while (road.cells_at(road.center[lower % road.count] + 1e-3).size() < 2) ++lower;
  const Pose pose{narrow(road.center[lower % road.count] + 1e-3), 0};
  const auto poses = view_of<Pose>({pose, pose});
  const auto z = view_of<float>({0, 5});
  Course<Host> course(Host(), tracks, CourseOptions().cars(2).car_size(0.1F, 0.1F).opponents());
  Kokkos::deep_copy(course.altitudes(), z);
  course.reset(Host(), {}, poses);
  Host().fence();
  CHECK(course.surfaces()(1).height - course.surfaces()(0).height > 1.1F);
  CHECK(course.car_contacts()(0).contact.clear());

  const auto at = junk<Location>(2);
  ops::localize_at_height(Host(), tracks, poses, z, at);
  const auto wheels = view_of(std::vector<Vec2>(6, pose.position));
  const auto under = junk<Surface>(6);
  ops::surface(Host(), tracks, wheels, under, at);
  for (int car = 0; car < 2; ++car) {
    CHECK(bytes_in(under, 3 * car + 2, 1) == bytes_in(course.surfaces(), car, 1));
    CHECK(at(car).arclength == localize(track, pose, z(car)).arclength);
  }
  check_refused("hints has 4", [&] { ops::surface(Host(), tracks, wheels, under, junk<Location>(4)); });
  check_refused("z has 1", [&] { ops::localize_at_height(Host(), tracks, poses, junk<float>(1), at); });

  std::vector<BorderMark> marks(2000);
  marks.resize(mark_border(track, BorderSide::right, {1, 0.05F}, marks.data(), 2000));
  for (const BorderMark& mark : marks) {
    const Vec2 inside = mark.position + 1e-3F * detail::left_of(detail::facing(mark.heading));
    CHECK(std::abs(surface(track, inside, localize(track, {inside}, mark.z)).height - mark.z) < 1e-3F);
  }
}

TEST_CASE("terrain holds the road, lies under a bridge, and has no cliffs") {
  for (const int bridges : {0, 1}) {
    const HostTrackBatch tracks = generate<Host>(hilly("formula-student", "noise", bridges), 2);
    constexpr int width = 181;
    constexpr int height = 150;
    const HeightField<Kokkos::HostSpace> field(Host(), 2, width, height);
    {
      const FloatingPointTraps traps;
      field.bake(Host(), tracks, view_of<std::int32_t>({0, 1}));
      Host().fence();
    }
    CHECK(std::isnan(field.height(0, {0, 0})));
    const ReferenceHills road(tracks, 1);
    const Vec2 texel = field.frames()(1).texel;
    const auto node = [&](int x, int y) { return field.textures().texels()((height + y) * width + x); };
    int on_road = 0;
    double roughest = 0;
    for (int y = 1; y + 1 < height; ++y) {
      for (int x = 1; x + 1 < width; ++x) {
        const Vec2 point = field.to_world(1, {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
        double lowest = INFINITY;
        for (const int cell : road.cells_at(wide(point))) lowest = std::min(lowest, road.height(cell, wide(point)));
        if (std::isfinite(lowest)) {
          ++on_road;
          // Beside the lower road, the ground under the deck is that road's too.
          const double below = lowest - node(x, y);
          CHECK((std::abs(below) < 1e-4 || (bridges == 1 && below > 1)));
          if (bridges == 0) CHECK(std::abs(field.height(1, point) - lowest) < 1e-3);
        } else if (collide(TrackView(tracks, 1), point).clearance < -1.5F * std::max(texel.x, texel.y)) {
          const double mean = (node(x - 1, y) + node(x + 1, y) + node(x, y - 1) + node(x, y + 1)) / 4;
          roughest = std::max(roughest, std::abs(node(x, y) - mean));
        }
      }
    }
    CHECK(on_road > 1000);
    CHECK(roughest < 0.005 * texel.x);
  }
}

TEST_CASE("a course's terrain follows its tracks, and a stale one gives the road") {
  Course<Host> course(
      Host(), hilly("default"), 3,
      CourseOptions().race({VehicleModel::kinematic, 1, 0.01F, 1, 2, NewTrack::always}).terrain(24, 20));
  const HeightField<Kokkos::HostSpace> own(Host(), 3, 24, 20);
  course.generate(Host());
  own.bake(Host(), course.tracks());
  const std::string before = bytes_in(own.textures().texels());
  CHECK((bytes_in(course.terrain().textures().texels()) == before));
  for (int step = 0; step < 3; ++step) course.step(Host(), zeros<Action>(3));
  const auto points = view_of<Vec2>({{0, 0}, {0.1F, 0}, {0, 0.2F}});
  const auto heights = junk<float>(3);
  ops::terrain_height(Host(), own, points, heights);
  Host().fence();
  CHECK(heights(2) == surface(TrackView(course.tracks(), 2), points(2)).height);
  own.bake(Host(), course.tracks());
  CHECK((bytes_in(own.textures().texels()) != before));
  CHECK((bytes_in(course.terrain().textures().texels()) == bytes_in(own.textures().texels())));
  check_refused("the terrain's width",
                [] { Course<Host>(Host(), default_settings(), 1, CourseOptions().terrain(1, 9)); });
}
