#pragma once

// A gate course on its way to a file or a picture, in float64 and without Kokkos.

#include <trackgen/track/status.hpp>

#include "mesh/geometry.hpp"

#include <string>

namespace trackgen {
struct GatesRef;
}

namespace trackgen::detail::exchange {

struct GateFrame {
  // Anticlockwise, as seen from outside.
  using Quad = std::array<mesh::Point, 4>;

  mesh::Point center;
  std::array<mesh::Point, 3> axes;  // forward, left and up
  double width;
  double height;
  double bar;
  double depth;

  mesh::Point at(double x, double y, double z) const { return center + x * axes[0] + y * axes[1] + z * axes[2]; }

  // The closed surface of the four bars together.
  std::vector<Quad> faces() const {
    // A corner of the opening, and a corner of the bar's cross-section there.
    const auto vertex = [&](int corner, int edge) {
      const auto sign = [](int k) { return k % 4 < 2 ? 1.0 : -1.0; };
      const double beyond = sign(edge + 1) > 0 ? 0 : bar;
      return at(sign(edge) * depth / 2, sign(corner + 1) * (width / 2 + beyond), sign(corner) * (height / 2 + beyond));
    };
    std::vector<Quad> quads;
    for (int corner = 0; corner < 4; ++corner) {
      for (int edge = 0; edge < 4; ++edge)
        quads.push_back(
            {vertex(corner, edge), vertex(corner, edge + 1), vertex(corner + 1, edge + 1), vertex(corner + 1, edge)});
    }
    return quads;
  }
};

struct ExportCourse {
  std::string name;  // mended to UTF-8
  std::string stem;  // of its files' names, which is left to the caller
  TrackStatus status = TrackStatus::not_generated;
  std::vector<GateFrame> gates;
  std::vector<mesh::Point> path;
  bool has_usual_frames = true;  // those that an import assumes

  const std::string& title() const { return name.empty() ? stem : name; }
};

// Throws std::invalid_argument if it is damaged.
ExportCourse course_of(const char* call, const GatesRef& source);

}  // namespace trackgen::detail::exchange
