// Collision and lidar, against float64.

#include "support/box_reference.hpp"
#include "support/roads.hpp"
#include "support/spaces.hpp"
#include "support/traps.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

SharedView<Box> boxes_at(const SharedView<Pose>& poses, float longest) {
  Draws draws(4);
  auto boxes = zeros<Box>(poses.size());
  for (std::size_t car = 0; car < poses.size(); ++car)
    boxes(car) = {poses(car), draws.between(0.01F, car % 10 == 0 ? longest : 0.12F), draws.between(0.01F, 0.06F)};
  return boxes;
}

}  // namespace

TEST_CASE("points and discs collide as in float64") {
  const SharedTracks tracks = assorted_roads();
  const auto poses = assorted_poses(tracks, 200);
  const auto discs = zeros<Disc>(poses.size());
  for (std::size_t car = 0; car < poses.size(); ++car) discs(car) = {poses(car).position, 0.03F};
  const auto contacts = junk<Contact>(poses.size());
  {
    const FloatingPointTraps traps;
    ops::collide(Device(), tracks, discs, contacts);
  }
  for_each_car(tracks, 200, [&](const ReferenceRoad& road, const TrackView& track, int car) {
    const Vec2 point = poses(car).position;
    const double exact = road.clearance(wide(point));
    const Contact contact = collide(track, point);
    REQUIRE(std::abs(contact.clearance - exact) < 1e-6);
    REQUIRE(contacts(car).clearance == contact.clearance - 0.03F);
    REQUIRE(std::abs(road.clearance(wide(contact.nearest))) < 1e-6);
    REQUIRE(std::abs(std::abs(wide(contact.normal)) - 1) < 1e-6);
    REQUIRE(std::abs(wide(contact.nearest) + exact * wide(contact.normal) - wide(point)) <
            1e-3 * std::abs(exact) + 2e-6);
  });
}

TEST_CASE("a border's own vertices are on the road") {
  const SharedTracks tracks = assorted_roads();
  for_each_car(tracks, 1, [](const ReferenceRoad& road, const TrackView& track, int /*car*/) {
    for (int i = 0; i < track.count(); ++i) {
      for (const Vec2 vertex : {track.left().at(i), track.right().at(i)}) {
        const Contact contact = collide(track, vertex);
        REQUIRE((contact.clear() && contact.clearance == 0 && collide(track, Box{{vertex, 1}, 0, 0}).clear()));
        REQUIRE(dot(wide(contact.normal), road.center[i] - wide(vertex)) > 0);
      }
    }
  });
}

TEST_CASE("boxes collide as in float64") {
  const SharedTracks tracks = assorted_roads();
  const auto boxes = boxes_at(assorted_poses(tracks, 200), 1);
  const auto contacts = junk<Contact>(boxes.size());
  {
    const FloatingPointTraps traps;
    ops::collide(Device(), tracks, boxes, contacts);
  }
  int clear = 0;
  int corners_on_road = 0;
  for_each_car(tracks, 200, [&](const ReferenceRoad& road, const TrackView& /*track*/, int car) {
    const Contact contact = contacts(car);
    const Polygon corners = corners_of(boxes(car));
    REQUIRE(std::abs(contact.clearance - clearance_of(road, boxes(car))) < 2e-6);
    REQUIRE(std::abs(road.clearance(wide(contact.nearest))) < 1e-6);
    REQUIRE(std::abs(std::abs(wide(contact.normal)) - 1) < 1e-6);
    if (contact.clear()) {
      ++clear;
      REQUIRE(distance_to(corners, wide(contact.nearest + contact.clearance * contact.normal)) < 2e-5);
    } else if (std::all_of(corners.begin(), corners.end(), [&](Point p) { return road.clearance(p) > 0; })) {
      ++corners_on_road;
    }
  });
  CHECK(clear > 500);
  CHECK(corners_on_road > 0);
}

