#pragma once

#include <trackgen/detail/query/straights.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Walks along the periodic cubic spline through a track's centerline in even steps, round and round.
// It needs no memory for the whole track, because a point's pull on the spline dies out within a few others.
// A straight without inner points is given some, since the spline would swing wide of it.
class SampledSpline {
 public:
  KOKKOS_INLINE_FUNCTION SampledSpline(const TrackView& track, int steps_in_lap)
      : track_(track), least_part_(track.length() / static_cast<float>(steps_in_lap)) {
    double sum = 0;
    enter(start_of(0));
    do {
      sum += piece_.arc;
      ++pieces_;
      enter(after(edge_));
    } while (!edge_.is_first());
    length_ = static_cast<float>(sum);
    step_ = sum / steps_in_lap;
  }

  KOKKOS_FORCEINLINE_FUNCTION float length() const { return length_; }

  // From the last sample to the next.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 step() {
    Vec2 way = -1.0F * offset_;
    along_ += step_;
    // The bound matters only for a track whose points are all the same.
    for (int passed = 0; along_ >= piece_.arc && passed < pieces_; ++passed) {
      along_ -= piece_.arc;
      way = way + piece_.chord;
      enter(after(edge_));
    }
    const float u = min(static_cast<float>(along_) * piece_.per_arc, 1.0F);
    offset_ = u * piece_.chord - (u * (1 - u)) * ((2 - u) * piece_.bulges[0] + (1 + u) * piece_.bulges[1]);
    return way + offset_;
  }

 private:
  static constexpr int block = 32;
  static constexpr int overlap = 8;
  static constexpr int window = block + 2 * overlap + 1;

  struct Piece {
    Vec2 chord;
    Vec2 bulges[2];  // the second derivatives at its ends, times a sixth of the chord's square
    float arc;
    float per_arc;
  };

  // From one knot to the next: a segment, or one of the equal parts of a straight.
  struct Edge {
    Vec2 chord;
    int segment;
    int part;
    int parts;

    KOKKOS_FORCEINLINE_FUNCTION bool is_first() const { return segment == 0 && part == 0; }
  };

  KOKKOS_INLINE_FUNCTION Edge start_of(int segment) const {
    const Vec2 chord = track_.point(track_.next(segment)) - track_.point(segment);
    const float run = run_of(track_, segment);
    const float reach = reach_of_bends(track_, segment);
    if (run <= reach) return {chord, segment, 0, 1};
    const int parts = max(static_cast<int>(floor(min(run / max(reach / 2, least_part_), 1e4F) + 0.5F)), 1);
    return {chord / static_cast<float>(parts), segment, 0, parts};
  }

  KOKKOS_FORCEINLINE_FUNCTION Edge after(Edge edge) const {
    return ++edge.part < edge.parts ? edge : start_of(track_.next(edge.segment));
  }

  KOKKOS_FORCEINLINE_FUNCTION Edge before(Edge edge) const {
    if (edge.part == 0) {
      edge = start_of(track_.previous(edge.segment));
      edge.part = edge.parts;
    }
    --edge.part;
    return edge;
  }

  KOKKOS_FORCEINLINE_FUNCTION static float span_of(Vec2 chord) { return max(detail::length(chord), 1e-12F); }

  // The second derivatives at the knots from `overlap` before this edge on, by Thomas' algorithm.
  KOKKOS_INLINE_FUNCTION void solve(Edge edge) {
    float upper[window];
    for (int k = 0; k <= overlap; ++k) edge = before(edge);
    float behind = span_of(edge.chord);
    Vec2 heading = edge.chord / behind;
    for (int k = 0; k < window; ++k) {
      edge = after(edge);
      const float ahead = span_of(edge.chord);
      const float pivot = 1 / (2 * (behind + ahead) - (k > 0 ? behind * upper[k - 1] : 0));
      upper[k] = ahead * pivot;
      second_[k] = pivot * (6.0F * (edge.chord / ahead - heading) - (k > 0 ? behind * second_[k - 1] : Vec2{0, 0}));
      heading = edge.chord / ahead;
      behind = ahead;
    }
    for (int k = window - 2; k >= overlap; --k) second_[k] = second_[k] - upper[k] * second_[k + 1];
  }

  KOKKOS_INLINE_FUNCTION void enter(Edge edge) {
    edge_ = edge;
    in_block_ = edge.is_first() ? 0 : (in_block_ + 1) % block;
    if (in_block_ == 0) solve(edge);
    piece_.chord = edge.chord;
    const float span = span_of(piece_.chord);
    float aside[2];
    for (int end = 0; end < 2; ++end) {
      piece_.bulges[end] = (span * span / 6) * second_[overlap + in_block_ + end];
      aside[end] = cross(piece_.chord / span, piece_.bulges[end]) / span;
    }
    piece_.arc = span * (1 + 0.4F * (aside[0] * aside[0] + aside[1] * aside[1]) + 0.7F * aside[0] * aside[1]);
    piece_.per_arc = 1 / piece_.arc;
  }

  TrackView track_;
  float least_part_;  // finer than the steps, more knots would change nothing
  Vec2 second_[window];
  Piece piece_{};
  Edge edge_{};
  int in_block_ = 0;
  int pieces_ = 0;
  float length_ = 0;
  double step_ = 0;
  double along_ = 0;
  Vec2 offset_{0, 0};  // of the last sample, from its segment's start
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
