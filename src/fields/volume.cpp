#include <trackgen/fields/volume.hpp>

#include <climits>
#include <cmath>

namespace trackgen::detail {

HostGrid grid_of_voxels(const std::vector<Vec3i>& voxels, const Transform& transform, GridKind kind) {
  if (voxels.empty()) Check("trackgen::Volume::from_voxels").fail("there are no voxels", "at least one");
  std::vector<Voxel> list;
  list.reserve(voxels.size());
  for (const Vec3i& voxel : voxels) list.push_back({voxel.x, voxel.y, voxel.z});
  return build_grid("trackgen::Volume::from_voxels", list, transform, kind);
}

HostGrid grid_of_points(const std::vector<Vec3>& points, const Transform& transform, GridKind kind) {
  const Check check("trackgen::Volume::from_points");
  if (points.empty()) check.fail("there are no points", "at least one");
  const std::array<double, 9> inverse = checked_inverse(check.call(), transform);
  std::vector<Voxel> list(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Components index(apply_map(inverse.data(), transform.translation.data(), nullptr, points[i]));
    for (int axis = 0; axis < 3; ++axis) {
      const double whole = std::floor(index.values[axis] + 0.5);
      if (!std::isfinite(whole) || whole < INT_MIN || whole > INT_MAX)
        check.fail("point " + std::to_string(i) + " is not finite or too far out", "one within 2^31 voxels");
      list[i][axis] = static_cast<std::int32_t>(whole);
    }
  }
  return build_grid(check.call(), list, transform, kind);
}

std::vector<Vec3i> voxels_of(const HostGrid& grid) {
  const GridRef ref{reinterpret_cast<const IndexGrid*>(grid.blocks.data()), grid.kind != GridKind::on_index};
  std::vector<Vec3i> voxels(ref.grid->valueCount() - 1, Vec3i{INT_MIN, INT_MIN, INT_MIN});
  for (std::uint32_t k = 0; k < ref.grid->tree().nodeCount(0); ++k) {
    const Brick brick{ref.grid->tree().getFirstLeaf() + k, 0, nullptr};
    for (std::uint32_t n = 0; n < IndexLeaf::SIZE; ++n) {
      const nanovdb::Coord voxel = brick.leaf->offsetToGlobalCoord(n);
      if (const int slot = brick.slot(ref, voxel); slot >= 0) voxels[slot] = {voxel[0], voxel[1], voxel[2]};
    }
  }
  return voxels;
}

}  // namespace trackgen::detail
