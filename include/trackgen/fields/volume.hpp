#pragma once

// Sparse volumes on NanoVDB. See docs/volumes.md.

#include <trackgen/detail/core/call.hpp>
#include <trackgen/detail/fields/volume_sampling.hpp>
#include <trackgen/fields/grid.hpp>

#include <vector>

namespace trackgen {
namespace detail {

template <class T>
inline constexpr bool is_voxel_value =
    is_one_of<T, float, double, Vec2, Vec3, Vec4, Vec3d, Vec4d, std::int32_t, std::uint32_t, std::int64_t>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION VoxelData<ScalarOf<T>> voxel_data(const T* values, std::size_t size, const T& background) {
  static_assert(is_voxel_value<T>,
                "trackgen: voxel data must be float, double, a Vec of those, int32_t, uint32_t or int64_t");
  VoxelData<ScalarOf<T>> data{reinterpret_cast<const ScalarOf<T>*>(values), size, Components<T>::count, {}};
  memcpy(data.background, &background, sizeof background);
  return data;
}

// A View's elements, from any memory.
template <class T, class View>
std::vector<T> to_vector(const Check& check, const char* name, const View& view) {
  if (!ViewOf<const T>(view).contiguous) check.fail(std::string(name) + " is strided", "contiguous elements");
  std::vector<T> values(view.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()),
                    Kokkos::View<const T*, typename View::memory_space>(view.data(), view.size()));
  return values;
}

template <class T, class MemorySpace, class ExecSpace>
Kokkos::View<T*, MemorySpace> to_view(const ExecSpace& exec, const std::string& label, const T* values,
                                      std::size_t size) {
  Kokkos::View<T*, MemorySpace> view(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label), size);
  Kokkos::deep_copy(exec, view, Kokkos::View<const T*, Kokkos::HostSpace>(values, size));
  exec.fence();
  return view;
}

HostGrid grid_of_voxels(const std::vector<Vec3i>& voxels, const Transform& transform, GridKind kind);
HostGrid grid_of_points(const std::vector<Vec3>& points, const Transform& transform, GridKind kind);
std::vector<Vec3i> voxels_of(const HostGrid& grid);
// What a VolumeBuilder's earlier voxels left there must not reach a file.
void clear_spare_nodes(HostGrid& grid);

}  // namespace detail

