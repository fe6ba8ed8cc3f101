#include <trackgen/volumes.hpp>

#include "fields/grid_building.hpp"
#include "support/draws.hpp"
#include "support/refusals.hpp"
#include "support/spaces.hpp"
#include "support/tool_events.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

using Builder = VolumeBuilder<SharedSpace>;

// Clusters, one of them where nodes of every level meet.
std::vector<Vec3i> clustered_voxels(Draws& draws, int spread) {
  std::vector<Vec3i> voxels;
  for (int cluster = 0; cluster < 4; ++cluster) {
    const auto near = [&](int center, int reach) { return center + draws.below(2 * reach) - reach; };
    const Vec3i center = cluster == 0 ? Vec3i{0, 0, 0} : Vec3i{near(0, spread), near(0, spread), near(0, spread)};
    for (int k = 0; k < 400; ++k) voxels.push_back({near(center.x, 40), near(center.y, 20), near(center.z, 9)});
  }
  return voxels;
}

const detail::IndexGrid& grid_of(const Volume<SharedSpace>& volume) {
  Kokkos::fence();
  return *static_cast<const detail::IndexGrid*>(volume.grid());
}

// NanoVDB's own builder is the reference.
void check_same_grid(const Builder& builder, const Volume<SharedSpace>& expected) {
  const auto& ours = grid_of(builder.volume());
  const auto& theirs = grid_of(expected);
  const VolumeUsage usage = builder.usage()(0);
  CHECK((usage.fits == 1 && usage.needed.voxels == expected.voxel_count() &&
         usage.needed.leaves == expected.leaf_count()));
  CHECK((bytes_in(builder.volume().voxels(Device())) == bytes_in(expected.voxels(Device()))));
  CHECK((ours.indexBBox() == theirs.indexBBox() && ours.activeVoxelCount() == theirs.activeVoxelCount()));
  CHECK((ours.worldBBox() == theirs.worldBBox()));
  const auto accessor = ours.getAccessor();
  const auto count_unlike = [&](const auto* mine, const auto* other, int level) {
    REQUIRE(ours.tree().nodeCount(level) == theirs.tree().nodeCount(level));
    int unlike = 0;
    for (std::uint32_t k = 0; k < ours.tree().nodeCount(level); ++k) {
      const nanovdb::Coord corner = other[k].bbox()[0];
      const Vec3i voxel{corner[0], corner[1], corner[2]};
      const bool same = mine[k].bbox() == other[k].bbox() && builder.volume().lookup(voxel) == expected.lookup(voxel);
      unlike += same && accessor.isActive(corner) == theirs.tree().isActive(corner) ? 0 : 1;
    }
    return unlike;
  };
  CHECK(count_unlike(ours.tree().getFirstLeaf(), theirs.tree().getFirstLeaf(), 0) == 0);
  CHECK(count_unlike(ours.tree().getFirstLower(), theirs.tree().getFirstLower(), 1) == 0);
  CHECK(count_unlike(ours.tree().getFirstUpper(), theirs.tree().getFirstUpper(), 2) == 0);
}

}  // namespace

TEST_CASE("a rebuilt volume is the one that NanoVDB builds", "[ops]") {
  const Transform transform = Transform::uniform(0.5, {1, 2, 3});
  for (const GridKind kind : {GridKind::on_index, GridKind::index}) {
    const Builder builder(Device(), {1600, 1600, 40, 20}, transform, kind);
    Draws draws(3);
    on_each_space([&](const auto& where) {
      for (const int spread : {9000, 100, INT_MAX / 2 - 100}) {
        std::vector<Vec3i> voxels = clustered_voxels(draws, spread);
        const auto mask = zeros<std::int32_t>(voxels.size());
        std::vector<Vec3i> selected;
        for (std::size_t i = 0; i < voxels.size(); ++i) {
          mask(i) = draws.below(8) - 1;
          if (mask(i) > 0) selected.push_back(voxels[i]);
        }
        const auto all = view_of(voxels);
        builder.rebuild(where, all, mask);
        check_same_grid(builder, Volume<SharedSpace>::from_voxels(Device(), view_of(selected), transform, kind));
      }
    });
  }
}

TEST_CASE("voxels that do not fit leave a volume empty, and say what lacks room") {
  const auto voxels = view_of(std::vector<Vec3i>{{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {8, 0, 0}, {128, 0, 0}, {-1, 0, 0}});
  const VolumeCapacity enough{5, 4, 3, 2};
  for (const auto member :
       {&VolumeCapacity::voxels, &VolumeCapacity::leaves, &VolumeCapacity::lower_nodes, &VolumeCapacity::upper_nodes}) {
    VolumeCapacity tight = enough;
    --(tight.*member);
    const Builder builder(Device(), tight);
    builder.rebuild(Device(), voxels);
    Kokkos::fence();
    CHECK((builder.usage()(0).fits == 0 && builder.usage()(0).needed.*member == enough.*member));
    CHECK((builder.volume().lookup({0, 0, 0}) == -1 && builder.volume().voxels(Device()).size() == 0));
    builder.rebuild(Device(), Kokkos::subview(voxels, std::pair(1, 3)));
    Kokkos::fence();
    CHECK((builder.usage()(0).fits == 1 && builder.volume().lookup({1, 0, 0}) == 0));
    builder.rebuild(Device(), zeros<Vec3i>(0));
    Kokkos::fence();
    CHECK((builder.usage()(0).fits == 1 && builder.volume().lookup({1, 0, 0}) == -1));
  }
  const VolumeCapacity box = VolumeCapacity::for_box({-1, 0, 0}, {128, 0, 0}, 100);
  CHECK((box.voxels == 100 && box.leaves == 18 && box.lower_nodes == 3 && box.upper_nodes == 2));
}

TEST_CASE("rebuilding a volume only launches kernels", "[tools]") {
  const Device exec = new_instance();
  const Builder builder(exec, VolumeCapacity::for_box({0, 0, 0}, {9, 9, 9}, 10));
  const auto voxels = zeros<Vec3i>(4);
  record_events([&] { builder.rebuild(exec, voxels); }).check_only_kernels(exec, "trackgen::VolumeBuilder::rebuild");
  exec.fence();
}

TEST_CASE("a volume builder refuses bad arguments by name") {
  check_refused("capacity.leaves is 0", [] { Builder(Device(), {1, 0, 1, 1}); });
  check_refused("expected at most 4096", [] { Builder(Device(), {1, 1, 1, 20000}); });
  check_refused("greatest.y is -1", [] { VolumeCapacity::for_box({0, 0, 0}, {0, -1, 0}, 1); });
  check_refused("no capacity", [] { Builder().rebuild(Device(), zeros<Vec3i>(1)); });
  check_refused("mask has 2", [] {
    Builder(Device(), {1, 1, 1, 1}).rebuild(Device(), zeros<Vec3i>(1), zeros<int>(2));
  });
}
