#pragma once

#include <trackgen/racing.hpp>

#include "support/spaces.hpp"

namespace trackgen::test {

// Small loops with a road for an F1TENTH car, so that laps are short.
inline Settings kart_settings() {
  return default_settings()
      .set("generator", "polar")
      .set("scale", 10)
      .set("half_width", 1.1)
      .set("friction.range", Interval{0.8, 1.1});
}

// Episodes end in every way, and soon.
inline CourseOptions busy_race(VehicleModel model = VehicleModel::saturating) {
  RaceRules rules;
  rules.model = model;
  rules.max_steps = 40;
  rules.new_track = NewTrack::always;
  rules.drivers = 1;
  return CourseOptions()
      .race(rules)
      .cars(3)
      .obstacles(4, {0.15F, 0.62F, 1})
      .start({StartKind::random, 0.75F, 0.5F, 0.2F})
      .lidar({45})
      .look_ahead({2, 2});
}

// They depend on each env's global index, and the step.
inline SharedView<Action> actions_for(int first_env, int num_envs, int cars_of_env, int step) {
  auto actions = zeros<Action>(static_cast<std::size_t>(num_envs) * cars_of_env);
  for (int k = 0; k < num_envs * cars_of_env; ++k) {
    detail::RandomStream random(first_env * cars_of_env + k, 977, step / 4);
    actions(k) = {0.6F * random.symmetric(), random.between(-0.2F, 1.2F)};
  }
  return actions;
}

template <class Space>
void race_on(Course<Space>& course, int first_env, int first_step, int steps) {
  for (int step = first_step; step < first_step + steps; ++step) {
    const auto actions = actions_for(first_env, course.num_envs(), course.cars(), step);
    course.step(Space(), actions);
    Space().fence();
  }
}

template <class Space>
std::string state_of(const Course<Space>& course) {
  const std::vector<std::byte> records = course.save(Space());
  return {reinterpret_cast<const char*>(records.data()), records.size()};
}

template <class Space>
void restore_state(Course<Space>& course, const std::string& records) {
  course.restore(Space(), reinterpret_cast<const std::byte*>(records.data()), records.size());
}

}  // namespace trackgen::test
