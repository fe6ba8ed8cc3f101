#pragma once

// The built-in driver. It steers along the arc that meets the road some way ahead, at the speed of the profile. On a
// racing line, it aims at that, and takes that line's speeds.

#include <trackgen/detail/course/course_rows.hpp>
#include <trackgen/vehicle/single_track.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

KOKKOS_FORCEINLINE_FUNCTION bool is_sound(const Vehicle& vehicle) {
  bool sound = true;
  for_each_parameter(
      [&](const char* /*name*/, float least, float greatest, float value)
          TRACKGEN_INLINE_LAMBDA { sound = sound && is_finite(value) && value >= least && value <= greatest; },
      vehicle);
  return sound;
}

KOKKOS_FORCEINLINE_FUNCTION SpeedLimits limits_at_pace(const Vehicle& vehicle, float pace, float friction) {
  const float grip = vehicle.mu * gravity * friction;
  const float braking = pace * min(vehicle.a_max, grip);
  return {pace * grip, braking / 2, braking, pace * vehicle.v_max};
}

class Driver {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Driver(const CourseRows& rows, const TrackView& track, int env, int car)
      : rows_(rows), track_(track), env_(env), car_(car), vehicle_(rows.vehicles[env]), at_(rows.locations[car]) {}

  KOKKOS_INLINE_FUNCTION Action action() const {
    const float speed = rows_.states[car_].speed;
    if (!belongs(at_, track_) || !within(speed, greatest_length) || !is_sound(vehicle_)) return {};
    const SpeedLimits limits = rows_.limits[env_];
    const float time = rows_.rules.step_time();
    const float reach = reach_at(max(speed, 0.0F));
    const bool has_line = rows_.rules.follows_line != 0 && line_of(rows_, track_, env_).ok();
    // Among obstacles it leaves the line, and must be slow enough for the rest of the road.
    bool is_free = true;
    for_obstacles_within(range_for(reach), [&](float /*ahead*/, float /*lateral*/) { is_free = false; });
    Plan plan =
        has_line && is_usable(rows_.poses[car_]) ? along_line(limits, speed * time, reach) : Plan{{0, 0}, FLT_MAX};
    if (!has_line || !is_free) {
      plan = {aim(reach, is_free), min(plan.speed, speed_at(track_, limits, rows_.speeds_of(env_),
                                                            at_.arclength + speed * time, rows_.gravities[env_]))};
    }
    const float target = min(plan.speed, speed_for_traffic(limits));
    return {steering(limits, max(speed, 0.0F), plan.aim, has_line),
            clamp((target - speed) / time + pull(), -limits.braking, limits.acceleration) / vehicle_.a_max};
  }

 private:
  struct Plan {
    Vec2 aim;
    float speed;
  };

  KOKKOS_FORCEINLINE_FUNCTION float wheelbase() const { return vehicle_.lf + vehicle_.lr; }

