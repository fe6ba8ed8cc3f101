#pragma once

#include <trackgen/query/localize.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The arrays of all cars. `hints` is optional, and may be `out`.
struct LocalizeRows {
  TrackRows tracks;
  const Pose* poses;
  const Location* hints;
  Location* out;
};

// localize() for a block of cars, with a car in each lane. A round takes one step downhill, and those that have
// not arrived go on to the next. Records are written a member at a time, since g++ would build them on the stack and
// stall on reading them back.
template <class P>
class LocalizeBlock {
  using L = Lanes<P>;
  static constexpr int width = L::count;

 public:
  static constexpr int capacity = 64;

  // for_each_car(visit) calls visit(env, car) for up to `capacity` cars.
  template <class ForEachCar>
  KOKKOS_FORCEINLINE_FUNCTION static void run(const LocalizeRows& all, ForEachCar for_each_car) {
    const LocalizeRows rows = all;  // which no store can change
    LocalizeBlock block;
    int size = 0;
    for_each_car([&](int env, std::size_t car)
                     TRACKGEN_INLINE_LAMBDA { size += block.take(rows, size, env, car) ? 1 : 0; });
    if (size > 0) block.finish(all, size);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION bool take(const LocalizeRows& rows, int k, int env, std::size_t car) {
    const TrackView track(rows.tracks, env);
    const Pose& pose = rows.poses[car];
    Location& out = rows.out[car];
    if (!track.ok() || !is_usable(pose)) {
      out = {};
      return false;
    }
    const bool is_hinted = rows.hints != nullptr && is_hint_for(rows.hints[car], track);
    const int segment = is_hinted ? rows.hints[car].segment : guess(rows.tracks, env, pose);
    track.prefetch_segment(segment);
    out.road_width = is_hinted ? rows.hints[car].road_width : 0;
    out.shortcut = 0;
    out.stamp = track.stamp();
    allowed_[k] = is_hinted ? out.road_width : FLT_MAX;
    // From the nearest vertex, a leap is at most one segment back.
    start_[k] = is_hinted ? static_cast<float>(track.count()) : 1;
    car_[k] = static_cast<unsigned>(car);
    env_[k] = env;
    count_[k] = track.count();
    segment_[k] = segment;
    points_[1][k] = track.point(segment);
    points_[2][k] = track.point(track.next(segment));
    position_[k] = pose.position;
    heading_[k] = pose.heading;
    lap_[k] = track.length();
    return true;
  }

  TRACKGEN_OUT_OF_LINE static int guess(const TrackRows& tracks, int env, const Pose& pose) {
    // The next env's points are likely to be wanted next.
    for (std::size_t line = 0; line < 8; ++line)
      prefetch(tracks.center, sizeof(Vec2) * tracks.first_point(env + 1) + 64 * line);
    return first_guess<P>({tracks, env, KnownSound{}}, pose);
  }

  TRACKGEN_OUT_OF_LINE void finish(const LocalizeRows& all, int size) {
    const LocalizeRows rows = all;
    pad(size);
    for (int k = 0; k < size; k += width) {
      store({way_, capacity}, k,
            leap_from(L::load_pairs(points_[1] + k), L::load_pairs(points_[2] + k), L::load_pairs(position_ + k),
                      L::load(start_ + k), L::load(lap_ + k)));
    }
    // A pack for one car would cost more than it saves.
    for (int round = 0; round < 8 && size > 1; ++round) {
      for (int k = 0; k < size; ++k) gather(rows.tracks, k);
      pad(size);
      const std::uint64_t cars = ~std::uint64_t{0} >> (capacity - size);
      std::uint64_t moving = 0;
      for (int k = 0; k < size; k += width) moving |= std::uint64_t{compute(k)} << k;
      for (std::uint64_t lanes = cars & ~moving; lanes != 0; lanes &= lanes - 1)
        arrive(all, rows.out, lowest_set_bit(lanes));
      for (size = 0, moving &= cars; moving != 0; moving &= moving - 1) keep(lowest_set_bit(moving), size++);
    }
    for (int k = 0; k < size; ++k) {
      const Location at = descend({rows.tracks, env_[k], KnownSound{}}, rows.poses[car_[k]],
                                  segment_after(segment_[k], way_[k], count_[k]));
      segment_[k] = at.segment;
      arclength_[k] = at.arclength;
      lateral_[k] = at.lateral;
      heading_error_[k] = at.heading_error;
      arrive(all, rows.out, k);
    }
  }

  // Fills up the last pack.
  KOKKOS_FORCEINLINE_FUNCTION void pad(int size) {
    for (int k = size; k % width != 0; ++k) {
      for (auto& column : points_) column[k] = {0, 0};
      position_[k] = {0, 0};
      heading_[k] = start_[k] = end_[k] = lap_[k] = 0;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void gather(const TrackRows& tracks, int k) {
    const Span<Vec2> center = tracks.row(tracks.center, env_[k]);
    const Span<float> arclength = tracks.row(tracks.arclength, env_[k]);
    const int count = count_[k];
    int i = segment_[k] + static_cast<int>(way_[k]);
    int around[] = {i - 1, i + 1, i + 2};
    if (i < 1 || i + 2 >= count) {
      i = segment_after(segment_[k], way_[k], count);
      for (int j = 0; j < 3; ++j) around[j] = segment_after(i, j == 0 ? -1 : static_cast<float>(j), count);
    }
    segment_[k] = i;
    points_[0][k] = center[around[0]];
    points_[1][k] = center[i];
    points_[2][k] = center[around[1]];
    points_[3][k] = center[around[2]];
    start_[k] = arclength[i];
    end_[k] = arclength[around[1]];
  }

  // Returns the lanes that have not arrived.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t compute(int k) {
    const P start = L::load(start_ + k);
    const P end = L::load(end_ + k);
    const P lap = L::load(lap_ + k);
    const AtSegment<P> pack{{L::load_pairs(points_[0] + k), L::load_pairs(points_[1] + k),
                             L::load_pairs(points_[2] + k), L::load_pairs(points_[3] + k)},
                            L::load_pairs(position_ + k),
                            L::load(heading_ + k),
                            start,
                            select(end < start, lap, end),
                            lap};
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

  KOKKOS_FORCEINLINE_FUNCTION void keep(int from, int to) {
    const auto move = [&](auto&... columns) TRACKGEN_INLINE_LAMBDA { ((columns[to] = columns[from]), ...); };
    move(car_, env_, count_, segment_, position_, heading_, lap_, allowed_, way_);
  }

  KOKKOS_FORCEINLINE_FUNCTION void arrive(const LocalizeRows& rows, Location* out, int k) const {
    if (!(abs(lateral_[k]) <= allowed_[k])) return arrive_far_out(rows, k);
    Location& at = out[car_[k]];
    at.arclength = arclength_[k];
    at.lateral = lateral_[k];
    at.heading_error = heading_error_[k];
    at.segment = segment_[k];
  }

  TRACKGEN_OUT_OF_LINE void arrive_far_out(const LocalizeRows& rows, int k) const {
    const TrackView track(rows.tracks, env_[k], KnownSound{});
    const Location& hint = rows.hints[car_[k]];
    Location at{arclength_[k], lateral_[k], heading_error_[k], segment_[k], 0, track.stamp()};
    rows.out[car_[k]] = follows(track, hint, at) ? at : relocate(track, rows.poses[car_[k]], hint, at.segment);
  }

  alignas(64) Vec2 points_[4][capacity];
  Vec2 position_[capacity];
  float heading_[capacity];
  float start_[capacity];  // before the leap, the number of points that it goes by
  float end_[capacity];
  float lap_[capacity];
  float way_[capacity];
  float allowed_[capacity];  // the lateral offset up to which the car follows its hint for sure
  float arclength_[capacity];
  float lateral_[capacity];
  float heading_error_[capacity];
  unsigned car_[capacity];
  int env_[capacity];
  int count_[capacity];
  int segment_[capacity];
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
