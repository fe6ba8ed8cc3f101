#pragma once

// The cars of one env against each other and its obstacles, all along their last step.

#include <trackgen/query/lidar.hpp>
#include <trackgen/query/sweep.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The pointers are to the env's first car.
struct Traffic {
  TrackView track;
  int cars;
  const Box* boxes;           // NaN for a car that is not there
  const Location* locations;  // optional
  const Pose* ways;           // optional: for each car, the pose at which each leg of its step began
  int legs;

  KOKKOS_FORCEINLINE_FUNCTION const Pose* way_of(int car) const {
    return ways + static_cast<std::ptrdiff_t>(car) * legs;
  }

  KOKKOS_FORCEINLINE_FUNCTION Move leg(int car, int k) const {
    const Pose* way = way_of(car);
    return {way[k], {k + 1 < legs ? way[k + 1] : boxes[car].pose, boxes[car].length, boxes[car].width}};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool has_way(int car) const {
    return ways != nullptr && is_usable(*way_of(car)) && is_usable(boxes[car]);
  }

  // A disc that the car has not left.
  KOKKOS_FORCEINLINE_FUNCTION Disc bounds_of_way(int car) const {
    const Vec2 end = boxes[car].pose.position;
    float square = 0;
    for (int k = 0; k < legs; ++k) square = max(square, squared_length(way_of(car)[k].position - end));
    return {end, 1.01F * (sqrt(square) + radius_of(boxes[car]))};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool can_meet(int car, Pose pose, const Location& at, int other) const {
    return other != car && is_usable(boxes[other]) &&
           on_one_level(track, pose, at, boxes[other].pose, location_of(other));
  }

  KOKKOS_FORCEINLINE_FUNCTION Location location_of(int car) const {
    return locations != nullptr ? locations[car] : Location{};
  }

  TRACKGEN_OUT_OF_LINE ObstacleContact against_obstacles(int car, const Disc* discs, int count) const {
    const ObstacleContact least = collide(boxes[car], discs, count);
    if (!least.contact.clear() || !has_way(car)) return least;
    const Disc bounds = bounds_of_way(car);
    for (int k = 0; k < count; ++k) {
      if (!is_usable(discs[k]) || !overlap(bounds, discs[k])) continue;
      const Contact met = first_on_way([&](int i) { return sweep_disc(leg(car, i), discs[k]); });
      if (!met.clear() && collide(leg(car, 0).at(0), discs[k]).clear()) return {met, k};
    }
    return least;
  }

  TRACKGEN_OUT_OF_LINE ObstacleContact against_cars(int car) const {
    const auto counts = [&](int other)
                            TRACKGEN_INLINE_LAMBDA { return can_meet(car, boxes[car].pose, location_of(car), other); };
    const ObstacleContact least = least_clear(boxes[car], boxes, cars, counts);
    if (!least.contact.clear() || !has_way(car)) return least;
    const Disc bounds = bounds_of_way(car);
    for (int k = 0; k < cars; ++k) {
      if (!counts(k) || !has_way(k) || !overlap(bounds, bounds_of_way(k))) continue;
      const Contact met = first_on_way([&](int i) { return sweep_box(leg(car, i), leg(k, i)); });
      if (!met.clear() && collide(leg(car, 0).at(0), leg(k, 0).at(0)).clear()) return {met, k};
    }
    return least;
  }

  // For the lidar of a car at this pose.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION void occlude(const Fan<P>& fan, int car, Pose pose, const Location& at, const Disc* discs,
                                           int count) const {
    for (int k = 0; k < count; ++k) fan.stop_at(discs[k]);
    for (int k = 0; k < cars; ++k) {
      if (can_meet(car, pose, at, k)) fan.stop_at(boxes[k]);
    }
  }

  // The first of sweep(leg) that is not clear.
  template <class Sweep>
  KOKKOS_FORCEINLINE_FUNCTION Contact first_on_way(Sweep sweep) const {
    Contact met;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < legs && (k == 0 || met.clear()); ++k) met = sweep(k);
    return met;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static bool overlap(Disc a, Disc b) {
    return squared_length(a.center - b.center) < (a.radius + b.radius) * (a.radius + b.radius);
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
