#include <trackgen/course/drive.hpp>
#include <trackgen/exec/rollout.hpp>
#include <trackgen/query/batched.hpp>

#include "ops/per_env.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline constexpr int path_points = 400;

struct Car {
  Pose pose;  // of the rear axle
  float speed;
  float unit;
  Location at;
  Progress race;
  DriveOutcome outcome;
  int path_end;  // the path is a ring, with one point for each part of the lap
};

struct Paddock {
  IndexRows rows;
  Car* cars;
  Rows<float> speeds;
  Rows<PathPoint> paths;
  int num_paths;
};

KOKKOS_FORCEINLINE_FUNCTION Vec2 middle_of(const TrackView& track, int i) {
  return 0.5F * (track.left().points[i] + track.right().points[i]);
}

struct LineUpCar {
  Paddock paddock;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const auto env = static_cast<int>(index);
    const TrackView track(paddock.rows.tracks, env);
    Car car{place(track, 0),
            0,
            Bicycle::unit_for(track),
            {},
            {},
            track.ok() ? DriveOutcome::timed_out : DriveOutcome::no_track,
            0};

    if (track.ok()) car.pose.position = middle_of(track, 0);
    speed_profile(track, driver_limits(track), paddock.speeds.of(env));
    car.at = localize(track, car.pose);
    advance(track, car.at, 0, 1, car.race);
    paddock.cars[env] = car;
  }
};

struct DriveStep {
  Paddock paddock;
  int laps;
  float tightest_turn;  // the greatest curvature, times the wheelbase

  KOKKOS_FUNCTION bool operator()(int env) const {
    Car& car = paddock.cars[env];
    if (car.outcome == DriveOutcome::no_track) return false;
    const BorderSearch borders(paddock.rows, env);
    const TrackView& track = borders.track;
    if (env < paddock.num_paths) record(car, env);
    move(track, car, paddock.speeds.of(env));
    car.at = localize(track, car.pose, car.at);
    advance(track, car.at, Bicycle::dt, 1, car.race);
    const Pose body{car.pose.position + (Bicycle::wheelbase / 2 * car.unit) * facing(car.pose.heading),
                    car.pose.heading};
    if (!collide_exactly(borders, Box{body, Bicycle::length * car.unit, Bicycle::width * car.unit}, car.at).clear()) {
      car.outcome = DriveOutcome::crashed;
    } else if (car.race.laps >= laps) {
      car.outcome = DriveOutcome::finished;
    }
    return car.outcome == DriveOutcome::timed_out;
  }

  // Steers along the arc that meets the middle of the road some way ahead, at the profile's speed.
  KOKKOS_FORCEINLINE_FUNCTION void move(const TrackView& track, Car& car, const float* speeds) const {
    const Station target =
        track.station(car.at.arclength + Bicycle::least_look_ahead * car.unit + Bicycle::look_ahead_time * car.speed);
    const Vec2 seen =
        seen_along(facing(car.pose.heading),
                   target.mix(middle_of(track, target.segment), middle_of(track, target.next)) - car.pose.position);
    const float lock = tightest_turn / (Bicycle::wheelbase * car.unit);
    const float curvature = clamp(2 * seen.y / max(squared_length(seen), 1e-20F), -lock, lock);

    const Station here = track.station(car.at.arclength);
    car.speed =
        clamp(here.mix(speeds[here.segment], speeds[here.next]), car.speed - Bicycle::braking * car.unit * Bicycle::dt,
              car.speed + Bicycle::acceleration * car.unit * Bicycle::dt);
    const float run = car.speed * Bicycle::dt;
    car.pose = {car.pose.position + run * facing(car.pose.heading + run * curvature / 2),
                wrap_angle(car.pose.heading + run * curvature)};
  }

  KOKKOS_FORCEINLINE_FUNCTION void record(Car& car, int env) const {
    for (; static_cast<float>(car.path_end) <= car.race.distance * path_points; ++car.path_end)
      paddock.paths.of(env)[car.path_end % path_points] = {car.pose.position, car.speed};
  }
};

}  // namespace TRACKGEN_ISA

template <class ExecSpace>
std::vector<DriveResult> drive(const ExecSpace& exec, const Indexed& index, const DriveOptions& options) {
  using Memory = typename ExecSpace::memory_space;
  const Check check("trackgen::drive");
  check.between("laps", options.laps(), 1, 10000);
  check.between("max_steps", options.max_steps(), 1, INT_MAX);
  check.number("steering_lock", options.steering_lock(), 0, 1.5F);
  check.between("paths", options.paths(), 0, INT_MAX);

  const int envs = index.rows.tracks.num_envs;
  const int stride = index.rows.tracks.stride;
  const int num_paths = min(options.paths(), envs);
  const auto cars = filled_view<Memory>(exec, "trackgen::drive::cars", envs, Car{});
  const auto speeds = filled_view<Memory>(exec, "trackgen::drive::speeds", elements(envs, stride), 0.0F);
  const auto paths = filled_view<Memory>(exec, "trackgen::drive::paths", elements(num_paths, path_points), PathPoint{});
  const Paddock paddock{index.rows, cars.data(), {speeds.data(), stride}, {paths.data(), path_points}, num_paths};
  const Rollout<Memory> rollout(exec, envs);
  const Vec2 wheel = direction(options.steering_lock());
  detail::each_element(exec, check.call(), envs, LineUpCar{paddock});
  rollout.run(exec, DriveStep{paddock, options.laps(), wheel.y / wheel.x}, options.max_steps());
  exec.fence();

  const auto ended = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), cars);
  const auto ages = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), rollout.ages());
  const auto points = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), paths);
  std::vector<DriveResult> results(envs);
  for (int env = 0; env < envs; ++env) {
    const Car& car = ended(env);
    if (car.outcome == DriveOutcome::no_track) continue;
    results[env] = {car.outcome, car.race.laps, ages(env), car.race.best_lap_time, {}};
    for (int k = max(car.path_end - path_points, 0); k < car.path_end; ++k)
      results[env].path.push_back(points(elements(env, path_points) + k % path_points));
    if (env < num_paths) results[env].path.push_back({car.pose.position, car.speed});
  }
  return results;
}

#define TRACKGEN_INSTANTIATE(Space) \
  template std::vector<DriveResult> drive(const Space&, const Indexed&, const DriveOptions&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE)

}  // namespace trackgen::detail
