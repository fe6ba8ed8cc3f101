#pragma once

#include <trackgen/detail/core/pinch.hpp>
#include <trackgen/detail/env/resample.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The first of a loop's points at this arc length or later, or the loop's size.
KOKKOS_FORCEINLINE_FUNCTION int first_point_from(ArcLengths arc, float arclength) {
  int low = 0;
  for (int high = arc.size; low < high;) {
    const int middle = (low + high) / 2;
    arc.at[middle] < arclength ? low = middle + 1 : high = middle;
  }
  return low;
}

// `sampled` holds the widths `given`, resampled evenly. This narrows it until it is nowhere wider than those between
// its points either. `spare` is a loop of its size to work in.
template <class Team>
KOKKOS_FUNCTION void keep_pinches(const Team& team, Loop given, ArcLengths arc, Loop sampled, Loop spare) {
  const int count = sampled.size;
  const float step = max(arc.even_step(count), 1e-30F);
  const auto narrowed = [&](Span<float> side, Span<float> samples, int k) {
    const float start = static_cast<float>(k) * step;
    const int first = first_point_from(arc, start);
    const int end = k + 1 < count ? first_point_from(arc, static_cast<float>(k + 1) * step) : arc.size;
    return within_given(StepWidths<float>{samples[k], samples[k + 1]}, [&](auto visit) {
      for (int i = first; i < end; ++i) visit(min((arc.at[i] - start) / step, 1.0F), side[i]);
    });
  };
  team.for_each(count, [&](int k) {
    const int before = (k > 0 ? k : count) - 1;
    spare.set(k, Vec2{min(narrowed(given.x, sampled.x, before).to, narrowed(given.x, sampled.x, k).from),
                      min(narrowed(given.y, sampled.y, before).to, narrowed(given.y, sampled.y, k).from)});
  });
  fill_points(team, sampled, [&](int k) TRACKGEN_INLINE_LAMBDA { return spare.at(k); });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
