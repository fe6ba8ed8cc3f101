#pragma once

#include <trackgen/detail/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A pack of cars, each of which steers for its own waypoints in turn. Those are laid out by waypoint, and then by car.
//
// Each step waits for the last, so latency is all that counts. The goal is therefore tracked in the
// car's own frame, where its bearing needs no wrapping and a turn is a small angle.
template <class P>
class SteeredCars {
  static constexpr int width = Lanes<P>::count;

 public:
  // Lanes past the last car drive too, from later waypoints, and are to be ignored.
  KOKKOS_FORCEINLINE_FUNCTION void start(Loop waypoints, int cars, int first_car, int steps_in_lap) {
    P perimeter = 0.0F;
    TRACKGEN_GPU_UNROLL(1)
    for (int c = first_car; c < waypoints.size; c += cars)
      perimeter = perimeter + length(waypoints.at<P>(next_of(c, waypoints, cars)) - waypoints.at<P>(c));
    step_ = perimeter / static_cast<float>(steps_in_lap);
    first_car_ = first_car;
    wanted_ = lane_bits(lanes_before<P>(first_car, cars));
    store_truncated(Span<int>(goals_, width), 0, lane_index<P>(first_car + cars));
    goal_ = waypoints.at<P>(first_car + cars);
    heading_ = angle_of(goal_ - waypoints.at<P>(first_car));
    to_goal_ = {length(goal_ - waypoints.at<P>(first_car)), 0.0F};
  }

  // Returns the heading.
  KOKKOS_FORCEINLINE_FUNCTION P advance(Loop waypoints, int cars, float reach, float gain, float turn_rate) {
    if (const auto reached = wanted_ & lane_bits(squared_length(to_goal_) < reach * reach); reached != 0) {
      auto next = goal_;
      for (auto left = reached; left != 0; left &= left - 1) {
        int& index = goals_[lowest_set_bit(left)];
        index = next_of(index, waypoints, cars);
        next = select(Lanes<P>::mask(left & (0 - left)), broadcast<P>(waypoints.at(index)), next);
      }
      to_goal_ = select(Lanes<P>::mask(reached), to_goal_ + seen_along(direction(heading_), next - goal_), to_goal_);
      goal_ = next;
    }
    const P turn = clamp(gain * angle_of(to_goal_), -turn_rate, turn_rate);
    heading_ = heading_ + turn;
    to_goal_ = seen_along(turn_rate <= pi / 4 ? small_direction(turn) : direction(turn), to_goal_);
    to_goal_.x = to_goal_.x - step_;
    return heading_;
  }

  // From where each car is to where it began.
  KOKKOS_FORCEINLINE_FUNCTION P bearing_home(Loop waypoints) const {
    return angle_of(waypoints.at<P>(first_car_) - goal_ + seen_along(direction(-heading_), to_goal_));
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int next_of(int index, Loop waypoints, int cars) {
    return index + (index + cars < waypoints.size ? cars : cars - waypoints.size);
  }

  BasicVec2<P> goal_;
  BasicVec2<P> to_goal_;
  P heading_;
  P step_;
  int goals_[width];
  int first_car_;
  std::uint32_t wanted_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
