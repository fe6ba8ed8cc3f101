// Rays, contacts and overlaps on whole circuits, against float64. For a longer run, TRACKGEN_TEST_POSES is the number
// of poses, and TRACKGEN_TEST_TRACKS a track file to use.

#include <trackgen/io/track_file.hpp>

#include "support/box_reference.hpp"
#include "support/roads.hpp"

#include <cstdlib>

using namespace trackgen;
using namespace trackgen::test;

namespace {

// Those of a branch are within a tenth of a lap of its segment.
template <class Visit>
void for_walls_that_count(const ReferenceRoad& road, bool own_branch, int segment, Visit visit) {
  if (!own_branch) return for_each_border_segment(road, visit);
  const auto count = static_cast<int>(road.left.size());
  for (int k = segment + count - count / 10; k < segment + count + count / 10; ++k) {
    for (const Polygon* border : {&road.left, &road.right}) visit((*border)[k % count], (*border)[(k + 1) % count]);
  }
}

void check_random_poses(const HostTrackBatch& tracks, int poses) {
  Draws draws(9);
  for (int env = 0; env < tracks.num_envs(); ++env) {
    const TrackView track(tracks, env);
    REQUIRE(track.ok());
    const ReferenceRoad road(tracks, env);
    double farthest = 0;
    for (const Point p : road.left) farthest = std::max(farthest, std::abs(p));
    const double rounding = 1e-6 * farthest;
    for (int k = 0; k < poses / tracks.num_envs(); ++k) {
      const float along = draws.between(0, 1) * track.length();
      const int near = track.segment_at(track.wrap(along));
      const float w = std::min(track.left_width(near), track.right_width(near));
      const float spread = track.crosses() ? 0.9F : k % 8 == 0 ? 4 : 1.1F;
      const Box box{place(track, along, draws.between(-spread, spread) * w, draws.between(-4, 4)),
                    draws.between(0.1F, 1) * w, draws.between(0.1F, 0.5F) * w};
      const Location at = localize(track, box.pose, localize(track, place(track, along)));
      const Polygon corners = corners_of(box);
      CAPTURE(env, k);

      const float clearance = collide(track, box, at).clearance;
      double to_walls = INFINITY;
      for_walls_that_count(road, track.crosses(), at.segment, [&](Point a, Point b) {
        if (distance_to_segment(wide(box.pose.position), a, b) < std::max(to_walls, 0.0) + w)
          to_walls = std::min(to_walls, gap_between(corners, a, b));
      });
      if (track.crosses()) {
        REQUIRE((to_walls > 0 ? std::abs(clearance - to_walls) < rounding : clearance < rounding));
      } else {
        for (const Point corner : corners) to_walls = std::min(to_walls, road.clearance(corner));
        REQUIRE(std::abs(clearance - to_walls) < rounding);
      }

      const auto nearby = [&] { return box.pose.position + w * Vec2{draws.between(-1, 1), draws.between(-1, 1)}; };
      const Box other{{nearby(), draws.between(-4, 4)}, draws.between(0.1F, 1) * w, draws.between(0.1F, 0.5F) * w};
      const Disc disc{nearby(), draws.between(0.05F, 0.3F) * w};
      REQUIRE(std::abs(collide(box, other).clearance - gap_between(corners, corners_of(other))) < rounding);
      REQUIRE(std::abs(collide(box, disc).clearance - gap_between(corners, disc)) < rounding);

      const Point eye = wide(box.pose.position);
      const Lidar lidar{9, draws.between(0.5F, 6.28F), 27 * w};
      float ranges[9];
      scan(track, box.pose, lidar, ranges, at);
      occlude(box.pose, lidar, other, ranges);
      occlude(box.pose, lidar, disc, ranges);
      const bool on_branch = track.crosses() && collide(track, box.pose.position, at).clear();
      const auto exact = [&](double angle) {
        double range = cast(disc, eye, angle, cast(corners_of(other), eye, angle, lidar.range));
        const Point ray = std::polar(1.0, angle);
        for_walls_that_count(road, on_branch, at.segment,
                             [&](Point a, Point b) { range = cast(a, b, eye, ray, range); });
        return range;
      };
      for (int ray = 0; ray < lidar.rays; ++ray) {
        const double angle = box.pose.heading + lidar.field_of_view * (ray / 8.0 - 0.5);
        if (std::abs(ranges[ray] - exact(angle)) < 1e-5 * w + rounding) continue;
        // A ray that grazes something is as good as one that is turned by a rounding error.
        const auto [lo, hi] = std::minmax({exact(angle - 1e-5), exact(angle), exact(angle + 1e-5)});
        const double nearest = std::min({std::abs(road.clearance(eye)), distance_to(corners_of(other), eye),
                                         std::abs(std::abs(eye - wide(disc.center)) - disc.radius)});
        CAPTURE(ray, ranges[ray], lo, hi, nearest);
        REQUIRE(((ranges[ray] > lo - rounding && ranges[ray] < hi + rounding) || nearest < rounding));
      }
    }
  }
}

}  // namespace

TEST_CASE("rays, contacts and overlaps agree with float64 at random poses") {
  const char* const poses = std::getenv("TRACKGEN_TEST_POSES");
  const int count = poses != nullptr ? std::stoi(poses) : 400;
  if (const char* file = std::getenv("TRACKGEN_TEST_TRACKS")) return check_random_poses(read_batch(file), count);
  for (const char* preset : {"default", "f1tenth", "formula-student"}) {
    Settings settings = default_settings();
    apply_preset(settings, preset);
    check_random_poses(generate<Host>(settings, 4), count);
  }
}

TEST_CASE("a road whose pieces are not all convex is answered exactly") {
  // The left border doubles back on itself at each of its steps, so that it reaches into the pieces before it.
  const SharedTracks plain = ring(120);
  const HostTrackBatch source = snapshot(plain);
  for (int i = 0; i < 120; i += 12) {
    source.left()(i + 6) = 0.985F * source.center()(i);
    source.left()(i + 7) = 0.99F * source.center()(i + 7);
  }
  const HostTrackBatch twisted = batch_of({track_of(source, 0)});
  REQUIRE(TrackView(twisted, 0).is_twisted());
  REQUIRE_FALSE(TrackView(batch_of({track_of(snapshot(plain), 0)}), 0).is_twisted());
  check_random_poses(twisted, 1500);
}
