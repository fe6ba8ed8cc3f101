#include "road.hpp"

#include <stdexcept>

namespace trackgen::detail::exchange::mesh {
namespace {

constexpr std::size_t faces_per_leaf = 8;

// How far in height a cell's two triangles can be from it. Split into n by m quads, it is n m times nearer.
double warp_of(const ExportCircuit& circuit, std::size_t i) {
  const Point origin = border_point(circuit, right_side, i);
  const Point along = border_point(circuit, right_side, circuit.next(i)) - origin;
  const Point across = border_point(circuit, left_side, i) - origin;
  const Point twist = border_point(circuit, left_side, circuit.next(i)) - origin - along - across;
  // The area in plan for a unit of the cell's parameters, which is least at a corner.
  const auto density = [&](double u, double v) {
    return cross(along.plan + v * twist.plan, across.plan + u * twist.plan);
  };
  const auto [least, greatest] = std::minmax({density(0, 0), density(0, 1), density(1, 0), density(1, 1)});
  // A cell that folds has no one height to be near.
  const double area = least > 0 ? std::max(least, greatest / 100) : std::max(greatest, -least) / 4;
  return area > 0 ? std::abs(inner_product(vector_product(along, across), twist)) / (4 * area) : 0;
}

}  // namespace

Road::Road(const ExportCircuit& circuit, double tolerance) {
  const auto cells = static_cast<double>(circuit.size());
  std::vector<double> quads(circuit.size());
  double mean_quads = 0;
  for (std::size_t i = 0; i < circuit.size(); ++i) {
    quads[i] = warp_of(circuit, i) / tolerance;
    mean_quads += quads[i] / cells;
  }
  // All cells have as many strips, so that they share their vertices. This number makes the mean quad square.
  const double strips = std::max(std::ceil(std::sqrt(mean_quads * circuit.mean_width * cells / circuit.length)), 1.0);
  const auto rows_of = [&](std::size_t i) { return std::max(std::ceil(quads[i] / strips), 1.0); };
  double triangles = 0;
  for (std::size_t i = 0; i < circuit.size(); ++i) triangles += 2 * strips * rows_of(i);
  if (triangles > most_triangles) {
    throw std::invalid_argument("the road would have more than " + std::to_string(most_triangles) +
                                " triangles; raise mesh.tolerance");
  }

  const auto pitch = static_cast<std::uint32_t>(strips) + 1;
  std::vector<std::size_t> row_cells;
  for (std::size_t i = 0; i < circuit.size(); ++i) {
    for (int row = 0; row < rows_of(i); ++row) {
      const auto end = [&](int side) {
        return between(border_point(circuit, side, i), border_point(circuit, side, circuit.next(i)), row / rows_of(i));
      };
      for (std::uint32_t k = 0; k < pitch; ++k) part_.add_vertex(between(end(right_side), end(left_side), k / strips));
      row_cells.push_back(i);
    }
  }
  const auto rows = static_cast<std::uint32_t>(row_cells.size());
  for (std::uint32_t row = 0; row < rows; ++row) {
    const std::uint32_t here = row * pitch;
    const std::uint32_t ahead = (row + 1) % rows * pitch;
    for (std::uint32_t k = 0; k + 1 < pitch; ++k)
      add_quad(row_cells[row], {here + k + 1, here + k, ahead + k, ahead + k + 1});
  }
  build_tree();
}

void Road::add_quad(std::size_t cell, std::array<std::uint32_t, 4> corners) {
  const auto area = [&](std::size_t b, std::size_t c) {
    const auto at = [&](std::size_t k) { return part_.vertices[corners[k]].plan; };
    return cross(at(b) - at(0), at(c) - at(0));
  };
  // Only one diagonal lies inside a quad that is not convex.
  if (area(1, 2) < 0 || area(2, 3) < 0) std::rotate(corners.begin(), corners.begin() + 1, corners.end());
  for (const std::size_t k : {1U, 2U}) {
    const double size = area(k, k + 1);
    if (size == 0) continue;
    // Where a border folds, a triangle is turned over.
    part_.faces.push_back({corners[0], corners[size > 0 ? k : k + 1], corners[size > 0 ? k + 1 : k]});
    cells_.push_back(cell);
  }
}

void Road::build_tree() {
  std::size_t leaves = 1;
  while (leaves * faces_per_leaf < part_.faces.size()) leaves *= 2;
  tree_.resize(2 * leaves);
  for (std::size_t face = 0; face < part_.faces.size(); ++face) {
    for (const Point corner : triangle(face).corners) tree_[leaves + face / faces_per_leaf].add(corner.plan);
  }
  for (std::size_t node = 2 * leaves - 1; node > 1; --node) {
    if (tree_[node].lo.x > tree_[node].hi.x) continue;
    for (const Xy corner : {tree_[node].lo, tree_[node].hi}) tree_[node / 2].add(corner);
  }
}

std::vector<std::size_t> Road::faces_near(const XyBounds& box) const {
  std::vector<std::size_t> faces;
  for (std::vector<std::size_t> pending{1}; !pending.empty();) {
    const std::size_t node = pending.back();
    pending.pop_back();
    const auto [lo, hi] = tree_[node];
    if (lo.x > box.hi.x || lo.y > box.hi.y || hi.x < box.lo.x || hi.y < box.lo.y) continue;
    if (2 * node < tree_.size()) {
      pending.insert(pending.end(), {2 * node + 1, 2 * node});
      continue;
    }
    const std::size_t first = (node - tree_.size() / 2) * faces_per_leaf;
    for (std::size_t face = first; face < std::min(first + faces_per_leaf, part_.faces.size()); ++face)
      faces.push_back(face);
  }
  return faces;
}

}  // namespace trackgen::detail::exchange::mesh
