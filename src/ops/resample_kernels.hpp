#pragma once

#include <trackgen/detail/core/text.hpp>
#include <trackgen/detail/env/resample.hpp>

#include "ops/per_env.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// What the three resamplers share: measuring a row, placing points on it, and padding.
struct Resampler {
  Rows<float> seg;
  Rows<float> s;
  Rows<Vec2> out;
  Rows<std::int32_t> i0;  // these three are null without tables
  Rows<std::int32_t> i1;
  Rows<float> frac;

  Resampler(const Check& check, int envs, int stride, int out_stride, const ArcArrays& scratch,
            const ViewOf<Vec2>& points, const TableArrays& tables)
      : seg{scratch.seg.data, stride},
        s{scratch.s.data, stride + 1},
        out{points.data, out_stride},
        i0{tables.i0.data, out_stride},
        i1{tables.i1.data, out_stride},
        frac{tables.frac.data, out_stride} {
    check.at_least({"scratch.seg", scratch.seg}, elements(envs, stride));
    check.at_least({"scratch.s", scratch.s}, elements(envs, stride + 1));
    for (const Named& rows :
         {Named{"out", points}, {"tables.i0", tables.i0}, {"tables.i1", tables.i1}, {"tables.frac", tables.frac}}) {
      check.exactly(rows, elements(envs, out_stride));
    }
    if (!tables.i0.given) return;
    const auto source = static_cast<std::int64_t>(elements(envs, stride));
    if (source > INT32_MAX)
      check.fail("src has " + std::to_string(source) + " elements",
                 "fewer than 2^31 with tables, whose indices have 32 bits");
    if (tables.n_src != source) check.fail("tables.n_src is " + std::to_string(tables.n_src), std::to_string(source));
  }

  template <class Team>
  KOKKOS_FUNCTION ArcLengths measure(const Team& team, Row<const Vec2> loop, int env) const {
    return arc_lengths(team, loop, seg.span(env), s.span(env));
  }

  template <class Team>
  KOKKOS_FUNCTION void place(const Team& team, Arena arena, Row<const Vec2> loop, ArcLengths arc, float step, int count,
                             int env) const {
    using P = typename Team::Pack;
    const Row<Vec2> points(out.of(env), count);
    if constexpr (Lanes<P>::count > 1) {
      // Without tables, the loop has registers to spare.
      if (frac.data == nullptr) return resample_by_step(team, arena, loop, arc, step, points);
    }
    resample_by_step(team, arena, loop, arc, step, points, [&](int k, Span<int> edges, P along) TRACKGEN_INLINE_LAMBDA {
      if (frac.data == nullptr) return;
      store_before(frac.span(env), k, count, along);
      const int first = env * seg.stride;
      for (int lane = k; lane < min(k + Lanes<P>::count, count); ++lane) {
        i0.span(env)[lane] = first + edges[lane];
        i1.span(env)[lane] = first + (edges[lane] + 1 < loop.size ? edges[lane] + 1 : 0);
      }
    });
  }

  template <class Team>
  KOKKOS_FUNCTION void spread(const Team& team, Arena arena, Row<const Vec2> loop, int count, int env) const {
    if (count > 0) {
      const ArcLengths arc = measure(team, loop, env);
      place(team, arena, loop, arc, arc.even_step(count), count, env);
    }
    pad(team, env, count);
  }

  template <class Team>
  KOKKOS_FUNCTION void pad(const Team& team, int env, int from) const {
    out.pad(team, env, from);
    if (frac.data == nullptr) return;
    i0.pad(team, env, from, -1);
    i1.pad(team, env, from, -1);
    frac.pad(team, env, from, NAN);
  }
};

struct ArcResample {
  Resampler resampler;
  Rows<const Vec2> src;
  Rows<Vec2> real;
  std::int32_t* count_real;
  std::int32_t* count_out;
  Selection active;
  bool overwrites_src;
  bool compacts;
  bool places;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, int env) const {
    const Vec2* points = real.of(env);
    if (compacts) {
      const Row<const Vec2> row(src.of(env), src.stride);
      const int finite = active.has(env) ? count_finite(team, row) : 0;
      if (finite == row.size && !overwrites_src) {
        points = src.of(env);
      } else if (finite > 0) {
        compact_finite(team, row, Row<Vec2>(real.of(env), finite));
      }
      team.single([&] {
        count_real[env] = finite;
        count_out[env] = finite >= 2 ? resampler.out.stride : 0;
      });
    }
    if (places && active.has(env)) resampler.spread(team, arena, {points, count_real[env]}, count_out[env], env);
  }
};

struct ResampleUniform {
  Resampler resampler;
  Rows<const Vec2> src;
  const std::int32_t* counts;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, int env) const {
    const int count = src.real(counts, env);
    resampler.spread(team, arena, {src.of(env), count}, count, env);
  }
};

struct ResampleConstantSpacing {
  Resampler resampler;
  Rows<const Vec2> src;
  float spacing;
  std::int32_t* count_out;
  std::int32_t* truncated_out;

