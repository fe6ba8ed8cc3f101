#include <trackgen/detail/core/text.hpp>
#include <trackgen/fields/grid.hpp>

#include <nanovdb/tools/CreateNanoGrid.h>
#include <nanovdb/tools/GridBuilder.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <string>

namespace trackgen::detail {
namespace {

using nanovdb::ValueOnIndex;

[[noreturn]] void refuse(const char* call, const std::string& why) { throw std::invalid_argument(call + (": " + why)); }

// The distinct nodes of 2^bits voxels a side.
std::vector<Voxel> nodes_of(const std::vector<Voxel>& voxels, int bits) {
  std::vector<Voxel> nodes;
  for (const Voxel& voxel : voxels) {
    const Voxel node{voxel[0] >> bits, voxel[1] >> bits, voxel[2] >> bits};
    if (nodes.empty() || node != nodes.back()) nodes.push_back(node);
  }
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

// A lone voxel costs a node on each level, which is 300 KiB in all.
void check_size(const char* call, const std::vector<Voxel>& voxels, bool whole_leaves) {
  const std::vector<Voxel> leaves = nodes_of(voxels, 3);
  const std::vector<Voxel> lower = nodes_of(leaves, 4);
  const std::uint64_t bytes = leaves.size() * sizeof(nanovdb::NanoLeaf<ValueOnIndex>) +
                              lower.size() * sizeof(nanovdb::NanoLower<ValueOnIndex>) +
                              nodes_of(lower, 5).size() * sizeof(nanovdb::NanoUpper<ValueOnIndex>);
  if (bytes > max_grid_bytes / 4) {
    refuse(call, "the voxels are so scattered that the grid would take " + std::to_string(bytes >> 30U) +
                     " GiB, and the limit is 4");
  }
  if ((whole_leaves ? 512 * leaves.size() : voxels.size()) >= INT_MAX)
    refuse(call, "the volume would have 2^31 slots or more, and the limit is below that");
}

nanovdb::Map map_of(const char* call, const Transform& transform) {
  const std::array<double, 9> inverse = checked_inverse(call, transform);
  double columns[3][3];
  double inverse_columns[3][3];
  for (int k = 0; k < 9; ++k) {
    columns[k % 3][k / 3] = transform.matrix[k];
    inverse_columns[k % 3][k / 3] = inverse[k];
  }
  nanovdb::Map map;
  map.set(columns, inverse_columns, transform.translation);
  return map;
}

}  // namespace

std::array<double, 9> checked_inverse(const char* call, const Transform& transform) {
  const auto in_range = [](const auto& values) {
    return std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x) && std::abs(x) < 1e30; });
  };
  if (!in_range(transform.matrix) || !in_range(transform.translation))
    refuse(call, "the transform has a value that is not finite, or beyond 1e30");
  const auto m = [&](int row, int column) { return transform.matrix[row % 3 * 3 + column % 3]; };
  const auto cofactor = [&](int r, int c) {
    return m(r + 1, c + 1) * m(r + 2, c + 2) - m(r + 1, c + 2) * m(r + 2, c + 1);
  };
  const double determinant = m(0, 0) * cofactor(0, 0) + m(0, 1) * cofactor(0, 1) + m(0, 2) * cofactor(0, 2);
  const auto row_length = [&](int r) { return std::hypot(m(r, 0), m(r, 1), m(r, 2)); };
  const bool regular = std::abs(determinant) > 1e-12 * row_length(0) * row_length(1) * row_length(2);
  std::array<double, 9> inverse{};
  for (int k = 0; k < 9 && regular; ++k) inverse[k] = cofactor(k % 3, k / 3) / determinant;
  if (!regular || !in_range(inverse)) refuse(call, "the transform's matrix has no inverse, as with a voxel size of 0");
  return inverse;
}

HostGrid build_grid(const char* call, const std::vector<Voxel>& voxels, const Transform& transform, GridKind kind) {
  const bool whole_leaves = kind != GridKind::on_index && kind != GridKind::on_index_mask;
  nanovdb::tools::build::Grid<float> source(0);
  source.mMap = map_of(call, transform);
  check_size(call, voxels, whole_leaves);
  auto accessor = source.getAccessor();
  for (const Voxel& voxel : voxels) accessor.setValue(nanovdb::Coord(voxel[0], voxel[1], voxel[2]), 1);
  // Without slots for statistics or tiles.
  const auto handle = nanovdb::tools::createNanoGrid<decltype(source), ValueOnIndex>(source, 0U, false, false);

  HostGrid result{std::vector<GridBlock>(handle.gridSize() / sizeof(GridBlock)), !whole_leaves ? GridKind::on_index
                                                                                 : kind == GridKind::value
                                                                                     ? kind
                                                                                     : GridKind::index};
  std::memcpy(result.blocks.data(), handle.data(), handle.gridSize());
  auto& grid = *reinterpret_cast<nanovdb::NanoGrid<ValueOnIndex>*>(result.blocks.data());
  grid.mChecksum.disable();
  if (whole_leaves) {
    // An Index grid has the same nodes.
    grid.mGridType = nanovdb::GridType::Index;
    grid.mData1 = 1;
    for (std::uint32_t k = 0; k < grid.tree().nodeCount(0); ++k, grid.mData1 += 512) {
      auto* leaf = grid.tree().getFirstLeaf()[k].data();
      leaf->mOffset = grid.mData1;
      leaf->mPrefixSum = 0;
    }
  }
  return result;
}

}  // namespace trackgen::detail
