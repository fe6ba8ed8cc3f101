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
    // How far the curve may bulge from its chord, towards this border and at all.
    const float scale = side_ * from.span * from.span / 8;
    const float ends[] = {scale * cross(from.heading, from.second), scale * cross(from.heading, to.second)};
    const float bulge = max(max(ends[0], ends[1]), 0.0F);
    const float sag = max(abs(ends[0]), abs(ends[1]));
    const int first = min(static_cast<int>(from.place), track_.count() - 1);
    const int last = rounded_up(to.place) < track_.count() ? rounded_up(to.place) : 0;
    if (stays_beyond(from, first, last, enough_ - precision_ + bulge)) return enough_;

    const int chords = 1 + static_cast<int>(sqrt(min(sag / precision_, 1e4F)));
    float least = enough_;
    Vec2 start{0, 0};
    for (int chord = 1; chord <= chords; ++chord) {
      const Vec2 end = line_.way_at(k, static_cast<float>(chord) / static_cast<float>(chords));
      least = min(least, of_chord(from.point, first, last, start, end));
      start = end;
    }
    return least;
  }

 private:
  // Whether all of the border that is abreast of the knot's chord is at least this far to its side. Where
  // cross-sections slant, that is more than the part between `first` and `last`.
  KOKKOS_FORCEINLINE_FUNCTION bool stays_beyond(const SplineKnot& from, int first, int last, float distance) const {
    const auto seen = [&](int i)
                          TRACKGEN_INLINE_LAMBDA { return seen_along(from.heading, border_.points[i] - from.point); };
    const float overlap = 0.1F * from.span;
    int spare = 8;
    while (seen(first).x > overlap && --spare > 0) first = track_.previous(first);
    while (seen(last).x < from.span - overlap && --spare > 0) last = track_.next(last);
    if (spare <= 0 || first == last) return false;
    for (int i = first; - side_ * seen(i).y >= distance; i = track_.next(i)) {
      if (i == last) return true;
    }
    return false;
  }

  // The ends are seen from `origin`, and lie between the cross-sections `first` and `last`.
  KOKKOS_FORCEINLINE_FUNCTION float of_chord(Vec2 origin, int first, int last, Vec2 start, Vec2 end) const {
    const Vec2 chord = end - start;
    const float per_chord = inverse_square(chord);
    const auto corner = [&](int i) TRACKGEN_INLINE_LAMBDA { return border_.points[i] - origin; };
    // Squares, which are negative for a point that is beside the segment on the wrong side.
    const auto signed_square = [](Vec2 offset, Vec2 edge, float per_edge, float side) TRACKGEN_INLINE_LAMBDA {
      const float foot = foot_fraction(offset, edge, per_edge);
      const float square = squared_length(offset - foot * edge);
      return foot > 0 && foot < 1 && side * cross(edge, offset) < 0 ? -square : square;
    };
    // The chord's start is the end of the one before. Only its nearest segment tells which side that is on, and only
    // the corners between the cross-sections can be through the chord.
    float of_end = FLT_MAX;
    float least = FLT_MAX;
    const auto meet = [&](int i, float side) TRACKGEN_INLINE_LAMBDA {
      const Vec2 edge = border_.points[track_.next(i)] - border_.points[i];
      const float square = signed_square(end - corner(i), edge, inverse_square(edge), side_);
      of_end = abs(square) < abs(of_end) ? square : of_end;
      least = min(least, signed_square(corner(i) - start, chord, per_chord, -side));
    };
    for (int i = first; i != last; i = track_.next(i)) meet(i, side_);
    const float reach = 2 * enough_ + 20 * precision_;
    // Each way, until the border is past the chord, not near, and going away.
    const auto walk = [&](int from, bool is_ahead) TRACKGEN_INLINE_LAMBDA {
      float before = squared_distance_to_segment(corner(from) - start, chord, per_chord);
      for (int i = from, left = track_.count() / 2; left > 0; --left) {
        const int other = is_ahead ? track_.next(i) : track_.previous(i);
        meet(is_ahead ? i : other, 0);
        const float now = squared_distance_to_segment(corner(other) - start, chord, per_chord);
        const bool is_past = is_ahead ? dot(corner(other) - end, chord) > 0 : dot(corner(other) - start, chord) < 0;
        if (is_past && now > max(before, reach * reach)) return;
        before = now;
        i = other;
      }
    };
    walk(last, true);
    walk(first, false);
    least = min(least, of_end);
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
