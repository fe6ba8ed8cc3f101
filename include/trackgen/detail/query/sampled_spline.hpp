#pragma once

#include <trackgen/query/track_view.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Walks along the periodic cubic spline through a track's centerline in even steps, round and round.
// It needs no memory for the whole track, because a point's pull on the spline dies out within a few others.
class SampledSpline {
 public:
  KOKKOS_INLINE_FUNCTION SampledSpline(const TrackView& track, int steps_in_lap) : track_(track) {
    double sum = 0;
    for (int i = 0; i < track.count(); ++i) {
      enter(i);
      sum += piece_.arc;
    }
    length_ = static_cast<float>(sum);
    step_ = sum / steps_in_lap;
    enter(0);
  }

  KOKKOS_FORCEINLINE_FUNCTION float length() const { return length_; }

  // From the last sample to the next.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 step() {
    Vec2 way = -1.0F * offset_;
    along_ += step_;
    // The bound matters only for a track whose points are all the same.
    for (int passed = 0; along_ >= piece_.arc && passed < track_.count(); ++passed) {
      along_ -= piece_.arc;
      way = way + piece_.chord;
      enter(track_.next(segment_));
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

  KOKKOS_FORCEINLINE_FUNCTION Vec2 chord(int i) const { return track_.point(track_.next(i)) - track_.point(i); }
  KOKKOS_FORCEINLINE_FUNCTION static float span_of(Vec2 chord) { return max(detail::length(chord), 1e-12F); }

  // The second derivatives at the points from `first - overlap` on, by Thomas' algorithm.
  KOKKOS_INLINE_FUNCTION void solve(int first) {
    float upper[window];
    int i = (first + (overlap + 1) * (track_.count() - 1)) % track_.count();
    float before = span_of(chord(i));
    Vec2 heading = chord(i) / before;
    for (int k = 0; k < window; ++k) {
      i = track_.next(i);
      const float after = span_of(chord(i));
      const float pivot = 1 / (2 * (before + after) - (k > 0 ? before * upper[k - 1] : 0));
      upper[k] = after * pivot;
      second_[k] = pivot * (6.0F * (chord(i) / after - heading) - (k > 0 ? before * second_[k - 1] : Vec2{0, 0}));
      heading = chord(i) / after;
      before = after;
    }
    for (int k = window - 2; k >= overlap; --k) second_[k] = second_[k] - upper[k] * second_[k + 1];
  }

  KOKKOS_INLINE_FUNCTION void enter(int segment) {
    segment_ = segment;
    if (segment % block == 0) solve(segment);
    piece_.chord = chord(segment);
    const float span = span_of(piece_.chord);
    float aside[2];
    for (int end = 0; end < 2; ++end) {
      piece_.bulges[end] = (span * span / 6) * second_[overlap + segment % block + end];
      aside[end] = cross(piece_.chord / span, piece_.bulges[end]) / span;
    }
    piece_.arc = span * (1 + 0.4F * (aside[0] * aside[0] + aside[1] * aside[1]) + 0.7F * aside[0] * aside[1]);
    piece_.per_arc = 1 / piece_.arc;
  }

  TrackView track_;
  Vec2 second_[window];
  Piece piece_{};
  int segment_ = 0;
  float length_ = 0;
  double step_ = 0;
  double along_ = 0;
  Vec2 offset_{0, 0};  // of the last sample, from its segment's start
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
