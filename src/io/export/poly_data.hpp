#pragma once

// VTK's XML format for polygons and lines, whose files end in .vtp.

#include "io/xy.hpp"

#include <string>

namespace trackgen::detail::exchange {

struct VtkArray {
  enum class Type { float32, float64, int32 };

  std::string name;
  Type type = Type::float32;
  std::vector<double> values{};
  int components = 1;
};

// Each cell is a list of the points' indices.
class VtkCells {
 public:
  void add(const std::vector<int>& points) {
    connectivity_.values.insert(connectivity_.values.end(), points.begin(), points.end());
    offsets_.values.push_back(count_of(connectivity_.values));
  }

  int size() const { return count_of(offsets_.values); }
  const VtkArray& connectivity() const { return connectivity_; }
  const VtkArray& offsets() const { return offsets_; }

 private:
  VtkArray connectivity_{"connectivity", VtkArray::Type::int32};
  VtkArray offsets_{"offsets", VtkArray::Type::int32};
};

struct PolyData {
  std::string name;  // in UTF-8; empty for none
  VtkArray points{"points", VtkArray::Type::float64, {}, 3};
  VtkCells lines;
  VtkCells polygons;
  std::vector<VtkArray> point_data;
  std::vector<VtkArray> cell_data;  // the lines' values come first
  std::vector<VtkArray> field_data;

  // Returns its index.
  int add_point(Xy ground, double height = 0) {
    points.values.insert(points.values.end(), {ground.x, ground.y, height});
    return count_of(points.values) / 3 - 1;
  }

  std::string encoded() const;
};

struct ExportCircuit;

// The road as a surface, and its centerline as a line.
PolyData road_surface(const ExportCircuit& circuit);

}  // namespace trackgen::detail::exchange
