#pragma once

// One track on its way into a lane of the solver, and its line on the way out.

#include <trackgen/detail/line/line_clearance.hpp>
#include <trackgen/detail/line/line_speeds.hpp>
#include <trackgen/detail/line/stations.hpp>
#include <trackgen/line/options.hpp>

namespace trackgen::detail {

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
    bool is_even = true;
    for (int i = 0; i < track.count(); ++i) {
      const float width = road_width(track, i);
      const float run = run_of(track, i);
      const float before = run_of(track, track.previous(i));
      sum += width;
      least = min(least, width);
      longest = max(longest, run);
      is_even = is_even && run < 1.5F * before && before < 1.5F * run;
    }
    width_ = max(static_cast<float>(sum / track.count()), 1e-9F);
    const auto chosen = [&](float given, float factor) { return given >= 0 ? given : factor * max(least, 1e-9F) / 2; };
    result.margin = chosen(options.margin, options.relative_margin);
    result.limits = {chosen(options.lateral, 3), chosen(options.acceleration, 1.5F), chosen(options.braking, 3),
                     chosen(options.top_speed, 15)};

    // Much closer than this, float32 no longer sees the line's long waves.
    const float wanted = min(max(track.length() / (0.3F * width_), 24.0F), 2.0F * most_stations);
    const auto count = static_cast<float>(track.count());
    is_on_points_ = is_even && count < 1.5F * wanted;
    stations_ = is_on_points_ ? track.count() : static_cast<int>(min(wanted, count));
    is_sparse_ = longest > width_ || stations_ < 6;
    is_worth_solving_ = 2 * result.margin <= least && stations_ >= 6 && stations_ <= most_stations;
    result.status = 2 * result.margin > least   ? LineStatus::too_narrow
                    : stations_ > most_stations ? LineStatus::too_long
                    : is_sparse_                ? LineStatus::too_sparse
                                                : LineStatus::not_converged;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_worth_solving() const { return is_worth_solving_; }
  KOKKOS_FORCEINLINE_FUNCTION bool is_sparse() const { return is_sparse_; }
  KOKKOS_FORCEINLINE_FUNCTION int stations() const { return stations_; }
  KOKKOS_FORCEINLINE_FUNCTION float width() const { return width_; }
  KOKKOS_FORCEINLINE_FUNCTION float mean_step() const {
    return track_.length() / (width_ * static_cast<float>(track_.count()));
  }

  // `across` is not yet of length 1.
  template <class P>
  KOKKOS_INLINE_FUNCTION void lay(const LineStations<P>& stations, int lane) const {
    const float scale = 1 / width_;
    Section here = section(stations_ - 1);
    for (int i = -1, next = 0; i <= stations.most; ++i, next = next + 1 < stations_ ? next + 1 : 0) {
      const Section after = section(next);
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
    for (int i = 0; i < stations_; ++i) {
      const Section at = section(i);
      const float share = clamp(lane_of(stations[i].work[0], lane), 0, 1);
      (is_on_points_ ? points_[i] : knots[i].point) = at.anchor + (at.rest + share * at.across);
    }
    if (!is_on_points_) cut_sections(ClosedSpline(knots, stations_, 1e-6F * width_));

    // Between closer knots, the rounding of the points would pass for curvature.
    const int count = track_.count();
    const int every = 1 + static_cast<int>(min(0.125F / mean_step(), static_cast<float>(count) / 8));
    const int num_knots = count / every;
    for (int k = 0; k < num_knots; ++k) {
      knots[k].index = every == 1 ? k : static_cast<int>(std::int64_t{k} * count / num_knots);
      knots[k].point = points_[knots[k].index];
    }
    const ClosedSpline line(knots, num_knots, 1e-6F * width_);
    if (!keeps_margin(line, push)) return;

    result.status = LineStatus::found;
    const LineSpeeds speeds(line, result.limits, (is_sparse_ ? 0.3F : 0.6F) * width_, samples);
    result.lap_time = speeds.for_each_span([&](int k, float from, float to) TRACKGEN_INLINE_LAMBDA {
      const int first = line[k].index;
      const int end = k + 1 < num_knots ? line[k + 1].index : count;
      speeds_[first] = from;
      for (int i = first + 1; i < end; ++i) {
        const Station between{0, 0, static_cast<float>(i - first) / static_cast<float>(end - first)};
        speeds_[i] = min(between.mix(from, to), result.limits.top_speed);
      }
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

  KOKKOS_FORCEINLINE_FUNCTION Section section(int station) const {
    const auto right = track_.right().points;
    if (is_on_points_) return {right[station], {0, 0}, across(station)};
    const Station at = track_.station(static_cast<float>(station) * station_gap());
    return {right[at.segment], at.fraction * (right[at.next] - right[at.segment]),
            at.mix(across(at.segment), across(at.next))};
  }

  // Where the track's point is among the stations.
  KOKKOS_FORCEINLINE_FUNCTION float place_of(int i) const {
    return is_on_points_ ? static_cast<float>(i)
                         : clamp(track_.start_of(i) / station_gap(), 0, static_cast<float>(stations_));
  }

  KOKKOS_FORCEINLINE_FUNCTION void cut_sections(const ClosedSpline& curve) const {
    for (int i = 0; i < track_.count(); ++i) {
      const Vec2 right = track_.right().points[i];
      const Vec2 way = across(i);
      int k = min(static_cast<int>(place_of(i)), stations_ - 1);
      float t = place_of(i) - static_cast<float>(k);
      const auto seen = [&]() TRACKGEN_INLINE_LAMBDA { return (curve[k].point - right) + curve.way_at(k, t); };
      for (int round = 0; round < 8; ++round) {
        const float rate = curve[k].span * cross(curve.slope_at(k, t), way);
        const float change = clamp(cross(way, seen()) / max(rate, 1e-4F * width_ * width_), -0.5F, 0.5F);
        t += change;
        k = t < 0 ? curve.previous(k) : t >= 1 ? curve.next(k) : k;
        t -= floor(t);
        if (abs(change) < 1e-3F) break;
      }
      points_[i] = right + foot_fraction(seen(), way, inverse_square(way)) * way;
    }
  }

  template <class Push>
  KOKKOS_FORCEINLINE_FUNCTION bool keeps_margin(const ClosedSpline& line, Push push) const {
    bool keeps = true;
    TRACKGEN_GPU_UNROLL(1)
    for (const float side : {1.0F, -1.0F}) {
      const LineClearance clearance(track_, line, side, result.margin, 0.002F * width_);
      for (int k = 0; k < line.count(); ++k) {
        const float lack = (result.margin - clearance.along(k)) / width_;
        if (lack > 0.006F) keeps = false;
        if (lack <= 0.002F) continue;
        const float end = k + 1 < line.count() ? place_of(line[k + 1].index) : static_cast<float>(stations_);
        for (int i = static_cast<int>(place_of(line[k].index)); static_cast<float>(i) < end + 1; ++i)
          push(i % stations_, side * lack);
      }
    }
    return keeps;
  }

  TrackView track_;
  Vec2* points_ = nullptr;
  float* speeds_ = nullptr;
  float width_ = 1;  // the mean
  int stations_ = 0;
  bool is_on_points_ = false;  // or else the stations are evenly spaced
  bool is_sparse_ = false;
  bool is_worth_solving_ = false;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
