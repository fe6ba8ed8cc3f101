#pragma once

// One track on its way into a lane of the solver, and its line on the way out.

#include <trackgen/detail/line/line_clearance.hpp>
#include <trackgen/detail/line/line_speeds.hpp>
#include <trackgen/detail/line/station_plan.hpp>
#include <trackgen/detail/line/stations.hpp>
#include <trackgen/line/options.hpp>

namespace trackgen::detail {

// In mean widths of the road: by how much a line may miss its margin, and how well that is known.
inline constexpr float margin_tolerance = 0.006F;
inline constexpr float margin_precision = 0.002F;

inline constexpr int least_stations = 6;
inline constexpr int most_stations = 1 << 16;

inline namespace TRACKGEN_ISA {

class LineLap {
 public:
  LineResult result;

  LineLap() = default;

  // Until a line is found, the result's status is the likely cause of a failure.
  KOKKOS_INLINE_FUNCTION LineLap(const TrackView& track, const LineOptions& options, Vec2* points, float* speeds)
      : track_(track), points_(points), speeds_(speeds) {
    result.stamp = track.stamp();
    if (!track.ok()) return;
    double sum = 0;
    float least = FLT_MAX;
    float longest = 0;
    for (int i = 0; i < track.count(); ++i) {
      const float width = road_width(track, i);
      const float run = run_of(track, i);
      sum += width;
      least = min(least, width);
      longest = max(longest, run);
    }
    width_ = max(static_cast<float>(sum / track.count()), 1e-9F);
    const auto chosen = [&](float given, float factor) { return given >= 0 ? given : factor * max(least, 1e-9F) / 2; };
    result.margin = chosen(options.margin, options.relative_margin);
    result.limits = {chosen(options.lateral, 3), chosen(options.acceleration, 1.5F), chosen(options.braking, 3),
                     chosen(options.top_speed, 15)};
    if (max(options.lateral, max(options.acceleration, options.braking)) < 0)
      gravity_ = gravity_for(max(least, 1e-9F) / 2);

    const bool is_too_long = min(static_cast<float>(track.count()), 3 * even_stations()) >= most_stations;
    const float room = least - 2 * result.margin;
    is_worth_solving_ = room >= 0 && track.count() >= least_stations && !is_too_long;
    result.status = room < 0                                             ? LineStatus::too_narrow
                    : is_too_long                                        ? LineStatus::too_long
                    : longest > width_ || track.count() < least_stations ? LineStatus::too_sparse
                    : room < 0.25F * least                               ? LineStatus::too_narrow
                                                                         : LineStatus::not_converged;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_worth_solving() const { return is_worth_solving_; }
  KOKKOS_FORCEINLINE_FUNCTION float width() const { return width_; }
  // In widths. A point beyond a border would have to be moved, and that is a kink.
  KOKKOS_FORCEINLINE_FUNCTION float margin() const {
    return max(result.margin / width_, margin_tolerance + margin_precision);
  }
  KOKKOS_FORCEINLINE_FUNCTION int stations() const { return stations_; }

  // Sets the stations' `place`.
  template <class P>
  KOKKOS_INLINE_FUNCTION void plan(const LineStations<P>& stations, int lane, Span<float> scratch) {
    const auto take = [&](int k, float place) TRACKGEN_INLINE_LAMBDA { set_lane(stations[k].place, lane, place); };
    stations_ = track_.is_twisted() ? 0 : plan_stations(track_, width_, scratch, take);
    is_uneven_ = stations_ < least_stations;
    if (!is_uneven_) return;
    stations_ = static_cast<int>(min(even_stations(), static_cast<float>(track_.count())));
    for (int k = 0; k < stations_; ++k) {
      const Station at = track_.station(static_cast<float>(k) * station_gap());
      take(k, static_cast<float>(at.segment) + at.fraction);
    }
  }

  // Sets their `step`, and an `across` that is not yet of length 1, in a lane that may be another than was planned.
  template <class P>
  KOKKOS_INLINE_FUNCTION void lay(const LineStations<P>& stations, int planned, int lane) const {
    const float scale = 1 / width_;
    Section here = section(stations, planned, stations_ - 1);
    for (int i = -1, next = 0; i <= stations.most; ++i, next = next + 1 < stations_ ? next + 1 : 0) {
      const Section after = section(stations, planned, next);
      const Vec2 step = (after.anchor - here.anchor) + (after.rest - here.rest);
      set_lane(stations[i].step.x, lane, scale * step.x);
      set_lane(stations[i].step.y, lane, scale * step.y);
      set_lane(stations[i].across.x, lane, scale * here.across.x);
      set_lane(stations[i].across.y, lane, scale * here.across.y);
      here = after;
    }
  }

  // From the line's shares of the way across each station, which are in its work[0]. Where the line is too near a
  // border, push(station, by how many widths to the left) is called, and else the result is complete.
  template <class P, class Push>
  KOKKOS_INLINE_FUNCTION void finish(const LineStations<P>& stations, int lane, Span<SplineKnot> knots,
                                     Span<SpeedSample> samples, Push push) {
    for (int k = 0; k < stations_; ++k) {
      const Section at = section(stations, lane, k);
      knots[k].point = at.anchor + (at.rest + clamp(lane_of(stations[k].work[0], lane), 0, 1) * at.across);
      knots[k].place = lane_of(stations[k].place, lane);
    }
    ClosedSpline line(knots, stations_, 1e-6F * width_);
    if (is_uneven_) line = through_points(line);
    const auto push_span = [&](int k, float by) {
      const auto among_stations = [&](int knot) {
        return knot < line.count() ? static_cast<int>(place_of(static_cast<int>(line[knot].place))) : stations_;
      };
      const int last = (is_uneven_ ? among_stations(k + 1) : k) + 1;
      for (int i = is_uneven_ ? among_stations(k) : k; i <= last; ++i) push(i % stations_, by);
    };
    for (int k = 0; k < line.count(); ++k) {
      for_each_point(line, k, [&](int i, float t) TRACKGEN_INLINE_LAMBDA {
        points_[i] = t == 0 ? line[k].point : cut_section(line, i, k, t);
      });
    }
    const bool is_in_order = keeps_order(line, push_span);
    if (!keeps_margin(line, push_span) || !is_in_order) return;

    // On a rough road, or far between knots, the curvature is not linear, and strong brakes follow its every change.
    const float longest = (is_uneven_ ? 0.03F : track_.longest_run() > 0.5F * width_ ? 0.125F : 0.6F) * width_;
    const LineSpeeds speeds(track_, line, result.limits, gravity_,
                            longest * min(1.5F * result.limits.lateral / result.limits.braking, 1.0F), samples);
    result.status = speeds.stalls() ? LineStatus::too_steep : LineStatus::found;
    if (speeds.stalls()) return;
    result.lap_time = speeds.for_each_span([&](int k, const auto& speed_at) TRACKGEN_INLINE_LAMBDA {
      for_each_point(line, k, [&](int i, float t) TRACKGEN_INLINE_LAMBDA { speeds_[i] = speed_at(t); });
    });
  }

  // Pads the rows, which are all padding without a line.
  KOKKOS_FORCEINLINE_FUNCTION void pad(int row) const {
    for (int i = result.ok() ? track_.count() : 0; i < row; ++i) {
      points_[i] = {NAN, NAN};
      speeds_[i] = NAN;
    }
  }

 private:
  // Its right end is in two parts, since their sum would lose digits far from the origin.
  struct Section {
    Vec2 anchor;
    Vec2 rest;
    Vec2 across;
  };

  KOKKOS_FORCEINLINE_FUNCTION Vec2 across(int i) const { return track_.left().points[i] - track_.right().points[i]; }
  KOKKOS_FORCEINLINE_FUNCTION float station_gap() const { return track_.length() / static_cast<float>(stations_); }

  KOKKOS_FORCEINLINE_FUNCTION float even_stations() const {
    return clamp(track_.length() / (closest_stations * width_), 24, most_stations);
  }

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION Section section(const LineStations<P>& stations, int lane, int k) const {
    const auto right = track_.right().points;
    const float place = lane_of(stations[k].place, lane);
    const int i = min(static_cast<int>(place), track_.count() - 1);
    const Station at{i, track_.next(i), place - static_cast<float>(i)};
    return {right[i], at.fraction * (right[at.next] - right[i]), at.mix(across(i), across(at.next))};
  }

  // Where the track's point is among evenly spaced stations.
  KOKKOS_FORCEINLINE_FUNCTION float place_of(int i) const {
    return clamp(track_.start_of(i) / station_gap(), 0, static_cast<float>(stations_));
  }

  // Where the curve meets cross-section i, which is near the share t of its span k.
  KOKKOS_FORCEINLINE_FUNCTION Vec2 cut_section(const ClosedSpline& curve, int i, int k, float t) const {
    const Vec2 right = track_.right().points[i];
    const Vec2 way = across(i);
    for (int round = 0;; ++round) {
      const Vec2 seen = (curve[k].point - right) + curve.way_at(k, t);
      const Vec2 slope = curve[k].span * curve.slope_at(k, t);
      const float change = clamp(cross(way, seen) / max(cross(slope, way), 1e-4F * width_ * width_), -0.5F, 0.5F);
      if (abs(change) < 0.01F || round == 8)
        return right + foot_fraction(seen + change * slope, way, inverse_square(way)) * way;
      t += change;
      k = t < 0 ? curve.previous(k) : t >= 1 ? curve.next(k) : k;
      t -= floor(t);
    }
  }

  // The curve through the points that this one gives the track, in its place. Uneven points may stand for quite
  // another.
  KOKKOS_INLINE_FUNCTION ClosedSpline through_points(const ClosedSpline& curve) const {
    for (int i = 0; i < track_.count(); ++i) {
      const int k = min(static_cast<int>(place_of(i)), stations_ - 1);
      points_[i] = cut_section(curve, i, k, place_of(i) - static_cast<float>(k));
    }
    // Between closer knots, the rounding of the points would pass for curvature.
    double lap = 0;
    for (int i = 0; i < track_.count(); ++i) lap += length(points_[track_.next(i)] - points_[i]);
    const auto count = static_cast<float>(track_.count());
    const int knots =
        track_.count() / (1 + static_cast<int>(width_ / max(static_cast<float>(lap), width_) * count / 8));
    for (int k = 0; k < knots; ++k) {
      const auto i = static_cast<int>(std::int64_t{k} * track_.count() / knots);
      curve[k].place = static_cast<float>(i);
      curve[k].point = points_[i];
    }
    return {curve.knots(), knots, 1e-6F * width_};
  }

  // visit(i, about what share of the span) for the track's points from knot k up to the next.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_point(const ClosedSpline& line, int k, Visit visit) const {
    const float from = line[k].place;
    const float to = k + 1 < line.count() ? line[k + 1].place : static_cast<float>(track_.count());
    const float per_point = 1 / max(to - from, 1e-9F);
    for (int i = rounded_up(from), end = min(rounded_up(to), track_.count()); i < end; ++i)
      visit(i, (static_cast<float>(i) - from) * per_point);
  }

  // On an imported road, cross-sections may cross each other inside a bend. Beyond that the points would run backwards.
  template <class Push>
  KOKKOS_FORCEINLINE_FUNCTION bool keeps_order(const ClosedSpline& line, Push push) const {
    bool keeps = true;
    for (int k = 0; k < line.count() && track_.is_twisted(); ++k) {
      for_each_point(line, k, [&](int i, float /*t*/) {
        const int next = track_.next(i);
        const Vec2 leftward = across(i) / max(length(across(i)), 1e-6F * width_);
        const float step = cross(points_[next] - points_[i], leftward);
        if (step >= 0.03F * run_of(track_, i)) return;
        keeps = false;
        const float gain = cross(across(next), leftward) * width_ / max(length(across(next)), 1e-6F * width_);
        const float by = min((0.1F * run_of(track_, i) - step) / max(abs(gain), 1e-6F * width_), 0.1F);
        push(k, gain < 0 ? -by : by);
      });
    }
    return keeps;
  }

  template <class Push>
  KOKKOS_FORCEINLINE_FUNCTION bool keeps_margin(const ClosedSpline& line, Push push) const {
    bool keeps = true;
    TRACKGEN_GPU_UNROLL(1)
    for (const float side : {1.0F, -1.0F}) {
      const LineClearance clearance(track_, line, side, margin() * width_, margin_precision * width_);
      for (int k = 0; k < line.count(); ++k) {
        const float lack = margin() - clearance.along(k) / width_;
        keeps = keeps && lack <= margin_tolerance;
        if (lack > margin_precision) push(k, side * lack);
      }
    }
    return keeps;
  }

  TrackView track_;
  Vec2* points_ = nullptr;
  float* speeds_ = nullptr;
  float width_ = 1;  // the mean
  float gravity_ = gravity;
  int stations_ = 0;
  bool is_uneven_ = false;  // or twisted, so the stations are evenly spaced, and the points are checked
  bool is_worth_solving_ = false;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
