#pragma once

// How an env begins an episode: its track, its obstacles and its starts.

#include <trackgen/detail/course/driver.hpp>

#include "course/job.hpp"
#include "query/bake_distance.hpp"
#include "query/index_borders.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// What a whole team does for an env's new track.
template <class Team>
TRACKGEN_OUT_OF_LINE void take_track(const Team& team, const CourseJob& job, int env) {
  const CourseRows& rows = job.rows;
  if (job.pool.has_pool() && job.draws_tracks()) {
    const Episode episode = job.choice.episode_of(env);
    const TrackRange range = rows.rules.range;
    const std::uint32_t track =
        job.choice.seeds != nullptr ? range.first + episode.draw(Draw::track) % range.count : episode.track_in(range);
    job.pool.copy(team, static_cast<int>(track), rows.tracks(), env);
    if (rows.rules.has_line != 0) {
      const std::size_t from = rows.tracks().first_point(static_cast<int>(track));
      const std::size_t to = rows.tracks().first_point(env);
      team.for_each(rows.tracks().stride, [&](int i) TRACKGEN_INLINE_LAMBDA {
        rows.lines.points[to + i] = job.pool_lines.points[from + i];
        rows.lines.speeds[to + i] = job.pool_lines.speeds[from + i];
        if (i == 0) rows.lines.results[env] = job.pool_lines.results[track];
      });
    }
  }
  if (rows.rules.has_field()) {
    BakeDistance{rows.field, rows.tracks()}(team, {}, env);
  } else {
    IndexBorders{rows.index}(team, {}, env);
  }
}

// The rest is one thread's work.
class EpisodeStart {
 public:
  KOKKOS_FORCEINLINE_FUNCTION EpisodeStart(const CourseJob& job, int env)
      : job_(job),
        rows_(job.rows),
        rules_(job.rows.rules),
        env_(env),
        track_(job.rows.tracks(), env),
        size_(rows_.size_of(env)) {
    if (!is_size(size_.x) || !is_size(size_.y)) size_ = {0, 0};
    for (int car = rows_.first_car(env); car < rows_.first_car(env + 1); ++car)
      some_stay_ |= rows_.turns[car] != Turn::begins;
  }

  TRACKGEN_OUT_OF_LINE void begin() const {
    const bool new_track = job_.has_new_track(env_);
    const Episode episode = rows_.episodes[env_] = job_.choice.episode_of(env_);
    if (new_track && rules_.obstacles > 0) draw_obstacles_for(episode);
    if (rules_.has_speeds()) {
      const SpeedLimits limits = rules_.has_limits() ? rules_.limits : drivers_limits();
      const SpeedLimits old = rows_.limits[env_];
      rows_.limits[env_] = limits;
      if (new_track || limits.lateral != old.lateral || limits.braking != old.braking ||
          limits.top_speed != old.top_speed)
        profile_speeds();
    }
    line_up(episode.draw(Draw::start));
    if (rules_.is_race == 0) return;
    // An episode's clock runs on if only some of its cars begin anew.
    if (!some_stay_ || job_.has_ended(env_)) rows_.steps[env_] = 0;
    rows_.rewards[env_] = 0;
    rows_.terminated[env_] = rows_.truncated[env_] = rows_.wants_track[env_] = false;
  }

