// What a box meets on its way, and boxes against each other.

#include "support/box_reference.hpp"
#include "support/refusals.hpp"
#include "support/roads.hpp"
#include "support/spaces.hpp"
#include "support/traps.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

Box on_way(Pose from, Box to, double t) {
  const auto share = static_cast<float>(t);
  const auto turn = static_cast<float>(std::remainder(to.pose.heading - from.heading, 2 * M_PI));
  return {
      {from.position + share * (to.pose.position - from.position), from.heading + share * turn}, to.length, to.width};
}

// Compares a sweep with the least of gap(t) at many times. Returns whether it was a clear case of a touch.
template <class Gap>
bool check_sweep(const Contact& swept, double reach, Gap gap) {
  double least = INFINITY;
  for (int k = 0; k <= 100; ++k) least = std::min(least, gap(k / 100.0));
  CAPTURE(least, reach, swept.clearance);
  if (least < -0.005 * reach) REQUIRE(swept.clearance < 0);
  if (least > 0.01 * reach) REQUIRE(swept.clearance == FLT_MAX);
  if (swept.clearance < 0) REQUIRE(-swept.clearance <= 1.001 * reach);
  return least < -0.005 * reach && gap(1) > 0;
}

Box random_box(Draws& draws, float spread) {
  return {{{draws.between(-spread, spread), draws.between(-spread, spread)}, draws.between(-4, 4)},
          draws.between(0.2F, 1),
          draws.between(0.1F, 0.5F)};
}

}  // namespace

TEST_CASE("a box that passes through a wall on its way is caught, and no other") {
  const auto tracks = generate<Host>(default_settings().set("direction", "random"), 6);
  Draws draws(1);
  int jumps = 0;
  for (int env = 0; env < 6; ++env) {
    const TrackView track(tracks, env);
    const ReferenceRoad road(tracks, env);
    const FloatingPointTraps traps;
    for (int trial = 0; trial < 150; ++trial) {
      const float along = draws.between(0, track.length());
      const float size = trial % 4 == 0 ? 0 : 1;
      const Pose from = place(track, along, draws.between(-0.06F, 0.06F), draws.between(-3, 3));
      const Box to{place(track, along + draws.between(-0.8F, 0.8F), draws.between(-0.07F, 0.07F), draws.between(-3, 3)),
                   size * 0.06F, size * 0.03F};
      CAPTURE(env, trial);
      const Contact swept = sweep(track, from, to, localize(track, from));
      REQUIRE(sweep(track, from, to).clearance == swept.clearance);
      jumps += check_sweep(swept, detail::Move{from, to}.reach(),
                           [&](double t) { return double{collide(track, on_way(from, to, t)).clearance}; })
                   ? 1
                   : 0;
      if (swept.clearance < 0) REQUIRE(std::abs(road.clearance(wide(swept.nearest))) < 1e-6);
    }
  }
  CHECK(jumps > 100);
}

TEST_CASE("a box that passes through a disc or another box is caught, and no other") {
  Draws draws(2);
  int through_discs = 0;
  int through_boxes = 0;
  const FloatingPointTraps traps;
  for (int trial = 0; trial < 600; ++trial) {
    CAPTURE(trial);
    const Pose from = random_box(draws, 2).pose;
    const Box to = random_box(draws, 2);
    const double reach = detail::Move{from, to}.reach();
    const Disc disc{random_box(draws, 1).pose.position, draws.between(0.01F, 0.3F)};
    const auto to_disc = [&](double t) { return gap_between(corners_of(on_way(from, to, t)), disc); };
    if (to_disc(0) > 0) through_discs += check_sweep(sweep(from, to, disc), reach, to_disc) ? 1 : 0;

    const Pose other_from = random_box(draws, 2).pose;
    const Box other = random_box(draws, 2);
    const auto to_box = [&](double t) {
      return gap_between(corners_of(on_way(from, to, t)), corners_of(on_way(other_from, other, t)));
    };
    if (to_box(0) > 0)
      through_boxes +=
          check_sweep(sweep(from, to, other_from, other), reach + detail::Move{other_from, other}.reach(), to_box) ? 1
                                                                                                                   : 0;
  }
  CHECK((through_discs > 50 && through_boxes > 50));
  CHECK(sweep({}, {{}, 0.5F, 0.25F}, Disc{{1, 0}, 0.1F}).clearance == FLT_MAX);
  // Equal boxes, head on and exactly in line.
  CHECK(sweep({{-1, 0}, 0}, {{{1, 0}, 0}, 0.5F, 0.25F}, {{1, 0}, 0}, {{{-1, 0}, 0}, 0.5F, 0.25F}).clearance == -2.5F);
}

