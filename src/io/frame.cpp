#include <trackgen/io/frame.hpp>

#include <cmath>

namespace trackgen {
namespace {

// East and north, from the two radii of curvature of the WGS84 ellipsoid.
TrackFrame::Coordinates metres_per_degree(double latitude) {
  constexpr double radians = 3.14159265358979323846 / 180;
  constexpr double equator_radius = 6378137;
  constexpr double eccentricity_squared = 6.69437999014e-3;
  const double sine = std::sin(latitude * radians);
  const double rest = 1 - eccentricity_squared * sine * sine;
  const double across = radians * equator_radius / std::sqrt(rest);
  return {across * std::cos(latitude * radians), across * (1 - eccentricity_squared) / rest};
}

}  // namespace

TrackFrame::Coordinates TrackFrame::to_track(Coordinates source) const {
  if (kind == Kind::plane) return {source[0] - origin[0], source[1] - origin[1]};
  const auto [east, north] = metres_per_degree(origin[1]);
  return {std::remainder(source[0] - origin[0], 360) * east, (source[1] - origin[1]) * north};
}

TrackFrame::Coordinates TrackFrame::to_source(Coordinates metres) const {
  if (kind == Kind::plane) return {origin[0] + metres[0], origin[1] + metres[1]};
  const auto [east, north] = metres_per_degree(origin[1]);
  return {std::remainder(origin[0] + metres[0] / east, 360), origin[1] + metres[1] / north};
}

}  // namespace trackgen
