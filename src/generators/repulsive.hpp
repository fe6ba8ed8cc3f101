#pragma once

#include <trackgen/detail/core/text.hpp>
#include <trackgen/detail/env/smooth_curve.hpp>
#include <trackgen/pipeline/shape_params.hpp>

#include "generators/repulsive_flow.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A circle that grows among obstacles, and folds because it repels itself (Yu, Schumacher and Crane,
// "Repulsive Curves", 2021). Runs counter-clockwise.
class Repulsive {
 public:
  static constexpr const char* name = "repulsive";

  struct Params {
    float domain_frac = 0.35F;
    float domain_init_ratio = 4;
    float grow_mult_min = 4.5F;
    float grow_mult_max = 5.5F;
    repulsion::ObstacleRanges obstacles;
    bool deactivate_obstacles = true;
    int alpha = repulsion::UsualExponents::alpha;
    int beta = repulsion::UsualExponents::beta;
    int flow_points = 0;
    float ratchet_rate = 0;
    float tau = 0.4F;
    int resample_every = 25;
    int settle_iters = 40;
    int stall_window = 16;
    float stall_area_tol = 0.05F;

    void describe(const Parameters& p) {
      p.number("domain_frac", domain_frac, {0.1, 2}, "radius of the wall, in units of 4.9 scale");
      p.number("domain_init_ratio", domain_init_ratio, {2, 12}, "radius of the wall over that of the first circle");
      p.number("grow_mult_min", grow_mult_min, {1, 12}, "least final length, in lengths of the first circle");
      p.number("grow_mult_max", grow_mult_max, {1, 12}, "greatest final length");
      p.number("obstacle_count_min", obstacles.count_min, {1, 64}, "fewest discs in the loop's way");
      p.number("obstacle_count_max", obstacles.count_max, {1, 64}, "most discs");
      p.number("obstacle_radius_min_frac", obstacles.radius_min_frac, {0.001, 0.25},
               "least radius of a disc, in wall radii");
      p.number("obstacle_radius_max_frac", obstacles.radius_max_frac, {0.001, 0.25}, "greatest radius of a disc");
      p.flag("deactivate_obstacles", deactivate_obstacles, "remove the discs once the loop has its final length");
      p.number("alpha", alpha, {2, 6}, "the energy's power of the distance from a tangent");
      p.number("beta", beta, {4, 10}, "its inverse power of the distance between points; at least alpha + 2");
      p.number_or_auto("flow_points", flow_points, {32, 256},
                       "points of the longest loop while it grows; auto: 128, more if it is denser");
      p.number_or_auto("ratchet_rate", ratchet_rate, {0.004, 0.2},
                       "growth of the length in one step; auto: 0.024, less for a denser loop");
      p.number("tau", tau, {0.01, 1}, "farthest that a point moves in one step, in edges");
      p.number("resample_every", resample_every, {1, 100}, "steps after which the points are spread evenly again");
      p.number("settle_iters", settle_iters, {0, 500}, "most steps at the final length");
      p.number("stall_window", stall_window, {1, 500}, "steps between two looks at a settling loop's area");
      p.number("stall_area_tol", stall_area_tol, {0, 1}, "relative change of that area below which the loop is done");
    }
  };

