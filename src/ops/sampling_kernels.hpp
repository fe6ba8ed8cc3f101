#pragma once

#include <trackgen/detail/env/corners.hpp>
#include <trackgen/detail/env/spline.hpp>

#include "ops/per_env.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline constexpr int max_grid_cells = 46340;  // its square fits an int

struct Streams {
  const std::int32_t* seeds;
  std::int32_t salt;
  std::int32_t offset;

  KOKKOS_FORCEINLINE_FUNCTION RandomStream of(int env) const {
    return {static_cast<std::uint32_t>(seeds[env]), static_cast<std::uint32_t>(salt),
            static_cast<std::uint32_t>(offset)};
  }
};

struct SampleCounts {
  Streams streams;
  std::int32_t lo;
  std::int32_t hi;
  std::int32_t* out;
  Selection active;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto env = static_cast<int>(item);
    if (active.has(env)) out[env] = sample_count(streams.of(env), lo, hi);
  }
};

struct SampleGridPoints {
  Streams streams;
  Grid grid;
  float scale;
  const float* scales;
  const float* sizes;
  Rows<std::int32_t> used;
  Rows<Vec2> out;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int env) const {
    sample_grid_points(team, streams.of(env), grid, scales != nullptr ? scales[env] : scale,
                       sizes != nullptr ? clamp_size(sizes[env]) : 1, used.span(env),
                       Row<Vec2>(out.of(env), out.stride));
  }
};

struct ClosedCurve {
  Rows<const Vec2> src;
  const std::int32_t* counts;
  Rows<Vec2> out;
  int per_segment;
  SegmentEnd end;
  bool smooth;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int env) const {
    const int real = src.real(counts, env);
    const Row<const Vec2> controls(src.of(env), counts != nullptr && real < 2 ? 0 : real);
    const Row<Vec2> samples(out.of(env), controls.size * per_segment);
    if (smooth) {
      closed_catmull_rom(team, controls, per_segment, end, samples);
    } else {
      closed_polyline(team, controls, per_segment, end, samples);
    }
    out.pad(team, env, samples.size);
  }
};

}  // namespace TRACKGEN_ISA

template <class Where>
void SamplingKernels<Where>::counts(const Where& where, const Ints& seeds, std::int32_t salt, std::int32_t offset,
                                    std::int32_t lo, std::int32_t hi, const ViewOf<std::int32_t>& out,
                                    const OpOptions& options) {
  const Call check(where, "trackgen::ops::sample_counts");
  const int envs = check.rows({"seeds", seeds}, 1);
  check.between("hi", hi, lo, INT32_MAX);
  check.exactly({"out", out}, envs);
  check.exactly({"active", options.active}, envs);
  check.apart({{"out", out}}, {{"seeds", seeds}, {"active", options.active}});
  detail::each_element(where, check.call(), envs,
                       SampleCounts{{seeds.data, salt, offset}, lo, hi, out.data, options.active.selection});
}

template <class Where>
void SamplingKernels<Where>::grid_points(const Where& where, const Ints& seeds, std::int32_t salt, std::int32_t offset,
                                         int num, int num_cells, float cell_size, const ScaleArgument& scale,
                                         const ViewOf<std::int32_t>& used, const ViewOf<Vec2>& out,
                                         const OpOptions& options) {
  const Call check(where, "trackgen::ops::sample_grid_points");
  const int envs = check.rows({"seeds", seeds}, 1);
  check.between("num", num, 1, max_stride);
  check.between("num_cells", num_cells, 1, max_grid_cells);
  check.finite("cell_size", cell_size);
  check.finite("scale", scale.all);
  check.exactly({"scale", scale.each}, envs);
  check.at_least({"used", used}, elements(envs, num));
  check.exactly({"out", out}, elements(envs, num));
  launch_op(where, check, envs, options, {{"out", out}, {"used", used}}, {{"seeds", seeds}, {"scale", scale.each}}, 0,
            SampleGridPoints{{seeds.data, salt, offset},
                             {num_cells, cell_size},
                             scale.all,
                             scale.each.data,
                             options.size.data,
                             {used.data, num},
                             {out.data, num}});
}

template <class Where>
void SamplingKernels<Where>::curve(const Where& where, bool smooth, const Points& src, int stride, int per_seg,
                                   const ViewOf<Vec2>& out, const OpOptions& options) {
  const Call check(where, smooth ? "trackgen::ops::closed_catmull_rom" : "trackgen::ops::closed_polyline");
  const int envs = check.rows({"src", src}, stride);
  check.between("per_seg", per_seg, options.endpoint ? 2 : 1, max_stride);
  check.between("stride * per_seg", std::int64_t{stride} * per_seg, 1, max_stride);
  check.exactly({"out", out}, elements(envs, stride * per_seg));
  launch_op(where, check, envs, options, {{"out", out}}, {{"src", src}}, 0,
            ClosedCurve{{src.data, stride},
                        options.count.data,
                        {out.data, stride * per_seg},
                        per_seg,
                        options.endpoint ? SegmentEnd::included : SegmentEnd::excluded,
                        smooth});
}

}  // namespace trackgen::detail
