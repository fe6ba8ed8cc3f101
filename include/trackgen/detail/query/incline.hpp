#pragma once

// What a road's heights do to a car that follows it. docs/heights.md has the equations.

#include <trackgen/detail/query/straights.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline constexpr float gravity = 9.81F;

// For a car whose limits are sized to its road. It is the Earth's where the half-width is 5 m.
KOKKOS_FORCEINLINE_FUNCTION float gravity_for(float half_width) { return gravity / 5 * half_width; }

KOKKOS_FORCEINLINE_FUNCTION float grade_of(const TrackView& track, int segment) {
  const float rise = track.elevation(track.next(segment)) - track.elevation(segment);
  return clamp(rise / max(run_of(track, segment), 1e-20F), -1e3F, 1e3F);
}

// The second derivative of the elevation at point i, positive in a dip. Over close points, rounding would pass for it.
KOKKOS_FORCEINLINE_FUNCTION float dip_at(const TrackView& track, int i) {
  const auto count = static_cast<float>(track.count());
  const auto steps = static_cast<int>(max(min(road_width(track, i) / (4 * track.length()), 0.25F) * count, 1.0F));
  const int before = i - steps + (i < steps ? track.count() : 0);
  const int after = i + steps - (i + steps < track.count() ? 0 : track.count());
  const float in = max(track.wrap(track.start_of(i) - track.start_of(before)), 1e-9F);
  const float out = max(track.wrap(track.start_of(after) - track.start_of(i)), 1e-9F);
  const float change =
      (track.elevation(after) - track.elevation(i)) / out - (track.elevation(i) - track.elevation(before)) / in;
  return clamp(2 * change / (in + out), -1e6F, 1e6F);
}

// The road at one place.
struct Incline {
  float grade;
  float dip;
  float bank;

  // The greatest squared speed, up to `most`, at which a car neither slides out of a bend nor leaves the ground. Its
  // tyres give `lateral` on level ground, and otherwise in proportion to their load.
  KOKKOS_FORCEINLINE_FUNCTION float squared_speed(float curvature, float lateral, float g, float most) const {
    const float squared_cosine = 1 / (1 + grade * grade);
    const float cosine = sqrt(squared_cosine);
    const Vec2 inward = direction(curvature < 0 ? bank : -bank);
    const float bend = abs(curvature) * squared_cosine;
    const float presses = bend * inward.y + dip * squared_cosine * cosine * inward.x;
    const float mu = lateral / g;
    const auto limit = [&](float per_square, float allowed) TRACKGEN_INLINE_LAMBDA {
      if (static_cast<double>(per_square) * most > allowed) most = allowed / per_square;
    };
    // No speed is safe on a bank that leans outwards by more than the tyres can hold, so some grip is left.
    limit(bend * inward.x - mu * presses, g * cosine * max(inward.y + mu * inward.x, 0.1F * mu * inward.x));
    limit(-presses, g * cosine * inward.x);
    return most;
  }
};

KOKKOS_FORCEINLINE_FUNCTION Incline incline_at(const TrackView& track, int i) {
  return {0.5F * (grade_of(track, track.previous(i)) + grade_of(track, i)), dip_at(track, i), track.banking(i)};
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