  Repulsive(const ShapeParams& shape, const Params& params) : params_(params), scale_(shape.scale) {
    const std::string table = std::string(name) + '.';
    const auto require_ordered = [&](const char* low_key, double low, const char* high_key, double high) {
      require_at_most(table + low_key, low, table + high_key, high);
    };
    const repulsion::ObstacleRanges& discs = params.obstacles;
    require_ordered("grow_mult_min", as_written(params.grow_mult_min), "grow_mult_max",
                    as_written(params.grow_mult_max));
    require_ordered("obstacle_count_min", discs.count_min, "obstacle_count_max", discs.count_max);
    require_ordered("obstacle_radius_min_frac", as_written(discs.radius_min_frac), "obstacle_radius_max_frac",
                    as_written(discs.radius_max_frac));
    require_ordered("alpha + 2", params.alpha + 2, "beta", params.beta);
  }

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }

  // The flow fixes the length, but relaxation stretches a loop that is too dense for its road.
  double length_limit() const { return size() * (4 + 1.5 * longest()); }

  std::size_t arena_bytes() const {
    const int n = points_at(longest());
    return repulsion::obstacles_bytes(params_.obstacles.count_max) + repulsion::SobolevFilter::bytes(n) +
           2 * loop_bytes(n) + max(repulsion::descend_bytes(n), smooth_curve_bytes(n));
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, std::uint32_t seed, Loop out) const {
    using P = typename Team::Pack;
    const Loop grown = grow(team, arena, seed);
    const SmoothCurve curve = smooth_curve(team, arena, grown);
    resample(team, arena, curve, out);
    fill_packs(team, out, [&](int i) TRACKGEN_INLINE_LAMBDA { return P(size()) * out.at<P>(i); });
  }

 private:
  // Of the output, per unit of the flow.
  KOKKOS_FORCEINLINE_FUNCTION float size() const {
    return scale_ * params_.domain_frac * (4.9029F / repulsion::wall_radius);
  }

  // A denser loop has narrower gaps, which only shorter edges and a slower growth keep open.
  KOKKOS_FORCEINLINE_FUNCTION float density() const {
    constexpr float usual = Params().grow_mult_max / Params().domain_init_ratio;
    return max(params_.grow_mult_max / params_.domain_init_ratio / usual, 1.0F);
  }
  KOKKOS_FORCEINLINE_FUNCTION int flow_points() const {
    return params_.flow_points != 0 ? params_.flow_points : min(static_cast<int>(128 * density() * density()), 256);
  }
  KOKKOS_FORCEINLINE_FUNCTION float ratchet_rate() const {
    return params_.ratchet_rate != 0 ? params_.ratchet_rate : max(0.024F / (density() * density()), 0.004F);
  }

  KOKKOS_FORCEINLINE_FUNCTION float start_radius() const { return repulsion::wall_radius / params_.domain_init_ratio; }
  KOKKOS_FORCEINLINE_FUNCTION float longest() const { return two_pi * start_radius() * params_.grow_mult_max; }

  // The points keep about the same spacing while the loop grows.
  KOKKOS_FORCEINLINE_FUNCTION int points_at(float perimeter) const {
    const float share = min(perimeter / longest(), 1.0F);
    return round_up(max(static_cast<int>(share * static_cast<float>(flow_points())), 32), max_lanes);
  }

  // The result is evenly spaced, and stays in the caller's arena.
  template <class Team>
  KOKKOS_FUNCTION Loop grow(const Team& team, Arena& arena, std::uint32_t seed) const {
    using P = typename Team::Pack;
    const Params& p = params_;
    const float rate = ratchet_rate();
    RandomStream stream(seed, 5209, 41);
    float perimeter = two_pi * start_radius();
    const float final_perimeter = perimeter * stream.between(p.grow_mult_min, p.grow_mult_max);
    const int most_points = points_at(final_perimeter);
    repulsion::Obstacles obstacles = repulsion::place_obstacles(team, arena, seed, p.obstacles, start_radius());
    const repulsion::SobolevFilter filter(arena, most_points);
    const float order = static_cast<float>(p.beta - 1) / static_cast<float>(2 * p.alpha);
    Loop spare = take_loop(arena, most_points);
    Loop loop = take_loop(arena, most_points);
    loop.size = points_at(perimeter);
    fill_packs(team, loop, [&](int i) TRACKGEN_INLINE_LAMBDA {
      return P(start_radius()) * direction(lane_index<P>(i) * (two_pi / static_cast<float>(loop.size)));
    });

    int filter_size = 0;
    int settled_steps = 0;
    float earlier_area = 0;
    bool done = false;
    for (int step = 1; !done; ++step) {
      if (filter_size != loop.size) filter.prepare(team, arena, loop.size, order);
      filter_size = loop.size;
      repulsion::descend(team, arena, loop, perimeter, p.tau, {p.alpha, p.beta}, obstacles, filter);
      perimeter = min(perimeter * (1 + rate), final_perimeter);
      const float area = repulsion::rescale(team, arena, loop, perimeter);
      if (perimeter == final_perimeter) {
        if (p.deactivate_obstacles) obstacles.discs = 0;
        if (settled_steps % p.stall_window == 0) {
          done = abs(area - earlier_area) < p.stall_area_tol * earlier_area;
          earlier_area = area;
        }
        done = done || settled_steps == p.settle_iters;
        ++settled_steps;
      }
      if (done || step % p.resample_every == 0 || points_at(perimeter) != loop.size) {
        const Loop uneven = loop;
        loop = {spare.x, spare.y, points_at(perimeter)};
        spare = uneven;
        resample(team, arena, uneven, loop);
      }
    }
    return loop;
  }

  Params params_;
  float scale_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
