#pragma once

#include <trackgen/detail/course/driver.hpp>

namespace trackgen {

/// A course as a kernel captures it, from Course::ref(). It does not keep the course alive.
class CourseRef {
 public:
  KOKKOS_FORCEINLINE_FUNCTION int num_envs() const { return rows_.tracks().num_envs; }

 private:
  friend struct detail::Access;

  explicit CourseRef(const detail::CourseRows& rows) : rows_(rows) {}
  KOKKOS_FORCEINLINE_FUNCTION const detail::CourseRows& inner() const { return rows_; }

  detail::CourseRows rows_;
};

inline namespace TRACKGEN_ISA {

/// All that a course knows of one env. Make it inside your kernel, from a CourseRef that outlives it. Cars count from 0
/// within the env. Ask only for what the course's options give it.
class CourseView {
 public:
  KOKKOS_FORCEINLINE_FUNCTION CourseView(const CourseRef& course, int env)
      : rows_(detail::Access::inner(course)), env_(env), borders_(rows_.index, env) {}

  KOKKOS_FORCEINLINE_FUNCTION const TrackView& track() const { return borders_.track; }
  KOKKOS_FORCEINLINE_FUNCTION int cars() const { return rows_.rules.cars; }
  KOKKOS_FORCEINLINE_FUNCTION int num_obstacles() const { return rows_.rules.obstacles; }
  KOKKOS_FORCEINLINE_FUNCTION const Disc* obstacles() const { return rows_.obstacles_of(env_); }
  KOKKOS_FORCEINLINE_FUNCTION const float* speeds() const { return rows_.speeds_of(env_); }
  KOKKOS_FORCEINLINE_FUNCTION float ideal_lap_time() const { return rows_.lap_times[env_]; }
  KOKKOS_FORCEINLINE_FUNCTION LineView line() const { return detail::line_of(rows_, track(), env_); }
  KOKKOS_FORCEINLINE_FUNCTION int episode() const { return static_cast<int>(rows_.episodes[env_].number); }

  // Of one car, as the last step left them.
  KOKKOS_FORCEINLINE_FUNCTION Pose pose(int car) const { return rows_.poses[index(car)]; }
  KOKKOS_FORCEINLINE_FUNCTION const Location& location(int car) const { return rows_.locations[index(car)]; }
  KOKKOS_FORCEINLINE_FUNCTION const Surface& surface(int car) const { return rows_.surfaces[index(car)]; }
  KOKKOS_FORCEINLINE_FUNCTION const Contact& contact(int car) const { return rows_.contacts[index(car)]; }
  KOKKOS_FORCEINLINE_FUNCTION const ObstacleContact& obstacle_contact(int car) const {
    return rows_.obstacle_contacts[index(car)];
  }
  KOKKOS_FORCEINLINE_FUNCTION const ObstacleContact& car_contact(int car) const {
    return rows_.car_contacts[index(car)];
  }
  KOKKOS_FORCEINLINE_FUNCTION const Progress& progress(int car) const { return rows_.progress[index(car)]; }
  KOKKOS_FORCEINLINE_FUNCTION int place(int car) const { return rows_.places[index(car)]; }
  KOKKOS_FORCEINLINE_FUNCTION const float* ranges(int car) const { return rows_.ranges_of(index(car)); }
  KOKKOS_FORCEINLINE_FUNCTION const float* look_ahead(int car) const { return rows_.ahead_of(index(car)); }
  KOKKOS_FORCEINLINE_FUNCTION const LineLocation& line_location(int car) const {
    return rows_.line_locations[index(car)];
  }
  KOKKOS_FORCEINLINE_FUNCTION const float* line_look_ahead(int car) const { return rows_.line_ahead_of(index(car)); }
  KOKKOS_FORCEINLINE_FUNCTION float channel(int which, int car) const { return rows_.channel_at(which, index(car)); }

  // In a race.
  KOKKOS_FORCEINLINE_FUNCTION const RaceRules& rules() const { return rows_.rules.race; }
  KOKKOS_FORCEINLINE_FUNCTION const Vehicle& vehicle() const { return rows_.vehicles[env_]; }
  KOKKOS_FORCEINLINE_FUNCTION const CarState& state(int car) const { return rows_.states[index(car)]; }
  KOKKOS_FORCEINLINE_FUNCTION Outcome outcome(int car) const { return rows_.outcomes[index(car)]; }
  KOKKOS_FORCEINLINE_FUNCTION const float* observation(int car) const { return rows_.observation_of(index(car)); }
  /// What the car's next step integrates on.
  KOKKOS_FORCEINLINE_FUNCTION Ground ground(int car) const {
    return detail::ground_under(rows_, track(), env_, index(car));
  }
  /// What the built-in driver would do with the car. It needs speeds: a course has them with drivers or speed_limits.
  KOKKOS_FORCEINLINE_FUNCTION Action driver_action(int car) const {
    return rows_.rules.has_speeds() ? detail::Driver(rows_, track(), env_, index(car)).action() : Action{NAN, NAN};
  }

  // For poses of your own, as in a planner's rollouts.
  KOKKOS_FORCEINLINE_FUNCTION Box box_at(Pose pose) const {
    return {pose, rows_.size_of(env_).x, rows_.size_of(env_).y};
  }

  KOKKOS_FORCEINLINE_FUNCTION Location localize(Pose pose, const Location& hint = {}) const {
    return trackgen::localize(track(), pose, hint);
  }

  KOKKOS_FORCEINLINE_FUNCTION Location localize(Pose pose, float z, const Location& hint) const {
    return trackgen::localize(track(), pose, z, hint);
  }

  KOKKOS_FORCEINLINE_FUNCTION Surface surface(Vec2 point, const Location& hint = {}) const {
    return trackgen::surface(track(), point, hint);
  }

  /// Exactly, with the borders.
  template <class Shape>
  KOKKOS_FORCEINLINE_FUNCTION Contact collide(Shape shape, const Location& hint = {}) const {
    return detail::collide_exactly(borders_, shape, hint);
  }

  KOKKOS_FORCEINLINE_FUNCTION ObstacleContact collide_obstacles(Box box) const {
    return trackgen::collide(box, obstacles(), num_obstacles());
  }

  /// With the opponents of this car, where they are now.
  KOKKOS_FORCEINLINE_FUNCTION ObstacleContact collide_cars(int car, Box box, const Location& hint = {}) const {
    const detail::Traffic traffic = detail::traffic_of(rows_, track(), env_);
    return detail::least_clear(box, traffic.boxes, traffic.cars,
                               [&](int other) { return traffic.can_meet(car, box.pose, hint, other); });
  }

  /// What this car's lidar would read at the pose.
  KOKKOS_FORCEINLINE_FUNCTION void scan(int car, Pose pose, const Location& hint, float* ranges) const {
    detail::scan_course(rows_, track(), env_, car, pose, hint, 0, rows_.rules.lidar.rays, ranges);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int index(int car) const { return rows_.first_car(env_) + car; }

  const detail::CourseRows& rows_;
  int env_;
  detail::BorderSearch borders_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
