#pragma once

// What a racing line is asked for, and what comes of it. See docs/racing-line.md.

#include <trackgen/line/status.hpp>
#include <trackgen/query/speed_profile.hpp>

namespace trackgen {

enum class LineObjective : std::int32_t {
  time,
  curvature,  ///< the least integral of its square
};

/// For a value of LineOptions that goes by the road.
inline constexpr float automatic = -1;

/// The car is a point whose tyres' grip is an ellipse, with `braking` along the line and `lateral` across it.
/// An automatic value is a multiple of w, which is half the road's least width.
struct LineOptions {
  LineObjective objective = LineObjective::time;
  float margin = automatic;        ///< the distance from both borders; relative_margin times w
  float lateral = automatic;       ///< 3 w
  float acceleration = automatic;  ///< what the engine gives; 1.5 w
  float braking = automatic;       ///< 3 w
  float top_speed = automatic;     ///< 15 w
  float relative_margin = 0.2F;
};

/// What became of one env's line.
struct LineResult {
  LineStatus status = LineStatus::no_track;
  float lap_time = NAN;                    ///< of a flying lap
  SpeedLimits limits{NAN, NAN, NAN, NAN};  ///< as they were for this road, ...
  float margin = NAN;                      ///< ... like this
  std::uint32_t stamp = 0;                 ///< of the track

  KOKKOS_FORCEINLINE_FUNCTION bool ok() const { return status == LineStatus::found; }
};

}  // namespace trackgen
