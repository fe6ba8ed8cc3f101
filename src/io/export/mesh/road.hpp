#pragma once

#include "io/export/circuit.hpp"
#include "part.hpp"

namespace trackgen::detail::exchange::mesh {

inline Point border_point(const ExportCircuit& circuit, int side, std::size_t i) {
  return {circuit.border(side, i), circuit.levels[i].border[side]};
}

// The road's cells as triangles that face up, and that are within a tolerance of them in height.
class Road {
 public:
  // Throws std::invalid_argument if the triangles are too many.
  Road(const ExportCircuit& circuit, double tolerance);

  const Part& part() const { return part_; }
  Triangle triangle(std::size_t face) const { return part_.triangle(part_.faces[face]); }
  std::size_t cell_of(std::size_t face) const { return cells_[face]; }

  // All faces that reach into a box, and a few more.
  std::vector<std::size_t> faces_near(const XyBounds& box) const;

 private:
  void add_quad(std::size_t cell, std::array<std::uint32_t, 4> corners);
  void build_tree();

  Part part_{"road", road_colour};
  std::vector<std::size_t> cells_;
  std::vector<XyBounds> tree_;  // node k holds nodes 2 k and 2 k + 1, and the second half are runs of faces
};

}  // namespace trackgen::detail::exchange::mesh
