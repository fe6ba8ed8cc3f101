#include "fields/grid_building.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

namespace trackgen {

VolumeCapacity VolumeCapacity::for_box(Vec3i least, Vec3i greatest, int voxels) {
  const detail::Check check("trackgen::VolumeCapacity::for_box");
  check.between("voxels", voxels, 1, INT_MAX - 1);
  check.between("greatest.x", greatest.x, least.x, INT_MAX);
  check.between("greatest.y", greatest.y, least.y, INT_MAX);
  check.between("greatest.z", greatest.z, least.z, INT_MAX);
  const auto nodes = [&](int bits) {
    const auto along = [&](auto axis) {
      return static_cast<double>(greatest.*axis >> bits) - (least.*axis >> bits) + 1;
    };
    return static_cast<int>(std::min<double>(voxels, along(&Vec3i::x) * along(&Vec3i::y) * along(&Vec3i::z)));
  };
  return {nodes(0), nodes(3), nodes(7), nodes(12)};
}

namespace detail {

HostGrid reserve_grid(const Check& check, const VolumeCapacity& capacity, const Transform& transform, GridKind kind) {
  HostGrid result = build_grid(check.call(), {}, transform, kind);
  const bool whole_leaves = result.kind != GridKind::on_index;
  if (!whole_leaves) check.between("capacity.voxels", capacity.voxels, 1, INT_MAX - 1);
  check.between("capacity.leaves", capacity.leaves, 1, whole_leaves ? INT_MAX / 512 : INT_MAX);
  check.between("capacity.lower_nodes", capacity.lower_nodes, 1, INT_MAX);
  check.between("capacity.upper_nodes", capacity.upper_nodes, 1, INT_MAX);

  const auto& empty = *reinterpret_cast<const IndexGrid*>(result.blocks.data());
  const std::uint64_t uppers =
      empty.tree().mNodeOffset[3] + empty.tree().root().memUsage() + capacity.upper_nodes * sizeof(IndexRootTile);
  const std::uint64_t lowers = uppers + capacity.upper_nodes * sizeof(IndexUpper);
  const std::uint64_t leaves = lowers + capacity.lower_nodes * sizeof(IndexLower);
  const std::uint64_t bytes = sizeof(nanovdb::GridData) + leaves + capacity.leaves * sizeof(IndexLeaf);
  if (bytes > max_grid_bytes / 4)
    check.fail("the capacity takes " + std::to_string(bytes >> 20U) + " MiB", "at most 4096");
  result.blocks.resize(bytes / sizeof(GridBlock));
  auto& grid = *reinterpret_cast<IndexGrid*>(result.blocks.data());
  grid.mGridSize = bytes;
  grid.mBlindMetadataOffset = static_cast<std::int64_t>(bytes);
  int level = 0;
  for (const std::uint64_t offset : {leaves, lowers, uppers})
    grid.tree().mNodeOffset[level++] = static_cast<std::int64_t>(offset);
  return result;
}

std::size_t build_scratch_size(const VolumeCapacity& capacity) {
  return std::size_t{2} * std::max({capacity.upper_nodes, capacity.lower_nodes, Slots::groups(capacity.leaves)});
}

void clear_spare_nodes(HostGrid& grid) {
  const auto& tree = reinterpret_cast<const IndexGrid*>(grid.blocks.data())->tree();
  char* const first = reinterpret_cast<char*>(grid.blocks.data()) + sizeof(nanovdb::GridData);
  const std::uint64_t used[] = {tree.mNodeCount[0] * sizeof(IndexLeaf), tree.mNodeCount[1] * sizeof(IndexLower),
                                tree.mNodeCount[2] * sizeof(IndexUpper), tree.root().memUsage()};
  char* end = reinterpret_cast<char*>(grid.blocks.data() + grid.blocks.size());
  for (int level = 0; level < 4; end = first + tree.mNodeOffset[level++])
    std::fill(first + tree.mNodeOffset[level] + used[level], end, 0);
}

#define TRACKGEN_INSTANTIATE_REBUILD(Space) \
  template void rebuild_grid(const Space&, const GridBuild&, const ViewOf<const Vec3i>&, const EnvMask&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_REBUILD)

}  // namespace detail
}  // namespace trackgen
