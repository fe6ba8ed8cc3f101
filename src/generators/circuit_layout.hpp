#pragma once

// A circuit's layout is a polygon with a vertex for each corner, and for each kink that curves a straight. Two vertices
// that are close together and turn the same way are joined into one corner, which is how a hairpin or a round bend gets
// beyond a half turn. The polygon runs counter-clockwise, and edge 0 is the main straight. Lengths are in laps.

#include <trackgen/detail/env/crossings.hpp>
#include <trackgen/detail/query/segments.hpp>

#include "generators/circuit_features.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {
namespace circuit {

// Turns in radians. None lies between the sharpest kink and the mildest corner, so the two are never confused.
inline constexpr float mildest_kink = 0.03F;
inline constexpr float sharpest_kink = 0.3F;
inline constexpr float mildest_corner = 0.5F;
inline constexpr float sharpest_corner = 2.85F;
inline constexpr float longest_turn = 4.1F;  // of two joined vertices

inline constexpr float longest_join = 0.04F;
inline constexpr float widest_radius = 0.06F;  // of a corner

// Keeps two corners apart that turn the same way.
inline constexpr float link = 0.005F;
// Rounding its corners shortens a polygon of this length to about a lap.
inline constexpr float aimed_perimeter = 1.1F;

template <class P>
KOKKOS_FORCEINLINE_FUNCTION P turn_at(Loop polygon, int i) {
  return angle_of(seen_along(polygon.edge<P>(i - 1), polygon.edge<P>(i)));
}

KOKKOS_FORCEINLINE_FUNCTION constexpr int most_vertices(int corners) { return 2 * corners + 8; }

// Grows a layout: an outline, then detours until the lap is long enough, then complexes of corners, then kinks.
// A feature stays only if the polygon still has room for the road. Every thread draws the same numbers.
template <class Team>
class Layout {
  using P = typename Team::Pack;

 public:
  static constexpr std::size_t bytes(int corners) { return 4 * loop_bytes(most_vertices(corners) + Feature::most); }

  KOKKOS_FORCEINLINE_FUNCTION Layout(const Team& team, Arena& arena, const Brief& brief, RandomStream& random)
      : team_(team),
        brief_(brief),
        random_(random),
        polygon_(take_loop(arena, most_vertices(brief.corners) + Feature::most)),
        trial_(take_loop(arena, polygon_.size)),
        turns_(take_loop(arena, polygon_.size)),
        joins_(take_loop(arena, polygon_.size)) {}

  KOKKOS_FORCEINLINE_FUNCTION Loop polygon() const { return polygon_; }
  // For each edge, the radius of the corner that it joins, or 0.
  KOKKOS_FORCEINLINE_FUNCTION Span<float> joins() const { return joins_.x; }

