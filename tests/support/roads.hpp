#pragma once

// Tracks for the queries' tests, in memory that the tests and every execution space can use.

#include <trackgen/racing.hpp>

#include "draws.hpp"
#include "road_reference.hpp"

#include <catch2/catch_test_macros.hpp>

namespace trackgen::test {

using SharedTracks = TrackBatch<SharedSpace>;

// Widths are left as x, and right as y.
inline void lay_road(const SharedTracks& tracks, int env, const std::vector<Vec2>& center,
                     const std::vector<Vec2>& widths) {
  const int count = static_cast<int>(center.size());
  double length = 0;
  float longest = 0;
  for (int i = 0; i < count; ++i) {
    const std::size_t k = tracks.first_point(env) + i;
    const Vec2 before = center[(i + count - 1) % count];
    const Vec2 after = center[(i + 1) % count];
    const Vec2 to_left = detail::left_of(detail::unit(after - before));
    tracks.center()(k) = center[i];
    tracks.left()(k) = center[i] + widths[i % widths.size()].x * to_left;
    tracks.right()(k) = center[i] - widths[i % widths.size()].y * to_left;
    tracks.curvature()(k) = detail::menger_curvature(before, center[i], after);
    tracks.arclength()(k) = static_cast<float>(length);
    length += std::abs(wide(after) - wide(center[i]));
    longest = std::max(longest, detail::length(after - center[i]));
  }
  detail::TrackRows(tracks).longest_run[env] = longest;
  tracks.count()(env) = count;
  tracks.length()(env) = static_cast<float>(length);
  tracks.status()(env) = TrackStatus::valid;
}

inline SharedTracks one_road(const std::vector<Vec2>& center, float half_width) {
  SharedTracks tracks(Host(), 1, static_cast<int>(center.size()));
  Kokkos::fence();
  lay_road(tracks, 0, center, {{half_width, half_width}});
  return tracks;
}

// point(angle), around a whole turn.
template <class Curve>
std::vector<Vec2> sampled(int count, Curve point) {
  std::vector<Vec2> points(count);
  for (int i = 0; i < count; ++i) points[i] = point(detail::two_pi * static_cast<float>(i) / static_cast<float>(count));
  return points;
}

inline SharedTracks ring(int count) { return one_road(sampled(count, detail::direction<float>), 0.1F); }

// Two of each generator's, and then unevenly spaced loops of 3 to 33 points whose widths vary.
inline SharedTracks assorted_roads() {
  const std::vector<int> sizes{3, 4, 7, 15, 16, 17, 32, 33};
  const std::vector<std::string> generators = quick_generators();
  SharedTracks tracks(Host(), static_cast<int>(2 * generators.size() + sizes.size()), 400);
  Kokkos::fence();
  int env = 0;
  for (const std::string& generator : generators) {
    const auto made = generate<Host>(settings_for(generator).set("direction", "random"), 2);
    for (int k = 0; k < 2; ++k) lay_road(tracks, env++, row(made, made.center(), k), {{0.09F, 0.09F}});
  }
  Draws draws(1);
  for (const int size : sizes) {
    std::vector<Vec2> widths(size);
    for (Vec2& width : widths) width = {draws.between(0.05F, 0.1F), draws.between(0.05F, 0.2F)};
    const float jitter = 2 / static_cast<float>(size);
    lay_road(tracks, env++,
             sampled(size, [&](float angle) { return detail::direction(angle + draws.between(0, jitter)); }), widths);
  }
  return tracks;
}

// For each env in turn: on vertices and segments of all three lines, near the road, and anywhere.
inline SharedView<Pose> assorted_poses(const SharedTracks& tracks, int per_env) {
  Draws draws(2);
  auto poses = zeros<Pose>(static_cast<std::size_t>(tracks.num_envs()) * per_env);
  for (int car = 0; car < static_cast<int>(poses.size()); ++car) {
    const TrackView track(tracks, car / per_env);
    const TrackView::Polygon lines[] = {track.center(), track.left(), track.right()};
    const int kind = car % 8;
    const auto line = lines[kind < 3 ? draws.below(3) : 0];
    const int i = draws.below(track.count());
    const float spread = kind < 3 ? 0 : kind < 7 ? 0.12F : 2;
    poses(car) = {line.at(i) + (kind < 2 ? 0 : draws.between(0, 1)) * line.edge(i) +
                      spread * Vec2{draws.between(-1, 1), draws.between(-1, 1)},
                  draws.between(-7, 7)};
  }
  return poses;
}

// check(road, track, car) for each car, once the work is done.
template <class Check>
void for_each_car(const SharedTracks& tracks, int per_env, Check check) {
  const HostTrackBatch copy = snapshot(tracks);
  for (int env = 0; env < tracks.num_envs(); ++env) {
    const ReferenceRoad road(copy, env);
    for (int car = env * per_env; car < (env + 1) * per_env; ++car) {
      CAPTURE(env, car);
      check(road, TrackView(tracks, env), car);
    }
  }
}

}  // namespace trackgen::test
