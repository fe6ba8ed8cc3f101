#pragma once

// How a race moves its cars.

#include <trackgen/detail/course/driver.hpp>

#include "course/job.hpp"
#include "vehicle/car_pack.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Takes the cars from `first` on, as many as a pack holds before `end`, through the substeps of their `actions`.
template <class P>
TRACKGEN_OUT_OF_LINE void move_cars(const CourseJob& job, int first, int end) {
  using Cars = CarPack<P>;
  const CourseRows& rows = job.rows;
  const RaceRules race = rows.rules.race;
  const int per_env = rows.rules.cars;
  std::uint32_t wanted = 0;
  std::uint32_t usable = 0;
  bool has_heights = false;
  const auto env_of = [&](int car) TRACKGEN_INLINE_LAMBDA { return per_env == 1 ? car : car / per_env; };
  for (int k = 0; k < Cars::width && first + k < end; ++k) {
    if (rows.turns[first + k] != Turn::moves) continue;
    wanted |= 1U << k;
    has_heights = has_heights || rows.tracks().has_heights(env_of(first + k));
    const Action action = rows.actions[first + k];
    if (within(action.steering, INFINITY) && within(action.throttle, INFINITY)) usable |= 1U << k;
  }
  if (wanted == 0) return;
  Cars cars(usable, [&](int k) TRACKGEN_INLINE_LAMBDA {
    const int car = first + k;
    const float friction = job.friction_channel >= 0 ? rows.channel_at(job.friction_channel, car) : 1;
    return typename Cars::Car{rows.vehicles + env_of(car),
                              rows.states + car,
                              {rows.actions[car].steering, rows.actions[car].throttle},
                              is_finite(friction) ? clamp(friction, 0, 1e3F) : 1};
  });

  SingleTrack<P, P> model(race.model, cars.vehicle, cars.friction);
  if (has_heights) {
    model.stand_on(cars.grounds([&](int k) {
      const int env = env_of(first + k);
      return ground_under(rows, {rows.tracks(), env}, env, first + k);
    }));
  }
  const P steering = clamp(cars.controls.x, -1, 1) * cars.vehicle.s_max;
  const P acceleration = clamp(cars.controls.y, -1, 1) * cars.vehicle.a_max;
  const auto has_spun = [&]() TRACKGEN_INLINE_LAMBDA { return abs(cars.state.slip) > pi / 2; };
  TRACKGEN_GPU_UNROLL(1)
  for (int leg = 0; leg < race.substeps; ++leg) {
    const auto next = model.step(cars.state, {(steering - cars.state.steering) / race.dt, acceleration}, race.dt);
    // A spin would grow without bound.
    const auto stops = has_spun();
    for_each_member([&](P& now, P then) TRACKGEN_INLINE_LAMBDA { now = select(stops, now, then); }, cars.state, next);
    const auto center = center_of(race.model, cars.vehicle, cars.state);
    float lanes[3][Cars::width];
    const P packs[] = {center.x, center.y, cars.state.heading};
    for (int k = 0; k < 3; ++k) store({lanes[k], Cars::width}, 0, packs[k]);
    for (std::uint32_t left = cars.sound; left != 0; left &= left - 1) {
      const int k = lowest_set_bit(left);
      Pose& pose = leg + 1 < race.substeps ? rows.way_of(first + k)[leg + 1] : rows.poses[first + k];
      pose = {{lanes[0][k], lanes[1][k]}, lanes[2][k]};
    }
  }

  const std::uint32_t spun = lane_bits(has_spun());
  cars.unpack([&](int k, const CarState& state) TRACKGEN_INLINE_LAMBDA {
    if ((wanted >> k & 1) == 0) return;
    const int car = first + k;
    if ((cars.sound >> k & 1) == 0) {
      rows.outcomes[car] = Outcome::bad_input;
      return;
    }
    rows.states[car] = state;
    if ((spun >> k & 1) != 0) rows.outcomes[car] = Outcome::spun;
  });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
