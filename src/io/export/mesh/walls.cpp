#include "walls.hpp"

namespace trackgen::detail::exchange::mesh {
namespace {

constexpr double negligible_share = 1e-6;  // of a panel

// Between two fractions of a panel's length, it may be only this high.
struct Ceiling {
  double first;
  double last;
  double height;
};

std::vector<Ceiling> ceilings_over(const Panel& panel, std::size_t own_cell, const Road& road, double deck) {
  XyBounds box;
  for (const Point end : {panel.from, panel.to}) box.add(end.plan);
  std::vector<Ceiling> ceilings;
  for (const std::size_t face : road.faces_near(box)) {
    if (road.cell_of(face) == own_cell) continue;
    const Triangle other = road.triangle(face);
    double first = 0;
    double last = 1;
    for (std::size_t k = 0; k < 3; ++k) {
      const Xy corner = other.corners[k].plan;
      const Xy edge = other.corners[(k + 1) % 3].plan - corner;
      const double before = cross(edge, panel.from.plan - corner);
      const double after = cross(edge, panel.to.plan - corner);
      if (before < 0) first = std::max(first, after > 0 ? before / (before - after) : 1);
      if (after < 0) last = std::min(last, before > 0 ? before / (before - after) : 0);
    }
    if (last - first < negligible_share) continue;
    const auto above = [&](double share) {
      const Point foot = between(panel.from, panel.to, share);
      return other.height_at(foot.plan) - foot.z;
    };
    const bool is_parapet = std::max(above(first), above(last)) < -deck;
    if (!is_parapet) ceilings.push_back({first, last, std::min(above(first), above(last)) - deck});
  }
  return ceilings;
}

void add_beneath(std::vector<Panel>& panels, const Panel& whole, const std::vector<Ceiling>& ceilings) {
  std::vector<double> cuts{0, 1};
  for (const Ceiling& ceiling : ceilings) {
    if (ceiling.height < whole.height) cuts.insert(cuts.end(), {ceiling.first, ceiling.last});
  }
  std::sort(cuts.begin(), cuts.end());
  for (std::size_t k = 0; k + 1 < cuts.size(); ++k) {
    const double middle = (cuts[k] + cuts[k + 1]) / 2;
    double height = whole.height;
    for (const Ceiling& ceiling : ceilings) {
      if (ceiling.first < middle && middle < ceiling.last) height = std::min(height, ceiling.height);
    }
    if (height <= 0 || cuts[k + 1] - cuts[k] < negligible_share) continue;
    panels.push_back({between(whole.from, whole.to, cuts[k]), between(whole.from, whole.to, cuts[k + 1]), height});
  }
}

}  // namespace

std::vector<Panel> wall_panels(const ExportCircuit& circuit, const Road& road, int side, double height) {
  std::vector<Panel> panels;
  for (std::size_t k = 0; k < circuit.size(); ++k) {
    const std::size_t cell = side == left_side ? k : circuit.size() - 1 - k;
    Panel whole{border_point(circuit, side, cell), border_point(circuit, side, circuit.next(cell)), height};
    if (side == right_side) std::swap(whole.from, whole.to);
    if (whole.from.plan == whole.to.plan) continue;
    add_beneath(
        panels, whole,
        circuit.may_overlap() ? ceilings_over(whole, cell, road, deck_thickness(circuit)) : std::vector<Ceiling>());
  }
  return panels;
}

}  // namespace trackgen::detail::exchange::mesh
