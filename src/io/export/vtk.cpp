// The road and its channels, for ParaView.

#include "formats.hpp"
#include "poly_data.hpp"

namespace trackgen::detail::exchange {

PolyData road_surface(const ExportCircuit& circuit) {
  PolyData surface;
  VtkArray arclength{"arclength"};
  VtkArray lateral{"lateral"};
  std::vector<int> centerline;
  double driven = 0;
  // The first gate comes again at the end, or the last step would run through every arc length backwards.
  for (std::size_t k = 0; k <= circuit.size(); ++k) {
    const std::size_t i = k % circuit.size();
    const GateLevel& level = circuit.levels[i];
    const int left = surface.add_point(circuit.border(left_side, i) + circuit.shift, level.border[left_side]);
    centerline.push_back(surface.add_point(circuit.center(i) + circuit.shift, level.center));
    surface.add_point(circuit.border(right_side, i) + circuit.shift, level.border[right_side]);
    arclength.values.insert(arclength.values.end(), 3, driven);
    lateral.values.insert(lateral.values.end(), {circuit.width(left_side, i), 0, -circuit.width(right_side, i)});
    driven += norm(circuit.center(circuit.next(i)) - circuit.center(i));
    if (k == circuit.size()) break;
    for (const int corner : {left, left + 1}) surface.polygons.add({corner, corner + 1, corner + 4, corner + 3});
  }
  surface.lines.add(centerline);
  surface.point_data = {std::move(arclength), std::move(lateral)};

  const auto add_across = [&](const std::string& name, const float* values) {
    VtkArray& array = surface.point_data.emplace_back(VtkArray{name});
    for (std::size_t k = 0; k <= circuit.size(); ++k)
      array.values.insert(array.values.end(), 3, values[circuit.gates[k % circuit.size()].sample]);
  };
  if (circuit.curvature != nullptr) add_across("curvature", circuit.curvature);
  for (const auto& [name, values] : circuit.channels) {
    // Of two arrays with one name, VTK keeps only one.
    const bool is_taken = name == "arclength" || name == "lateral" || name == "curvature";
    add_across(is_taken ? "channel." + name : name, values);
  }

  VtkArray is_centerline{"centerline", VtkArray::Type::int32, {1}};
  is_centerline.values.resize(1 + surface.polygons.size());
  surface.cell_data = {std::move(is_centerline)};
  return surface;
}

ExportedFiles write_vtk(const ExportCircuit& circuit, const ExportOptions& /*options*/) {
  PolyData surface = road_surface(circuit);
  surface.name = circuit.title();
  return {{circuit.stem + ".vtp", surface.encoded()}};
}

}  // namespace trackgen::detail::exchange
