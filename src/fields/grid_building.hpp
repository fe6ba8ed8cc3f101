#pragma once

// The kernels that build an index grid, from the root down. They need no sort: on each level the voxels set bits in
// their nodes' masks, and counting the bits then numbers the next level in NanoVDB's order.

#include <trackgen/exec/launch.hpp>
#include <trackgen/fields/volume_builder.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

struct GrowingGrid {
  static constexpr std::int64_t no_key = -1;

  IndexGrid* grid;
  bool whole_leaves;
  VolumeCapacity capacity;
  VolumeUsage* usage;
  std::int64_t* scratch;  // first the root's keys, and then a sum for each group of a level

  KOKKOS_FORCEINLINE_FUNCTION bool fits() const { return usage->fits != 0; }
  KOKKOS_FORCEINLINE_FUNCTION auto& root() const { return *grid->tree().root().data(); }
  KOKKOS_FORCEINLINE_FUNCTION IndexRootTile* tiles() const { return reinterpret_cast<IndexRootTile*>(&root() + 1); }

  template <class Node>
  KOKKOS_FORCEINLINE_FUNCTION Node* nodes() const {
    return reinterpret_cast<Node*>(reinterpret_cast<char*>(&grid->tree()) + grid->tree().mNodeOffset[Node::LEVEL]);
  }

  // Of the nodes on a level, where that of the voxels is -1.
  KOKKOS_FORCEINLINE_FUNCTION static std::int32_t& count(VolumeCapacity& counts, int level) {
    return level == 2   ? counts.upper_nodes
           : level == 1 ? counts.lower_nodes
           : level == 0 ? counts.leaves
                        : counts.voxels;
  }
  KOKKOS_FORCEINLINE_FUNCTION int count(int level) const { return fits() ? count(usage->needed, level) : 0; }

  // The voxel's node, once its level is linked.
  template <class Node>
  KOKKOS_FORCEINLINE_FUNCTION Node& node_of(nanovdb::Coord voxel) const {
    if constexpr (Node::LEVEL == 2) {
      int k = 0;
      while (tiles()[k].key != root().CoordToKey(voxel)) ++k;
      return nodes<IndexUpper>()[k];
    } else {
      using Parent = std::conditional_t<Node::LEVEL == 1, IndexUpper, IndexLower>;
      return *node_of<Parent>(voxel).data()->getChild(Parent::CoordToOffset(voxel));
    }
  }
};

// A read before an atomic spares most threads the atomic, and a stale value does no harm.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T peek(const T& shared) {
  return *static_cast<const volatile T*>(&shared);
}

// The box is inside out, so that it grows to fit the voxels, and yet it gives the node's origin.
template <class Node>
KOKKOS_FORCEINLINE_FUNCTION void place_node(Node& node, nanovdb::Coord origin) {
  if constexpr (Node::LEVEL > 0) {
    node.data()->mBBox = nanovdb::CoordBBox(origin.offsetBy(Node::DIM - 1), origin);
  } else {
    node.data()->mBBoxMin = origin;
    node.data()->mValueMask.setOff();
  }
}

struct ForgetGrid {
  GrowingGrid to;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    to.scratch[k] = GrowingGrid::no_key;
    if (k > 0) return;
    *to.usage = {};
    to.root().mBBox = nanovdb::CoordBBox();
    to.grid->tree().mVoxelCount = 0;
  }
};

// step(grid, voxel) for the selected voxels.
template <class Step>
struct EachVoxel {
  GrowingGrid to;
  const Vec3i* voxels;
  Selection mask;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (mask.has(i)) Step::apply(to, nanovdb::Coord(voxels[i].x, voxels[i].y, voxels[i].z));
  }
};

struct ClaimRootKey {
  KOKKOS_FORCEINLINE_FUNCTION static void apply(const GrowingGrid& to, nanovdb::Coord voxel) {
    const auto key = static_cast<std::int64_t>(to.root().CoordToKey(voxel));
    // One more than fit, so that too many show.
    for (int k = 0; k <= to.capacity.upper_nodes; ++k) {
      std::int64_t there = peek(to.scratch[k]);
      if (there == GrowingGrid::no_key) there = Kokkos::atomic_compare_exchange(&to.scratch[k], there, key);
      if (there == GrowingGrid::no_key || there == key) return;
    }
  }
};

struct LinkRoot {
  GrowingGrid to;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int /*only*/) const {
    const auto origin = [&](int k) { return to.root().KeyToCoord(to.scratch[k]); };
    const int keys = team.reduce(Sum{}, to.capacity.upper_nodes + 1,
                                 [&](int k) { return to.scratch[k] != GrowingGrid::no_key ? 1 : 0; });
    const bool fits = keys <= to.capacity.upper_nodes;
    team.single([&] { *to.usage = {{0, 0, 0, keys}, fits ? 1 : 0}; });
    team.for_each(fits ? keys : 0, [&](int k) {
      int rank = 0;
      for (int other = 0; other < keys; ++other) rank += origin(other) < origin(k) ? 1 : 0;
      to.tiles()[rank].setChild(origin(k), to.nodes<IndexUpper>() + rank, &to.root());
      place_node(to.nodes<IndexUpper>()[rank], origin(k));
    });
  }
};

