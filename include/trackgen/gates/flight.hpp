#pragma once

// What a drone's straight step does: which gates it passes, and which frame it meets.

#include <trackgen/gates/gate_view.hpp>
#include <trackgen/query/progress.hpp>

namespace trackgen {

/// A drone's race so far. The default is that of one that has just been reset, and its first step causes no event.
struct GateProgress {
  // The last step.
  std::int32_t new_gates = 0;
  std::int32_t new_laps = 0;
  std::int32_t wrong_way = 0;   ///< 1 if it went backwards through an opening
  std::int32_t wrong_gate = 0;  ///< 1 if it went forwards through a gate out of turn
  std::int32_t flagged = 0;     ///< 1 if it had no position; the race goes on from the last one
  float gain = 0;               ///< by how much the way from centre to centre of the gates ahead has shrunk

  // Since the reset. A lap ends each time that all gates have been passed.
  std::int32_t next_gate = 0;  ///< before the first step, you may set it
  float distance = 0;          ///< to that gate's centre
  std::int32_t gates = 0;
  std::int32_t laps = 0;
  float lap_time = 0;  ///< of the lap under way
  float last_lap_time = 0;
  float best_lap_time = 0;  ///< 0 before the first lap, as is the last

  // For the library's own use.
  std::uint32_t stamp = 0;  // 0 until the race has begun
  Vec3 position{0, 0, 0};
  float lap_time_error = 0;  // what rounding has dropped from lap_time
};

/// The first frame on a drone's way. By default it is flagged.
struct GateContact {
  std::int32_t gate = -1;
  float fraction = NAN;  ///< of the way, at which it touches; 1 if it is clear

