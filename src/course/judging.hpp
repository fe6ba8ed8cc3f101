#pragma once

// What follows from where the cars are: their contacts, how their race stands, and their places.

#include "course/job.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The first wall that the car went through on its way, if any. Of one that began in a wall, only the centre counts.
TRACKGEN_OUT_OF_LINE Contact sweep_way(const CourseRows& rows, int env, int car, int segment, bool was_clear) {
  const Traffic traffic = traffic_of(rows, {rows.tracks(), env}, env);
  return traffic.first_on_way([&](int leg) TRACKGEN_INLINE_LAMBDA {
    Move move = traffic.leg(car - rows.first_car(env), leg);
    if (!was_clear) move.to.length = move.to.width = 0;
    return is_usable(move) ? sweep_walls(traffic.track, move, segment) : Contact{};
  });
}

TRACKGEN_OUT_OF_LINE Contact contact_by_field(const CourseRows& rows, int env, int car) {
  return collide_baked(rows.field.of(env), rows.boxes[car], rows.locations[car]);
}

// For a car whose contact is that of its box where it is now.
KOKKOS_FORCEINLINE_FUNCTION void add_contact_on_way(const CourseRows& rows, int env, int car) {
  Contact& contact = rows.contacts[car];
  const Box& box = rows.boxes[car];
  const Trail before = rows.trails[car];
  rows.trails[car] = {box.pose, contact.clearance, rows.locations[car].segment, rows.locations[car].stamp,
                      before.head_start};
  if (before.stamp != rows.locations[car].stamp || !contact.clear()) return;
  const Pose* way = rows.way_of(car);
  const int legs = rows.rules.legs();
  float reach = 0;
  for (int k = 0; k < legs; ++k)
    reach += Move{way[k], {k + 1 < legs ? way[k + 1] : box.pose, box.length, box.width}}.reach();
  // A field's clearances prove nothing.
  if (!rows.rules.has_field() && before.clearance >= 0 && is_surely_free(before.clearance, contact.clearance, reach))
    return;
  if (const Contact met = sweep_way(rows, env, car, before.segment, before.clearance >= 0); !met.clear()) contact = met;
}

KOKKOS_FORCEINLINE_FUNCTION Outcome outcome_of(const CourseRows& rows, int car) {
  const CourseRules& rules = rows.rules;
  if (rows.outcomes[car] != Outcome::racing) return rows.outcomes[car];
  if (!rows.contacts[car].ok()) return Outcome::bad_input;
  if (!rows.contacts[car].clear()) return Outcome::off_road;
  if (rules.obstacles > 0 && !rows.obstacle_contacts[car].contact.clear()) return Outcome::hit_obstacle;
  if (rules.has_opponents != 0 && !rows.car_contacts[car].contact.clear()) return Outcome::hit_car;
  return rows.progress[car].laps >= rules.race.laps ? Outcome::finished : Outcome::racing;
}

// After a step of a race.
KOKKOS_FORCEINLINE_FUNCTION void judge_env(const CourseRows& rows, int env) {
  const CourseRules& rules = rows.rules;
  const int steps = ++rows.steps[env];
  float reward = 0;
  bool all_ended = true;
  bool any_finished = false;
  for (int k = 0; k < rules.cars; ++k) {
    const int car = rows.first_car(env) + k;
    if (rows.turns[car] == Turn::moves) {
      rows.outcomes[car] = outcome_of(rows, car);
      if (rows.outcomes[car] != Outcome::racing) rows.boxes[car].pose = {{NAN, NAN}, NAN};
    }
    if (k >= rules.contestants()) continue;
    reward += rows.progress[car].reward;
    all_ended = all_ended && rows.outcomes[car] != Outcome::racing;
    any_finished = any_finished || rows.outcomes[car] == Outcome::finished;
  }
  rows.rewards[env] = reward / static_cast<float>(rules.contestants());
  rows.terminated[env] = all_ended;
  rows.truncated[env] = !all_ended && steps >= rules.race.max_steps;
  if (rules.draws_tracks == 0 || (!all_ended && !rows.truncated[env])) return;
  // An env whose track failed could never finish.
  rows.wants_track[env] = rules.race.new_track == NewTrack::always ||
                          (rules.race.new_track == NewTrack::finished && any_finished) ||
                          !TrackView(rows.tracks(), env).ok();
}

// A car keeps the place in which it finished. The others share the rest, by where they are on the road.
KOKKOS_FORCEINLINE_FUNCTION void update_place(const CourseRows& rows, int env, int car) {
  const auto is_settled = [&](int k) {
    return rows.rules.is_race != 0 && rows.outcomes[k] == Outcome::finished && rows.turns[k] == Turn::rests;
  };
  const auto lead = [&](int k) { return rows.progress[k].distance + rows.trails[k].head_start; };
  if (is_settled(car)) return;
  std::uint32_t open = ~0U;
  int ahead = 0;
  for (int other = rows.first_car(env); other < rows.first_car(env + 1); ++other) {
    if (is_settled(other)) {
      open &= ~(1U << (rows.places[other] - 1));
    } else if (lead(other) > lead(car) || (lead(other) == lead(car) && other < car)) {
      ++ahead;
    }
  }
  for (; ahead > 0; --ahead) open &= open - 1;
  rows.places[car] = lowest_set_bit(open) + 1;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
