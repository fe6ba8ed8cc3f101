#pragma once

// The solver's picture of some laps, one in each lane. Lengths are in mean widths of the road, and accelerations in
// units of the lateral limit.
//
// A station is a cross-section with a point on it. Those points are the control points of a B-spline, which is the
// line. Its curvature is then linear between stations, with no overshoot for the solver to miss.

#include <trackgen/detail/line/term.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline constexpr int most_limits = 5;

template <class P>
struct LineStation {
  BasicVec2<P> step;    // along the right border, to the next station
  BasicVec2<P> across;  // to the left
  P place;              // among the track's points
  P width;
  P lowest;  // of the line's offset from the right border
  P highest;
  P offset;
  P square;  // of the speed on the way in
  P skew;    // see LineShape
  P slack[most_limits];
  P price[most_limits];
  P work[15];  // the factor's rows, and then the changes of all that
};

template <class P>
KOKKOS_FORCEINLINE_FUNCTION float lane_of(const P& pack, int lane) {
  float value = 0;
  memcpy(&value, reinterpret_cast<const char*>(&pack) + sizeof value * lane, sizeof value);
  return value;
}

template <class P>
KOKKOS_FORCEINLINE_FUNCTION void set_lane(P& pack, int lane, float value) {
  memcpy(reinterpret_cast<char*>(&pack) + sizeof value * lane, &value, sizeof value);
}

// Stations -1 to `most` exist. A lane's lap has the first `counts` of them, and then begins again.
template <class P>
struct LineStations {
  P counts;
  Span<LineStation<P>> all;
  int most = 0;

  KOKKOS_FORCEINLINE_FUNCTION LineStation<P>& operator[](int i) const { return all[i + 1]; }
  KOKKOS_FORCEINLINE_FUNCTION auto has(int i) const { return P(static_cast<float>(i)) < counts; }
  KOKKOS_FORCEINLINE_FUNCTION auto ends_at(int i) const { return P(static_cast<float>(i + 1)) == counts; }

  // Renews the copies of the unknowns on either side of each lap.
  KOKKOS_FORCEINLINE_FUNCTION void wrap() const {
    for (int lane = 0; lane < Lanes<P>::count; ++lane) {
      const int count = static_cast<int>(lane_of(counts, lane));
      const auto copy = [&](LineStation<P>& to, const LineStation<P>& from) TRACKGEN_INLINE_LAMBDA {
        set_lane(to.offset, lane, lane_of(from.offset, lane));
        set_lane(to.square, lane, lane_of(from.square, lane));
        set_lane(to.skew, lane, lane_of(from.skew, lane));
      };
      copy((*this)[-1], (*this)[count - 1]);
      copy((*this)[count], (*this)[0]);
    }
  }
};

// The line at one station, with slopes by the offsets before, here and after, which are these unknowns of `Width`.
template <class P, int Width, int Before, int Here, int After>
struct LineShape {
  Term<P, Width, 1U << Before | 1U << Here | 1U << After> curvature;
  Term<P, Width, 1U << Before | 1U << Here> run_in;
  Term<P, Width, 1U << Here | 1U << After> run_out;
  Term<P, Width, 1U << Here | 1U << After> swerve;  // the way out's end, sideways of its start
  P per_run_out;
  // Where the steps change in length, as at an apex, the spline through the line's points bends otherwise than the
  // control points do. The difference goes by the neighbours' skew, which is taken from the iteration before.
  P skew;
  P true_curvature;
  P inset;  // times the curvature, how far the line is to the left of its control point
  P bulge;  // and how far it is to the right of its chords

  KOKKOS_FORCEINLINE_FUNCTION LineShape(const LineStations<P>& stations, int i)
      : LineShape(stations[i - 1], stations[i], stations[i + 1]) {}

  KOKKOS_FORCEINLINE_FUNCTION LineShape(const LineStation<P>& before, const LineStation<P>& here,
                                        const LineStation<P>& after) {
    const auto middle = here.offset * here.across;
    const auto in = before.step + (middle - before.offset * before.across);
    const auto out = here.step + (after.offset * after.across - middle);
    const auto both = in + out;
    const P lengths[] = {sqrt(squared_length(in) + 1e-6F), sqrt(squared_length(out) + 1e-6F),
                         sqrt(squared_length(both) + 1e-6F)};
    const P area = lengths[0] * lengths[1];
    const P per_all = 1.0F / (area * lengths[2]);
    const P per_in = per_all * (lengths[1] * lengths[2]);
    const P per_both = per_all * area;
    per_run_out = per_all * (lengths[0] * lengths[2]);
    const auto way_in = per_in * in;
    const auto way_out = per_run_out * out;

    run_in.value = lengths[0];
    run_in.slope[Before] = -dot(way_in, before.across);
    run_in.slope[Here] = dot(way_in, here.across);
    run_out.value = lengths[1];
    run_out.slope[Here] = -dot(way_out, here.across);
    run_out.slope[After] = dot(way_out, after.across);
    swerve.value = 0.0F;
    swerve.slope[Here] = cross(here.across, way_out);
    swerve.slope[After] = cross(way_out, after.across);

    // That of the circle through the three points.
    const P twice = per_all + per_all;
    const P k = curvature.value = twice * cross(in, out);
    const P by_in = k * per_in;
    const P by_out = k * per_run_out;
    const P by_both = k * (per_both * per_both);
    const P squareness = cross(both, here.across);
    curvature.slope[Before] =
        twice * cross(out, before.across) + (by_both * dot(both, before.across) - by_in * run_in.slope[Before]);
    curvature.slope[Here] = -(twice * squareness + (by_in * run_in.slope[Here] + by_out * run_out.slope[Here]));
    curvature.slope[After] =
        twice * cross(in, after.across) - (by_both * dot(both, after.across) + by_out * run_out.slope[After]);

    skew = k * (lengths[1] - lengths[0]);
    true_curvature = k + (after.skew - before.skew) * per_both * (1.0F / 3);
    const P slant = 1.0F / max(squareness * per_both, P(0.3F));
    inset = area * slant * (1.0F / 6);
    // A road with hardly any room is left to the final check.
    bulge = area * slant * min((here.highest - here.lowest) * 0.5F, P(0.125F));
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
