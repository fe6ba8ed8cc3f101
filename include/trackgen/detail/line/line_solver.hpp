#pragma once

// Finds the lines of as many tracks as a pack has lanes. docs/architecture.md has the method.

#include <trackgen/detail/line/interior_point.hpp>
#include <trackgen/detail/line/line_lap.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

template <class P>
class LineSolver {
 public:
  static constexpr int lanes = Lanes<P>::count;

  // For tracks of up to this many points.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr std::size_t bytes_for(int points) {
    const int rounded = round_up(points, max_lanes);
    return station_bytes(points) + (sizeof(float) + sizeof(SplineKnot)) * rounded +
           sizeof(SpeedSample) * LineSpeeds::most_samples(rounded);
  }

  // The memory is aligned for P.
  KOKKOS_FORCEINLINE_FUNCTION LineSolver(void* memory, int points)
      : stations_{0.0F, {static_cast<LineStation<P>*>(memory), min(points, int{most_stations}) + 2}},
        scratch_(reinterpret_cast<float*>(static_cast<char*>(memory) + station_bytes(points)), points),
        knots_(reinterpret_cast<SplineKnot*>(scratch_.run(0, points) + points), points),
        samples_(reinterpret_cast<SpeedSample*>(knots_.run(0, points) + points), LineSpeeds::most_samples(points)) {}

  // For 1 to `lanes` laps that are worth solving.
  KOKKOS_INLINE_FUNCTION void solve(LineLap* laps, int count, LineObjective objective) {
    lay(laps, count);
    const bool is_timed = objective == LineObjective::time;
    std::uint32_t open = 0;
    const std::uint32_t fitting = lane_bits(fit_bounds());
    for (int lane = 0; lane < count; ++lane) {
      if ((fitting >> lane & 1) != 0) {
        open |= 1U << lane;
      } else {
        laps[lane].result.status = LineStatus::too_narrow;
      }
    }

    InteriorPoint<P, LeastCurvature<P>> bends(stations_, car_);
    InteriorPoint<P, LeastTime<P>> time(stations_, car_);
    // A few steps towards the least curvature are a good start for the least time.
    const std::uint32_t straightened = bends.follow({1e-2F, 1e-7F, 0.3F, 0.05F, is_timed ? 4 : most_steps}, open, true);
    if (is_timed) guess_speeds();
    open = is_timed ? time.follow({1e-2F, 1e-4F, 0.4F, 0.05F, most_steps}, open, true) : straightened;
    TRACKGEN_GPU_UNROLL(1)
    for (int round = 0; (open = finish(laps, open)) != 0 && round < most_rounds; ++round) {
      open = is_timed ? time.follow({5e-4F, 1e-4F, 0.4F, 0.01F, most_steps}, open, false)
                      : bends.follow({1e-5F, 1e-7F, 0.3F, 0.01F, most_steps}, open, false);
    }
  }

 private:
  static constexpr int most_steps = 120;
  static constexpr int most_rounds = 10;

  KOKKOS_FORCEINLINE_FUNCTION static constexpr std::size_t station_bytes(int points) {
    return sizeof(LineStation<P>) * round_up(min(points, int{most_stations}) + 2, max_lanes);
  }

  // A lane without a lap repeats the first, so that it holds no NaN.
  KOKKOS_FORCEINLINE_FUNCTION void lay(LineLap* laps, int count) {
    stations_.most = 0;
    for (int lane = 0; lane < count; ++lane) {
      laps[lane].plan(stations_, lane, scratch_);
      stations_.most = max(stations_.most, laps[lane].stations());
    }
    for (int lane = 0; lane < lanes; ++lane) {
      const LineLap& lap = laps[lane < count ? lane : 0];
      const SpeedLimits limits = lap.result.limits;
      lap.lay(stations_, lane < count ? lane : 0, lane);
      set_lane(stations_.counts, lane, static_cast<float>(lap.stations()));
      set_lane(margin_, lane, lap.margin());
      // Beyond these, a limit would not change the line.
      const float braking = clamp(limits.braking / limits.lateral, 1e-3F, 1e2F);
      const float top_square = limits.top_speed / limits.lateral * (limits.top_speed / lap.width());
      set_lane(car_.per_braking, lane, 1 / braking);
      set_lane(car_.drive_share, lane, clamp(limits.acceleration / limits.lateral / braking, 1e-4F, 2));
      set_lane(car_.top_square, lane, clamp(top_square, 0.1F, 1e5F));
    }
  }

  // How far along a cross-section the margin is kept from a segment of the border that begins at its end.
  KOKKOS_FORCEINLINE_FUNCTION P clear_of(BasicVec2<P> edge, BasicVec2<P> way) const {
    const auto end = seen_along(way, edge);
    const P square = squared_length(edge);
    const P beside = margin_ * sqrt(square) / max(abs(end.y), P(1e-9F));
    const P beyond = end.x + sqrt(max(margin_ * margin_ - end.y * end.y, P(0.0F)));
    return max(margin_, select(end.x <= 0.0F, margin_, select(beside * end.x <= square, beside, beyond)));
  }

  // Returns the lanes that have room everywhere.
  KOKKOS_FORCEINLINE_FUNCTION auto fit_bounds() const {
    constexpr float least_room = 0.004F;
    P tightest = FLT_MAX;
    BasicVec2<P> before = stations_[-1].across;
    for (int i = 0; i < stations_.most; ++i) {
      LineStation<P>& station = stations_[i];
      const BasicVec2<P> here = station.across;
      const P width = max(length(here), P(1e-6F));
      const BasicVec2<P> way = station.across = here / width;
      const BasicVec2<P> back = P(-1.0F) * way;
      const P lowest = max(clear_of(P(-1.0F) * stations_[i - 1].step, way), clear_of(station.step, way));
      const P highest = width - max(clear_of(before - here - stations_[i - 1].step, back),
                                    clear_of(station.step + stations_[i + 1].across - here, back));
      tightest = select(stations_.has(i), min(tightest, highest - lowest), tightest);
      station.offset = 0.5F * (lowest + highest);
      station.lowest = min(lowest, station.offset - least_room / 2);
      station.highest = max(highest, station.offset + least_room / 2);
      station.square = 1.0F;
      station.width = width;
      station.skew = 0.0F;
      before = here;
    }
    for (const int i : {-1, stations_.most}) {
      stations_[i].offset = 0.5F * length(stations_[i].across);
      stations_[i].across = stations_[i].across / max(length(stations_[i].across), P(1e-6F));
      stations_[i].square = 1.0F;
      stations_[i].skew = 0.0F;
    }
    stations_.wrap();
    return tightest > -least_room;
  }

  // Well within the limits.
  KOKKOS_FORCEINLINE_FUNCTION void guess_speeds() const {
    for (int i = 0; i < stations_.most; ++i) {
      const LineShape<P, 3, 0, 1, 2> shape(stations_, i);
      stations_[i].square = 0.9F / max(abs(shape.curvature.value), 1.0F / car_.top_square);
      stations_[i].work[0] = 1.6F * shape.run_out.value / car_.per_braking;
    }
    stations_[stations_.most].square = stations_[stations_.most - 1].square;
    const P drive = min(car_.drive_share, P(1.0F));
    // The second lap has the slowest place behind it from the start.
    for (int lap = 0; lap < 2; ++lap) {
      stations_.wrap();
      stations_[0].square = min(stations_[0].square, stations_[-1].square + drive * stations_[0].work[0]);
      for (int i = 1; i < stations_.most; ++i)
        stations_[i].square = min(stations_[i].square, stations_[i - 1].square + drive * stations_[i - 1].work[0]);
      stations_.wrap();
      for (int i = stations_.most - 1; i >= 0; --i) {
        P& square = stations_[i].square;
        square = select(stations_.has(i), min(square, stations_[i + 1].square + stations_[i].work[0]), square);
      }
    }
    stations_.wrap();
  }

  // Makes the line pass the station this much further to the left. It leaves some room, since the neighbour that is
  // pushed with it may do the rest.
  KOKKOS_FORCEINLINE_FUNCTION static void tighten(LineStation<P>& station, int lane, float by) {
    const float wanted = lane_of(station.work[1], lane) + by;
    const float bulge = lane_of(station.work[2], lane);
    const float lowest = lane_of(station.lowest, lane);
    const float highest = lane_of(station.highest, lane);
    const float most = 0.3F * (highest - lowest);
    by > 0 ? set_lane(station.lowest, lane, clamp(wanted - max(bulge, 0.0F), lowest, lowest + most))
           : set_lane(station.highest, lane, clamp(wanted - min(bulge, 0.0F), highest - most, highest));
  }

  // Returns the lanes whose line came too near a border. Their bounds are tighter there now.
  TRACKGEN_OUT_OF_LINE std::uint32_t finish(LineLap* laps, std::uint32_t open) const {
    for (int i = 0; i < stations_.most && open != 0; ++i) {
      LineStation<P>& station = stations_[i];
      const LineShape<P, 3, 0, 1, 2> shape(stations_, i);
      station.work[1] = station.offset + shape.inset * shape.curvature.value;
      station.work[0] = station.work[1] / station.width;
      station.work[2] = shape.bulge * shape.curvature.value;
    }
    std::uint32_t again = 0;
    for (; open != 0; open &= open - 1) {
      const int lane = lowest_set_bit(open);
      LineLap& lap = laps[lane];
      lap.finish(stations_, lane, knots_, samples_, [&](int i, float by) { tighten(stations_[i], lane, by); });
      if (!lap.result.ok() && lap.result.status != LineStatus::too_steep) again |= 1U << lane;
    }
    return again;
  }

  LineStations<P> stations_;
  Span<float> scratch_;
  Span<SplineKnot> knots_;
  Span<SpeedSample> samples_;
  ScaledCar<P> car_{0.0F, 0.0F, 0.0F};
  P margin_ = 0.0F;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