  KOKKOS_FORCEINLINE_FUNCTION bool ok() const { return detail::is_finite(fraction); }
  KOKKOS_FORCEINLINE_FUNCTION bool clear() const { return gate < 0 && ok(); }
};

namespace detail {
inline namespace TRACKGEN_ISA {

inline constexpr double no_time = 2;

// A step in a gate's own axes. It is in doubles, so that one of any length still tells a bar from the gap beside it.
struct LocalStep {
  double from[3] = {};
  double to[3] = {};

  KOKKOS_FORCEINLINE_FUNCTION LocalStep(const Gate& gate, Vec3 start, Vec3 end) {
    const Rotation<double> rotation(gate.orientation);
    const auto local = [&](int axis, Vec3 point) TRACKGEN_INLINE_LAMBDA {
      return rotation.along(axis, double{point.x} - gate.position.x, double{point.y} - gate.position.y,
                            double{point.z} - gate.position.z);
    };
    for (int axis = 0; axis < 3; ++axis) {
      from[axis] = local(axis, start);
      to[axis] = local(axis, end);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION double at(int axis, double t) const { return from[axis] + t * (to[axis] - from[axis]); }

  // When it goes through the opening, in either direction.
  KOKKOS_FORCEINLINE_FUNCTION double time_through(Vec2 opening) const {
    if ((from[0] < 0) == (to[0] < 0)) return no_time;
    const double t = from[0] / (from[0] - to[0]);
    return 2 * ::fabs(at(1, t)) <= opening.x && 2 * ::fabs(at(2, t)) <= opening.y ? t : no_time;
  }

  // When it first comes within the radius of a box. Until it crosses one of the box's planes, its squared distance is
  // one quadratic.
  KOKKOS_INLINE_FUNCTION double time_to_box(const double (&low)[3], const double (&high)[3], double radius) const {
    double planes[6];
    for (int axis = 0; axis < 3; ++axis) {
      if (min(from[axis], to[axis]) > high[axis] + radius || max(from[axis], to[axis]) < low[axis] - radius)
        return no_time;
      const double way = to[axis] - from[axis];
      planes[axis] = way != 0 ? (low[axis] - from[axis]) / way : no_time;
      planes[axis + 3] = way != 0 ? (high[axis] - from[axis]) / way : no_time;
    }
    TRACKGEN_GPU_UNROLL(1)
    for (double begin = 0; begin < 1;) {
      double end = 1;
      for (const double t : planes) end = t > begin ? min(end, t) : end;
      // The gap and its rate. Going by the nearest approach keeps the digits that the quadratic's terms would lose.
      double gap[3] = {};
      double rate[3] = {};
      for (int axis = 0; axis < 3; ++axis) {
        const double middle = at(axis, (begin + end) / 2);
        if (middle >= low[axis] && middle <= high[axis]) continue;
        gap[axis] = at(axis, begin) - (middle < low[axis] ? low[axis] : high[axis]);
        rate[axis] = to[axis] - from[axis];
      }
      const auto product = [](const double(&a)[3], const double(&b)[3]) {
        return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
      };
      if (product(gap, gap) <= radius * radius) return begin;
      if (const double closing = -product(gap, rate); closing > 0) {
        const double nearest = closing / product(rate, rate);
        for (int axis = 0; axis < 3; ++axis) gap[axis] += nearest * rate[axis];
        if (const double spare = radius * radius - product(gap, gap); spare >= 0) {
          const double t = begin + max(nearest - ::sqrt(spare / product(rate, rate)), 0.0);
          if (t <= end) return t;
        }
      }
      begin = end;
    }
    return no_time;
  }

  KOKKOS_FORCEINLINE_FUNCTION double time_to_frame(const Gate& gate, double radius) const {
    const double inner[] = {0, 0.5 * gate.size.x, 0.5 * gate.size.y};
    const double outer[] = {0.5 * gate.depth, inner[1] + gate.bar, inner[2] + gate.bar};
    double first = no_time;
    if (min(from[0], to[0]) > outer[0] + radius || max(from[0], to[0]) < -outer[0] - radius) return first;
    TRACKGEN_GPU_UNROLL(1)
    for (int bar = 0; bar < 4; ++bar) {
      const double low[] = {-outer[0], bar == 0 ? inner[1] : -outer[1], bar == 1 ? inner[2] : -outer[2]};
      const double high[] = {outer[0], bar == 2 ? -inner[1] : outer[1], bar == 3 ? -inner[2] : outer[2]};
      first = min(first, time_to_box(low, high, radius));
    }
    return first;
  }
};

// Takes the openings that a step goes through, of the gates that are `near`, in the order in which it does.
TRACKGEN_OUT_OF_LINE void pass_gates(const GateView& course, std::uint64_t near, Vec3 to, float dt,
                                     GateProgress& race) {
  while (near != 0) {
    double first = no_time;
    int gate = 0;
    bool is_forwards = false;
    for (std::uint64_t left = near; left != 0; left &= left - 1) {
      const int i = lowest_set_bit(left);
      const LocalStep step(course.gate(i), race.position, to);
      const double t = step.time_through(course.gate(i).size);
      if (t == no_time) near &= ~(std::uint64_t{1} << i);
      if (t >= first) continue;
      first = t;
      gate = i;
      is_forwards = step.from[0] < 0;
    }
    near &= ~(std::uint64_t{1} << gate);
    if (first == no_time) return;
    if (!is_forwards || gate != race.next_gate) {
      (is_forwards ? race.wrong_gate : race.wrong_way) = 1;
      continue;
    }
    race.next_gate = course.next_gate(gate);
    race.gain += length(course.center(race.next_gate) - course.center(gate));
    ++race.new_gates;
    if (++race.gates % course.count() != 0) continue;
    const auto overrun = static_cast<float>(1 - first) * dt;
    ++race.new_laps;
    ++race.laps;
    race.last_lap_time = race.lap_time - overrun;
    race.best_lap_time = race.laps == 1 ? race.last_lap_time : min(race.best_lap_time, race.last_lap_time);
    race.lap_time = overrun;
    race.lap_time_error = 0;
  }
}

TRACKGEN_OUT_OF_LINE GateContact meet_frames(const GateView& course, std::uint64_t near, Vec3 from, Vec3 to,
                                             float radius) {
  double first = no_time;
  int gate = -1;
  for (; near != 0; near &= near - 1) {
    const Gate own = course.gate(lowest_set_bit(near));
    const double t = LocalStep(own, from, to).time_to_frame(own, radius);
    if (t < first) gate = lowest_set_bit(near);
    first = min(first, t);
  }
  return {gate, static_cast<float>(min(first, 1.0))};
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Takes the straight step that has brought a drone to this position in the time dt. The next gate counts when the step
/// goes forwards through its opening, and the rest of the step may then pass the one after it. A new course resets the
/// drone.
KOKKOS_FORCEINLINE_FUNCTION void advance(const GateView& course, Vec3 position, float dt, GateProgress& race) {
  const bool racing = course.ok() && race.stamp == course.stamp();
  if (!racing) {
    const int first = race.stamp == 0 ? race.next_gate : 0;
    race = {};
    race.next_gate = first;
  }
  if (race.next_gate < 0 || race.next_gate >= course.count()) race.next_gate = 0;
  race.new_gates = race.new_laps = race.wrong_way = race.wrong_gate = 0;
  race.gain = 0;
  race.flagged = course.ok() && detail::is_usable(position) ? 0 : 1;
  if (racing) detail::add_time(race.lap_time, race.lap_time_error, dt);
  if (race.flagged != 0) return;
  if (const std::uint64_t near = racing ? course.gates_near(race.position, position, 0) : 0; near != 0)
    detail::pass_gates(course, near, position, dt, race);
  const float distance = detail::length(course.center(race.next_gate) - position);
  if (racing) race.gain += race.distance - distance;
  race.distance = distance;
  race.position = position;
  race.stamp = course.stamp();
}

/// Sweeps a sphere against all gates' bars, exactly. One that touches a bar where it begins has the fraction 0.
KOKKOS_FORCEINLINE_FUNCTION GateContact collide(const GateView& course, Vec3 from, Vec3 to, float radius) {
  if (!course.ok() || !detail::is_usable(from) || !detail::is_usable(to) || !detail::is_size(radius)) return {};
  const std::uint64_t near = course.gates_near(from, to, radius);
  return near != 0 ? detail::meet_frames(course, near, from, to, radius) : GateContact{-1, 1};
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
