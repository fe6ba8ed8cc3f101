#pragma once

#include <array>
#include <cstdint>

namespace trackgen {

/// Where an imported track's coordinates came from, so that export can go back to them.
struct TrackFrame {
  /// Track files store these numbers.
  enum class Kind : std::uint8_t {
    plane = 0,  ///< metres, less the origin
    wgs84 = 1,  ///< degrees, projected on the plane that touches the ellipsoid at the origin, with y to the north
  };
  using Coordinates = std::array<double, 2>;

  Kind kind = Kind::plane;
  Coordinates origin{0, 0};  ///< x and y, or longitude and latitude

  /// From the source's coordinates to the track's metres, and back.
  Coordinates to_track(Coordinates source) const;
  Coordinates to_source(Coordinates metres) const;
};

}  // namespace trackgen