  // Whether it reached the brief's number of corners.
  KOKKOS_FUNCTION bool grow() {
    const int corners = brief_.corners;
    const int in_folds = corners - static_cast<int>(static_cast<float>(corners) * draw(0.15F, 0.4F));
    int kinks = min(corners, 7 + random_.pick(4));
    reversals_ = 2 + static_cast<int>(static_cast<float>(corners) * draw(0.02F, 0.14F));
    bool begun = false;
    TRACKGEN_GPU_UNROLL(1)
    for (int tries = 0; tries < 40 + 12 * corners && (corners_ < corners || kinks > 0); ++tries) {
      const bool kinking = corners_ == corners;
      Designer designer(polygon_, brief_, random_);
      if (!begun) {
        outline();
      } else if (kinking) {
        splice(designer.kink());
      } else {
        const bool folding = corners_ < in_folds && perimeter_ < 0.95F * aimed_perimeter && tries < 20 + 6 * corners;
        if (!folding && is_open_field()) return false;
        splice(folding ? designer.detour() : designer.complex());
      }
      const bool kept = keep_trial(kinking && begun);
      begun = begun || kept;
      if (kinking && (kept || tries % 8 == 0)) --kinks;
    }
    if (corners_ != corners) return false;
    measure(polygon_);
    return true;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION float draw(float lo, float hi) { return random_.between(lo, hi); }

  // Whether the folds have left more of an infield than real circuits with this many corners have.
  KOKKOS_FORCEINLINE_FUNCTION bool is_open_field() const {
    const float most = max(0.35F, 1.1F - 0.06F * static_cast<float>(brief_.corners));
    return 2 * two_pi * area_ > most * perimeter_ * perimeter_;
  }

  // A few points on an ellipse, the first two as far apart as the main straight is long. For a bridge, a run of the
  // others is taken backwards, so that the edges to it and from it cross.
  KOKKOS_FUNCTION void outline() {
    trial_.size = min((brief_.crosses ? 6 : 4) + random_.pick(3), brief_.corners);
    const int turned = brief_.crosses ? min(2 + random_.pick(2), trial_.size - 2) : 0;
    const int first_turned = brief_.crosses ? 2 + random_.pick(trial_.size - 1 - turned) : 0;
    const float aspect = draw(1.4F, 3.2F) * max(brief_.straight / 0.28F, 1.0F);
    // The folds add the rest of the length, if there are corners for them.
    const float least = max(1.15F - 0.04F * static_cast<float>(brief_.corners), 2.2F * brief_.straight);
    const float folded = max(draw(0.56F, 0.76F), min(least, 1.03F));
    const float minor = (brief_.crosses ? 0.9F : 1) * folded * aimed_perimeter / (0.9F * pi * (1 + aspect));
    const float middle = draw(-0.9F, 0.9F) - pi / 2;
    const Vec2 facing = direction(middle);
    const float chord = 2 * minor * length(Vec2{aspect * facing.y, facing.x});
    const float sine = min((1.15F * brief_.straight + 2 * brief_.radius) / chord, 0.97F);
    const float half_gap = angle_of(Vec2{sqrt(1 - sine * sine), sine});
    const float step = 2 * (pi - half_gap) / static_cast<float>(trial_.size - 1);
    const std::uint32_t key = random_.state();
    fill_points(team_, trial_, [&](int k) TRACKGEN_INLINE_LAMBDA {
      const int i = k >= first_turned && k < first_turned + turned ? 2 * first_turned + turned - 1 - k : k;
      const float jitter = i > 1 ? 0.4F * RandomStream(key, 1, i).symmetric() : 0;
      const Vec2 on_circle =
          direction(middle + (i == 0 ? -half_gap : half_gap + step * (static_cast<float>(i - 1) + jitter)));
      return minor * Vec2{aspect * on_circle.x, on_circle.y};
    });
    first_new_ = 0;
    new_edges_ = brief_.crosses ? trial_.size : 0;
  }

  KOKKOS_FUNCTION void splice(const Feature& feature) {
    const int first = feature.edge + (feature.cuts ? 0 : 1);
    const int added = feature.count - (feature.cuts ? 1 : 0);
    trial_.size = polygon_.size + added;
    fill_points(team_, trial_, [&](int i) TRACKGEN_INLINE_LAMBDA {
      return i < first                   ? polygon_.at(i)
             : i < first + feature.count ? feature.points[i - first]
                                         : polygon_.at(i - added);
    });
    first_new_ = first - 1;
    new_edges_ = feature.count + 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION void measure(Loop polygon) {
    turns_.size = joins_.size = polygon.size;
    fill_packs(team_, turns_, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const P turn = turn_at<P>(polygon, i);
      const auto halved = direction(0.5F * min(abs(turn), P(sharpest_corner)));
      return BasicVec2<P>{turn, halved.y / halved.x};
    });
    fill_packs(team_, joins_, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const auto from = turns_.at<P>(i);
      const auto to = turns_.at<P>(i + 1);
      const P edge = sqrt(squared_length(polygon.edge<P>(i)));
      const P radius = edge / max(from.y + to.y, P(1e-3F));
      const auto joins = from.x * to.x > 0.0F && min(abs(from.x), abs(to.x)) >= mildest_corner &&
                         edge < max(longest_join, 3.5F * brief_.radius) &&
                         radius < max(widest_radius, 1.5F * brief_.radius) && lane_index<P>(i) > 0.0F;
      return BasicVec2<P>{select(joins, radius, P(0.0F)), edge};
    });
  }

  // The number of corners, or far more than any brief has if a turn is unfit or an edge too short for its two.
  KOKKOS_FORCEINLINE_FUNCTION int count_corners() {
    measure(trial_);
    return reduce_packs(team_, Sum{}, trial_.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const auto from = turns_.at<P>(i);
      const auto to = turns_.at<P>(i + 1);
      const auto edge = joins_.at<P>(i);
      const P before = joins_.at<P>(i - 1).x;
      const P after = joins_.at<P>(i + 1).x;
      const P needed = select(from.x * to.x > 0.0F, P(link), P(0.0F)) +
                       max(before, P(brief_.radius)) * (from.y + 0.3F * abs(from.x)) +
                       max(after, P(brief_.radius)) * (to.y + 0.3F * abs(to.x));
      const P turn = abs(from.x);
      const auto real = lanes_before<P>(i, trial_.size);
      const auto corner = turn >= mildest_corner && turn <= sharpest_corner;
      const auto kink = turn >= mildest_kink && turn <= sharpest_kink && lane_index<P>(i) > 1.0F;
      const auto joins = edge.x > 0.0F;
      const auto is_bend = edge.x >= brief_.radius && before == 0.0F && abs(from.x + to.x) <= longest_turn;
      const auto fits = (corner || kink) && ((joins && is_bend) || (!joins && edge.y >= needed));
      return count_lanes(real && corner && !joins) + 1000 * count_lanes(real && !fits);
    });
  }

