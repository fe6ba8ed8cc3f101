#pragma once

#include <trackgen/core/lanes.hpp>
#include <trackgen/racing.hpp>

#include "support/spaces.hpp"
#include "support/traps.hpp"

namespace trackgen::test {

inline constexpr int envs = 6;
inline constexpr int cars = 3;

inline CourseOptions everything() {
  return CourseOptions()
      .cars(cars)
      .car_size(0.07F, 0.03F)
      .checkpoints(9)
      .start({StartKind::random, 0, 0.5F, 0.1F})
      .lidar({50})
      .look_ahead({})
      .speed_limits({2, 1, 3, 4});
}

template <class View>
auto on_host(const View& view) {
  Kokkos::fence();
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

template <class Space>
std::string results_of(const Course<Space>& course, int env) {
  std::string bytes;
  const auto append = [&](const auto&... views) {
    ((bytes += bytes_in(on_host(views), views.size() / envs * env, views.size() / envs)), ...);
  };
  append(course.poses(), course.locations(), course.contacts(), course.progress(), course.ranges(), course.look_ahead(),
         course.speeds(), course.ideal_lap_times());
  return bytes;
}

// change(pose, car) for each car, and then a step.
template <class Space, class Change>
void step(Course<Space>& course, Change change) {
  const auto poses = on_host(course.poses());
  for (int car = 0; car < envs * cars; ++car) change(poses(car), car);
  Kokkos::deep_copy(course.poses(), poses);
  const FloatingPointTraps traps;
  course.step(Space(), 0.1F);
}

inline void roll(Pose& pose, int /*car*/) { pose.position = pose.position + 0.05F * lanes::direction(pose.heading); }

}  // namespace trackgen::test
