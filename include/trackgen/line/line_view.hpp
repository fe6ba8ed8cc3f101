#pragma once

// A car and its env's racing line.

#include <trackgen/line/options.hpp>
#include <trackgen/query/look_ahead.hpp>

namespace trackgen {
namespace detail {

// Points and speeds are laid out like a batch's points.
struct LineRows {
  Vec2* points = nullptr;
  float* speeds = nullptr;
  LineResult* results = nullptr;
};

}  // namespace detail

/// RacingLines as a kernel or an op takes them, from their ref(). It does not keep them alive.
struct LinesRef : detail::BatchInfo {
  detail::LineRows lines;
};

/// A car as seen from the line. All are NaN for a flagged car, or without a line.
struct LineLocation {
  float offset = NAN;         ///< the distance from the line, positive to the left
  float heading_error = NAN;  ///< from the line's direction, positive to the left
  float speed = NAN;          ///< the line's, abreast of the car
};

/// A point of the line that is ahead has x (forward) and y (left) in the car's frame, and the line's speed.
inline constexpr int values_per_line_point = 3;

inline namespace TRACKGEN_ISA {

/// One env's line. Make it inside your kernel. Point i lies on the track's cross-section i.
class LineView {
 public:
  /// From what racing_line() gave.
  KOKKOS_FORCEINLINE_FUNCTION LineView(const TrackView& track, const Vec2* points, const float* speeds,
                                       const LineResult& result)
      : track_(track), points_(points, track.count()), speeds_(speeds, track.count()), result_(result) {}

  KOKKOS_FORCEINLINE_FUNCTION LineView(const LinesRef& all, int env)
      : LineView({all.rows, env}, all.lines.points + all.rows.first_point(env),
                 all.lines.speeds + all.rows.first_point(env), all.lines.results[env]) {}

  /// Whether there is a line, and for the track that the env has now.
  KOKKOS_FORCEINLINE_FUNCTION bool ok() const { return track_.ok() && result_.ok() && result_.stamp == track_.stamp(); }
  KOKKOS_FORCEINLINE_FUNCTION const TrackView& track() const { return track_; }
  KOKKOS_FORCEINLINE_FUNCTION const LineResult& result() const { return result_; }

  /// For 0 <= i < track().count(), if it is ok().
  KOKKOS_FORCEINLINE_FUNCTION Vec2 point(int i) const { return points_[i]; }
  KOKKOS_FORCEINLINE_FUNCTION float speed(int i) const { return speeds_[i]; }

 private:
  TrackView track_;
  Span<const Vec2> points_;
  Span<const float> speeds_;
  const LineResult& result_;
};

}  // namespace TRACKGEN_ISA

namespace detail {
inline namespace TRACKGEN_ISA {

KOKKOS_FORCEINLINE_FUNCTION Vec2 chord_of(const LineView& line, int segment) {
  return line.point(line.track().next(segment)) - line.point(segment);
}

// The nearest place on the line's chords, going downhill from a segment. So it keeps to that branch of a bridge.
KOKKOS_FORCEINLINE_FUNCTION Station foot_on(const LineView& line, Vec2 point, int segment) {
  const TrackView& track = line.track();
  const auto square_to = [&](int i) TRACKGEN_INLINE_LAMBDA {
    return squared_distance_to_segment(point - line.point(i), chord_of(line, i));
  };
  float least = square_to(segment);
  const bool goes_on = square_to(track.next(segment)) < least;
  while (true) {
    const int other = goes_on ? track.next(segment) : track.previous(segment);
    const float square = square_to(other);
    if (square >= least) break;
    least = square;
    segment = other;
  }
  const Vec2 chord = chord_of(line, segment);
  return {segment, track.next(segment), foot_fraction(point - line.point(segment), chord, inverse_square(chord))};
}

// This far along the line's chords from a place on them, or back if it is negative.
KOKKOS_FORCEINLINE_FUNCTION Station further_along(const LineView& line, Station from, float distance) {
  const TrackView& track = line.track();
  int segment = from.segment;
  float run = length(chord_of(line, segment));
  distance = clamp(distance, -track.length(), track.length()) + from.fraction * run;
  for (int left = 2 * track.count(); distance > run && left > 0; --left) {
    distance -= run;
    run = length(chord_of(line, segment = track.next(segment)));
  }
  for (int left = 2 * track.count(); distance < 0 && left > 0; --left)
    distance += run = length(chord_of(line, segment = track.previous(segment)));
  return {segment, track.next(segment), clamp(distance / max(run, 1e-20F), 0, 1)};
}

KOKKOS_FORCEINLINE_FUNCTION Vec2 point_at(const LineView& line, Station at) {
  return at.mix(line.point(at.segment), line.point(at.next));
}

KOKKOS_FORCEINLINE_FUNCTION float speed_on(const LineView& line, Station at) {
  return at.mix(line.speed(at.segment), line.speed(at.next));
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// `at` is the pose's location on the track.
KOKKOS_FORCEINLINE_FUNCTION LineLocation locate_on_line(const LineView& line, Pose pose, const Location& at) {
  if (!line.ok() || !detail::belongs(at, line.track()) || !detail::is_usable(pose)) return {};
  const detail::Station foot = detail::foot_on(line, pose.position, at.segment);
  const Vec2 chord = detail::chord_of(line, foot.segment);
  const Vec2 away = pose.position - detail::point_at(line, foot);
  // The direction turns evenly from one chord's middle to the next one's.
  const Vec2 beside = detail::chord_of(line, foot.fraction < 0.5F ? line.track().previous(foot.segment) : foot.next);
  const float share = detail::abs(foot.fraction - 0.5F);
  const Vec2 ahead = (1 - share) * detail::unit(chord) + share * detail::unit(beside);
  return {cross(ahead, away) < 0 ? -detail::length(away) : detail::length(away),
          detail::angle_of(detail::seen_along(ahead, detail::facing(pose.heading))), detail::speed_on(line, foot)};
}

/// Points of the line, the first abreast of the car and each next one ahead.spacing further along the line. It writes
/// values_per_line_point for each. They are all NaN for a flagged car, or without a line.
KOKKOS_FORCEINLINE_FUNCTION void look_along_line(const LineView& line, Pose pose, const Location& at, LookAhead ahead,
                                                 float* out) {
  if (!line.ok() || !detail::belongs(at, line.track()) || !detail::is_usable(pose)) {
    for (int k = 0; k < values_per_line_point * ahead.points; ++k) out[k] = NAN;
    return;
  }
  const Vec2 forward = detail::facing(pose.heading);
  detail::Station place = detail::foot_on(line, pose.position, at.segment);
  for (int k = 0; k < ahead.points; ++k, out += values_per_line_point) {
    if (k > 0) place = detail::further_along(line, place, ahead.spacing);
    const Vec2 point = detail::seen_along(forward, detail::point_at(line, place) - pose.position);
    out[0] = point.x;
    out[1] = point.y;
    out[2] = detail::speed_on(line, place);
  }
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
