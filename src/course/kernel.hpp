#pragma once

// The one kernel behind all of a course's calls. A team takes a group of envs through a series of phases, with a car
// for each thread of a GPU. A CPU does each phase for all the group's cars in turn, so that they share its packs and
// overlap their waits for memory.

#include "course/episodes.hpp"
#include "course/judging.hpp"
#include "course/motion.hpp"
#include "query/box_block.hpp"
#include "query/localize_block.hpp"

#include <trackgen/query/channel.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline constexpr int cars_in_group = 64;

template <class Team>
class CourseGroup {
  using P = typename Team::Pack;
  static constexpr bool has_lanes = Lanes<P>::count > 1;

 public:
  KOKKOS_FORCEINLINE_FUNCTION CourseGroup(const Team& team, const CourseJob& job, int first_env, int envs)
      : team_(team),
        job_(job),
        rows_(job.rows),
        rules_(job.rows.rules),
        first_env_(first_env),
        envs_(envs),
        first_car_(job.rows.first_car(first_env)),
        cars_(envs * job.rows.rules.cars) {}

  KOKKOS_FORCEINLINE_FUNCTION void run() const {
    if (job_.task != Task::observe) take_tracks();
    if (job_.task == Task::rebuild) {
      if (rules_.has_speeds()) each_env([&](int env) { EpisodeStart(job_, env).profile_speeds(); });
      return;
    }
    take_turns();
    if (job_.task != Task::observe) begin_episodes();
    if (job_.task == Task::race) move();
    locate();
    place_boxes();
    meet_walls();
    score();
    if (rules_.obstacles > 0 || rules_.has_opponents != 0) meet_traffic();
    if (job_.task == Task::race) judge();
    if (rules_.cars > 1 && rules_.has_places()) each_car([&](int env, int car) { update_place(rows_, env, car); });
    if (rules_.lidar.rays > 0) scan();
    if (rules_.ahead.points > 0 || rows_.tracks().num_channels > 0 || rules_.is_race != 0) observe();
    if (rules_.has_line != 0) observe_line();
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int env_of(int car) const {
    return rules_.cars == 1 ? car : static_cast<int>(static_cast<unsigned>(car) / rules_.cars);
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_env(Visit visit) const {
    team_.for_each(envs_, [&](int k) TRACKGEN_INLINE_LAMBDA { visit(first_env_ + k); });
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_car(Visit visit) const {
    team_.for_each(cars_, [&](int k) TRACKGEN_INLINE_LAMBDA { visit(env_of(first_car_ + k), first_car_ + k); });
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_active_car(Visit visit) const {
    each_car([&](int env, int car) TRACKGEN_INLINE_LAMBDA {
      if (rows_.turns[car] != Turn::rests) visit(env, car);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION bool any_car(int env, Turn turn) const {
    bool found = false;
    for (int car = rows_.first_car(env); car < rows_.first_car(env + 1); ++car) found |= rows_.turns[car] == turn;
    return found;
  }

  KOKKOS_FORCEINLINE_FUNCTION void take_tracks() const {
    TRACKGEN_GPU_UNROLL(1)
    for (int env = first_env_; env < first_env_ + envs_; ++env) {
      if (job_.has_new_track(env)) take_track(team_, job_, env);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void take_turns() const {
    each_car([&](int env, int car) TRACKGEN_INLINE_LAMBDA {
      const Turn turn = rows_.turns[car] = job_.turn_of(env, car);
      if (turn == Turn::moves) TrackView(rows_.tracks(), env, KnownSound{}).prefetch_borders(rows_.trails[car].segment);
      if (turn != Turn::rests || job_.task != Task::race) return;
      Progress& race = rows_.progress[car];
      race.reward = 0;
      race.new_checkpoints = race.new_laps = race.wrong_way = 0;
      if (car == rows_.first_car(env)) rows_.rewards[env] = 0;
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void begin_episodes() const {
    each_env([&](int env) TRACKGEN_INLINE_LAMBDA {
      if (any_car(env, Turn::begins)) EpisodeStart(job_, env).begin();
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void move() const {
    each_car([&](int env, int car) TRACKGEN_INLINE_LAMBDA {
      if (rows_.turns[car] != Turn::moves) return;
      const bool is_driven = car >= rows_.first_car(env + 1) - rules_.race.drivers;
      rows_.actions[car] = is_driven ? Driver(rows_, {rows_.tracks(), env}, env, car).action() : job_.actions[car];
    });
    for_each_pack(team_, cars_, [&](int k) { move_cars<P>(job_, first_car_ + k, first_car_ + cars_); });
  }

  template <class Block, class Rows, class Takes>
  KOKKOS_FORCEINLINE_FUNCTION void in_blocks(const Rows& rows, Takes takes) const {
    for (int first = first_car_; first < first_car_ + cars_; first += Block::capacity) {
      Block::run(rows, [&](auto visit) TRACKGEN_INLINE_LAMBDA {
        for (int car = first, end = min(first + Block::capacity, first_car_ + cars_); car < end; ++car) {
          if (rows_.turns[car] != Turn::rests && takes(car)) visit(env_of(car), car);
        }
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void locate() const {
    if constexpr (has_lanes) {
      in_blocks<LocalizeBlock<P>>(LocalizeRows{rows_.tracks(), rows_.poses, rows_.locations, rows_.locations},
                                  [&](int car) { return !has_altitude(car); });
    } else {
      each_active_car([&](int env, int car) TRACKGEN_INLINE_LAMBDA {
        if (!has_altitude(car))
          rows_.locations[car] = localize({rows_.tracks(), env}, rows_.poses[car], rows_.locations[car]);
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION bool has_altitude(int car) const { return is_finite(rows_.altitudes[car]); }

  // The rest of locate(), and the road under the car.
  TRACKGEN_OUT_OF_LINE void find_ground(int env, int car) const {
    const TrackView track(rows_.tracks(), env);
    Location& at = rows_.locations[car];
    if (has_altitude(car)) at = localize(track, rows_.poses[car], rows_.altitudes[car], at);
    rows_.surfaces[car] = at.ok() ? surface(track, rows_.poses[car].position, at) : Surface{};
  }

  KOKKOS_FORCEINLINE_FUNCTION void place_boxes() const {
    each_active_car([&](int env, int car) TRACKGEN_INLINE_LAMBDA {
      Location& at = rows_.locations[car];
      if (has_altitude(car) || rows_.tracks().has_heights(env)) {
        find_ground(env, car);
      } else {
        rows_.surfaces[car] = at.ok() ? Surface{0, {0, 0, 1}} : Surface{};
      }
      // As a search without a hint would leave it.
      if (rows_.turns[car] == Turn::begins) at.road_width = 0;
      const Vec2 size = rows_.size_of(env);
      const bool is_there =
          at.ok() &&
          (rules_.is_race == 0 || (rows_.outcomes[car] != Outcome::bad_input && is_size(size.x) && is_size(size.y)));
      rows_.boxes[car] = {is_there ? rows_.poses[car] : Pose{{NAN, NAN}, NAN}, size.x, size.y};
      rows_.way_of(car)[0] = rows_.trails[car].pose;
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION bool has_box(int car) const { return is_finite(rows_.boxes[car].pose.heading); }

  KOKKOS_FORCEINLINE_FUNCTION void meet_walls() const {
    if (rules_.has_field()) {
      each_active_car([&](int env, int car)
                          TRACKGEN_INLINE_LAMBDA { rows_.contacts[car] = contact_by_field(rows_, env, car); });
    } else if constexpr (has_lanes) {
      in_blocks<BoxBlock<P>>(BoxRows{rows_.index, rows_.boxes, rows_.locations, rows_.contacts},
                             [](int /*car*/) { return true; });
    } else {
      each_active_car([&](int env, int car) TRACKGEN_INLINE_LAMBDA {
        rows_.contacts[car] = exact_contact(rows_, env, rows_.boxes[car], rows_.locations[car]);
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void score() const {
    each_active_car([&](int env, int car) TRACKGEN_INLINE_LAMBDA {
      const bool was_clear = rows_.trails[car].clearance >= 0;
      if (has_box(car)) add_contact_on_way(rows_, env, car);
      take_step({rows_.tracks(), env}, rows_.locations[car], rows_.turns[car] == Turn::begins ? 0 : job_.dt,
                rules_.checkpoints, rows_.progress[car], rules_.legs() > 1 && was_clear && rows_.contacts[car].clear());
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void meet_traffic() const {
    each_active_car([&](int env, int car) TRACKGEN_INLINE_LAMBDA {
      const Traffic traffic = traffic_of(rows_, {rows_.tracks(), env}, env);
      const int own = car - rows_.first_car(env);
      if (rules_.obstacles > 0)
        rows_.obstacle_contacts[car] = traffic.against_obstacles(own, rows_.obstacles_of(env), rules_.obstacles);
      if (rules_.has_opponents != 0) rows_.car_contacts[car] = traffic.against_cars(own);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void judge() const {
    each_env([&](int env) TRACKGEN_INLINE_LAMBDA {
      if (!job_.has_ended(env) && !any_car(env, Turn::begins)) judge_env(rows_, env);
    });
  }

  // An observation is always finite.
  KOKKOS_FORCEINLINE_FUNCTION static void copy_finite(float* from, int count, float* to) {
    for (int k = 0; k < count; k += Lanes<P>::count)
      store_before({to, count}, k, count, finite_or_zero(load_before<P>({from, count}, k, count)));
  }

  KOKKOS_FORCEINLINE_FUNCTION void scan() const {
    // A team of threads shares each car's rays, or a small batch would leave a GPU idle.
    const int rays = rules_.lidar.rays;
    const int sectors = std::is_same_v<Team, ThreadTeam<P>> ? 1 : divide_up(rays, 36);
    const int each = divide_up(rays, sectors);
    team_.for_each(cars_ * sectors, [&](int item) TRACKGEN_INLINE_LAMBDA {
      const int car = first_car_ + item / sectors;
      if (rows_.turns[car] == Turn::rests) return;
      const int env = env_of(car);
      const int first = min(item % sectors * each, rays);
      const int end = min(first + each, rays);
      float* const ranges = rows_.ranges_of(car) + first;
      scan_course(rows_, {rows_.tracks(), env}, env, car - rows_.first_car(env), rows_.poses[car], rows_.locations[car],
                  first, end, ranges);
      if (rules_.is_race != 0) copy_finite(ranges, end - first, rows_.observation_of(car) + observed_of_car + first);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void observe() const {
    each_active_car([&](int env, int car) TRACKGEN_INLINE_LAMBDA {
      const TrackView track(rows_.tracks(), env);
      const Location& at = rows_.locations[car];
      if (rules_.ahead.points > 0) look_ahead(track, rows_.poses[car], at, rules_.ahead, rows_.ahead_of(car));
      for (int index = 0; index < rows_.tracks().num_channels; ++index)
        rows_.channel_at(index, car) = channel(track, index, at);
      if (rules_.is_race == 0) return;
      const CarState& state = rows_.states[car];
      const float own[] = {state.speed, state.steering, state.yaw_rate, state.slip, at.lateral, at.heading_error};
      float* const out = rows_.observation_of(car);
      for (int k = 0; k < observed_of_car; ++k) out[k] = finite_or_zero(own[k]);
      copy_finite(rows_.ahead_of(car), rules_.ahead.size(), out + observed_of_car + rules_.lidar.rays);
    });
  }

  TRACKGEN_OUT_OF_LINE void observe_line() const {
    each_active_car([&](int env, int car) TRACKGEN_INLINE_LAMBDA {
      const LineView line = line_of(rows_, {rows_.tracks(), env}, env);
      const LineLocation at = rows_.line_locations[car] = locate_on_line(line, rows_.poses[car], rows_.locations[car]);
      if (rules_.line_ahead.points == 0) return;
      look_along_line(line, rows_.poses[car], rows_.locations[car], rules_.line_ahead, rows_.line_ahead_of(car));
      if (rules_.is_race == 0) return;
      const float own[] = {at.offset, at.heading_error, at.speed};
      float* const out = rows_.observation_of(car) + rules_.observed_of_road();
      for (int k = 0; k < observed_of_line; ++k) out[k] = finite_or_zero(own[k]);
      copy_finite(rows_.line_ahead_of(car), rules_.line_ahead_size(), out + observed_of_line);
    });
  }

  const Team& team_;
  const CourseJob& job_;
  const CourseRows& rows_;
  const CourseRules& rules_;
  int first_env_;
  int envs_;
  int first_car_;
  int cars_;
};

struct CourseKernel {
  CourseJob job;
  int envs_in_group;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int group) const {
    const int first = group * envs_in_group;
    CourseGroup<Team>(team, job, first, min(envs_in_group, job.rows.tracks().num_envs - first)).run();
  }
};

}  // namespace TRACKGEN_ISA

template <class Where>
void launch_course(const Where& where, const char* label, const CourseJob& job) {
  static_assert(sizeof(CourseKernel) <= max_functor_bytes);
  const int envs = job.rows.tracks().num_envs;
  // Smaller groups where full ones would leave threads without work.
  const int teams = concurrency_of(mapped(where).exec) / (runs_on_host<typename Where::execution_space> ? 1 : 256);
  const int envs_in_group =
      std::max(std::min(cars_in_group / job.rows.rules.cars, divide_up(envs, std::max(teams, 1))), 1);
  each_env(where, label, divide_up(envs, envs_in_group), CourseKernel{job, envs_in_group});
}

}  // namespace trackgen::detail
