#pragma once

#include <trackgen/detail/env/corners.hpp>
#include <trackgen/detail/env/crossings.hpp>
#include <trackgen/detail/env/extent.hpp>
#include <trackgen/detail/env/thickness.hpp>

#include "ops/per_env.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The all-pairs tests are faster on a Loop, so a row that fits the scratch is copied into one.
inline constexpr int most_points_staged = 512;
inline constexpr std::size_t staging_bytes = loop_bytes(most_points_staged) + edge_index_bytes(most_points_staged);

template <class Team, class In, class Test>
KOKKOS_FORCEINLINE_FUNCTION auto staged(const Team& team, Arena arena, In row, Test test) {
  if (row.size > most_points_staged) return test(arena, row);
  const Loop loop = take_loop(arena, row.size);
  copy(team, row, loop);
  return test(arena, loop);
}

// One number from each row's real points.
template <class Measure, class T>
struct MeasureRows {
  Measure measure;
  Rows<const Vec2> src;
  const std::int32_t* counts;
  T* out;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, int env) const {
    const T value = measure(team, arena, src.of(env), src.real(counts, env), env);
    team.single([&] { out[env] = value; });
  }
};

struct Crossings {
  template <class Team>
  KOKKOS_FUNCTION int operator()(const Team& team, Arena arena, const Vec2* points, int count, int /*env*/) const {
    if (count <= 3) return 0;
    return staged(team, arena, Row<const Vec2, true>(points, count),
                  [&](Arena rest, auto loop) { return self_intersections(team, rest, loop); });
  }
};

struct Turning {
  template <class Team>
  KOKKOS_FUNCTION float operator()(const Team& team, Arena /*arena*/, const Vec2* points, int count,
                                   int /*env*/) const {
    const Row<const Vec2> row(points, count);
    return count_finite(team, row) < count ? NAN : two_pi * static_cast<float>(whole_turns(team, row));
  }
};

struct Thickness {
  const std::int32_t* bands;

  template <class Team>
  KOKKOS_FUNCTION float operator()(const Team& team, Arena arena, const Vec2* points, int count, int env) const {
    if (count <= 0) return unbounded_thickness;
    const int band = min(max(bands[env], 0), count);
    return staged(team, arena, Row<const Vec2>(points, count),
                  [&](Arena rest, auto loop) { return thickness(team, rest, loop, band); });
  }
};

struct NormalizeExtent {
  Rows<Vec2> src;
  const std::int32_t* counts;
  const float* sizes;
  float target;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int env) const {
    const int count = src.real(counts, env);
    if (count > 0)
      normalize_extent(team, Row<Vec2>(src.of(env), count),
                       sizes != nullptr ? target * clamp_size(sizes[env]) : target);
    src.pad(team, env, count);
  }
};

struct AngleSort {
  Rows<const Vec2> src;
  const std::int32_t* counts;
  Rows<float> keys;
  Rows<Vec2> out;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int env) const {
    const int count = min(src.real(counts, env), out.stride);
    if (count > 0) angle_sort(team, Row<const Vec2>(src.of(env), count), keys.span(env), Row<Vec2>(out.of(env), count));
    out.pad(team, env, count);
  }
};

template <class Where, class T, class Measure>
void measure_rows(const Where& where, const char* op, const Points& src, int stride, const Ints& band,
                  const ViewOf<T>& out, const Ints& count, const OpOptions& options, Measure measure) {
  const Call check(where, op);
  const int envs = check.rows({"src", src}, stride);
  for (const Named& argument : {Named{"band", band}, {"out", out}, {"count", count}}) check.exactly(argument, envs);
  launch_op(where, check, envs, options, {{"out", out}}, {{"src", src}, {"band", band}, {"count", count}},
            std::is_same_v<Measure, Turning> ? 0 : staging_bytes,
            MeasureRows<Measure, T>{measure, {src.data, stride}, count.data, out.data});
}

}  // namespace TRACKGEN_ISA

template <class Where>
void GeometryKernels<Where>::crossings(const Where& where, const Points& src, int stride,
                                       const ViewOf<std::int32_t>& out, const Ints& count, const OpOptions& options) {
  measure_rows(where, "trackgen::ops::self_intersections", src, stride, {}, out, count, options, Crossings{});
}

template <class Where>
void GeometryKernels<Where>::turning(const Where& where, const Points& src, int stride, const ViewOf<float>& out,
                                     const Ints& count, const OpOptions& options) {
  measure_rows(where, "trackgen::ops::turning_number", src, stride, {}, out, count, options, Turning{});
}

template <class Where>
void GeometryKernels<Where>::thinnest(const Where& where, const Points& src, int stride, const Ints& band,
                                      const ViewOf<float>& out, const Ints& count, const OpOptions& options) {
  measure_rows(where, "trackgen::ops::thickness", src, stride, band, out, count, options, Thickness{band.data});
}

template <class Where>
void GeometryKernels<Where>::normalize(const Where& where, const ViewOf<Vec2>& src, int stride, float target,
                                       const OpOptions& options) {
  const Call check(where, "trackgen::ops::normalize_extent");
  const int envs = check.rows({"src", src}, stride);
  check.finite("target_extent", target);
  if (options.count.given && options.size.given) check.fail("both count and size are given", "at most one of them");
  launch_op(where, check, envs, options, {{"src", src}}, {}, 0,
            NormalizeExtent{{src.data, stride}, options.count.data, options.size.data, target});
}

template <class Where>
void GeometryKernels<Where>::sort(const Where& where, const Points& src, int stride, const ViewOf<float>& keys,
                                  const ViewOf<Vec2>& out, const Ints& count, const OpOptions& options) {
  const Call check(where, "trackgen::ops::angle_sort");
  const int envs = check.rows({"src", src}, stride);
  const int out_stride = options.out_stride.value_or(stride);
  check.between("out_stride", out_stride, 1, max_stride);
  check.at_least({"keys", keys}, elements(envs, out_stride));
  check.exactly({"out", out}, elements(envs, out_stride));
  check.exactly({"count", count}, envs);
  launch_op(where, check, envs, options, {{"out", out}, {"keys", keys}}, {{"src", src}, {"count", count}}, 0,
            AngleSort{{src.data, stride}, count.data, {keys.data, out_stride}, {out.data, out_stride}});
}

}  // namespace trackgen::detail
