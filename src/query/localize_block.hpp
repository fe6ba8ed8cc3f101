#pragma once

#include <trackgen/query/localize.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// localize() for a block of cars, with a car in each lane. A round takes one step downhill, and those that have
// not arrived go on to the next.
template <class P>
class LocalizeBlock {
  static constexpr int width = Lanes<P>::count;

 public:
  static constexpr int capacity = 64;

  // `out` may be where the hint is.
  KOKKOS_FORCEINLINE_FUNCTION void add(const TrackRows& rows, int env, const Pose& pose, const Location* hint,
                                       Location& out) {
    const TrackView track(rows, env);
    if (!track.ok() || !is_usable(pose)) {
      out = {};
      return;
    }
    if (hint != nullptr && !is_hint_for(*hint, track)) hint = nullptr;
    // Without a hint there is no leap: as far as that goes, the car is on the first point.
    const int from = hint != nullptr ? hint->segment : 0;
    if (hint != nullptr) track.prefetch_segment(from);
    points_[1][size_] = track.point(from);
    points_[2][size_] = track.point(track.next(from));
    position_[size_] = hint != nullptr ? pose.position : track.point(from);
    count_[size_] = static_cast<float>(track.count());
    lap_[size_] = track.length();
    cars_[size_++] = {&pose, hint, &out, env, hint != nullptr ? from : start_without_hint<P>(track, pose.position)};
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(const TrackRows& rows) {
    if (size_ == 0) return;
    leap(rows);
    // A pack for a few cars would cost more than it saves.
    for (int round = 0; round < 8 && size_ > 2; ++round) {
      const int count = size_;
      for (int k = 0; k < round_up(count, width); ++k) gather(rows, cars_[min(k, count - 1)], k);
      std::uint64_t moving = 0;
      for (int k = 0; k < count; k += width) moving |= std::uint64_t{compute(k)} << k;
      const std::uint64_t all = ~std::uint64_t{0} >> (64 - count);
      for (std::uint64_t lanes = all & ~moving; lanes != 0; lanes &= lanes - 1) {
        const int k = lowest_set_bit(lanes);
        arrive(rows, cars_[k], {arclength_[k], lateral_[k], heading_error_[k], cars_[k].segment, 0, stamp_[k]});
      }
      size_ = 0;
      for (std::uint64_t lanes = all & moving; lanes != 0; lanes &= lanes - 1) {
        const int k = lowest_set_bit(lanes);
        Car& car = cars_[size_++] = cars_[k];
        car.segment = segment_after(car.segment, way_[k], rows.count[car.env]);
      }
    }
    for (int k = 0; k < size_; ++k)
      arrive(rows, cars_[k], descend({rows, cars_[k].env}, *cars_[k].pose, cars_[k].segment));
  }

 private:
  struct Car {
    const Pose* pose;
    const Location* hint;
    Location* out;
    int env;
    int segment;
  };

  KOKKOS_FORCEINLINE_FUNCTION void leap(const TrackRows& rows) {
    using L = Lanes<P>;
    for (int k = size_; k % width != 0; ++k) gather(rows, cars_[0], k);
    for (int k = 0; k < size_; k += width)
      store({way_, capacity}, k,
            leap_from(L::load_pairs(points_[1] + k), L::load_pairs(points_[2] + k), L::load_pairs(position_ + k),
                      L::load(count_ + k), L::load(lap_ + k)));
    for (int k = 0; k < size_; ++k)
      cars_[k].segment = segment_after(cars_[k].segment, way_[k], rows.count[cars_[k].env]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void gather(const TrackRows& rows, const Car& car, int k) {
    const TrackView track(rows, car.env, KnownSound{});
    const AtSegment<float> one = at_segment(track, *car.pose, car.segment);
    for (int j = 0; j < 4; ++j) points_[j][k] = one.points[j];
    position_[k] = one.position;
    heading_[k] = one.heading;
    start_[k] = one.start;
    end_[k] = one.end;
    lap_[k] = one.lap;
    stamp_[k] = track.stamp();
  }

  // Returns the lanes that have not arrived.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t compute(int k) {
    using L = Lanes<P>;
    const AtSegment<P> pack{{L::load_pairs(points_[0] + k), L::load_pairs(points_[1] + k),
                             L::load_pairs(points_[2] + k), L::load_pairs(points_[3] + k)},
                            L::load_pairs(position_ + k),
                            L::load(heading_ + k),
                            L::load(start_ + k),
                            L::load(end_ + k),
                            L::load(lap_ + k)};
    const P way = pack.downhill();
    P arclength;
    P lateral;
    P heading_error;
    pack.locate(arclength, lateral, heading_error);
    store({way_, capacity}, k, way);
    store({arclength_, capacity}, k, arclength);
    store({lateral_, capacity}, k, lateral);
    store({heading_error_, capacity}, k, heading_error);
    return lane_bits(!(way == 0.0F));
  }

  KOKKOS_FORCEINLINE_FUNCTION static void arrive(const TrackRows& rows, const Car& car, Location at) {
    if (car.hint != nullptr && !follows(TrackView(rows, car.env, KnownSound{}), *car.hint, at))
      return relocate(rows, car, at);
    *car.out = at;
  }

  KOKKOS_FUNCTION static void relocate(const TrackRows& rows, const Car& car, Location downhill) {
    *car.out = marked(scan_for({rows, car.env}, *car.pose), *car.hint, downhill);
  }

  int size_ = 0;
  Car cars_[capacity];
  alignas(64) Vec2 points_[4][capacity];
  Vec2 position_[capacity];
  float heading_[capacity];
  float start_[capacity];
  float end_[capacity];
  float lap_[capacity];
  float count_[capacity] = {};
  float way_[capacity];
  float arclength_[capacity];
  float lateral_[capacity];
  float heading_error_[capacity];
  std::uint32_t stamp_[capacity];
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