  TRACKGEN_OUT_OF_LINE void profile_speeds() const {
    rows_.lap_times[env_] = speed_profile(track_, rows_.limits[env_], rows_.speeds_of(env_), rows_.gravities[env_]);
    for (int i = track_.count(); i < rows_.tracks().stride; ++i) rows_.speeds_of(env_)[i] = NAN;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION SpeedLimits drivers_limits() const {
    if (!is_sound(rows_.vehicles[env_])) return {1, 1, 1, 1};
    float friction = 1;
    for (int i = 0; i < track_.count() && job_.friction_channel >= 0; ++i) {
      const float here = track_.channel(job_.friction_channel, i);
      if (is_finite(here)) friction = clamp(here, 1e-3F, friction);
    }
    SpeedLimits limits = limits_at_pace(rows_.vehicles[env_], rules_.race.pace, friction);
    // Whatever its pace, it uses as much of the car as the steepest hill takes.
    float steepest = 0;
    for (int i = 0; i < track_.count() && track_.has_heights(); ++i) steepest = max(steepest, abs(grade_of(track_, i)));
    const float needed =
        min(1.25F * rows_.gravities[env_] * steepest / length(Vec2{1, steepest}), rows_.vehicles[env_].a_max);
    limits.acceleration = max(limits.acceleration, needed);
    limits.braking = max(limits.braking, needed);
    return limits;
  }

  TRACKGEN_OUT_OF_LINE Location slot(StartKind kind, int car, std::uint32_t seed, float shift = 0) const {
    Start start = rules_.start;
    start.kind = kind;
    const float road = max(track_.left_width(0) + track_.right_width(0), 1e-9F);
    if (rules_.has_opponents != 0) start.gap = max(start.gap, 1.25F * size_.x / road);
    // A car that would touch a border moves towards the middle.
    TRACKGEN_GPU_UNROLL(1)
    for (int quarters = 0;; ++quarters) {
      const Location at =
          start_location(track_, start, car, rules_.cars, seed, shift, static_cast<float>(quarters) / 4);
      if (quarters == 4 || exact_contact(rows_, env_, {pose_of(at), size_.x, size_.y}, at).clear()) return at;
    }
  }

  TRACKGEN_OUT_OF_LINE Pose pose_of(const Location& at) const {
    return place(track_, at.arclength, at.lateral, at.heading_error);
  }

  KOKKOS_FORCEINLINE_FUNCTION float start_gap() const { return max(rules_.obstacle_rules.start_gap, length(size_)); }

  // They keep clear of the grid, which is also where cars go if a random start finds no room.
  KOKKOS_FORCEINLINE_FUNCTION void draw_obstacles_for(Episode episode) const {
    ObstacleRules rules = rules_.obstacle_rules;
    rules.passage = max(rules.passage, 2 * size_.y);
    draw_obstacles(track_, rules, episode.draw(Draw::obstacles), rows_.obstacles_of(env_),
                   rows_.obstacle_places_of(env_), rules_.obstacles, [&](Disc disc) TRACKGEN_INLINE_LAMBDA {
                     bool is_apart = true;
                     TRACKGEN_GPU_UNROLL(1)
                     for (int car = 0; car < rules_.cars && is_apart; ++car)
                       is_apart = gap_to(&disc, 1, {pose_of(slot(StartKind::grid, car, 0)).position, 0}) >= start_gap();
                     return is_apart;
                   });
  }

  // Of obstacles, of the opponents that race on, and of those before `placed` that have begun anew.
  TRACKGEN_OUT_OF_LINE bool is_clear(const Location& at, int placed) const {
    const Box box{pose_of(at), size_.x, size_.y};
    bool clear = gap_to(rows_.obstacles_of(env_), rules_.obstacles, {box.pose.position, 0}) >= start_gap();
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < rules_.cars && clear && some_stay_ && rules_.has_opponents != 0; ++k) {
      const int car = rows_.first_car(env_) + k;
      const bool stays = rows_.turns[car] != Turn::begins;
      const Pose other = stays ? rows_.boxes[car].pose : rows_.poses[car];
      if ((stays || k < placed) && is_usable(other))
        clear = length(other.position - box.pose.position) >= 1.1F * length(size_);
    }
    return clear;
  }

  // A start that is taken moves: a random one on, within half the car's share of the lap, and one on the grid back.
  KOKKOS_FORCEINLINE_FUNCTION Location free_slot(StartKind kind, int car, std::uint32_t seed) const {
    const bool is_random = kind == StartKind::random;
    const int tries = is_random ? 16 : some_stay_ ? 4 * max_opponents : 0;
    const float hop = is_random ? track_.length() / static_cast<float>(2 * tries * rules_.cars) : -length(size_);
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < tries; ++k) {
      const Location at = slot(kind, car, seed, static_cast<float>(k) * hop);
      if (is_clear(at, is_random ? 0 : car)) return at;
    }
    return is_random ? Location{} : slot(kind, car, seed);
  }

  KOKKOS_FORCEINLINE_FUNCTION void line_up(std::uint32_t seed) const {
    const int first = rows_.first_car(env_);
    const bool is_given = job_.given_poses != nullptr;
    bool is_random = !is_given && track_.ok() && rules_.start.kind == StartKind::random;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < rules_.cars && is_random; ++k) {
      if (rows_.turns[first + k] == Turn::begins)
        is_random = (rows_.locations[first + k] = free_slot(StartKind::random, k, seed)).ok();
    }
    TRACKGEN_GPU_UNROLL(1)
    for (int car = first; car < first + rules_.cars; ++car) {
      if (rows_.turns[car] != Turn::begins) continue;
      // As a hint, this keeps the car to its own branch.
      Location& at = rows_.locations[car];
      if (!is_random) at = is_given || !track_.ok() ? Location{} : free_slot(StartKind::grid, car - first, seed);
      const Pose pose = rows_.poses[car] = is_given ? job_.given_poses[car] : pose_of(at);
      rows_.progress[car] = {};
      rows_.trails[car] = {};
      if (!is_random && at.ok()) rows_.trails[car].head_start = -track_.wrap(-at.arclength) / track_.length();
      if (is_given && rules_.cars > 1) rows_.trails[car].head_start = lead_over(job_.given_poses[first], pose);
      if (rules_.is_race == 0) continue;
      const bool can_stand = is_usable(pose) && is_sound(rows_.vehicles[env_]);
      rows_.states[car] = can_stand ? at_rest(rules_.race.model, rows_.vehicles[env_], pose) : CarState{NAN, NAN};
      rows_.outcomes[car] = Outcome::racing;
    }
  }

  // In laps.
  KOKKOS_FORCEINLINE_FUNCTION float lead_over(Pose other, Pose pose) const {
    if (!track_.ok() || !is_usable(other) || !is_usable(pose)) return 0;
    return track_.way_between(scan_for(track_, other).arclength, scan_for(track_, pose).arclength) / track_.length();
  }

  const CourseJob& job_;
  const CourseRows& rows_;
  const CourseRules& rules_;
  int env_;
  TrackView track_;
  Vec2 size_;
  bool some_stay_ = false;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
