#pragma once

// What a generator or a stage of your own is written with. See docs/writing-a-generator.md and docs/stages.md.

#include <trackgen/detail/env/corners.hpp>
#include <trackgen/detail/pipeline/spline_loop.hpp>
#include <trackgen/ops.hpp>
#include <trackgen/pipeline/checks.hpp>
#include <trackgen/trackgen.hpp>

/// The algorithms on one env, which the ops and the built-in generators call too.
namespace trackgen::env {

using detail::loop_bytes;
using detail::take_loop;

using detail::fill_in_order;
using detail::fill_points;

using detail::angle_sort;
using detail::closed_catmull_rom;
using detail::closed_polyline;
using detail::normalize_extent;
using detail::resample;
using detail::resample_bytes;
using detail::SegmentEnd;
using detail::self_intersections;
using detail::self_intersections_bytes;
using detail::spline_loop;
using detail::spline_loop_bytes;

}  // namespace trackgen::env
