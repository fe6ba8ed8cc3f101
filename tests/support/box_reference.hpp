#pragma once

// Boxes and rays, by brute force in float64.

#include <trackgen/query/shapes.hpp>

#include "road_reference.hpp"

namespace trackgen::test {

inline Polygon corners_of(Box box) {
  Polygon corners{{0.5, 0.5}, {-0.5, 0.5}, {-0.5, -0.5}, {0.5, -0.5}};
  for (Point& c : corners)
    c = wide(box.pose.position) +
        Point(c.real() * box.length, c.imag() * box.width) * std::polar(1.0, double{box.pose.heading});
  return corners;
}

// The distance between a box and a segment, or minus the least shift that parts them.
inline double gap_between(const Polygon& box, Point a, Point b) {
  double overlap = INFINITY;
  for (const Point edge : {box[1] - box[0], box[2] - box[1], b - a}) {
    const auto along = [&](Point p) { return cross(edge, p) / std::abs(edge); };
    const auto [lo, hi] = std::minmax({along(box[0]), along(box[1]), along(box[2]), along(box[3])});
    overlap = std::min({overlap, hi - std::min(along(a), along(b)), std::max(along(a), along(b)) - lo});
  }
  if (overlap > 0) return -overlap;
  double gap = std::min(distance_to(box, a), distance_to(box, b));
  for (const Point corner : box) gap = std::min(gap, distance_to_segment(corner, a, b));
  return gap;
}

template <class Visit>
void for_each_border_segment(const ReferenceRoad& road, Visit visit) {
  for (const Polygon* border : {&road.left, &road.right}) {
    for (std::size_t i = 0; i < border->size(); ++i) visit((*border)[i], (*border)[(i + 1) % border->size()]);
  }
}

inline double clearance_of(const ReferenceRoad& road, Box box) {
  const Polygon corners = corners_of(box);
  double least = INFINITY;
  for (const Point corner : corners) least = std::min(least, road.clearance(corner));
  for_each_border_segment(road, [&](Point a, Point b) { least = std::min(least, gap_between(corners, a, b)); });
  return least;
}

inline double cast(Point a, Point b, Point from, Point ray, double range) {
  if (cross(ray, a - from) * cross(ray, b - from) > 0) return range;
  const double distance = cross(a - from, b - from) / cross(ray, b - a);
  return distance >= 0 ? std::min(range, distance) : range;
}

inline double cast(const ReferenceRoad& road, Point from, double angle, double range) {
  const Point ray = std::polar(1.0, angle);
  for_each_border_segment(road, [&](Point a, Point b) { range = cast(a, b, from, ray, range); });
  return range;
}

// Minus the least shift that parts them, if they overlap.
inline double gap_between(const Polygon& box, const Polygon& other) {
  double overlap = INFINITY;
  for (const Point edge : {box[1] - box[0], box[2] - box[1], other[1] - other[0], other[2] - other[1]}) {
    const auto extent = [&](const Polygon& of) {
      return std::minmax({cross(edge, of[0]), cross(edge, of[1]), cross(edge, of[2]), cross(edge, of[3])});
    };
    overlap =
        std::min(overlap, std::min(extent(box).second - extent(other).first, extent(other).second - extent(box).first) /
                              std::abs(edge));
  }
  double gap = INFINITY;
  for (int k = 0; k < 4; ++k) gap = std::min({gap, distance_to(box, other[k]), distance_to(other, box[k])});
  return overlap > 0 ? -overlap : gap;
}

inline double gap_between(const Polygon& box, Disc disc) {
  return distance_to(box, wide(disc.center)) * (winding_number(box, wide(disc.center)) != 0 ? -1 : 1) - disc.radius;
}

inline double cast(const Polygon& box, Point from, double angle, double range) {
  if (winding_number(box, from) != 0) return 0;
  for (int k = 0; k < 4; ++k) range = cast(box[k], box[(k + 1) % 4], from, std::polar(1.0, angle), range);
  return range;
}

inline double cast(Disc disc, Point from, double angle, double range) {
  const Point seen = (wide(disc.center) - from) * std::polar(1.0, -angle);
  const double square = double{disc.radius} * disc.radius - seen.imag() * seen.imag();
  if (square <= 0 || seen.real() + std::sqrt(square) < 0) return range;
  return std::clamp(seen.real() - std::sqrt(square), 0.0, range);
}

}  // namespace trackgen::test
