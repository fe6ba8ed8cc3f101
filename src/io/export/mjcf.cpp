// A MuJoCo model. MuJoCo collides with a mesh's convex hull, so the road is a height field wherever that can hold it.

#include "binary.hpp"
#include "grey_png.hpp"
#include "io/xml.hpp"
#include "mesh/ground.hpp"
#include "mesh/mesh.hpp"
#include "mesh/solids.hpp"
#include "names.hpp"

namespace trackgen::detail::exchange {
namespace {

constexpr std::size_t most_mjcf_solids = 100'000;
constexpr std::size_t many_mjcf_solids = 5000;  // MuJoCo's time to load them grows with their square

// MuJoCo's colours are not linear.
std::string mjcf_colour(const mesh::Colour& colour) {
  return decimals(std::array{std::sqrt(colour[0]), std::sqrt(colour[1]), std::sqrt(colour[2])}, " ", 2) + " 1";
}

std::string mjcf_heights(const HeightGrid& ground) {
  std::string bytes;
  for (const std::int32_t count : {ground.rows, ground.columns}) append_binary(bytes, count);
  for (const float height : ground.heights) append_binary(bytes, height);
  return bytes;
}

// It darkens the terrain's colour where the road is. A picture's rows run from the north.
std::string mjcf_paint(const HeightGrid& ground, const mesh::Road& road, double within) {
  std::vector<std::uint8_t> pixels = mesh::paved_shares(ground, road, within);
  const std::ptrdiff_t width = ground.columns - 1;
  for (std::ptrdiff_t south = 0, north = ground.rows - 2; south < north; ++south, --north)
    std::swap_ranges(pixels.begin() + south * width, pixels.begin() + (south + 1) * width,
                     pixels.begin() + north * width);
  for (std::uint8_t& pixel : pixels) pixel = static_cast<std::uint8_t>(255 - 2 * pixel / 5);
  return encode_grey_png(ground.columns - 1, ground.rows - 1, pixels.data());
}

class MjcfModel {
 public:
  explicit MjcfModel(const std::string& title, Xy shift = {}, const std::string& origin = {}) : shift_{shift, 0} {
    pugi::xml_node root = add_element(document_, "mujoco", {{"model", xml_text(title)}});
    if (!origin.empty()) root.append_child(pugi::node_comment).set_value(origin.c_str());
    assets_ = add_element(root, "asset");
    world_ = add_element(root, "worldbody");
    add_element(world_, "light", {{"directional", "true"}, {"dir", "0.5 0.3 -1"}, {"castshadow", "false"}});
  }

  // MuJoCo stretches the heights to run from 0 to 1, and then scales them by the third size.
  void add_terrain(const HeightGrid& ground, double base, const std::string& heights, const std::string& paint) {
    const auto [lowest, highest] = std::minmax_element(ground.heights.begin(), ground.heights.end());
    const double rise = double{*highest} - *lowest;
    const Xy half = 0.5 * (ground.node(ground.columns - 1, ground.rows - 1) - ground.origin);
    const std::string size = decimals(std::array{half.x, half.y, std::max(rise, 1e-6)}, " ") + ' ' + decimal(base);
    add_element(assets_, "hfield", {{"name", "terrain"}, {"file", heights}, {"size", size}});
    add_element(assets_, "texture", {{"name", "terrain"}, {"type", "2d"}, {"file", paint}});
    add_element(
        assets_, "material",
        {{"name", "terrain"}, {"texture", "terrain"}, {"rgba", mjcf_colour(mesh::terrain_colour)}, {"specular", "0"}});
    add_element(world_, "geom",
                {{"name", "terrain"},
                 {"type", "hfield"},
                 {"hfield", "terrain"},
                 {"material", "terrain"},
                 {"pos", spelt(shift_ + mesh::Point{ground.origin + half, *lowest})}});
  }

  void add_solids(const std::string& part, const mesh::Colour& colour, const std::vector<mesh::Solid>& solids) {
    solids_ += solids.size();
    if (solids_ > most_mjcf_solids) {
      throw std::invalid_argument("the decks and walls would have more than " + std::to_string(most_mjcf_solids) +
                                  " convex pieces; raise mesh.tolerance");
    }
    for (std::size_t k = 0; k < solids.size(); ++k) {
      const std::string name = part + '_' + std::to_string(k);
      // Vertices are read in float32, and positions in float64.
      const mesh::Point place = solids[k][0];
      std::string vertices;
      for (const mesh::Point vertex : solids[k]) vertices += (vertices.empty() ? "" : "  ") + spelt(vertex - place);
      add_element(assets_, "mesh", {{"name", name}, {"vertex", vertices}});
      add_element(world_, "geom",
                  {{"name", name},
                   {"type", "mesh"},
                   {"mesh", name},
                   {"pos", spelt(shift_ + place)},
                   {"rgba", mjcf_colour(colour)}});
    }
  }

