#pragma once

#include <trackgen/detail/compat/host_device.hpp>

namespace trackgen::detail {

// A half-width at the two ends of one step of a road. It changes evenly between them.
template <class T>
struct StepWidths {
  T from;
  T to;
};

// Narrows a step until it is no wider than the half-widths that were given within it, which sampling the ends misses.
// each_given(visit) calls visit(fraction of the step, half-width) for those. Both ends move towards the least of all,
// by the same share, so a smooth width hardly changes, and none falls below what was given.
template <class T, class EachGiven>
TRACKGEN_FUNCTION StepWidths<T> within_given(StepWidths<T> step, EachGiven each_given) {
  T least = step.from < step.to ? step.from : step.to;
  each_given([&](T /*fraction*/, T given) { least = given < least ? given : least; });
  T share = 1;
  each_given([&](T fraction, T given) {
    // Without the slack, rounding beside the narrower end would count as a pinch.
    const T room = given - least + given / 16384;
    const T taken = step.from + fraction * (step.to - step.from) - least;
    if (share * taken > room) share = room / taken;
  });
  if (share == 1) return step;
  return {least + share * (step.from - least), least + share * (step.to - least)};
}

}  // namespace trackgen::detail