  // Of the road under the car: its rise ahead as x, and to the left as y.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 slope() const {
    if (!track_.has_heights() || !is_usable(rows_.poses[car_])) return {0, 0};
    return seen_along(facing(rows_.poses[car_].heading), ground_of(rows_.surfaces[car_]).slope);
  }

  // What gravity takes from the car's acceleration.
  KOKKOS_FORCEINLINE_FUNCTION float pull() const {
    const float rise = slope().x;
    return rise != 0 ? rows_.gravities[env_] * rise / length(Vec2{1, rise}) : -0.0F;
  }

  // Tyres that slip answer later.
  KOKKOS_FORCEINLINE_FUNCTION bool slips() const { return rows_.rules.race.model != VehicleModel::kinematic; }
  KOKKOS_FORCEINLINE_FUNCTION float reach_at(float speed) const {
    return 1.4F * wheelbase() + speed * max(slips() ? 0.2F : 0.08F, 3 * rows_.rules.step_time());
  }
  KOKKOS_FORCEINLINE_FUNCTION float range_for(float reach) const { return 2 * reach + 6 * wheelbase(); }

  // The line may be for another car. Speeds go with the root of the grip, of which tyres that slip keep some back.
  TRACKGEN_OUT_OF_LINE Plan along_line(SpeedLimits limits, float step, float reach) const {
    const LineView line = line_of(rows_, track_, env_);
    const SpeedLimits planned = line.result().limits;
    const float share =
        (slips() ? 0.95F : 1) * sqrt(min(limits.lateral / planned.lateral, limits.braking / planned.braking));
    const Station foot = foot_on(line, rows_.poses[car_].position, at_.segment);
    return {point_at(line, further_along(line, foot, reach - vehicle_.lr)),
            min(share * speed_on(line, further_along(line, foot, step)), limits.top_speed)};
  }

  KOKKOS_FORCEINLINE_FUNCTION float steering(SpeedLimits limits, float speed, Vec2 target, bool has_line) const {
    const Pose pose = rows_.poses[car_];
    if (!is_usable(pose)) return 0;
    // A line leaves little room, so there it allows for the slip, and holds the yaw rate more firmly.
    const bool is_sliding = slips() && speed > vehicle_.v_kinematic;
    const float slip = has_line && is_sliding ? 0.5F * clamp(finite_or_zero(rows_.states[car_].slip), -1, 1) : 0;
    const float firmness = has_line ? clamp(0.2F / rows_.rules.step_time(), 2, 5) : 2;
    const Vec2 seen = seen_along(facing(pose.heading + slip), target - pose.position) + Vec2{vehicle_.lr, 0};
    float curvature = 2 * seen.y / max(squared_length(seen), 1e-20F);
    if (is_sliding) {
      // It asks no more than the tyres can give, and steers against a rear that comes round.
      const float tightest = 1.8F * limits.lateral / (speed * speed);
      // A bank takes the car round some of the way by itself, and loads the tyres for more.
      const float banked = -rows_.gravities[env_] * slope().y / (speed * speed);
      curvature = clamp(curvature, min(2 * banked, banked) - tightest, max(2 * banked, banked) + tightest);
      curvature += firmness * (curvature - finite_or_zero(rows_.states[car_].yaw_rate) / speed);
    }
    return angle_of(Vec2{1, curvature * wheelbase()}) / max(vehicle_.s_max, 1e-6F);
  }

  // visit(how far ahead, lateral offset) for each obstacle from just behind the car to this far ahead.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_obstacles_within(float range, Visit visit) const {
    for (int k = 0; k < rows_.rules.obstacles && is_usable(rows_.obstacles_of(env_)[k]); ++k) {
      const RoadPlace place = rows_.obstacle_places_of(env_)[k];
      const float ahead = track_.way_between(at_.arclength, place.arclength);
      if (ahead > -vehicle_.length && ahead < range) visit(max(ahead, 0.0F), place.lateral);
    }
  }

  // The middle of the road, this far from the rear axle. Among obstacles, it is the best of some lines along the road.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 aim(float reach, bool is_free) const {
    const Station target = track_.station(at_.arclength + reach - vehicle_.lr);
    const auto along = [&](TrackView::Polygon line) TRACKGEN_INLINE_LAMBDA {
      return target.mix(line.points[target.segment], line.points[target.next]);
    };
    const float range = range_for(reach);
    if (is_free) return 0.5F * (along(track_.left()) + along(track_.right()));

    const float left = length(along(track_.left()) - along(track_.center()));
    const float right = length(along(track_.right()) - along(track_.center()));
    const float berth = rows_.rules.obstacle_rules.radius + 1.2F * vehicle_.width;
    constexpr int lines = 8;  // on each side of the middle
    Least<float> best;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = -lines; k <= lines; ++k) {
      const float off_middle = static_cast<float>(k) / lines * max((left + right) / 2 - vehicle_.width, 0.0F);
      const float line = (left - right) / 2 + off_middle;
      float cost = 0.02F * (abs(off_middle) + abs(line - at_.lateral));
      for_obstacles_within(range, [&](float ahead, float lateral) TRACKGEN_INLINE_LAMBDA {
        const float passing = at_.lateral + min(0.2F + ahead / reach / 2, 1.0F) * (line - at_.lateral);
        cost += max(berth - abs(passing - lateral), 0.0F) * (1.1F - ahead / range);
      });
      best.offer(cost, line);
    }
    return position_at(track_, target, best.indices);
  }

  // The speed from which it could still stop behind each car ahead, and swerve round each obstacle.
  KOKKOS_FORCEINLINE_FUNCTION float speed_for_traffic(SpeedLimits limits) const {
    float square = FLT_MAX;
    for (int k = 0; k < rows_.rules.cars && rows_.rules.has_opponents != 0; ++k) {
      const int other = rows_.first_car(env_) + k;
      if (other == car_ || !is_usable(rows_.boxes[other]) || !belongs(rows_.locations[other], track_)) continue;
      const float gap = track_.way_between(at_.arclength, rows_.locations[other].arclength);
      const float speed = clamp(finite_or_zero(rows_.states[other].speed), 0, greatest_length);
      if (gap > 0) square = min(square, speed * speed + 1.5F * limits.braking * (gap - 2.5F * vehicle_.length));
    }
    for_obstacles_within(FLT_MAX, [&](float ahead, float /*lateral*/) TRACKGEN_INLINE_LAMBDA {
      square = min(square, 8 * limits.lateral * wheelbase() + limits.braking * max(ahead - 6 * wheelbase(), 0.0F));
    });
    return sqrt(max(square, 0.0F));
  }

  const CourseRows& rows_;
  const TrackView& track_;
  int env_;
  int car_;
  const Vehicle& vehicle_;
  const Location& at_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