template <class Node>
struct ClearChildren {
  GrowingGrid to;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int index) const {
    if (index >= to.count(Node::LEVEL)) return;
    auto& node = *to.nodes<Node>()[index].data();
    team.for_each(Node::SIZE / 64, [&](int word) { node.mChildMask.words()[word] = 0; });
    team.for_each(Node::SIZE, [&](int n) { node.mTable[n].value = 0; });
  }
};

template <class Node>
struct MarkChild {
  KOKKOS_FORCEINLINE_FUNCTION static void apply(const GrowingGrid& to, nanovdb::Coord voxel) {
    if (!to.fits()) return;
    auto& node = *to.node_of<Node>(voxel).data();
    const std::uint32_t n = Node::CoordToOffset(voxel);
    std::uint64_t* word = nullptr;
    if constexpr (Node::LEVEL > 0) {
      word = node.mChildMask.words() + n / 64;
    } else {
      word = node.mValueMask.words() + n / 64;
    }
    if (const std::uint64_t bit = std::uint64_t{1} << n % 64; (peek(*word) & bit) == 0)
      Kokkos::atomic_fetch_or(word, bit);
  }
};

// A level's children are numbered by one prefix sum over its items, which lie in groups. An item has weight() children,
// and assign() gets the number of its first.

// A group is a node, and an item is a word of its mask.
template <class Node>
struct Children {
  static constexpr int level = Node::LEVEL - 1;

  KOKKOS_FORCEINLINE_FUNCTION static int groups(int nodes) { return nodes; }
  KOKKOS_FORCEINLINE_FUNCTION static int items(const GrowingGrid& /*to*/, int /*group*/) { return Node::SIZE / 64; }

  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t weight(const GrowingGrid& to, int group, int word) {
    return count_set_bits(to.nodes<Node>()[group].childMask().words()[word]);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void assign(const GrowingGrid& to, int group, int word, std::int64_t first) {
    using Child = typename Node::ChildNodeType;
    Node& node = to.nodes<Node>()[group];
    Child* child = to.nodes<Child>() + first;
    for (std::uint64_t bits = node.childMask().words()[word]; bits != 0; bits &= bits - 1, ++child) {
      const int n = 64 * word + lowest_set_bit(bits);
      node.data()->mTable[n].child = nanovdb::util::PtrDiff(child, &node);
      place_node(*child, node.origin() + (Node::OffsetToLocalCoord(n) << Child::TOTAL));
    }
  }
};

// An item is a leaf, whose children are slots.
struct Slots {
  static constexpr int level = -1;
  static constexpr int leaves_in_group = 256;

  KOKKOS_FORCEINLINE_FUNCTION static int groups(int leaves) { return divide_up(leaves, leaves_in_group); }
  KOKKOS_FORCEINLINE_FUNCTION static int items(const GrowingGrid& to, int group) {
    return min(to.count(0) - group * leaves_in_group, int{leaves_in_group});
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t weight(const GrowingGrid& to, int group, int item) {
    return to.whole_leaves ? 512 : to.nodes<IndexLeaf>()[group * leaves_in_group + item].valueMask().countOn();
  }

  KOKKOS_FORCEINLINE_FUNCTION static void assign(const GrowingGrid& to, int group, int item, std::int64_t first) {
    auto& leaf = *to.nodes<IndexLeaf>()[group * leaves_in_group + item].data();
    // A word of the mask is one x, a byte of it one y, and a bit one z.
    std::uint64_t used[3] = {};
    std::uint64_t voxels = 0;
    leaf.mOffset = 1 + first;
    leaf.mPrefixSum = 0;
    for (int x = 0; x < 8; ++x) {
      if (x > 0 && !to.whole_leaves) leaf.mPrefixSum |= voxels << 9 * (x - 1);
      const std::uint64_t word = leaf.mValueMask.words()[x];
      voxels += count_set_bits(word);
      for (int y = 0; y < 8; ++y) {
        const std::uint64_t row = word >> 8 * y & 255U;
        used[0] |= row != 0 ? 1U << x : 0;
        used[1] |= row != 0 ? 1U << y : 0;
        used[2] |= row;
      }
    }
    if (to.whole_leaves) Kokkos::atomic_add(&to.grid->tree().mVoxelCount, voxels);

    nanovdb::CoordBBox* const above[] = {&to.node_of<IndexLower>(leaf.mBBoxMin).data()->mBBox,
                                         &to.node_of<IndexUpper>(leaf.mBBoxMin).data()->mBBox, &to.root().mBBox};
    leaf.mFlags = 2;  // It has a box.
    for (int axis = 0; axis < 3; ++axis) {
      const int skipped = lowest_set_bit(used[axis]);
      int extent = 0;
      while (used[axis] >> (skipped + extent + 1) != 0) ++extent;
      const int least = leaf.mBBoxMin[axis] += skipped;
      leaf.mBBoxDif[axis] = static_cast<std::uint8_t>(extent);
      for (nanovdb::CoordBBox* box : above) {
        if (least < peek((*box)[0][axis])) Kokkos::atomic_fetch_min(&(*box)[0][axis], least);
        if (least + extent > peek((*box)[1][axis])) Kokkos::atomic_fetch_max(&(*box)[1][axis], least + extent);
      }
    }
  }
};

enum class Numbering { weigh_groups, sum_groups, assign };

template <class Level>
struct NumberLevel {
  GrowingGrid to;
  Numbering step;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int group) const {
    const int groups = Level::groups(to.count(Level::level + 1));
    if (group >= groups) return;
    const auto weight = [&](int item) { return Level::weight(to, group, item); };
    // A scan may ask for a term again after it has emitted, so the sums do not replace the weights.
    std::int64_t* const weights = to.scratch;
    std::int64_t* const ends = to.scratch + groups;
    if (step == Numbering::weigh_groups) {
      const std::int64_t sum = team.reduce(Sum{}, Level::items(to, group), weight);
      team.single([&] { weights[group] = sum; });
    } else if (step == Numbering::sum_groups) {
      team.scan(
          groups, [&](int k) { return weights[k]; }, [&](int k, std::int64_t sum) { ends[k] = sum; });
      team.single([&] {
        VolumeCapacity room = to.capacity;
        GrowingGrid::count(to.usage->needed, Level::level) =
            static_cast<int>(min<std::int64_t>(ends[groups - 1], INT32_MAX));
        to.usage->fits = ends[groups - 1] <= GrowingGrid::count(room, Level::level) ? 1 : 0;
      });
    } else {
      team.scan(Level::items(to, group), weight, [&](int item, std::int64_t sum) {
        Level::assign(to, group, item, ends[group] - weights[group] + sum - weight(item));
      });
    }
  }
};

struct CloseGrid {
  GrowingGrid to;