TEST_CASE("a hint or an index changes no byte of a plain scan, and nor does one that is out of date") {
  const SharedTracks tracks = assorted_roads();
  const BorderIndex<SharedSpace> index(Device(), tracks);
  Kokkos::fence();
  const auto dense = generate<Host>(default_settings().set("spacing", 0.02), 2);
  for (int env = 0; env < 2; ++env) lay_road(tracks, env, row(dense, dense.center(), env), {{0.09F, 0.05F}});
  const auto mask = zeros<int>(tracks.num_envs());
  mask(1) = 1;
  index.update(Device(), mask);

  const auto boxes = boxes_at(assorted_poses(tracks, 400), 1);
  const auto indexed = junk<Contact>(boxes.size());
  const auto scanned = junk<Contact>(boxes.size());
  const auto at = junk<Location>(boxes.size());
  const FloatingPointTraps traps;
  ops::collide(Device(), index, boxes, indexed);
  for_each_car(tracks, 400, [&](const ReferenceRoad& /*road*/, const TrackView& track, int car) {
    scanned(car) = detail::contact_with<float>(detail::BorderSearch(track), boxes(car));
    at(car) = localize(track, boxes(car).pose);
    REQUIRE(collide(track, boxes(car), at(car)).clearance == scanned(car).clearance);
  });
  CHECK((bytes_in(indexed) == bytes_in(scanned)));
  ops::collide(Device(), tracks, boxes, indexed, {}, at);
  CHECK((bytes_in(indexed) == bytes_in(scanned)));
  for_each_car(tracks, 400, [&](const ReferenceRoad& /*road*/, const TrackView& track, int car) {
    indexed(car) = collide(index, car / 400, boxes(car).pose.position);
    scanned(car) = collide(track, boxes(car).pose.position);
  });
  CHECK((bytes_in(indexed) == bytes_in(scanned)));
}

TEST_CASE("the search from a car's location ends on a short, wide loop, whose cuts are all near") {
  for (int count = 5; count < 40; ++count) {
    const SharedTracks tracks = one_road(sampled(count, detail::direction<float>), 0.95F);
    const TrackView track(tracks, 0);
    const FloatingPointTraps traps;
    for (int k = 0; k < 3 * count; ++k) {
      const Box box{place(track, track.length() * static_cast<float>(k) / static_cast<float>(3 * count), 0.1F), 0.8F,
                    0.1F};
      REQUIRE(collide(track, box, localize(track, box.pose)).clearance ==
              detail::contact_with<float>(detail::BorderSearch(track), box).clearance);
    }
  }
}

TEST_CASE("collision by the distance field is right to a texel, and beyond the field too") {
  const SharedTracks tracks = assorted_roads();
  const DistanceField<SharedSpace> field(Device(), tracks.num_envs(), 200, 200);
  field.bake(Device(), tracks);
  const auto boxes = boxes_at(assorted_poses(tracks, 100), 0.3F);
  const auto contacts = junk<Contact>(boxes.size());
  ops::collide(Device(), field, boxes, contacts);
  for_each_car(tracks, 100, [&](const ReferenceRoad& road, const TrackView& track, int car) {
    const float texel = detail::length(field.frames()(car / 100).texel);
    const Vec2 point = boxes(car).pose.position;
    const Contact exact = collide(track, Disc{point, 0.02F});
    const Contact baked = collide(field, car / 100, Disc{point, 0.02F});
    const float tolerance = texel / 2 + (exact.clearance < -0.05F ? -0.5F * exact.clearance : 0);
    REQUIRE(std::abs(baked.clearance - exact.clearance) < tolerance);
    if (std::abs(exact.clearance) < 0.01F) REQUIRE(dot(baked.normal, exact.normal) > 0.8F);
    const double box = clearance_of(road, boxes(car));
    REQUIRE((box > -texel ? std::abs(contacts(car).clearance - box) < texel : contacts(car).clearance < texel));
  });
}