TEST_CASE("two boxes touch once one has moved along the normal by their clearance") {
  Draws draws(3);
  int overlaps = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    Box box = random_box(draws, 0.7F);
    const Box other = random_box(draws, 0.7F);
    if (trial % 5 == 0) box.pose.heading = other.pose.heading;
    const Contact contact = collide(box, other);
    CAPTURE(trial, contact.clearance);
    REQUIRE(std::abs(contact.clearance - gap_between(corners_of(box), corners_of(other))) < 1e-6);
    REQUIRE(distance_to(corners_of(other), wide(contact.nearest)) < 1e-6);
    box.pose.position = box.pose.position - contact.clearance * contact.normal;
    REQUIRE(std::abs(gap_between(corners_of(box), corners_of(other))) < 1e-5);
    overlaps += contact.clear() ? 0 : 1;
  }
  CHECK(overlaps > 500);
}

TEST_CASE("each car is tested against the others of its env, and sees them") {
  constexpr int cars = 32;
  const SharedTracks tracks(Host(), 3, 8);
  Draws draws(4);
  const auto boxes = zeros<Box>(std::size_t{3} * cars);
  for (int k = 0; k < 3 * cars; ++k) boxes(k) = k % 7 == 0 ? Box{{{NAN, NAN}, NAN}, 1, 1} : random_box(draws, 4);
  const auto out = junk<ObstacleContact>(boxes.size());
  const Lidar lidar{21, detail::two_pi, 3};
  const auto ranges = view_of(std::vector(boxes.size() * lidar.rays, lidar.range));
  ops::collide_cars(Device(), tracks, boxes, out);
  ops::occlude(Device(), tracks, boxes, {}, lidar, ranges);
  Kokkos::fence();
  for (int car = 0; car < 3 * cars; ++car) {
    REQUIRE(out(car).contact.ok() == (car % 7 != 0));
    if (car % 7 == 0) continue;
    double least = INFINITY;
    std::vector<double> expected(lidar.rays, lidar.range);
    for (int other = car / cars * cars; other < (car / cars + 1) * cars; ++other) {
      if (other == car || other % 7 == 0) continue;
      least = std::min(least, gap_between(corners_of(boxes(car)), corners_of(boxes(other))));
      for (int ray = 0; ray < lidar.rays; ++ray)
        expected[ray] = cast(corners_of(boxes(other)), wide(boxes(car).pose.position),
                             boxes(car).pose.heading + lidar.angle(static_cast<float>(ray)), expected[ray]);
    }
    REQUIRE(std::abs(out(car).contact.clearance - least) < 2e-6);
    REQUIRE(collide(boxes(car), boxes(car / cars * cars + out(car).obstacle)).clearance == out(car).contact.clearance);
    for (int ray = 0; ray < lidar.rays; ++ray) REQUIRE(std::abs(ranges(car * lidar.rays + ray) - expected[ray]) < 1e-4);
  }
  check_refused("out is left out", [&] { ops::collide_cars(Device(), tracks, boxes, {}); });
}

TEST_CASE("obstacles are on the road, and leave a passage however many are asked for") {
  constexpr int count = 150;
  const ObstacleRules rules{0.02F, 0.09F, 0.3F};
  const SharedTracks tracks = assorted_roads();
  const auto discs = junk<Disc>(static_cast<std::size_t>(tracks.num_envs()) * count);
  ops::place_obstacles(Device(), tracks, rules, discs);
  int placed = 0;
  for_each_car(tracks, count, [&](const ReferenceRoad& road, const TrackView& /*track*/, int k) {
    if (std::isnan(discs(k).radius)) return;
    ++placed;
    const Point center = wide(discs(k).center);
    REQUIRE(road.clearance(center) > rules.radius - 1e-6);
    REQUIRE(std::max(distance_to(road.left, center), distance_to(road.right, center)) >
            rules.radius + rules.passage - 1e-6);
    REQUIRE(std::abs(center - road.center[0]) > rules.radius + rules.start_gap - 1e-6);
    for (int other = k / count * count; other < k; ++other)
      REQUIRE(std::abs(center - wide(discs(other).center)) > 2 * rules.radius + rules.passage - 1e-6);
  });
  CHECK(placed > 20 * tracks.num_envs());
  check_refused("obstacles.radius is 0", [&] { ops::place_obstacles(Device(), tracks, {0}, discs); });
}