  void add_floor() {
    add_element(world_, "geom",
                {{"name", "floor"}, {"type", "plane"}, {"size", "0 0 1"}, {"rgba", mjcf_colour(mesh::terrain_colour)}});
  }

  // The bars overlap at the corners, so that no ray slips through a joint.
  void add_gate(const std::string& name, const mesh::Colour& colour, const GateFrame& gate) {
    const auto add_bar = [&](const char* side, Xy middle, Xy half) {
      add_element(world_, "geom",
                  {{"name", name + side},
                   {"type", "box"},
                   {"size", decimal(gate.depth / 2) + ' ' + decimals(half, " ")},
                   {"pos", spelt(gate.at(0, middle.x, middle.y))},
                   {"xyaxes", spelt(gate.axes[0]) + ' ' + spelt(gate.axes[1])},
                   {"rgba", mjcf_colour(colour)}});
    };
    const Xy post{gate.bar / 2, gate.height / 2 + gate.bar};
    const Xy crossbar{gate.width / 2 + gate.bar, gate.bar / 2};
    add_bar("_left", {crossbar.x - post.x, 0}, post);
    add_bar("_right", {post.x - crossbar.x, 0}, post);
    add_bar("_top", {0, post.y - crossbar.y}, crossbar);
    add_bar("_bottom", {0, crossbar.y - post.y}, crossbar);
  }

  std::size_t solids() const { return solids_; }
  std::string encoded() { return encode_xml(document_); }

 private:
  static std::string spelt(mesh::Point point) { return decimals(coordinates(point, false), " "); }

  pugi::xml_document document_;
  pugi::xml_node assets_;
  pugi::xml_node world_;
  mesh::Point shift_;
  std::size_t solids_ = 0;
};

}  // namespace

ExportedFiles write_mjcf(const ExportCircuit& circuit, const ExportOptions& options) {
  const double tolerance = mesh::tolerance_for(circuit, options);
  // The height field is measured against the triangles, so the two share the tolerance.
  const double leeway = options.has_terrain ? 2 * tolerance / 3 : 0;
  const mesh::Road road(circuit, tolerance - leeway);
  const std::string folder = circuit.stem + '/';
  ExportedFiles files{{folder + circuit.stem + ".xml", ""}};
  MjcfModel model(circuit.title(), circuit.shift, origin_remark(circuit));

  std::optional<HeightGrid> ground;
  if (options.has_terrain) {
    ground = baked_ground(circuit, options.terrain_resolution);
    mesh::keep_under(*ground, road, leeway);
    const std::string heights = circuit.stem + "_terrain.bin";
    const std::string paint = circuit.stem + "_terrain.png";
    model.add_terrain(*ground, circuit.mean_width, heights, paint);
    files.push_back({folder + heights, mjcf_heights(*ground)});
    files.push_back({folder + paint, mjcf_paint(*ground, road, mesh::deck_thickness(circuit))});
  }

  std::vector<mesh::Solid> decks;
  for (std::size_t face = 0; face < road.part().faces.size() && decks.size() <= most_mjcf_solids; ++face) {
    const mesh::Triangle triangle = road.triangle(face);
    const mesh::Fragment plan(triangle);
    // A sliver has no hull in float32.
    if (plan.area() < 1e-5 * std::pow(norm(plan.bounds().hi - plan.bounds().lo), 2)) continue;
    if (!ground || mesh::greatest_gap(*ground, triangle) > leeway)
      decks.push_back(mesh::deck_solid(triangle, mesh::deck_thickness(circuit)));
  }
  model.add_solids("road", mesh::road_colour, decks);
  for (const int side : {left_side, right_side}) {
    const auto panels = mesh::wall_panels(circuit, road, side, mesh::wall_height_for(circuit, options));
    model.add_solids(mesh::wall_name(side), mesh::wall_colour,
                     mesh::wall_solids(panels, road, circuit.mean_width / 10, tolerance));
  }
  files[0].bytes = model.encoded();
  if (model.solids() > many_mjcf_solids) {
    files[0].note = files[0].path + " has " + std::to_string(model.solids()) +
                    " prisms, and MuJoCo is slow to load more than " + std::to_string(many_mjcf_solids) +
                    "; raise mesh.tolerance" +
                    (!options.has_terrain                ? ", or leave mesh.terrain on"
                     : decks.size() > model.solids() / 4 ? ", or lower terrain.resolution"
                                                         : "");
  }
  return files;
}

ExportedFiles write_mjcf(const ExportCourse& course, const ExportOptions& options) {
  MjcfModel model(course.title());
  if (options.has_terrain) model.add_floor();
  for (std::size_t i = 0; i < course.gates.size(); ++i)
    model.add_gate(mesh::gate_name(i), mesh::colour_of_gate(i), course.gates[i]);
  return {{course.stem + '/' + course.stem + ".xml", model.encoded()}};
}

}  // namespace trackgen::detail::exchange
