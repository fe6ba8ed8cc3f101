#pragma once

// A track in float64, which is all that the writers know of the library. That keeps Kokkos out of them.

#include <trackgen/io/frame.hpp>

#include <complex>
#include <optional>
#include <string>
#include <vector>

namespace trackgen {
struct TrackRef;
}

namespace trackgen::detail::exporting {

using Xy = std::complex<double>;

// Positive if b points to the left of a.
inline double cross(Xy a, Xy b) { return a.real() * b.imag() - a.imag() * b.real(); }

// The zero vector gives +x.
inline Xy unit(Xy v) { return v == Xy() ? Xy(1) : v / std::abs(v); }

// It has three points or more, no point equals the next, and all are in the track's own metres.
struct Circuit {
  std::string name;
  std::string stem;  // of its files' names
  bool sound = false;
  TrackFrame frame;
  Xy shift;  // to add to each position that is written in metres
  std::vector<Xy> center;
  std::vector<Xy> left;
  std::vector<Xy> right;
  double length = 0;
  double mean_width = 0;    // positive
  double narrow_width = 0;  // the least, but for a pinch: at least a quarter of the mean

  std::size_t size() const { return center.size(); }
  std::size_t next(std::size_t i) const { return i + 1 < size() ? i + 1 : 0; }
  std::size_t previous(std::size_t i) const { return (i > 0 ? i : size()) - 1; }
  Xy tangent(std::size_t i) const { return unit(center[next(i)] - center[previous(i)]); }
  double left_width(std::size_t i) const { return std::abs(left[i] - center[i]); }
  double right_width(std::size_t i) const { return std::abs(right[i] - center[i]); }
};

// Nothing if the track has no road. The stem and the shift are left to the caller.
std::optional<Circuit> circuit_of(const TrackRef& track);
std::string name_of(const TrackRef& track);

// Where the device function mark_border puts its marks. Throws std::invalid_argument if they are too many.
std::vector<Xy> marks_along(const std::vector<Xy>& border, double gap, double tolerance);

}  // namespace trackgen::detail::exporting