  // Up to one more than a row holds.
  KOKKOS_FUNCTION int points_wanted(float perimeter) const {
    if (!(perimeter > 0 && perimeter < longest_edge)) return 0;
    const int whole = static_cast<int>(min(perimeter / spacing, static_cast<float>(resampler.out.stride + 1)));
    return static_cast<float>(whole) * spacing < perimeter ? whole + 1 : whole;
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, int env) const {
    const Row<const Vec2> loop(src.of(env), src.stride);
    const ArcLengths arc = resampler.measure(team, loop, env);
    const int wanted = points_wanted(arc.perimeter);
    const int count = min(wanted, resampler.out.stride);
    if (count > 0) resampler.place(team, arena, loop, arc, spacing, count, env);
    resampler.pad(team, env, count);
    team.single([&] {
      count_out[env] = count;
      truncated_out[env] = wanted > count ? 1 : 0;
    });
  }
};

}  // namespace TRACKGEN_ISA

template <class Where>
void ResampleKernels<Where>::arc(const Where& where, const Points& src, int stride, int num, const ArcArrays& scratch,
                                 const ViewOf<Vec2>& out, const ViewOf<std::int32_t>& count_out,
                                 const OpOptions& options) {
  const Call check(where, "trackgen::ops::arc_resample");
  const int envs = check.rows({"src", src}, stride);
  check.between("num", num, 1, max_stride);
  check.at_least({"scratch.real", scratch.real}, src.size);
  check.at_least({"scratch.count_real", scratch.count_real}, envs);
  check.exactly({"count_out", count_out}, envs);
  check.exactly({"active", options.active}, envs);
  ArcResample body{Resampler(check, envs, stride, num, scratch, out, {}),
                   {src.data, stride},
                   {scratch.real.data, stride},
                   scratch.count_real.data,
                   count_out.data,
                   options.active.selection,
                   overlap(src, out),
                   true,
                   true};
  check.apart({{"scratch.real", scratch.real},
               {"scratch.seg", scratch.seg},
               {"scratch.s", scratch.s},
               {"scratch.count_real", scratch.count_real},
               {"count_out", count_out}},
              {{"src", src}, {"out", out}, {"active", options.active}});
  check.apart({{"out", out}}, {{"active", options.active}});
  const auto launch = [&] { launch_op(where, check, envs, {}, {}, {}, walk_bytes, body); };
  // One env's output may be another's source, and then all must be read before any is written.
  if (body.overwrites_src && (src.data != out.data || stride != num)) {
    body.places = false;
    launch();
    body.compacts = false;
    body.places = true;
  }
  launch();
}

template <class Where>
void ResampleKernels<Where>::uniform(const Where& where, const Points& src, int stride, const ArcArrays& scratch,
                                     const ViewOf<Vec2>& out, const Ints& count, const OpOptions& options) {
  const Call check(where, "trackgen::ops::resample_uniform");
  const int envs = check.rows({"src", src}, stride);
  check.exactly({"count", count}, envs);
  const TableArrays& tables = options.tables;
  launch_op(
      where, check, envs, options,
      {{"out", out},
       {"scratch.seg", scratch.seg},
       {"scratch.s", scratch.s},
       {"tables.i0", tables.i0},
       {"tables.i1", tables.i1},
       {"tables.frac", tables.frac}},
      {{"src", src}, {"count", count}, {"scratch.real", scratch.real}}, walk_bytes,
      ResampleUniform{Resampler(check, envs, stride, stride, scratch, out, tables), {src.data, stride}, count.data});
}

template <class Where>
void ResampleKernels<Where>::constant_spacing(const Where& where, const Points& src, int stride, float spacing,
                                              int out_stride, const ArcArrays& scratch, const ViewOf<Vec2>& out,
                                              const ViewOf<std::int32_t>& count_out,
                                              const ViewOf<std::int32_t>& truncated_out, const OpOptions& options) {
  const Call check(where, "trackgen::ops::resample_constant_spacing");
  const int envs = check.rows({"src", src}, stride);
  check.finite("spacing", spacing);
  if (spacing <= 0) check.fail("spacing is " + shortest(as_written(spacing)), "more than 0");
  check.between("out_stride", out_stride, 1, max_stride);
  check.exactly({"count_out", count_out}, envs);
  check.exactly({"truncated_out", truncated_out}, envs);
  const TableArrays& tables = options.tables;
  launch_op(where, check, envs, options,
            {{"out", out},
             {"count_out", count_out},
             {"truncated_out", truncated_out},
             {"scratch.seg", scratch.seg},
             {"scratch.s", scratch.s},
             {"tables.i0", tables.i0},
             {"tables.i1", tables.i1},
             {"tables.frac", tables.frac}},
            {{"src", src}, {"scratch.real", scratch.real}}, walk_bytes,
            ResampleConstantSpacing{Resampler(check, envs, stride, out_stride, scratch, out, tables),
                                    {src.data, stride},
                                    spacing,
                                    count_out.data,
                                    truncated_out.data});
}

}  // namespace trackgen::detail
