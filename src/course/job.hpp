#pragma once

#include <trackgen/detail/course/course_rows.hpp>

#include "course/pool.hpp"

namespace trackgen::detail {

enum class Task : std::uint8_t {
  observe,  // the caller has moved all cars
  race,     // the cars move by their actions, and episodes that have ended begin anew
  restart,  // only the latter
  reset,    // the selected envs or cars begin anew, ...
  refresh,  // ... on tracks that have changed, ...
  renew,    // ... or on those that have been drawn for them
  rebuild,  // what is derived from the tracks, after a restore
};

// One launch of the course's kernel.
struct CourseJob {
  CourseRows rows;
  PoolCopy pool;
  LineRows pool_lines;
  TrackChoice choice;  // of the episodes that begin
  int friction_channel = -1;
  Task task = Task::observe;
  Selection mask{};
  bool mask_of_cars = false;
  float dt = 0;
  const Action* actions = nullptr;
  const Pose* given_poses = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION bool has_ended(int env) const { return rows.terminated[env] || rows.truncated[env]; }

  KOKKOS_FORCEINLINE_FUNCTION bool restarts() const {
    return task == Task::restart || (task == Task::race && rows.rules.race.autoreset == Autoreset::next_step);
  }

  // Whether the env has a track that the course has not yet seen, and whether that is one that the course drew.
  KOKKOS_FORCEINLINE_FUNCTION bool has_new_track(int env) const {
    return restarts() ? rows.wants_track[env] : task >= Task::refresh && mask.has(env);
  }
  KOKKOS_FORCEINLINE_FUNCTION bool draws_tracks() const { return restarts() || task == Task::renew; }

  KOKKOS_FORCEINLINE_FUNCTION Turn turn_of(int env, int car) const {
    if (task >= Task::reset) return mask.has(mask_of_cars ? car : env) ? Turn::begins : Turn::rests;
    if (task == Task::observe) return Turn::moves;
    if (has_ended(env)) return restarts() ? Turn::begins : Turn::rests;
    return task == Task::race && rows.outcomes[car] == Outcome::racing ? Turn::moves : Turn::rests;
  }
};

inline namespace TRACKGEN_ISA {

TRACKGEN_OUT_OF_LINE Contact exact_contact(const CourseRows& rows, int env, const Box& box, const Location& at) {
  return collide_exactly({rows.index, env}, box, at);
}

}  // namespace TRACKGEN_ISA

// `where` is an execution space. Tests also give it the mapping of a GPU.
template <class Where>
void launch_course(const Where& where, const char* label, const CourseJob& job);

}  // namespace trackgen::detail
