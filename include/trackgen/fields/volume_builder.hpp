#pragma once

#include <trackgen/detail/compat/team_scratch.hpp>
#include <trackgen/fields/volume.hpp>

namespace trackgen {

/// How many voxels, and how many nodes of NanoVDB's tree. A leaf is a cube of 8 voxels a side, a lower node one of 128
/// and an upper node one of 4096, each at a multiple of its side. They take 96 bytes, 33 KiB and 264 KiB.
struct VolumeCapacity {
  std::int32_t voxels = 0;
  std::int32_t leaves = 0;
  std::int32_t lower_nodes = 0;
  std::int32_t upper_nodes = 0;

  /// Room for any `voxels` voxels from `least` to `greatest`, both included.
  static VolumeCapacity for_box(Vec3i least, Vec3i greatest, int voxels);
};

/// What the last rebuild found.
struct VolumeUsage {
  /// If the voxels did not fit, one of these is over the capacity. It is then a least value, and the finer ones are 0.
  VolumeCapacity needed;
  /// 1 or 0. A volume whose voxels did not fit is empty.
  std::int32_t fits = 1;
};

namespace detail {

struct GridBuild {
  GridRef grid;
  ArrayInfo storage;
  VolumeCapacity capacity;
  VolumeUsage* usage;
  std::int64_t* scratch;
};

// Without voxels, and with room for the nodes.
HostGrid reserve_grid(const Check& check, const VolumeCapacity& capacity, const Transform& transform, GridKind kind);

std::size_t build_scratch_size(const VolumeCapacity& capacity);

// Compiled in the library for each execution space.
template <class ExecSpace>
void rebuild_grid(const ExecSpace& exec, const GridBuild& build, const ViewOf<const Vec3i>& voxels,
                  const EnvMask& mask);

}  // namespace detail

/// Builds a volume from voxels on the device, again and again. The constructor takes all memory, and rebuild() does not
/// allocate, fence or read back. Copies share their data, and serve one instance at a time.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class VolumeBuilder {
 public:
  VolumeBuilder() = default;

  /// The volume starts empty. Where `kind` gives a slot to each voxel of a leaf, capacity.voxels is not used.
  template <class ExecSpace>
  VolumeBuilder(const ExecSpace& exec, const VolumeCapacity& capacity, const Transform& transform = {},
                GridKind kind = GridKind::on_index)
      : capacity_(capacity) {
    const detail::Call check(exec, "trackgen::VolumeBuilder");
    const detail::HostGrid grid = detail::reserve_grid(check, capacity, transform, kind);
    if (grid.kind != GridKind::on_index) capacity_.voxels = 512 * capacity.leaves;
    volume_ = detail::Access::make<Volume<MemorySpace>>(exec, grid, capacity_.voxels, capacity_.leaves);
    detail::prepare_for_teams(exec);
    usage_ = detail::filled_view<MemorySpace>(exec, "trackgen::VolumeBuilder::usage", 1, VolumeUsage{});
    scratch_ = detail::filled_view<MemorySpace>(exec, "trackgen::VolumeBuilder::scratch",
                                                detail::build_scratch_size(capacity), std::int64_t{0});
  }

  /// Replaces the volume's voxels by these, or by those whose mask is positive. They may be in any order and repeat,
  /// and get the slots that Volume::from_voxels gives them.
  template <class ExecSpace>
  void rebuild(const ExecSpace& exec, const ViewOf<const Vec3i>& voxels, const EnvMask& mask = {}) const {
    detail::rebuild_grid(
        exec,
        {detail::Access::inner(volume_), detail::Access::storage(volume_), capacity_, usage_.data(), scratch_.data()},
        voxels, mask);
  }

  /// Its copies see each rebuild. Its voxel_count() and leaf_count() are the capacity's, so arrays of that size always
  /// do.
  const Volume<MemorySpace>& volume() const { return volume_; }
  const VolumeCapacity& capacity() const { return capacity_; }
  /// Of one element. The slots in use are the first `needed.voxels`.
  Kokkos::View<const VolumeUsage*, MemorySpace> usage() const { return usage_; }

 private:
  VolumeCapacity capacity_;
  Volume<MemorySpace> volume_;
  Kokkos::View<VolumeUsage*, MemorySpace> usage_;
  Kokkos::View<std::int64_t*, MemorySpace> scratch_;
};

}  // namespace trackgen