TEST_CASE("boxes meet obstacles as in float64") {
  constexpr int envs = 50;
  Draws draws(5);
  const auto boxes = zeros<Box>(std::size_t{envs} * 4);
  const auto discs = zeros<Disc>(std::size_t{envs} * 9);
  const auto point = [&] { return Vec2{draws.between(-2, 2), draws.between(-2, 2)}; };
  for (int k = 0; k < envs * 4; ++k)
    boxes(k) = {{point(), draws.between(-4, 4)}, draws.between(0, 2), draws.between(0, 1)};
  for (int k = 0; k < envs * 9; ++k) discs(k) = {point(), k % 4 == 0 || k < 9 ? NAN : draws.between(0, 0.4F)};
  const auto out = junk<ObstacleContact>(boxes.size());
  ops::collide_obstacles(Device(), envs, boxes, discs, out);
  Kokkos::fence();
  CHECK((out(0).obstacle == -1 && out(0).contact.clear()));
  for (int car = 4; car < envs * 4; ++car) {
    const auto clearance = [&](Box box, int k) { return gap_between(corners_of(box), discs(car / 4 * 9 + k)); };
    const Contact contact = out(car).contact;
    for (int k = 0; k < 9; ++k) REQUIRE_FALSE(clearance(boxes(car), k) < contact.clearance - 2e-6);
    REQUIRE(std::abs(clearance(boxes(car), out(car).obstacle) - contact.clearance) < 2e-6);
    Box touching = boxes(car);
    touching.pose.position = touching.pose.position - contact.clearance * contact.normal;
    REQUIRE(std::abs(clearance(touching, out(car).obstacle)) < 1e-5);
    REQUIRE(distance_to(corners_of(touching), wide(contact.nearest)) < 1e-5);
  }
}

TEST_CASE("lidar agrees with float64, and bit for bit with a loop over all segments") {
  const SharedTracks tracks = assorted_roads();
  const auto poses = assorted_poses(tracks, 8);
  for (const Lidar lidar : {Lidar{1, 1, 9}, Lidar{2, detail::two_pi, FLT_MAX}, Lidar{37, 0.01F, 0.3F},
                            Lidar{150, detail::two_pi, 1}, Lidar{270}}) {
    const auto ranges = junk<float>(poses.size() * lidar.rays);
    {
      const FloatingPointTraps traps;
      ops::scan(Device(), tracks, poses, lidar, ranges);
    }
    for_each_car(tracks, 8, [&](const ReferenceRoad& road, const TrackView& track, int car) {
      const Point from = wide(poses(car).position);
      const detail::BoxFrame frame(Box{poses(car), 0, 0});
      for (int ray = 0; ray < lidar.rays; ++ray) {
        const float range = ranges(car * lidar.rays + ray);
        float plain = lidar.range;
        for (const auto border : {track.left(), track.right()}) {
          for (int i = 0; i < border.size; ++i)
            plain = detail::hit(detail::direction(lidar.angle(static_cast<float>(ray))), frame.local(border.at(i)),
                                frame.local(border.at(i + 1)), plain);
        }
        CAPTURE(lidar.rays, ray);
        REQUIRE(range == plain);
        if (std::abs(road.clearance(from)) < 1e-4) continue;
        const double angle =
            poses(car).heading + (lidar.rays > 1 ? lidar.field_of_view * (ray / (lidar.rays - 1.0) - 0.5) : 0);
        const auto [lo, hi] =
            std::minmax({cast(road, from, angle - 1e-5, lidar.range), cast(road, from, angle + 1e-5, lidar.range)});
        REQUIRE((range >= lo - 1e-5 && range <= hi + 1e-5));
      }
    });
  }
}

TEST_CASE("no ray slips through a vertex") {
  const SharedTracks tracks = ring(64);
  const TrackView track(tracks, 0);
  Draws draws(6);
  for (int k = 0; k < 20000; ++k) {
    // From the middle, every vertex of the inner border is in sight.
    const Vec2 from = k % 2 == 0 ? Vec2{0, 0} : Vec2{draws.between(-0.5F, 0.5F), draws.between(-0.5F, 0.5F)};
    const Vec2 to_vertex = track.left().at(draws.below(64)) - from;
    float range = 0;
    scan(track, {from, std::atan2(to_vertex.y, to_vertex.x)}, {1}, &range);
    REQUIRE(std::abs(range - detail::length(to_vertex)) < 1e-5F);
  }
}
