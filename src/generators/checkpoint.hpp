#pragma once

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/env/crossings.hpp>
#include <trackgen/detail/env/extent.hpp>
#include <trackgen/detail/pipeline/head_start.hpp>
#include <trackgen/pipeline/shape_params.hpp>

#include "generators/clip.hpp"
#include "generators/steered_cars.hpp"

#include <climits>
#include <stdexcept>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The path of a car that steers for random waypoints, bent so that it closes. Runs counter-clockwise.
class Checkpoint {
 public:
  static constexpr const char* name = "checkpoint";

  struct Params {
    int count = 12;
    float radius_min_frac = 0.33F;
    int best_of_k = 4;
    bool clip_fallback = false;
    float angle_jitter = 0.55F;
    float turn_rate = 0.42F;
    float steer_gain = 0.65F;
    float lookahead_frac = 0.16F;

    void describe(const Parameters& p) {
      p.number("count", count, {3, 512}, "waypoints");
      p.number("radius_min_frac", radius_min_frac, {0, 0.9999}, "least radius of a waypoint; the greatest is 1");
      p.number("best_of_k", best_of_k, {1, 256}, "candidates, of which the one with the fewest crossings is kept");
      p.flag("clip_fallback", clip_fallback, "cut off the first self-crossing that remains");
      p.number("angle_jitter", angle_jitter, {0, 10}, "most that a waypoint moves along, in waypoint spacings");
      p.number("turn_rate", turn_rate, {0, 3.14}, "sharpest turn in one step, in radians");
      p.number("steer_gain", steer_gain, {0.01, 10}, "share of the heading error that one step corrects");
      p.number("lookahead_frac", lookahead_frac, {0, 2}, "distance at which a waypoint counts as reached");
    }
  };

