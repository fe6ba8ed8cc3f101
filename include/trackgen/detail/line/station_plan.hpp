#pragma once

// Which of a track's cross-sections the solver takes as its stations: all in a bend, and few on a straight.

#include <trackgen/detail/query/straights.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// In mean widths of the road. Much closer, and float32 no longer sees the line's long waves.
inline constexpr float closest_stations = 0.33F;
inline constexpr float farthest_stations = 2.5F;

// take(k, place) for each station in order, where a place is the index of a point and a fraction. Returns how many
// there are, or 0 if the points are too uneven for that. `gaps` is scratch, for a float at each point.
template <class Take>
KOKKOS_FORCEINLINE_FUNCTION int plan_stations(const TrackView& track, float width, Span<float> gaps, Take take) {
  const int count = track.count();
  const float farthest = min(farthest_stations * width, track.length() / 24);
  const float closest = min(closest_stations * width, farthest);
  // A border strays from the chord between two stations by at most this.
  const float sag = 0.004F * width;
  for (int i = 0, before = count - 1; i < count; before = i++) {
    const auto turn = [&](TrackView::Polygon border) TRACKGEN_INLINE_LAMBDA {
      return abs(cross(border.points[i] - border.points[before], border.points[track.next(i)] - border.points[i]));
    };
    const float run = (run_of(track, before) + run_of(track, i)) / 2;
    const float area = max(max(turn(track.left()), turn(track.right())), 1e-6F * run * run + 1e-30F);
    gaps[i] = clamp(run * sqrt(8 * sag * run / area), min(run < 0.55F * closest ? closest : run, farthest), farthest);
  }

  // The gaps change slowly. A second lap only carries that across the start.
  constexpr float slope = 0.12F;
  for (const bool is_ahead : {true, false}) {
    float gap = farthest;
    for (int done = 0, i = 0; done < count || gap < gaps[i]; ++done) {
      gap = gaps[i] = min(gaps[i], gap);
      const int next = is_ahead ? track.next(i) : track.previous(i);
      gap += slope * max(run_of(track, is_ahead ? i : next), 0.0F);
      i = next;
    }
  }

  // A stretch with fewer stations than points gets a whole number of them, so that those after it are on points again.
  int stations = 0;
  float last = 0;
  float first_gap = 0;
  float last_gap = 0;
  bool is_even = true;
  const auto are_alike = [](float a, float b) { return a < 1.7F * b && b < 1.7F * a; };
  const auto step_to = [&](float arclength) TRACKGEN_INLINE_LAMBDA {
    is_even = is_even && (stations < 2 || are_alike(arclength - last, last_gap));
    last_gap = arclength - last;
    first_gap = stations < 2 ? last_gap : first_gap;
    last = arclength;
  };
  for (int first = 0, end = 0; first < count; first = end) {
    double total = 0;
    do {
      total += gaps[end] = clamp(run_of(track, end) / gaps[end], 1e-6F, 1);
    } while (++end < count && gaps[end - 1] < 0.95F && run_of(track, end) < 0.95F * gaps[end]);
    const int parts = static_cast<int>(total + 0.9);
    double before = 0;
    for (int part = 0, i = first; part < max(parts, 1); ++part) {
      const double due = total * part / max(parts, 1);
      while (i + 1 < end && before + gaps[i] <= due) before += gaps[i++];
      const float fraction = min(static_cast<float>(due - before) / gaps[i], 1.0F);
      step_to(track.start_of(i) + fraction * run_of(track, i));
      take(stations++, static_cast<float>(i) + fraction);
    }
  }
  step_to(track.length());
  return is_even && are_alike(first_gap, last_gap) ? stations : 0;
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
