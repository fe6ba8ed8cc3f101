#pragma once

// Every device function's answers for one car, as a list of numbers. It is compiled twice: as the library is, and as a
// user's kernel with fused multiply-adds.

#include <trackgen/racing.hpp>

#include <vector>

namespace trackgen::test {

struct Answer {
  const char* name;
  float value;
};

struct Question {
  const HostTrackBatch& tracks;
  const BorderIndex<Kokkos::HostSpace>& index;
  const DistanceField<Kokkos::HostSpace>& field;
  int env;
  Box box;
  Box other;
  bool whole_track;
};

inline namespace TRACKGEN_ISA {

inline std::vector<Answer> answers_to(const Question& question) {
  const auto& [tracks, index, field, env, box, other, whole_track] = question;
  const TrackView track(tracks, env);
  std::vector<Answer> all;
  const auto add = [&](const char* name, auto... values) { (all.push_back({name, static_cast<float>(values)}), ...); };
  const auto add_pose = [&](const char* name, Pose pose) { add(name, pose.position.x, pose.position.y); };
  const auto add_sweep = [&](const Contact& met) { add("sweep", std::min(met.clearance, 0.0F)); };

  const Location before = localize(track, other.pose);
  const Location at = localize(track, box.pose, before);
  add("localize", at.arclength, at.lateral);
  add_pose("place", place(track, at.arclength, at.lateral, at.heading_error));
  add("collide", collide(track, box).clearance, collide(index, question.env, box, at).clearance,
      detail::search_for_contact(detail::BorderSearch(track), box, -1).clearance,
      collide(track, Disc{box.pose.position, 0.1F}).clearance, collide(field, question.env, box).clearance);
  const Disc disc{other.pose.position, 0.15F};
  add("collide with traffic", collide(box, other).clearance, collide(box, disc).clearance);
  const Pose from = place(track, at.arclength - 4, 0.2F, 0.1F);
  add_sweep(sweep(track, from, box));
  add_sweep(sweep(from, box, disc));
  add_sweep(sweep(from, box, other.pose, other));
  Progress race;
  advance(track, before, 0, 1, race);
  advance(track, at, 1, 1, race);
  add("advance", race.reward * track.length());
  add("channel", channel(track, 0, at));
  float values[10];
  look_ahead(track, box.pose, at, {2, 2}, values);
  for (const float value : values) add("look_ahead", value);
  const Lidar lidar{10, 4, 5};
  scan(track, box.pose, lidar, values, at);
  occlude(box.pose, lidar, other, values);
  occlude(box.pose, lidar, disc, values);
  for (const float value : values) add("scan", value);
  for (const VehicleModel model : {VehicleModel::kinematic, VehicleModel::dynamic, VehicleModel::saturating}) {
    CarState state = at_rest(model, {}, box.pose);
    state.speed = 5 * at.lateral;
    state = integrate(model, Vehicle{}, state, CarInput{2, 3}, 0.01F, 0.7F);
    add("integrate", state.speed, state.yaw_rate, state.slip);
    add_pose("body_of", body_of(model, {}, state).pose);
  }
  if (!whole_track) return all;

  add_pose("start_pose", start_pose(track, {StartKind::random}, 1, 3, 7));
  std::vector<float> speeds(track.count());
  add("speed_profile", speed_profile(track, {5, 2, 4, 9}, speeds.data()));
  add("speed_at", speed_at(track, {5, 2, 4, 9}, speeds.data(), at.arclength));
  Disc obstacles[4];
  add("place_obstacles", place_obstacles(track, {}, 5, obstacles, 4));
  add_pose("place_obstacles", {obstacles[3].center});
  BorderMark marks[4];
  add("mark_border", mark_border(track, BorderSide::left, {5, 1}, marks, 4));
  add_pose("mark_border", {marks[3].position});
  const ShapeStatistics shape = shape_statistics(track);
  add("shape_statistics", shape.corners, shape.tightest_radius_over_width, shape.longest_straight_share);
  return all;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::test

std::vector<trackgen::test::Answer> answers_with_fused_math(const trackgen::test::Question& question);
bool math_is_fused();