/// A sparse set of voxels, each with a slot in your own data arrays. Voxel centres are at whole index coordinates.
/// Copies share the grid, so a kernel can capture a volume by value. Building allocates and fences.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class Volume {
 public:
  using memory_space = MemorySpace;

  /// Without voxels.
  Volume() = default;

  /// From a View of Vec3i, in any memory and order, with repeats or without.
  template <class ExecSpace, class View>
  static Volume from_voxels(const ExecSpace& exec, const View& voxels, const Transform& transform = {},
                            GridKind kind = GridKind::on_index) {
    const detail::Call check(exec, "trackgen::Volume::from_voxels");
    return Volume(exec, detail::grid_of_voxels(detail::to_vector<Vec3i>(check, "voxels", voxels), transform, kind));
  }

  /// From a View of Vec3 in the world, each rounded to a voxel, with ties going up.
  template <class ExecSpace, class View>
  static Volume from_points(const ExecSpace& exec, const View& points, const Transform& transform,
                            GridKind kind = GridKind::on_index) {
    const detail::Call check(exec, "trackgen::Volume::from_points");
    return Volume(exec, detail::grid_of_points(detail::to_vector<Vec3>(check, "points", points), transform, kind));
  }

  /// The number of slots, and so the least size of a data array.
  KOKKOS_FUNCTION int voxel_count() const { return voxel_count_; }
  KOKKOS_FUNCTION int leaf_count() const { return leaf_count_; }
  GridKind kind() const { return kind_; }
  std::size_t grid_bytes() const { return blocks_.size() * sizeof(detail::GridBlock); }

  Transform transform() const {
    Transform result;
    memcpy(result.matrix.data(), matrix_, sizeof matrix_);
    memcpy(result.translation.data(), translation_, sizeof translation_);
    return result;
  }

  /// Each slot's voxel, in a new View.
  template <class ExecSpace>
  Kokkos::View<Vec3i*, MemorySpace> voxels(const ExecSpace& exec) const {
    const detail::Call call(exec, "trackgen::Volume::voxels");
    const std::vector<Vec3i> list = detail::voxels_of(on_host());
    return detail::to_view<Vec3i, MemorySpace>(exec, "trackgen::Volume::voxels", list.data(), list.size());
  }

  /// The voxel's slot, or -1.
  KOKKOS_FORCEINLINE_FUNCTION int lookup(Vec3i voxel) const {
    const nanovdb::Coord coord(voxel.x, voxel.y, voxel.z);
    return detail::Brick::around(grid_, coord).slot(grid_, coord);
  }

  /// At a point in index space. Integers are always sampled with the closest filter. A point that is not finite
  /// gives NaN, or for integers the background.
  template <class Data>
  KOKKOS_FORCEINLINE_FUNCTION auto sample_index(Vec3 point, Filter filter, const Data& data,
                                                typename Data::non_const_value_type background) const {
    using T = typename Data::non_const_value_type;
    const detail::Cell cell(grid_, point, std::is_integral_v<T> ? Filter::closest : filter);
    const auto values = detail::voxel_data<T>(data.data(), data.size(), background);
    detail::Components<T> out;
    for (int component = 0; component < out.count; ++component) out.values[component] = values.sample(cell, component);
    return out.whole();
  }

  /// Of dot(cotangent, sample_index(point, ...)), for the point.
  template <class Data>
  KOKKOS_FORCEINLINE_FUNCTION Vec3 gradient_index(Vec3 point, Filter filter, const Data& data,
                                                  typename Data::non_const_value_type background,
                                                  typename Data::non_const_value_type cotangent) const {
    using T = typename Data::non_const_value_type;
    static_assert(!std::is_integral_v<T>, "trackgen: integer data has no gradient");
    return detail::voxel_data<T>(data.data(), data.size(), background)
        .gradient(detail::Cell(grid_, point, filter), detail::Components(cotangent).values);
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3 index_to_world(Vec3 p) const {
    return detail::apply_map(matrix_, nullptr, translation_, p);
  }
  KOKKOS_FORCEINLINE_FUNCTION Vec3 world_to_index(Vec3 p) const {
    return detail::apply_map(inverse_, translation_, nullptr, p);
  }
  KOKKOS_FORCEINLINE_FUNCTION Vec3 index_to_world_dir(Vec3 d) const {
    return detail::apply_map(matrix_, nullptr, nullptr, d);
  }
  KOKKOS_FORCEINLINE_FUNCTION Vec3 world_to_index_dir(Vec3 d) const {
    return detail::apply_map(inverse_, nullptr, nullptr, d);
  }

  /// NanoVDB's own grid, of the type OnIndex for GridKind::on_index and else Index.
  KOKKOS_FUNCTION const nanovdb::GridData* grid() const { return grid_.grid; }

 private:
  friend struct detail::Access;

  template <class ExecSpace>
  Volume(const ExecSpace& exec, const detail::HostGrid& host)
      : blocks_(detail::to_view<detail::GridBlock, MemorySpace>(exec, "trackgen::Volume", host.blocks.data(),
                                                                host.blocks.size())),
        grid_{reinterpret_cast<const detail::IndexGrid*>(blocks_.data()), host.kind != GridKind::on_index},
        kind_(host.kind) {
    const auto& grid = *reinterpret_cast<const detail::IndexGrid*>(host.blocks.data());
    voxel_count_ = static_cast<int>(grid.valueCount() - 1);
    leaf_count_ = static_cast<int>(grid.tree().nodeCount(0));
    memcpy(matrix_, grid.map().mMatD, sizeof matrix_);
    memcpy(inverse_, grid.map().mInvMatD, sizeof inverse_);
    memcpy(translation_, grid.map().mVecD, sizeof translation_);
  }
  template <class ExecSpace>
  Volume(const ExecSpace& exec, const detail::HostGrid& reserved, int most_voxels, int most_leaves)
      : Volume(exec, reserved) {
    voxel_count_ = most_voxels;
    leaf_count_ = most_leaves;
    has_spare_nodes_ = true;
  }
  KOKKOS_FUNCTION detail::GridRef inner() const { return grid_; }
  detail::ArrayInfo storage() const { return detail::info_of(blocks_); }
  detail::HostGrid on_host() const {
    if (grid_.grid == nullptr) return detail::build_grid("trackgen::Volume", {}, {}, kind_);
    detail::HostGrid grid{detail::to_vector<detail::GridBlock>(detail::Check("trackgen::Volume"), "grid", blocks_),
                          kind_};
    if (has_spare_nodes_) detail::clear_spare_nodes(grid);
    return grid;
  }

  Kokkos::View<detail::GridBlock*, MemorySpace> blocks_;
  detail::GridRef grid_;
  GridKind kind_ = GridKind::on_index;
  bool has_spare_nodes_ = false;
  int voxel_count_ = 0;
  int leaf_count_ = 0;
  double matrix_[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  double inverse_[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  double translation_[3] = {};
};

}  // namespace trackgen
