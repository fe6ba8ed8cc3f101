#pragma once

#include "geometry.hpp"

#include <cstdint>
#include <string>

namespace trackgen::detail::exchange::mesh {

inline constexpr int most_triangles = 1 << 23;  // in one part

using Colour = std::array<double, 3>;  // linear red, green and blue
inline constexpr Colour road_colour{0.09, 0.1, 0.12};
inline constexpr Colour wall_colour{0.8, 0.8, 0.8};
inline constexpr Colour terrain_colour{0.2, 0.36, 0.12};
inline constexpr Colour gate_colour{0.05, 0.15, 0.55};
inline constexpr Colour first_gate_colour{0.9, 0.35, 0.02};

// Anticlockwise, as seen from the side that it faces.
using Face = std::array<std::uint32_t, 3>;

struct Part {
  std::string name;
  Colour colour;
  std::vector<Point> vertices{};
  std::vector<Face> faces{};

  std::uint32_t add_vertex(Point point) {
    vertices.push_back(point);
    return static_cast<std::uint32_t>(vertices.size() - 1);
  }

  // It shares no vertex, so it keeps its own normal.
  void add_quad(const std::array<Point, 4>& corners) {
    const auto first = static_cast<std::uint32_t>(vertices.size());
    vertices.insert(vertices.end(), corners.begin(), corners.end());
    faces.insert(faces.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
  }

  Triangle triangle(const Face& face) const { return {{vertices[face[0]], vertices[face[1]], vertices[face[2]]}}; }

  // For each vertex, the mean over its faces by their areas.
  std::vector<Point> normals() const {
    std::vector<Point> sums(vertices.size());
    for (const Face& face : faces) {
      const auto [a, b, c] = triangle(face).corners;
      for (const std::uint32_t vertex : face) sums[vertex] = sums[vertex] + vector_product(b - a, c - a);
    }
    for (Point& sum : sums) sum = length_of(sum) > 0 ? (1 / length_of(sum)) * sum : Point{{}, 1};
    return sums;
  }

  // The least and the greatest of each coordinate.
  std::array<std::array<double, 3>, 2> extent(bool y_is_up) const {
    std::array box{coordinates(vertices.at(0), y_is_up), coordinates(vertices.at(0), y_is_up)};
    for (const Point vertex : vertices) {
      const std::array<double, 3> at = coordinates(vertex, y_is_up);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        box[0][axis] = std::min(box[0][axis], at[axis]);
        box[1][axis] = std::max(box[1][axis], at[axis]);
      }
    }
    return box;
  }
};

}  // namespace trackgen::detail::exchange::mesh
