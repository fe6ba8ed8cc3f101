#include "solids.hpp"

namespace trackgen::detail::exchange::mesh {
namespace {

// Whether one panel can stand for those from `first` to `last`.
bool are_in_line(const std::vector<Panel>& panels, std::size_t first, std::size_t last, double tolerance) {
  const Point from = panels[first].from;
  const Point to = panels[last].to;
  for (std::size_t k = first; k < last; ++k) {
    const Point joint = panels[k].to;
    if (joint.plan != panels[k + 1].from.plan || panels[k].height != panels[k + 1].height) return false;
    if (length_of(between(from, to, foot(from.plan, to.plan, joint.plan)) - joint) > tolerance) return false;
  }
  return true;
}

// Whether a road at the panel's level passes between two distances behind it.
bool has_road_behind(const Panel& panel, const Road& road, double near, double far) {
  const Xy along = unit(panel.to.plan - panel.from.plan);
  const Xy back = to_left(along);
  XyBounds box;
  for (const Point end : {panel.from, panel.to}) {
    for (const double distance : {near, far}) box.add(end.plan + distance * back);
  }
  for (const std::size_t face : road.faces_near(box)) {
    const Fragment behind = Fragment(road.triangle(face))
                                .left_of(panel.from.plan + near * back, along)
                                .left_of(panel.from.plan + far * back, -1.0 * along)
                                .left_of(panel.from.plan, -1.0 * back)
                                .left_of(panel.to.plan, back);
    for (const Point corner : behind) {
      const double above =
          corner.z - between(panel.from, panel.to, foot(panel.from.plan, panel.to.plan, corner.plan)).z;
      if (above > -2 * far && above < panel.height) return true;
    }
  }
  return false;
}

}  // namespace

Solid deck_solid(const Triangle& triangle, double thickness) {
  const Point middle = (1.0 / 3) * (triangle.corners[0] + triangle.corners[1] + triangle.corners[2]);
  Solid solid;
  for (const Point corner : triangle.corners) {
    const Point beyond = between(middle, corner, 1.001);
    solid.insert(solid.end(), {beyond, raised(beyond, -thickness)});
  }
  return solid;
}

std::vector<Solid> wall_solids(const std::vector<Panel>& panels, const Road& road, double thickness, double tolerance) {
  constexpr std::size_t longest_run = 64;  // which bounds the time on a straight
  std::vector<Solid> solids;
  for (std::size_t first = 0, last = 0; first < panels.size(); first = ++last) {
    while (last + 1 < std::min(panels.size(), first + longest_run) && are_in_line(panels, first, last + 1, tolerance))
      ++last;
    const Panel panel{panels[first].from, panels[last].to, panels[first].height};
    // A sliver has no hull in float32, and nothing passes through its gap.
    if (std::min(norm(panel.to.plan - panel.from.plan), panel.height) < thickness / 1000) continue;
    double depth = thickness;
    while (depth > std::max(2 * tolerance, thickness / 100) && has_road_behind(panel, road, 1.5 * tolerance, depth))
      depth /= 2;
    const Point back{depth * to_left(unit(panel.to.plan - panel.from.plan)), 0};
    const Point overlap = thickness / 200 / length_of(panel.to - panel.from) * (panel.to - panel.from);
    const Point from = panel.from - overlap;
    const Point to = panel.to + overlap;
    Solid& solid = solids.emplace_back();
    for (const Point corner : {from, to, to + back, from + back})
      solid.insert(solid.end(), {corner, raised(corner, panel.height)});
  }
  return solids;
}

}  // namespace trackgen::detail::exchange::mesh
