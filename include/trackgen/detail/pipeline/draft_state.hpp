#pragma once

// What stages hand on to each other. A stage may be compiled for another instruction set than the next, so these types
// lie outside that namespace, and their functions are always inlined or are templates over the team.

#include <trackgen/detail/env/pinches.hpp>
#include <trackgen/detail/env/road.hpp>
#include <trackgen/detail/env/smooth_curve.hpp>
#include <trackgen/detail/env/spirals.hpp>
#include <trackgen/detail/gates/geometry.hpp>
#include <trackgen/detail/pipeline/head_start.hpp>
#include <trackgen/detail/pipeline/road_plan.hpp>

namespace trackgen::detail {

// A centerline that can be sampled at any spacing.
struct Curve {
  enum class Form : std::uint8_t { polygon, spline, spirals };

  Form form = Form::polygon;
  Loop points{};  // of a polygon, or a spline's controls
  ArcLengths arc{};
  SpiralChain spirals{};
  float length = 0;
  float tightest = 0;  // of a spline: the greatest curvature times half-width

  // Spreads the points of `out` evenly along it.
  template <class Team>
  KOKKOS_FUNCTION void sample(const Team& team, Arena arena, Loop out) const {
    switch (form) {
      case Form::polygon: return resample(team, arena, points, arc, out);
      case Form::spline: return resample(team, arena, SmoothCurve{points, arc, 0}, out);
      case Form::spirals: return resample(team, arena, spirals, out);
    }
  }
};

// A width that varies, given at the points of some loop. Each value keeps its share of the lap.
struct VaryingWidth {
  Loop values{};  // left as x and right as y: half-widths, or shares of the plan's range. Size 0: constant.
  ArcLengths arc{};
  bool is_limit = true;  // whether the road must be no wider between its points either

  KOKKOS_FORCEINLINE_FUNCTION bool is_set() const { return values.size > 0; }
};

// The points that will be stored, in the direction of travel. There are none before the road is laid.
struct Road {
  Loop center{};
  Borders borders{};
  Loop half_widths{};  // size 0 where the width is constant
  ArcLengths arc{};
  Loop heights{};   // elevation as x and banking as y; size 0 if the pipeline has neither
  int passes[2]{};  // of a bridge: a point in the overlap for each
  int turns = 0;    // of the curve
  bool reversed = false;
  bool has_elevation = false;  // whether a stage has asked for any
  bool has_banking = false;
  bool is_only_shape = false;       // whether that elevation has no scale of its own
  std::uint16_t made_channels = 0;  // a bit for each
  Span<float> channels{};

  KOKKOS_FORCEINLINE_FUNCTION Span<float> channel(int index) const { return channels.from(index * center.size); }
  KOKKOS_FORCEINLINE_FUNCTION bool has_channel(int index) const { return (made_channels >> index & 1) != 0; }

  // Which of the curve's evenly spaced samples point i is.
  KOKKOS_FORCEINLINE_FUNCTION int along_curve(int i) const { return reversed && i > 0 ? center.size - i : i; }
};

// What a gate course has in place of a road.
struct GateDraft {
  const PlacedGate* gates = nullptr;
  const Vec3* path = nullptr;
  int count = 0;
  float drone_radius = 0;
};

struct Attempt {
  int env = 0;
  std::uint32_t seed = 0;
  int number = 0;  // from 1
};

// One attempt at a track. Every thread of the team holds the same values.
struct DraftState {
  Attempt attempt{};
  TrackStatus status = TrackStatus::not_generated;  // stages run while it is `valid`
  Arena arena{};                                    // what is taken from this lasts for the attempt
  RoadPlan plan{};
  Curve curve{};
  ArcLengths drawn_arc{};  // of the polygon that the attempt began with
  Loop outline{};
  Loop outline_half_widths{};
  VaryingWidth width{};
  Road road{};
  GateDraft gates{};
  HeadStart head_start{};

  KOKKOS_FORCEINLINE_FUNCTION bool is_alive() const { return status == TrackStatus::valid; }

  KOKKOS_FORCEINLINE_FUNCTION void fail(TrackStatus cause) {
    if (is_alive()) status = cause;
  }

  KOKKOS_FORCEINLINE_FUNCTION void set_curve(const Curve& next) {
    curve = next;
    fail(plan.check_length(curve.length));
  }

  static constexpr std::size_t polygon_bytes(int size) { return loop_bytes(size) + arc_lengths_bytes(size); }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void set_polygon(const Team& team, Loop points) {
    drawn_arc = arc_lengths(team, arena, points);
    set_curve({Curve::Form::polygon, points, drawn_arc, {}, drawn_arc.perimeter});
  }

  KOKKOS_FORCEINLINE_FUNCTION void set_spline(Loop controls, ArcLengths arc, float tightest) {
    set_curve({Curve::Form::spline, controls, arc, {}, arc.perimeter, tightest});
  }

  // The half-widths at `count` evenly spaced points of the curve, in `from`. Size 0 if the width is constant.
  // With a spare loop of that size to work in, they keep the pinches that lie between those points.
  template <class Team>
  KOKKOS_FUNCTION Loop half_widths_at(const Team& team, Arena& from, bool reversed, int count, Loop spare = {}) const {
    using P = typename Team::Pack;
    if (!width.is_set()) return {};
    const Loop sides = take_loop(from, count);
    resample(team, from, width.values, width.arc, sides);
    if (spare.size > 0 && width.is_limit) keep_pinches(team, width.values, width.arc, sides, spare);
    if (!plan.width.is_set()) return sides;
    // A range belongs to its side as seen in the direction of travel.
    const auto scaled = [&](Vec2 v) TRACKGEN_INLINE_LAMBDA {
      return plan.half_width * (reversed ? Vec2{v.y, v.x} : v);
    };
    const Vec2 least = scaled(plan.width.least);
    const Vec2 range = scaled(plan.width.greatest) - least;
    fill_packs(team, sides, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const auto share = sides.at<P>(i);
      return BasicVec2<P>{least.x + range.x * share.x, least.y + range.y * share.y};
    });
    return sides;
  }
};

}  // namespace trackgen::detail
