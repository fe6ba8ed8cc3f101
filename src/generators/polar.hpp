#pragma once

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/env/extent.hpp>
#include <trackgen/detail/pipeline/spline_loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A spline through jittered knots of a circle. Runs counter-clockwise.
class Polar {
 public:
  static constexpr const char* name = "polar";

  struct Params {
    int num_knots = 12;
    float radial_jitter = 0.6F;
    float angular_jitter = 0.3F;

    void describe(const Parameters& p) {
      p.number("num_knots", num_knots, {4, 512}, "knots round the circle");
      p.number("radial_jitter", radial_jitter, {0, 0.85}, "most that a knot moves in or out, in radii");
      p.number("angular_jitter", angular_jitter, {0, 0.45}, "most that a knot moves along, in knot spacings");
    }
  };

  // The generator is defined for any parameters, by clamping. Settings refuse what would be clamped.
  Polar(const ShapeParams& shape, const Params& params)
      : shape_(shape),
        params_{max(params.num_knots, 4), clamp(params.radial_jitter, 0, 0.85F),
                clamp(params.angular_jitter, 0, 0.45F)} {}

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }
  double length_limit() const { return shape_.scale * (8.0 + 1.0 * params_.num_knots * params_.radial_jitter); }

  std::size_t arena_bytes() const {
    return loop_bytes(params_.num_knots) + spline_loop_bytes(shape_, params_.num_knots);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, std::uint32_t seed, Loop out) const {
    const Loop knots = take_loop(arena, params_.num_knots);
    RandomStream stream(seed, 7919, 17);
    fill_in_order(team, knots, [&](int i) {
      const float radius = max(1 + stream.symmetric() * params_.radial_jitter, 0.1F);
      const float turn =
          (static_cast<float>(i) + stream.symmetric() * params_.angular_jitter) / static_cast<float>(knots.size);
      return Vec2{radius, two_pi * turn};
    });
    from_polar(team, knots);
    spline_loop(team, arena, knots, shape_.num_points_per_segment, SegmentEnd::excluded, out);
    normalize_extent(team, out, target_extent * shape_.scale);
  }

 private:
  ShapeParams shape_;
  Params params_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
