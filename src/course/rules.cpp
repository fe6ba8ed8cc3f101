#include <trackgen/course/course.hpp>

namespace trackgen::detail {
namespace {

void check_option(const Check& check, const RaceRules& race, int cars) {
  check_option(check, race.model);
  check.between("race.substeps", race.substeps, 1, 1000);
  check.number("race.dt", race.dt, 1e-6F, 1);
  check.between("race.laps", race.laps, 1, INT_MAX);
  check.between("race.max_steps", race.max_steps, 1, INT_MAX);
  check.between("race.new_track", static_cast<int>(race.new_track), 0, static_cast<int>(NewTrack::never));
  check.between("race.autoreset", static_cast<int>(race.autoreset), 0, static_cast<int>(Autoreset::off));
  check.between("race.drivers", race.drivers, 0, cars);
  check.number("race.pace", race.pace, 1e-3F, 2);
}

// The margin leaves as much again as the car is wide, for its corners and for the driver's errors.
LineOptions line_for(const Vehicle& vehicle, LineOptions line) {
  const SpeedLimits own = limits_at_pace(vehicle, 1, 1);
  const auto fill = [](float& option, float value) { option = option == automatic ? value : option; };
  fill(line.margin, 1.5F * vehicle.width);
  fill(line.lateral, own.lateral);
  fill(line.acceleration, own.acceleration);
  fill(line.braking, own.braking);
  fill(line.top_speed, own.top_speed);
  return line;
}

}  // namespace

CourseRules rules_of(const CourseOptions& options, int num_envs, bool draws_tracks) {
  const Check check("trackgen::Course");
  const auto& given = Access::parts(options);
  CourseRules rules;
  const auto take = [&](const auto& option, auto& rule) {
    if (option) check_option(check, rule = *option);
  };
  rules.is_race = given.race ? 1 : 0;
  rules.has_opponents = given.opponents.value_or(given.race && given.cars > 1) ? 1 : 0;
  rules.sees_traffic = given.sees_traffic.value_or(given.race.has_value()) ? 1 : 0;
  rules.draws_tracks = draws_tracks ? 1 : 0;
  check.between(rules.has_opponents != 0 ? "cars, for opponents," : "cars", rules.cars = given.cars, 1,
                rules.has_opponents != 0 ? max_opponents : 1 << 16);
  check.between("num_envs * cars", std::int64_t{num_envs} * given.cars, 0, 1 << 26);
  check.between("checkpoints", rules.checkpoints = given.checkpoints, 1, max_checkpoints);
  check_option(check, rules.start = given.start);
  take(given.lidar, rules.lidar);
  take(given.ahead, rules.ahead);
  take(given.limits, rules.limits);

  rules.size = given.size.value_or(Vec2{0, 0});
  if (given.race) {
    check_option(check, rules.race = *given.race, given.cars);
    check_option(check, given.vehicle);
    rules.size = {given.vehicle.length, given.vehicle.width};
    if (given.size && (given.size->x != rules.size.x || given.size->y != rules.size.y))
      check.fail("car_size differs from the vehicle's", "no car_size in a race: set the vehicle's length and width");
  }
  check.number("the car's length", rules.size.x, 0, greatest_length);
  check.number("the car's width", rules.size.y, 0, greatest_length);

  take(given.line, rules.line);
  take(given.line_ahead, rules.line_ahead);
  if (!given.line && (given.line_ahead || given.follows_line.value_or(false)))
    check.fail(given.line_ahead ? "line_look_ahead is given" : "follow_line is set", "racing_line with it");
  rules.has_line = given.line ? 1 : 0;
  rules.follows_line = given.follows_line.value_or(given.line.has_value()) ? 1 : 0;
  if (given.line && given.race && given.line_is_for_vehicle) rules.line = line_for(given.vehicle, rules.line);

  if (given.field) {
    check.between("the distance field's width", rules.field_size[0] = given.field->first, 2, max_texture_axis);
    check.between("the distance field's height", rules.field_size[1] = given.field->second, 2, max_texture_axis);
  }
  if (given.terrain) {
    check.between("the terrain's width", rules.terrain_size[0] = given.terrain->first, 2, max_texture_axis);
    check.between("the terrain's height", rules.terrain_size[1] = given.terrain->second, 2, max_texture_axis);
  }
  check.between("obstacles", rules.obstacles = given.obstacles, 0, max_obstacles);
  check_option(check, rules.obstacle_rules = given.obstacle_rules);

  rules.range = given.range;
  if (given.range.count == 0 && given.range.first > 0) check.fail("track_range has a first and no count", "both");
  if (given.range.count > 0 && !draws_tracks)
    check.fail("track_range is given", "none on your own tracks: use a TrackPool");
  // Beyond that, one track's retry could be another's first attempt.
  check.between("the end of track_range", std::int64_t{given.range.first} + given.range.count, 0, distinct_tracks);
  return rules;
}

}  // namespace trackgen::detail
