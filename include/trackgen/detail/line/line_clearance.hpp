#pragma once

// How near a finished line comes to a border, between its points too.

#include <trackgen/detail/line/closed_spline.hpp>
#include <trackgen/detail/query/segments.hpp>
#include <trackgen/query/track_view.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

class LineClearance {
 public:
  // `side` is 1 for the right border and -1 for the left. Clearances are exact to within `precision`, up to `enough`.
  KOKKOS_FORCEINLINE_FUNCTION LineClearance(const TrackView& track, const ClosedSpline& line, float side, float enough,
                                            float precision)
      : track_(track),
        border_(side > 0 ? track.right() : track.left()),
        line_(line),
        side_(side),
        enough_(enough),
        precision_(precision) {}

  // From knot k to the next. It is negative off the road.
  KOKKOS_FORCEINLINE_FUNCTION float along(int k) const {
    const SplineKnot& from = line_[k];
    const SplineKnot& to = line_[line_.next(k)];
    const float bend = max(abs(cross(from.heading, from.second)), abs(cross(from.heading, to.second)));
    const float sag = bend * from.span * from.span / 8;
    float nearest = FLT_MAX;
    for (int i = from.index;; i = track_.next(i)) {
      // The end of a cross-section that slants says little of the border abreast.
      const Vec2 end = seen_along(from.heading, from.point - border_.points[i]);
      nearest = min(nearest, side_ * end.y - max(abs(end.x + from.span / 2) - from.span, 0.0F));
      if (i == to.index) break;
    }
    if (nearest > 1.25F * enough_ + 2 * sag + 20 * precision_) return enough_;

    const int chords = 1 + static_cast<int>(sqrt(min(sag / precision_, 1e4F)));
    float least = enough_;
    Vec2 start{0, 0};
    for (int chord = 1; chord <= chords; ++chord) {
      const Vec2 end = line_.way_at(k, static_cast<float>(chord) / static_cast<float>(chords));
      least = min(least, of_chord(from, to, start, end));
      start = end;
    }
    return least;
  }

 private:
  // The ends are seen from the knot `from`.
  KOKKOS_FORCEINLINE_FUNCTION float of_chord(const SplineKnot& from, const SplineKnot& to, Vec2 start, Vec2 end) const {
    const Vec2 chord = end - start;
    const float per_chord = inverse_square(chord);
    const auto corner = [&](int i) TRACKGEN_INLINE_LAMBDA { return border_.points[i] - from.point; };
    // Squares, which are negative for a point that is beside the segment on the wrong side.
    const auto signed_square = [](Vec2 offset, Vec2 edge, float per_edge, float side) TRACKGEN_INLINE_LAMBDA {
      const float foot = foot_fraction(offset, edge, per_edge);
      const float square = squared_length(offset - foot * edge);
      return foot > 0 && foot < 1 && side * cross(edge, offset) < 0 ? -square : square;
    };
    // The chord's start is the end of the one before. A neighbour of the knots' own segments may face any way.
    const auto to_segment = [&](int i, float side) TRACKGEN_INLINE_LAMBDA {
      const Vec2 edge = border_.points[track_.next(i)] - border_.points[i];
      return min(signed_square(end - corner(i), edge, inverse_square(edge), side),
                 signed_square(corner(i) - start, chord, per_chord, -side));
    };
    float least = FLT_MAX;
    for (int i = from.index; i != to.index; i = track_.next(i)) least = min(least, to_segment(i, side_));
    const float reach = 2 * enough_ + 20 * precision_;
    // Each way, for as long as the border is near or comes nearer.
    const auto walk = [&](int first, bool is_ahead) TRACKGEN_INLINE_LAMBDA {
      float before = squared_distance_to_segment(corner(first) - start, chord, per_chord);
      for (int i = first, left = track_.count() / 2; left > 0; --left) {
        const int other = is_ahead ? track_.next(i) : track_.previous(i);
        least = min(least, to_segment(is_ahead ? i : other, 0));
        const float now = squared_distance_to_segment(corner(other) - start, chord, per_chord);
        if (now > max(before, reach * reach)) return;
        before = now;
        i = other;
      }
    };
    walk(to.index, true);
    walk(from.index, false);
    return least < 0 ? -sqrt(-least) : sqrt(least);
  }

  const TrackView& track_;
  TrackView::Polygon border_;
  const ClosedSpline& line_;
  float side_;
  float enough_;
  float precision_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
