// A Wavefront mesh of the road and its two walls.

#include "formats.hpp"

namespace trackgen::detail::exchange {
namespace {

// Each of the track's points has these four vertices.
enum Corner : std::size_t { left_foot, right_foot, left_top, right_top };

std::size_t vertex(std::size_t point, Corner corner) { return 4 * point + corner + 1; }

class Mesh {
 public:
  explicit Mesh(ExportOptions::UpAxis up) : y_is_up_(up == ExportOptions::UpAxis::y) {}

  void add_line(const std::string& line) { text_ += line + '\n'; }
  void add_vertex(Xy ground, double height) { add_line("v " + coordinates(ground, height)); }

  // For the triangles that follow.
  void set_normal(Xy ground, double height) {
    add_line("vn " + coordinates(ground, height));
    ++normals_;
  }

  // Anticlockwise, as seen from where the normal points.
  void add_triangle(std::size_t a, std::size_t b, std::size_t c) {
    const std::string normal = "//" + std::to_string(normals_);
    add_line("f " + std::to_string(a) + normal + ' ' + std::to_string(b) + normal + ' ' + std::to_string(c) + normal);
  }

  const std::string& text() const { return text_; }

 private:
  // North becomes -z, which turns the mesh and does not mirror it.
  std::string coordinates(Xy ground, double height) const {
    return y_is_up_ ? decimal(ground.x) + ' ' + decimal(height) + ' ' + decimal(-ground.y)
                    : decimals(ground, " ") + ' ' + decimal(height);
  }

  bool y_is_up_;
  std::size_t normals_ = 0;
  std::string text_;
};

void add_road(Mesh& mesh, const ExportCircuit& circuit) {
  const auto position = [&](std::size_t v) {
    return circuit.border((v - 1) % 4 == left_foot ? left_side : right_side, (v - 1) / 4);
  };
  // Where a border folds, a triangle is turned over.
  const auto add_facing_up = [&](std::size_t a, std::size_t b, std::size_t c) {
    const double area = cross(position(b) - position(a), position(c) - position(a));
    if (area != 0) mesh.add_triangle(a, area > 0 ? b : c, area > 0 ? c : b);
  };
  mesh.add_line("g road");
  mesh.set_normal({}, 1);
  for (std::size_t i = 0; i < circuit.size(); ++i) {
    const std::size_t j = circuit.next(i);
    add_facing_up(vertex(i, left_foot), vertex(i, right_foot), vertex(j, right_foot));
    add_facing_up(vertex(i, left_foot), vertex(j, right_foot), vertex(j, left_foot));
  }
}

void add_wall(Mesh& mesh, const ExportCircuit& circuit, Corner foot, Corner top) {
  const bool is_left = foot == left_foot;
  const std::vector<Xy> border = circuit.borders(is_left ? left_side : right_side);
  mesh.add_line(is_left ? "g left_wall" : "g right_wall");
  for (std::size_t i = 0; i < circuit.size(); ++i) {
    // The road is on the right of one who goes from a to b.
    const std::size_t a = is_left ? i : circuit.next(i);
    const std::size_t b = is_left ? circuit.next(i) : i;
    if (border[a] == border[b]) continue;
    mesh.set_normal(to_left(unit(border[a] - border[b])), 0);
    mesh.add_triangle(vertex(a, foot), vertex(b, foot), vertex(b, top));
    mesh.add_triangle(vertex(a, foot), vertex(b, top), vertex(a, top));
  }
}

}  // namespace

ExportedFiles write_obj(const ExportCircuit& circuit, const ExportOptions& options) {
  const double wall_height = options.wall_height > 0 ? options.wall_height : circuit.mean_width / 10;
  Mesh mesh(options.up);
  mesh.add_line(options.up == ExportOptions::UpAxis::y ? "# In metres, with y up" : "# In metres, with z up");
  const Xy origin = Xy{circuit.frame.origin[0], circuit.frame.origin[1]} - circuit.shift;
  if (circuit.frame.kind == TrackFrame::Kind::plane && !(origin == Xy{}))
    mesh.add_line("# The origin is at " + decimals(origin, ", ") + " in the source's x and y");
  mesh.add_line("o " + circuit.stem);
  for (std::size_t i = 0; i < circuit.size(); ++i) {
    for (const double height : {0.0, wall_height}) {
      mesh.add_vertex(circuit.border(left_side, i) + circuit.shift, height);
      mesh.add_vertex(circuit.border(right_side, i) + circuit.shift, height);
    }
  }
  add_road(mesh, circuit);
  add_wall(mesh, circuit, left_foot, left_top);
  add_wall(mesh, circuit, right_foot, right_top);
  return {{circuit.stem + ".obj", mesh.text()}};
}

}  // namespace trackgen::detail::exchange
