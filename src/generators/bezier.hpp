#pragma once

#include <trackgen/detail/pipeline/spline_loop.hpp>

#include "generators/corner_polygon.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Cubic Bezier curves between random corners. Runs clockwise.
class Bezier {
 public:
  static constexpr const char* name = "bezier";

  struct Params {
    CornerPolygon::Params corners;
    float rad = 0.4F;
    float edgy = 0;
    float handle_clamp_frac = 0.4F;
    bool style_sampling = false;
    DrawRange rad_range;
    DrawRange scale_range;
    DrawRange handle_clamp_frac_range;

    void describe(const Parameters& p) {
      corners.describe(p);
      p.number("rad", rad, {0, 10}, "handle length, as a fraction of its edge");
      p.number("edgy", edgy, {-1000, 1000}, "leans corner tangents to the next edge (> 0) or the last (< 0)");
      p.number("handle_clamp_frac", handle_clamp_frac, {0, 10},
               "longest handle, as a fraction of the corner's shorter edge");
      p.flag("style_sampling", style_sampling, "draw each track's style from the three ranges");
      p.interval("rad_range", rad_range, {0, 10}, "with style_sampling, replaces rad; auto: no range");
      p.interval("scale_range", scale_range, detail::scale_range,
                 "with style_sampling, replaces scale; auto: no range");
      p.interval("handle_clamp_frac_range", handle_clamp_frac_range, {0, 10},
                 "with style_sampling, replaces handle_clamp_frac; auto: no range");
    }
  };

  Bezier(const ShapeParams& shape, const Params& params) : shape_(shape), params_(params) { polygon().check(name); }

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }

  double length_limit() const {
    return polygon().length_limit() * scales().hi * (1 + min(rads().hi, handle_clamps().hi));
  }

  std::size_t arena_bytes() const {
    const int most = polygon().most_corners();
    return polygon().arena_bytes() + 2 * loop_bytes(most) + spline_loop_bytes(shape_, most);
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, std::uint32_t seed, Loop out) const {
    using P = typename Team::Pack;
    RandomStream styles(seed, 2741, 0);
    const float rad = draw(styles, rads());
    const float scale = draw(styles, scales());
    const float handle_clamp = draw(styles, handle_clamps());
    const Loop corners = polygon()(team, arena, RandomStream(seed, 6151, 0), RandomStream(seed, 9781, 0), scale);

    const float next_edge_weight = 0.5F + angle_of(Vec2{1, params_.edgy}) / pi;
    const Loop handles_in = take_loop(arena, corners.size);
    const Loop handles_out = take_loop(arena, corners.size);
    fill_packs(team, handles_in, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const auto last = corners.edge<P>(i - 1);
      const auto next = corners.edge<P>(i);
      const auto tangent = unit(P(next_edge_weight) * unit(next) + P(1 - next_edge_weight) * unit(last));
      const P longest = handle_clamp * min(length(next), length(last));
      handles_out.set(i, corners.at<P>(i) + min(rad * length(next), longest) * tangent);
      return corners.at<P>(i) - min(rad * length(last), longest) * tangent;
    });

    const Loop samples = take_loop(arena, corners.size * shape_.num_points_per_segment);
    sample_segments(
        team, shape_.num_points_per_segment, SegmentEnd::included, samples, [&](int i) TRACKGEN_INLINE_LAMBDA {
          return [a = corners.at(i), b = handles_out.at(i), c = handles_in.at(i + 1), d = corners.at(i + 1)](P u)
                     TRACKGEN_INLINE_LAMBDA { return cubic_bezier(a, b, c, d, u); };
        });
    resample(team, arena, samples, out);
    fall_back_to_polygon(team, arena, corners, out);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION CornerPolygon polygon() const { return CornerPolygon(params_.corners); }

  KOKKOS_FORCEINLINE_FUNCTION DrawRange style(DrawRange range, float fixed) const {
    return params_.style_sampling && range.is_set ? range : DrawRange{true, fixed, fixed};
  }
  KOKKOS_FORCEINLINE_FUNCTION DrawRange rads() const { return style(params_.rad_range, params_.rad); }
  KOKKOS_FORCEINLINE_FUNCTION DrawRange scales() const { return style(params_.scale_range, shape_.scale); }
  KOKKOS_FORCEINLINE_FUNCTION DrawRange handle_clamps() const {
    return style(params_.handle_clamp_frac_range, params_.handle_clamp_frac);
  }

  KOKKOS_FUNCTION static float draw(RandomStream& stream, DrawRange range) {
    return range.lo + stream.uniform() * (range.hi - range.lo);
  }

  ShapeParams shape_;
  Params params_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
