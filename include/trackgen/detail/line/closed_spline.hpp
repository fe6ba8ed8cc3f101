#pragma once

// The periodic cubic spline through some points, by the lengths of its chords. It is the curve that a line's points
// stand for.

#include <trackgen/detail/core/math.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

KOKKOS_FORCEINLINE_FUNCTION int rounded_up(float place) { return -static_cast<int>(floor(-place)); }

struct SplineKnot {
  Vec2 point;
  Vec2 heading;  // of the chord to the next
  float span;    // its length
  Vec2 second;   // derivative
  float upper;   // of the factored equations
  float place;   // among the track's points
};

class ClosedSpline {
 public:
  // The knots have their points. `least_span` stands in for a chord of no length.
  KOKKOS_INLINE_FUNCTION ClosedSpline(Span<SplineKnot> knots, int count, float least_span)
      : knots_(knots), count_(count) {
    for (int k = 0; k < count; ++k) {
      const Vec2 chord = knots[next(k)].point - knots[k].point;
      knots[k].span = max(length(chord), least_span);
      knots[k].heading = chord / knots[k].span;
    }
    // Thomas' algorithm, with a run-up in which it forgets where it began.
    constexpr int run_up = 24;
    float upper = 0;
    Vec2 second{0, 0};
    for (int done = 0, k = (count - run_up % count) % count; done < run_up + count; ++done, k = next(k)) {
      const SplineKnot& before = knots[previous(k)];
      const float per_pivot = 1 / (2 * (before.span + knots[k].span) - before.span * upper);
      upper = knots[k].upper = knots[k].span * per_pivot;
      second = knots[k].second = per_pivot * (6.0F * (knots[k].heading - before.heading) - before.span * second);
      // On a straight it would die out into subnormals.
      second = (second + Vec2{1e-12F, 1e-12F}) - Vec2{1e-12F, 1e-12F};
    }
    for (int k = run_up - 1; k >= 0; --k) second = knots[k % count].second - knots[k % count].upper * second;
    for (int k = count - 1; k >= 0; --k) {
      second = knots[k].second - knots[k].upper * second;
      second = knots[k].second = (second + Vec2{1e-12F, 1e-12F}) - Vec2{1e-12F, 1e-12F};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Span<SplineKnot> knots() const { return knots_; }
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }
  KOKKOS_FORCEINLINE_FUNCTION SplineKnot& operator[](int k) const { return knots_[k]; }
  KOKKOS_FORCEINLINE_FUNCTION int next(int k) const { return k + 1 < count_ ? k + 1 : 0; }
  KOKKOS_FORCEINLINE_FUNCTION int previous(int k) const { return (k > 0 ? k : count_) - 1; }

  // From knot k, at the share t of the way to the next.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 way_at(int k, float t) const {
    const SplineKnot& from = knots_[k];
    const Vec2 bend = (2 - t) * from.second + (1 + t) * knots_[next(k)].second;
    return (t * from.span) * (from.heading - ((1 - t) * from.span * (1.0F / 6)) * bend);
  }

  // By the length of the chord.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 slope_at(int k, float t) const {
    const SplineKnot& from = knots_[k];
    const Vec2 bend = (1 - 3 * (1 - t) * (1 - t)) * from.second + (3 * t * t - 1) * knots_[next(k)].second;
    return from.heading + (from.span * (1.0F / 6)) * bend;
  }

  KOKKOS_FORCEINLINE_FUNCTION float curvature_at(int k, float t) const {
    const Vec2 slope = slope_at(k, t);
    const float square = max(squared_length(slope), 1e-6F);
    return cross(slope, (1 - t) * knots_[k].second + t * knots_[next(k)].second) / (square * sqrt(square));
  }

 private:
  Span<SplineKnot> knots_;
  int count_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
