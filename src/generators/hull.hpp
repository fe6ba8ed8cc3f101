#pragma once

#include <trackgen/detail/pipeline/spline_loop.hpp>

#include "generators/corner_polygon.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A spline through random corners and the displaced midpoints of their edges. Runs clockwise.
class Hull {
 public:
  static constexpr const char* name = "hull";

  struct Params {
    CornerPolygon::Params corners;
    float displacement = 0.15F;

    void describe(const Parameters& p) {
      corners.describe(p);
      p.number("displacement", displacement, {-10, 10},
               "most that a midpoint moves, as a fraction of its distance from the centre");
    }
  };

  Hull(const ShapeParams& shape, const Params& params) : shape_(shape), params_(params) { polygon().check(name); }

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }
  double length_limit() const {
    return polygon().length_limit() * shape_.scale * (1.1 + 1.5 * abs(params_.displacement));
  }

  std::size_t arena_bytes() const {
    const int controls = 2 * polygon().most_corners();
    return polygon().arena_bytes() + loop_bytes(controls) + spline_loop_bytes(shape_, controls);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, std::uint32_t seed, Loop out) const {
    const Loop corners = polygon()(team, arena, RandomStream(seed, 5119, 1), RandomStream(seed, 7919, 1), shape_.scale);
    const Vec2 centre = centroid(team, corners);
    const Loop controls = take_loop(arena, 2 * corners.size);
    RandomStream stream(seed, 3083, 1);
    fill_in_order(team, controls, [&](int i) {
      if (i % 2 == 0) return corners.at(i / 2);
      const Vec2 middle = 0.5F * (corners.at(i / 2) + corners.at(i / 2 + 1));
      return middle + (stream.symmetric() * params_.displacement) * (middle - centre);
    });
    spline_loop(team, arena, controls, shape_.num_points_per_segment, SegmentEnd::included, out);
    fall_back_to_polygon(team, arena, controls, out);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION CornerPolygon polygon() const { return CornerPolygon(params_.corners); }

  ShapeParams shape_;
  Params params_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
