#include "mesh.hpp"

#include "ground.hpp"
#include "terrain.hpp"
#include "walls.hpp"

namespace trackgen::detail::exchange::mesh {
namespace {

Part wall_part(const char* name, const std::vector<Panel>& panels) {
  Part part{name, wall_colour};
  for (const auto& [from, to, height] : panels) part.add_quad({from, to, raised(to, height), raised(from, height)});
  return part;
}

// It lies a little lower than the baked ground. The road and the terrain may each stray by the tolerance, and two faces
// in one plane would flicker.
Part terrain_part(const ExportCircuit& circuit, const Road& road, float resolution, double tolerance) {
  if (circuit.is_flat) {
    const HeightGrid grid = grid_around(circuit, resolution);
    Part plain{"terrain", terrain_colour, {}, {{0, 1, 3}, {0, 3, 2}}};
    for (const int y : {0, grid.rows - 1}) {
      for (const int x : {0, grid.columns - 1}) plain.add_vertex({grid.node(x, y), -2 * tolerance});
    }
    return plain;
  }
  HeightGrid ground = baked_ground(circuit, resolution);
  for (float& height : ground.heights) height -= static_cast<float>(2 * tolerance);
  keep_under(ground, road, -1.25 * tolerance);
  return simplified_terrain(ground, tolerance);
}

}  // namespace

Model model_of(const ExportCircuit& circuit, const ExportOptions& options) {
  const double tolerance = tolerance_for(circuit, options);
  const Road road(circuit, tolerance);
  if (road.part().faces.empty()) throw std::invalid_argument("its road has no area");
  std::vector<Part> parts{road.part()};
  for (const int side : {left_side, right_side}) {
    const std::vector<Panel> panels = wall_panels(circuit, road, side, wall_height_for(circuit, options));
    if (!panels.empty()) parts.push_back(wall_part(wall_name(side), panels));
  }
  if (options.has_terrain) parts.push_back(terrain_part(circuit, road, options.terrain_resolution, tolerance));
  return {"Track", circuit.stem, circuit.title(), circuit.shift, origin_remark(circuit), std::move(parts)};
}

Model model_of(const ExportCourse& course) {
  Model model{"Course", course.stem, course.title()};
  for (std::size_t i = 0; i < course.gates.size(); ++i) {
    Part& part = model.parts.emplace_back(Part{gate_name(i), colour_of_gate(i)});
    for (const GateFrame::Quad& quad : course.gates[i].faces()) part.add_quad(quad);
  }
  return model;
}

}  // namespace trackgen::detail::exchange::mesh