  Checkpoint(const ShapeParams& shape, const Params& params) : shape_(shape), params_(params) {
    // A car that cannot come round steers as hard as it may all the way, wherever the waypoints are.
    if (params.turn_rate * static_cast<float>(shape.num_points) >= 6.28F) return;
    throw std::invalid_argument(
        "checkpoint.turn_rate times num_points is less than a full turn of 6.28, so every seed would give the same "
        "track; raise one of them");
  }

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }
  double length_limit() const {
    return shape_.scale * (8 + params_.count * (0.7 + 0.5 * min(params_.angle_jitter, 4.0F)));
  }

  std::size_t arena_bytes() const {
    const int n = shape_.num_points;
    return loop_bytes(params_.count * cars_ahead) + Arena::bytes(max_lanes * row()) + 3 * loop_bytes(n) +
           self_intersections_bytes(n) + clip_bytes(n);
  }

  int head_start_floats() const { return shape_.num_points <= 4096 ? cars_ahead * row() : 0; }

  template <class Team>
  void start_ahead(const Team& team, Arena arena, const std::uint32_t* seeds, Span<float> out) const {
    drive<2>(team, arena, cars_ahead, out,
             [&](int car) { return stream_of(seeds[car % head_start_envs], car / head_start_envs); });
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, std::uint32_t seed, Loop out,
                                  HeadStart ahead = {}) const {
    using P = typename Team::Pack;
    const Span<float> drives = arena.take<float>(round_up(group, Lanes<P>::count) * row());
    const Loop candidate = take_loop(arena, out.size);
    const int driven = ahead.is_given() ? cars_ahead / head_start_envs : 0;
    int fewest = INT_MAX;
    for (int k = 0; k < params_.best_of_k && fewest > 0; ++k) {
      if (k >= driven && (k - driven) % group == 0)
        drive<1>(team, arena, group, drives, [&](int car) TRACKGEN_INLINE_LAMBDA { return stream_of(seed, k + car); });
      close_path(team, arena,
                 k < driven ? ahead.all.from((k * head_start_envs + ahead.index) * row())
                            : drives.from((k - driven) % group * row()),
                 candidate);
      const int crossings = self_intersections(team, arena, candidate);
      if (crossings >= fewest) continue;
      fewest = crossings;
      if (params_.clip_fallback) {
        clip_first_crossing(team, arena, candidate, out);
      } else {
        fill_packs(team, out, [&](int i) TRACKGEN_INLINE_LAMBDA { return candidate.at<P>(i); });
      }
    }
    normalize_extent(team, out, target_extent * shape_.scale);
  }

 private:
  // Steering is sequential, so this many candidates steer side by side, each in a lane or a thread.
  static constexpr int group = 4;
  // Nineteen envs in twenty need no more than two.
  static constexpr int cars_ahead = 2 * head_start_envs;

  // A drive is a row: its heading in each step, and then the bearing from its last point to its first.
  KOKKOS_FORCEINLINE_FUNCTION int row() const { return round_up(shape_.num_points, max_lanes); }

  KOKKOS_FORCEINLINE_FUNCTION static RandomStream stream_of(std::uint32_t seed, int candidate) {
    return {seed, 4099, 2741 * static_cast<std::uint32_t>(candidate) + 1};
  }

  // Drives `cars` cars, with `Packs` packs of them in step.
  template <int Packs, class Team, class StreamOf>
  KOKKOS_FUNCTION void drive(const Team& team, Arena arena, int cars, Span<float> drives, StreamOf stream_of) const {
    using P = typename Team::Pack;
    constexpr int width = Lanes<P>::count;
    const Params p = params_;
    const Loop waypoints = take_loop(arena, p.count * cars);  // by waypoint, then by car
    team.for_each(cars, [&](int car) {
      RandomStream stream = stream_of(car);
      TRACKGEN_GPU_UNROLL(1)
      for (int c = 0; c < p.count; ++c) {
        const float turn = (static_cast<float>(c) + stream.symmetric() * p.angle_jitter) / static_cast<float>(p.count);
        const float radius = p.radius_min_frac + stream.uniform() * (1 - p.radius_min_frac);
        waypoints.set(c * cars + car, Vec2{radius, two_pi * turn});
      }
    });
    close(team, waypoints);
    from_polar(team, waypoints);

    const int n = shape_.num_points;
    team.for_each(divide_up(cars, Packs * width), [&](int k) TRACKGEN_INLINE_LAMBDA {
      Run<SteeredCars<P>, Packs> packs;
      for (int q = 0; q < Packs; ++q) packs.at[q].start(waypoints, cars, (k * Packs + q) * width, n);
      TRACKGEN_GPU_UNROLL(1)
      for (int first = 0; first < n; first += width) {
        Run<Run<P, width>, Packs> squares;
        for (int i = 0; i < width; ++i) {
          for (int q = 0; q < Packs; ++q) {
            squares.at[q].at[i] =
                first + i + 1 < n ? packs.at[q].advance(waypoints, cars, p.lookahead_frac, p.steer_gain, p.turn_rate)
                                  : packs.at[q].bearing_home(waypoints);
          }
        }
        for (int q = 0; q < Packs; ++q) {
          transpose(squares.at[q]);
          for (int lane = 0; lane < width; ++lane)
            store(drives, ((k * Packs + q) * width + lane) * row() + first, squares.at[q].at[lane]);
        }
      }
    });
  }

  // Spreads the turning that the path lacks, and then the gap that remains, over all its edges.
  template <class Team>
  KOKKOS_FUNCTION static void close_path(const Team& team, Arena arena, Span<float> headings, Loop out) {
    using P = typename Team::Pack;
    const int n = out.size;
    const auto edges = static_cast<float>(n);
    const float first = headings[0];
    const float turned = headings[n - 2] - first + wrap_angle(headings[n - 1] - headings[n - 2]);
    const float lacking = (two_pi - turned) / edges;

    const Loop steps = take_loop(arena, n);
    for_each_pack(team, n, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const P heading = select(lanes_before<P>(i + 1, n), load<P>(headings, i) - first, P(turned));
      steps.set(i, P(1 / edges) * direction(heading + lane_index<P>(i) * lacking));
    });
    const FixedPoint fixed(1 / edges);
    fixed.running_sums(team, steps.x, n, out.x);
    fixed.running_sums(team, steps.y, n, out.y);
    const auto drift = broadcast<P>(read_shared(team, out.at(n - 1)) / edges);
    close(team, out);
    fill_packs(team, out, [&](int i) TRACKGEN_INLINE_LAMBDA { return out.at<P>(i) - lane_index<P>(i + 1) * drift; });
  }

  ShapeParams shape_;
  Params params_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
