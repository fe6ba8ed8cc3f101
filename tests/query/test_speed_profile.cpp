#include "support/spaces.hpp"
#include "support/stadium.hpp"
#include "support/traps.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

// By a point's curvature, and by the widest arc that rounds its corner within the road.
double least_radius(const ReferenceRoad& road, const TrackView& track, int i) {
  const double turn =
      std::arg((road.center[track.next(i)] - road.center[i]) / (road.center[i] - road.center[track.previous(i)]));
  const double room = (double{track.left_width(i)} + track.right_width(i)) / 2;
  return std::min(1 / std::abs(double{track.curvature(i)}), room / (1 / std::cos(turn / 2) - 1));
}

// The time at the speeds of speed_at(), which must keep to the limits on the way.
double time_in_small_steps(const TrackView& track, SpeedLimits limits, const float* speeds) {
  constexpr int steps = 4000;
  const double step = double{track.length()} / steps;
  const auto speed = [&](double k) { return double{speed_at(track, limits, speeds, static_cast<float>(k * step))}; };
  double time = 0;
  double fastest = 0;
  double throttle = 0;
  double brakes = 0;
  for (int k = 0; k < steps; ++k) {
    const double acceleration = (speed(k + 1) * speed(k + 1) - speed(k) * speed(k)) / (2 * step);
    throttle = std::max(throttle, acceleration);
    brakes = std::max(brakes, -acceleration);
    fastest = std::max(fastest, speed(k));
    time += step / speed(k + 0.5);
  }
  CHECK(fastest <= limits.top_speed);
  CHECK(throttle < 1.002 * limits.acceleration);
  CHECK(brakes < 1.002 * limits.braking);
  return time;
}

float lap_time_of(const SharedTracks& tracks, SpeedLimits limits) {
  std::vector<float> speeds(tracks.stride());
  return speed_profile({tracks, 0}, limits, speeds.data());
}

}  // namespace

TEST_CASE("a speed profile is the fastest that meets every limit") {
  const SharedTracks tracks = assorted_roads();
  const SpeedLimits limits{2, 0.7F, 3, 1.3F};
  const auto speeds = junk<float>(tracks.center().size());
  const auto times = junk<float>(tracks.num_envs());
  ops::speed_profile(Device(), tracks, limits, speeds, times);
  for_each_car(tracks, 1, [&](const ReferenceRoad& road, const TrackView& track, int env) {
    const int count = track.count();
    std::vector<double> exact(count, limits.top_speed);
    for (int j = 0; j < count; ++j) {
      const double square = limits.lateral * least_radius(road, track, j);
      for (int i = 0; i < count; ++i) {
        const double since = std::fmod(double{track.start_of(i)} - track.start_of(j) + track.length(), track.length());
        exact[i] = std::min({exact[i], std::sqrt(square + 2 * limits.acceleration * since),
                             std::sqrt(square + 2 * limits.braking * (track.length() - since))});
      }
    }
    const float* own = &speeds(tracks.first_point(env));
    for (int i = 0; i < count; ++i) {
      REQUIRE(std::abs(own[i] - exact[i]) < 1e-5);
      REQUIRE(speed_at(track, limits, own, track.start_of(i)) == own[i]);
    }
    CHECK(std::abs(times(env) - time_in_small_steps(track, limits, own)) < 1e-4);
    CHECK(std::isnan(own[count]));
  });
}

TEST_CASE("a straight is as fast without inner points as with them") {
  // The top speed is reached, is out of reach, and is the only limit. The last car is slow in corners alone.
  for (const SpeedLimits limits :
       {SpeedLimits{15, 7.5F, 15, 75}, {15, 7.5F, 15, 500}, {15, 7.5F, 15, 9}, {2, 9, 4, 90}}) {
    for (const int parts : {1, 2, 3, 7, 30}) {
      CAPTURE(limits.lateral, limits.top_speed, parts);
      const SharedTracks tracks = stadium(800, parts);
      std::vector<float> speeds(tracks.stride());
      const FloatingPointTraps traps;
      const float time = speed_profile({tracks, 0}, limits, speeds.data());
      CHECK(std::abs(time / lap_time_of(stadium(800, 100), limits) - 1) < 1e-3);
      CHECK(std::abs(time / time_in_small_steps({tracks, 0}, limits, speeds.data()) - 1) < 1e-4);
    }
  }
}

TEST_CASE("a bend gains no speed between its points, and a sharp corner between straights is slow") {
  const SpeedLimits limits{4, 50, 50, 100};
  std::vector<float> speeds(40);
  const SharedTracks round = ring(40);
  CHECK(std::abs(speed_profile({round, 0}, limits, speeds.data()) - round.length()(0) / 2) < 1e-4);
  CHECK(std::abs(speed_at({round, 0}, limits, speeds.data(), round.length()(0) * (3 + 1.0F / 80)) - 2) < 1e-4);

  const SharedTracks box = one_road({{0, 0}, {900, 0}, {900, 900}, {0, 900}}, 5);
  speed_profile({box, 0}, limits, speeds.data());
  CHECK(std::abs(speeds[1] - std::sqrt(4 * 5 / (std::sqrt(2.0) - 1))) < 1e-3);
  CHECK(speed_at({box, 0}, limits, speeds.data(), -450) == 100);

  const FloatingPointTraps traps;
  CHECK(std::isnan(speed_at({box, 0}, limits, speeds.data(), NAN)));
  CHECK(std::isnan(speed_at({}, limits, nullptr, 1)));
}