  KOKKOS_FUNCTION void operator()(std::int64_t /*only*/) const {
    auto& tree = to.grid->tree();
    for (int level = 0; level < 3; ++level) tree.mNodeCount[level] = to.count(level);
    to.root().mTableSize = to.count(2);
    to.grid->mData1 = 1 + std::uint64_t(to.count(-1));
    if (!to.whole_leaves) tree.mVoxelCount = to.count(-1);
    nanovdb::Vec3dBBox world;
    for (int corner = 0; corner < (to.count(-1) > 0 ? 8 : 0); ++corner) {
      nanovdb::Vec3d index;
      for (int axis = 0; axis < 3; ++axis)
        index[axis] = static_cast<double>(to.root().mBBox[corner >> axis & 1][axis]) + (corner >> axis & 1);
      world.expand(to.grid->mMap.applyMap(index));
    }
    to.grid->mWorldBBox = world;
  }
};

}  // namespace TRACKGEN_ISA

template <class ExecSpace>
void rebuild_grid(const ExecSpace& exec, const GridBuild& build, const ViewOf<const Vec3i>& voxels,
                  const EnvMask& mask) {
  const Call check(exec, "trackgen::VolumeBuilder::rebuild");
  if (build.grid.grid == nullptr) check.fail("the builder has no capacity", "one that was constructed with some");
  check.usable({"the volume", build.storage});
  check.usable({"voxels", voxels});
  check.exactly({"mask", mask}, voxels.size);

  const VolumeCapacity& room = build.capacity;
  const GrowingGrid to{const_cast<IndexGrid*>(build.grid.grid), build.grid.whole_leaves, room, build.usage,
                       build.scratch};
  const auto each_voxel = [&](auto step) {
    each_element(exec, check.call(), static_cast<std::int64_t>(voxels.size),
                 EachVoxel<decltype(step)>{to, voxels.data, mask.selection});
  };
  const auto number = [&](auto level, int groups) {
    for (const Numbering step : {Numbering::weigh_groups, Numbering::sum_groups, Numbering::assign})
      each_env(exec, check.call(), step == Numbering::sum_groups ? 1 : groups, NumberLevel<decltype(level)>{to, step});
  };
  each_element(exec, check.call(), room.upper_nodes + 1, ForgetGrid{to});
  each_voxel(ClaimRootKey{});
  each_env(exec, check.call(), 1, LinkRoot{to});
  each_env(exec, check.call(), room.upper_nodes, ClearChildren<IndexUpper>{to});
  each_voxel(MarkChild<IndexUpper>{});
  number(Children<IndexUpper>{}, room.upper_nodes);
  each_env(exec, check.call(), room.lower_nodes, ClearChildren<IndexLower>{to});
  each_voxel(MarkChild<IndexLower>{});
  number(Children<IndexLower>{}, room.lower_nodes);
  each_voxel(MarkChild<IndexLeaf>{});
  number(Slots{}, Slots::groups(room.leaves));
  each_element(exec, check.call(), 1, CloseGrid{to});
}

}  // namespace trackgen::detail
