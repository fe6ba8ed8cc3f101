#pragma once

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/env/crossings.hpp>
#include <trackgen/detail/env/extent.hpp>
#include <trackgen/pipeline/shape_params.hpp>

#include "generators/clip.hpp"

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
    return loop_bytes(params_.count * group) + Arena::bytes(n * max_lanes) + loop_bytes(group) + 2 * loop_bytes(n) +
           self_intersections_bytes(n) + clip_bytes(n);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, std::uint32_t seed, Loop out) const {
    using P = typename Team::Pack;
    const Drives drives{arena.take<float>(out.size * heading_stride<P>), take_loop(arena, group)};
    const Loop candidate = take_loop(arena, out.size);
    int fewest = INT_MAX;
    for (int k = 0; k < params_.best_of_k && fewest > 0; ++k) {
      if (k % group == 0) drive_group(team, arena, seed, k, drives);
      close_path(team, arena, drives, k % group, candidate);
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

  template <class P>
  static constexpr int heading_stride = round_up(group, Lanes<P>::count);

  struct Drives {
    Span<float> headings;  // by step, then by candidate
    Loop way_home;         // from each candidate's last point to its first
  };

  template <class Team>
  KOKKOS_FUNCTION void place_waypoints(const Team& team, std::uint32_t seed, int first_candidate,
                                       Loop waypoints) const {
    team.for_each(group, [&](int k) {
      RandomStream stream(seed, 4099, 2741 * (first_candidate + k) + 1);
      TRACKGEN_GPU_UNROLL(1)
      for (int c = 0; c < params_.count; ++c) {
        const float turn =
            (static_cast<float>(c) + stream.symmetric() * params_.angle_jitter) / static_cast<float>(params_.count);
        const float radius = params_.radius_min_frac + stream.uniform() * (1 - params_.radius_min_frac);
        waypoints.set(c * group + k, Vec2{radius, two_pi * turn});
      }
    });
    close(team, waypoints);
    from_polar(team, waypoints);
  }

  template <class Team>
  KOKKOS_FUNCTION void drive_group(const Team& team, Arena arena, std::uint32_t seed, int first_candidate,
                                   Drives drives) const {
    using P = typename Team::Pack;
    const Loop waypoints = take_loop(arena, params_.count * group);
    place_waypoints(team, seed, first_candidate, waypoints);
    // Lanes past the group drive too, from later waypoints, and are ignored.
    for_each_pack(team, group, [&](int k) TRACKGEN_INLINE_LAMBDA {
      P perimeter = 0.0F;
      TRACKGEN_GPU_UNROLL(1)
      for (int c = k; c < waypoints.size; c += group) {
        perimeter = perimeter + length(waypoints.at<P>((c + group) % waypoints.size) - waypoints.at<P>(c));
      }
      drive(waypoints, k, perimeter / static_cast<float>(shape_.num_points), drives);
    });
  }

  // Each step waits for the last, so latency is all that counts. The goal is therefore tracked in the
  // car's own frame, where its bearing needs no wrapping and a turn is a small angle.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION void drive(Loop waypoints, int k, P step, Drives drives) const {
    const Params p = params_;
    const std::uint32_t wanted = lane_bits(lanes_before<P>(k, group));
    int lanes[Lanes<P>::count];
    const Span<int> goals(lanes, Lanes<P>::count);
    store_truncated(goals, 0, lane_index<P>(k + group));
    auto goal = waypoints.at<P>(k + group);
    P heading = angle_of(goal - waypoints.at<P>(k));
    BasicVec2<P> to_goal{length(goal - waypoints.at<P>(k)), 0.0F};
    TRACKGEN_GPU_UNROLL(1)
    for (int i = 0; i + 1 < shape_.num_points; ++i) {
      for (auto reached = wanted & lane_bits(squared_length(to_goal) < p.lookahead_frac * p.lookahead_frac);
           reached != 0; reached &= reached - 1) {
        int& index = goals[lowest_set_bit(reached)];
        index += index + group < waypoints.size ? group : group - waypoints.size;
        const auto lane = Lanes<P>::mask(reached & (0 - reached));
        const auto next = select(lane, broadcast<P>(waypoints.at(index)), goal);
        to_goal = select(lane, to_goal + seen_along(direction(heading), next - goal), to_goal);
        goal = next;
      }
      const P turn = clamp(p.steer_gain * angle_of(to_goal), -p.turn_rate, p.turn_rate);
      heading = heading + turn;
      store(drives.headings, i * heading_stride<P> + k, heading);
      to_goal = seen_along(p.turn_rate <= pi / 4 ? small_direction(turn) : direction(turn), to_goal);
      to_goal.x = to_goal.x - step;
    }
    drives.way_home.set(k, waypoints.at<P>(k) - goal + seen_along(direction(-heading), to_goal));
  }

  // Spreads the turning that the path lacks, and then the gap that remains, over all its edges.
  template <class Team>
  KOKKOS_FUNCTION void close_path(const Team& team, Arena arena, Drives drives, int k, Loop out) const {
    using P = typename Team::Pack;
    const int n = out.size;
    const auto edges = static_cast<float>(n);
    const auto heading = [&](int i) TRACKGEN_INLINE_LAMBDA { return drives.headings[i * heading_stride<P> + k]; };
    const float first = heading(0);
    const float turned = heading(n - 2) - first + wrap_angle(angle_of(drives.way_home.at(k)) - heading(n - 2));
    const float lacking = (two_pi - turned) / edges;

    const Loop steps = take_loop(arena, n);
    fill_points(team, steps, [&](int i) TRACKGEN_INLINE_LAMBDA {
      return Vec2{1 / edges, (i + 1 < n ? heading(i) - first : turned) + static_cast<float>(i) * lacking};
    });
    from_polar(team, steps);
    const FixedPoint fixed(1 / edges);
    const auto accumulate = [&](Span<float> from, Span<float> to) TRACKGEN_INLINE_LAMBDA {
      team.scan(
          n, [&](int i) TRACKGEN_INLINE_LAMBDA { return fixed.encode(from[i]); },
          [&](int i, std::int64_t sum) TRACKGEN_INLINE_LAMBDA { to[i] = fixed.decode(sum); });
      return read_shared(team, to[n - 1]) / edges;
    };
    const auto drift = broadcast<P>({accumulate(steps.x, out.x), accumulate(steps.y, out.y)});
    close(team, out);
    fill_packs(team, out, [&](int i) TRACKGEN_INLINE_LAMBDA { return out.at<P>(i) - lane_index<P>(i + 1) * drift; });
  }

  ShapeParams shape_;
  Params params_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
