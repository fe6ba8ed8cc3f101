#pragma once

#include <trackgen/detail/pipeline/variations.hpp>
#include <trackgen/track/status.hpp>

#include <cstdint>

namespace trackgen::detail {

enum class Direction : std::uint8_t { natural, cw, ccw, random };

inline constexpr int max_capacity = 1 << 20;
inline constexpr Interval half_width_limits{1e-4, 1e4};
inline constexpr Interval size_limits{0.1, 10};

// Between what a road's two half-widths vary along the lap, in multiples of the track's half-width.
struct WidthRange {
  Vec2 least{1, 1};  // left as x, and right as y
  Vec2 greatest{1, 1};

  KOKKOS_FORCEINLINE_FUNCTION bool is_set() const {
    return least.x != 1 || least.y != 1 || greatest.x != 1 || greatest.y != 1;
  }

  // The bounds of the wider side, which is the local half-width that relaxation and thickness go by.
  KOKKOS_FORCEINLINE_FUNCTION float narrowest() const { return max(least.x, least.y); }
  KOKKOS_FORCEINLINE_FUNCTION float widest() const { return max(greatest.x, greatest.y); }
};

// The settings that are the same for every track.
struct RoadRules {
  float fixed_spacing = 0;  // 0: it follows the half-width
  Direction direction = Direction::natural;
  bool relax_enable = true;
  bool has_bridge = false;
  int max_attempts = 64;
  int capacity = 0;
  int max_outline_points = 0;
  float relax_margin = 0.15F;
  WidthRange width;
};

// The settings that the stages share.
struct RoadParams : RoadRules {
  float half_width = 0.1F;
  DrawRange size_range;
  DrawRange half_width_range;
  DrawRange left;
  DrawRange right;

  void describe(const Parameters& p) {
    p.number("half_width", half_width, half_width_limits, "distance from the centerline to each border");
    p.number_or_auto("spacing", fixed_spacing, {1e-6, 1e5},
                     "distance between points, at least half_width / 200; auto: 0.6 half_width");
    p.choice("direction", direction, {"natural", "cw", "ccw", "random"},
             "direction of travel; natural: the generator's own");
    p.number("max_attempts", max_attempts, {1, 1024}, "seeds tried for a track before it is flagged invalid");
    p.number_or_auto("capacity", capacity, {4, max_capacity}, "most points in a track; auto: enough for any loop");
    p.interval("size_range", size_range, size_limits, "each track draws a multiplier of scale from this; auto: 1");
    p.interval("half_width_range", half_width_range, half_width_limits,
               "each track draws its half-width from this; auto: half_width");
    p.interval("width.left", left, {0.25, 4},
               "the left half-width varies along the lap between these multiples of half_width; auto: 1");
    p.interval("width.right", right, {0.25, 4}, "the same on the right");
    p.flag("relax.enable", relax_enable, "open tight corners and narrow gaps; false keeps the raw centerline");
    p.number("relax.margin", relax_margin, {0, 10}, "room to spare in corners and gaps, as a fraction of half_width");
  }
};

// How many points keep a loop's edges no longer than `spacing`.
KOKKOS_FORCEINLINE_FUNCTION int points_for(float length, float spacing) {
  const float edges = length / spacing;
  const int whole = static_cast<int>(edges);
  return static_cast<float>(whole) < edges ? whole + 1 : whole;
}

// The settings for one track, with every "auto" resolved, and what follows from them.
struct RoadPlan : RoadRules {
  float size = 1;  // multiplies what the generator draws
  float max_length = 0;
  float half_width = 0;
  float narrowest = 0;  // the least local half-width

  // The half-width plus its margin.
  KOKKOS_FORCEINLINE_FUNCTION float design_radius() const { return half_width * (1 + relax_margin); }
  // The spacing at which thickness is defined.
  KOKKOS_FORCEINLINE_FUNCTION float test_spacing() const { return 0.6F * half_width; }
  KOKKOS_FORCEINLINE_FUNCTION float spacing() const { return fixed_spacing != 0 ? fixed_spacing : test_spacing(); }

  KOKKOS_FORCEINLINE_FUNCTION float min_length() const {
    return 6.2831853F * (relax_enable ? design_radius() : half_width) * width.narrowest();
  }

  KOKKOS_FORCEINLINE_FUNCTION TrackStatus check_length(float length) const {
    if (!(length <= max_length)) return TrackStatus::too_long;  // a NaN too
    return length < min_length() ? TrackStatus::too_short : TrackStatus::valid;
  }

  // The points of an outline: the evenly spaced loop on which a varying width is worked out.
  KOKKOS_FORCEINLINE_FUNCTION int outline_points(float length) const {
    return max(points_for(length, 0.6F * narrowest), 4);
  }

  int max_points() const { return min(capacity, points_for(max_length, spacing())); }

  KOKKOS_FORCEINLINE_FUNCTION bool must_reverse(int turns, std::uint32_t seed) const {
    if (direction == Direction::random) return RandomStream(seed, 8887, 53).uniform() < 0.5F;
    // A figure of eight does not turn. Its larger lobe is drawn counter-clockwise.
    if (has_bridge) return direction == Direction::cw;
    return (direction == Direction::cw && turns > 0) || (direction == Direction::ccw && turns < 0);
  }
};

// Makes each track's plan.
struct RoadPlanner {
  // Throws std::invalid_argument if no track can meet the settings, or they pass a limit. `row_widths` bounds the
  // half-widths that come with given centerlines.
  RoadPlanner(const RoadParams& road, double generator_length_limit, Variations& variations, DrawRange row_widths = {});

  KOKKOS_FORCEINLINE_FUNCTION RoadPlan plan(float track_size, float track_half_width, float margin) const {
    RoadPlan made{rules, track_size, length_limit * track_size, track_half_width,
                  track_half_width * rules.width.narrowest()};
    made.relax_margin = margin;
    return made;
  }

  // The plan with the most points.
  RoadPlan largest_plan() const { return plan(size.hi, half_width.lo, relax_margin.lo); }

  RoadRules rules;
  float length_limit;
  EnvParameter size;
  EnvParameter half_width;
  EnvParameter relax_margin;
  VaryingParameters varying{};  // those three if they vary, and the stages' own
};

}  // namespace trackgen::detail
