#include <trackgen/course/course.hpp>
#include <trackgen/course/drive.hpp>

#include "ops/per_env.hpp"

#include <algorithm>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline constexpr int path_points = 400;

// Sizes each env's car to its road, and stands it in the middle of that.
struct FitCar {
  TrackRows tracks;
  float lock;
  Vehicle* vehicles;
  float* gravities;
  Pose* poses;

  KOKKOS_FUNCTION void operator()(std::int64_t env) const {
    const TrackView track(tracks, static_cast<int>(env));
    if (!track.ok()) return;
    const float unit = Bicycle::unit_for(track);
    gravities[env] = gravity_for(unit);
    Vehicle& car = vehicles[env];
    car.length = Bicycle::length * unit;
    car.width = Bicycle::width * unit;
    car.lf = car.lr = Bicycle::wheelbase / 2 * unit;
    car.mu = Bicycle::cornering * unit / gravity;
    car.a_max = Bicycle::braking * unit;
    car.v_max = car.v_switch = Bicycle::top_speed * unit;
    car.s_min = -lock;
    car.s_max = lock;
    car.sv_min = -1e3F;
    car.sv_max = 1e3F;
    poses[env] = {0.5F * (track.left().points[0] + track.right().points[0]), place(track, 0).heading};
  }
};

// A path is a ring, with one point for each part of the lap.
struct RecordPath {
  const Pose* poses;
  const CarState* states;
  const Progress* progress;
  Rows<PathPoint> paths;
  int* ends;

  KOKKOS_FUNCTION void operator()(std::int64_t env) const {
    for (int& end = ends[env]; static_cast<float>(end) <= progress[env].distance * path_points; ++end)
      paths.of(static_cast<int>(env))[end % path_points] = {poses[env].position, states[env].speed};
  }
};

}  // namespace TRACKGEN_ISA

template <class ExecSpace>
std::vector<DriveResult> drive_each(const ExecSpace& exec, const TrackBatch<typename ExecSpace::memory_space>& tracks,
                                    const DriveOptions& options) {
  using Memory = typename ExecSpace::memory_space;
  const Check check("trackgen::drive");
  check.between("laps", options.laps(), 1, 10000);
  check.between("max_steps", options.max_steps(), 1, INT_MAX);
  check.number("steering_lock", options.steering_lock(), 0, 1.5F);
  check.between("paths", options.paths(), 0, INT_MAX);

  const int envs = tracks.num_envs();
  const RaceRules rules{VehicleModel::kinematic, /*substeps=*/1, Bicycle::dt,   options.laps(), options.max_steps(),
                        NewTrack::never,         Autoreset::off, /*drivers=*/1, /*pace=*/1};
  CourseOptions race = CourseOptions().race(rules);
  LineOptions roomy;
  roomy.relative_margin = 1.5F * Bicycle::width;
  if (options.follow_line()) race.racing_line(roomy, /*for_vehicle=*/false);
  Course<ExecSpace> course(exec, tracks, race);
  if (options.follow_line()) course.lines().update(exec);
  const CourseRef ref = course.ref();
  each_element(exec, check.call(), envs,
               FitCar{TrackRows(tracks), options.steering_lock(), course.vehicles().data(),
                      Access::inner(ref).gravities, course.poses().data()});
  course.reset(exec, {}, course.poses());

  const int num_paths = min(options.paths(), envs);
  const auto paths = filled_view<Memory>(exec, "trackgen::drive::paths", elements(num_paths, path_points), PathPoint{});
  const auto ends = filled_view<Memory>(exec, "trackgen::drive::ends", num_paths, 0);
  const RecordPath record{course.poses().data(),
                          course.states().data(),
                          course.progress().data(),
                          {paths.data(), path_points},
                          ends.data()};
  const auto on_host = [&](const auto& view) {
    std::vector<std::remove_const_t<std::remove_pointer_t<decltype(view.data())>>> copy(view.size());
    copy_bytes<Kokkos::HostSpace, Memory>(exec, copy.data(), view.data(), copy.size() * sizeof copy[0]);
    exec.fence();
    return copy;
  };
  std::vector<Outcome> outcomes(envs);
  for (int steps = 0;
       steps < options.max_steps() && std::count(outcomes.begin(), outcomes.end(), Outcome::racing) > 0;) {
    // Asking whether any car still races waits for the device.
    for (int k = 0; k < 64 && steps < options.max_steps(); ++k, ++steps) {
      each_element(exec, check.call(), num_paths, record);
      course.step(exec, ViewOf<const Action>());
    }
    outcomes = on_host(course.outcomes());
  }

  const auto races = on_host(course.progress());
  const auto steps = on_host(course.steps());
  const auto poses = on_host(course.poses());
  const auto states = on_host(course.states());
  const auto points = on_host(paths);
  const auto path_ends = on_host(ends);
  const RacingLines<ExecSpace> lines(exec, tracks);
  lines.update(exec);
  const auto pars = on_host(lines.results());
  std::vector<DriveResult> results(envs);
  for (int env = 0; env < envs; ++env) {
    if (outcomes[env] == Outcome::bad_input) continue;
    const DriveOutcome outcome = outcomes[env] == Outcome::racing ? DriveOutcome::timed_out
                                 : is_crash(outcomes[env])        ? DriveOutcome::crashed
                                                                  : DriveOutcome::finished;
    results[env] = {
        outcome, races[env].laps, steps[env], races[env].best_lap_time, {}, pars[env].ok() ? pars[env].lap_time : 0};
    if (env >= num_paths) continue;
    for (int k = max(path_ends[env] - path_points, 0); k < path_ends[env]; ++k)
      results[env].path.push_back(points[elements(env, path_points) + k % path_points]);
    results[env].path.push_back({poses[env].position, states[env].speed});
  }
  return results;
}

#define TRACKGEN_INSTANTIATE_DRIVE(Space)                                                            \
  template std::vector<DriveResult> drive_each(const Space&, const TrackBatch<Space::memory_space>&, \
                                               const DriveOptions&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_DRIVE)

}  // namespace trackgen::detail