  // Of the trial's corners, those that turn back.
  KOKKOS_FORCEINLINE_FUNCTION int count_reversals() const {
    return reduce_packs(team_, Sum{}, trial_.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const auto real = lanes_before<P>(i, trial_.size);
      const P turn = turns_.at<P>(i).x;
      const P whole = turn + select(joins_.at<P>(i).x > 0.0F, turns_.at<P>(i + 1).x, P(0.0F));
      return count_lanes(real && abs(whole) > 2.4F);
    });
  }

  // How many edges this one could bridge, or far more if it fails to leave a verge to any other but its neighbours. A
  // bridge is steep, clear of the corners, and not on the main straight.
  KOKKOS_FORCEINLINE_FUNCTION int count_bridges(int j) const {
    const auto a = broadcast<P>(trial_.at(j));
    const auto along = broadcast<P>(trial_.edge(j));
    const float close_by = 2.6F * brief_.half_width;
    const float verge = max(0.008F, 3.2F * brief_.half_width);
    const float bridge = max(0.0135F, 3.9F * brief_.half_width);
    return reduce_packs(team_, Sum{}, trial_.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const auto from = trial_.at<P>(i) - a;
      const auto other = trial_.edge<P>(i);
      const auto to = from + other;
      const P square = min(
          min(squared_distance_to_segment(from, along), squared_distance_to_segment(to, along)),
          min(squared_distance_to_segment(P(-1.0F) * from, other), squared_distance_to_segment(along - from, other)));
      const auto crosses =
          cross(along, from) * cross(along, to) < 0.0F && cross(other, from) * cross(other, from - along) < 0.0F;
      const P index = lane_index<P>(i);
      const P least = select(beyond_band(index, j, 2, trial_.size), P(verge), P(close_by));
      const auto meets = lanes_before<P>(i, trial_.size) && beyond_band(index, j, 1, trial_.size) &&
                         (crosses || square < least * least);
      if (!brief_.crosses || j == 0) return 1000 * count_lanes(meets);
      const P sine = cross(along, other);
      const auto bridges = index > 0.0F && square > bridge * bridge &&
                           sine * sine > 0.35F * squared_length(along) * squared_length(other);
      return count_lanes(meets) + 1000 * count_lanes(meets && !bridges);
    });
  }

  KOKKOS_FUNCTION bool keep_trial(bool only_kink) {
    if (trial_.size > most_vertices(brief_.corners) || (new_edges_ > 0 && trial_.size == polygon_.size)) return false;
    const int corners = count_corners();
    if (corners > brief_.corners || (only_kink ? corners != corners_ : corners <= corners_)) return false;
    if (count_reversals() > reversals_) return false;
    // All of an outline's edges are new, so its bridge is counted from both.
    int bridges_left = new_edges_ == trial_.size ? 2 : 1;
    TRACKGEN_GPU_UNROLL(1)
    for (int j = first_new_; j < first_new_ + new_edges_; ++j) {
      if ((bridges_left -= count_bridges(j)) < 0) return false;
    }
    // A fold that clears every edge may still have swallowed the rest of the lap. And each crossing that comes or goes
    // changes the turns by one.
    if (whole_turns(team_, trial_) != (brief_.crosses ? 0 : 1)) return false;
    float perimeter = 0;
    float area = 0;
    float turning = 0;
    for (int i = 0; i < trial_.size; ++i) {
      perimeter += length(trial_.edge(i));
      turning += abs(turns_.x[i]);
      area += 0.5F * cross(trial_.at(i), trial_.edge(i));
    }
    team_.barrier();
    if (perimeter > 1.08F * aimed_perimeter || (brief_.crosses && area <= 0)) return false;
    // Real circuits have some infield, and their corners turn by a right angle or so.
    if (!brief_.crosses && 2 * two_pi * area < 0.14F * perimeter * perimeter) return false;
    if (turning >
        max(32.0F, 1.5F * static_cast<float>(brief_.corners)) - 0.9F * static_cast<float>(brief_.corners - corners))
      return false;
    const Loop kept = trial_;
    trial_ = polygon_;
    polygon_ = kept;
    corners_ = corners;
    perimeter_ = perimeter;
    area_ = area;
    return true;
  }

  const Team& team_;
  const Brief& brief_;
  RandomStream& random_;
  Loop polygon_;
  Loop trial_;
  Loop turns_;  // at each vertex: the turn, and how far it reaches along its edges, in radii
  Loop joins_;  // for each edge: what joins() has, and its length
  int first_new_ = 0;
  int new_edges_ = 0;
  int corners_ = 0;
  int reversals_ = 0;  // the most
  float perimeter_ = 0;
  float area_ = 0;
};

}  // namespace circuit
}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
