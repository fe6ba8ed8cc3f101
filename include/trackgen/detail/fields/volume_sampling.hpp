#pragma once

// Finding and blending the voxels of a NanoVDB index grid.

#include <trackgen/core/components.hpp>
#include <trackgen/detail/compat/nanovdb.hpp>
#include <trackgen/fields/filter.hpp>

namespace trackgen::detail {

// An Index grid has the same nodes, and differs only in how a leaf numbers its voxels.
using IndexGrid = nanovdb::NanoGrid<nanovdb::ValueOnIndex>;
using IndexLeaf = nanovdb::NanoLeaf<nanovdb::ValueOnIndex>;
using IndexLower = nanovdb::NanoLower<nanovdb::ValueOnIndex>;
using IndexUpper = nanovdb::NanoUpper<nanovdb::ValueOnIndex>;
using IndexRootTile = nanovdb::NanoRoot<nanovdb::ValueOnIndex>::DataType::Tile;

struct GridRef {
  const IndexGrid* grid = nullptr;
  bool whole_leaves = false;
};

inline namespace TRACKGEN_ISA {

// Where voxel n of an OnIndex leaf stands. This is the leaf's getValue without the branches.
struct LeafRank {
  std::uint32_t slot;  // its own if it has one, and else that of the next voxel that has
  std::uint32_t on;    // bit 0 for itself, and bit 1 for the next voxel along z

  KOKKOS_FORCEINLINE_FUNCTION LeafRank(const IndexLeaf& leaf, std::uint32_t n) {
    const auto* data = leaf.data();
    const std::uint64_t word = data->mValueMask.words()[n >> 6U];
    // Nine bits count the voxels before each word but the first.
    const auto earlier_words =
        static_cast<std::uint32_t>(data->mPrefixSum >> ((9 * (n >> 6U) + 55) & 63U)) & (n < 64 ? 0 : 511U);
    // NanoVDB counts from 1, and keeps 0 for none.
    slot = static_cast<std::uint32_t>(data->mOffset) - 1 + earlier_words +
           count_set_bits(word & ~(~std::uint64_t{0} << (n & 63U)));
    on = static_cast<std::uint32_t>(word >> (n & 63U));
  }
};

// The 8 x 8 x 8 voxels around one: a leaf, or a part of a tile, which has one slot or none.
struct Brick {
  const IndexLeaf* leaf;
  std::uint64_t tile;
  const IndexLower* lower;  // its parent, if any

  KOKKOS_FORCEINLINE_FUNCTION static Brick around(GridRef ref, nanovdb::Coord voxel) {
    const Brick brick = above(ref, voxel);
    return brick.lower != nullptr ? within(brick.lower, voxel) : brick;
  }

  // As far down as the parent.
  KOKKOS_FORCEINLINE_FUNCTION static Brick above(GridRef ref, nanovdb::Coord voxel) {
    if (ref.grid == nullptr) return {};
    // Without an early exit, which would be mispredicted.
    const auto* root = ref.grid->tree().root().data();
    const auto key = root->CoordToKey(voxel);
    const auto* const end = reinterpret_cast<const IndexRootTile*>(root + 1) + root->mTableSize;
    const auto* entry = end;
    for (const auto* other = end - root->mTableSize; other != end; ++other) entry = other->key == key ? other : entry;
    if (entry == end) return {};
    if (!entry->isChild()) return {nullptr, entry->value, nullptr};
    const auto* upper = root->getChild(entry);
    const std::uint32_t n = upper->CoordToOffset(voxel);
    if (!upper->childMask().isOn(n)) return {nullptr, upper->data()->getValue(n), nullptr};
    const IndexLower* lower = upper->data()->getChild(n);
    prefetch(&lower->data()->mTable[IndexLower::CoordToOffset(voxel)]);
    return {nullptr, 0, lower};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Brick within(const IndexLower* lower, nanovdb::Coord voxel) {
    const std::uint32_t n = IndexLower::CoordToOffset(voxel);
    if (!lower->childMask().isOn(n)) return {nullptr, lower->data()->getValue(n), lower};
    const IndexLeaf* leaf = lower->data()->getChild(n);
    prefetch(leaf, 16);
    prefetch(leaf, 80);
    return {leaf, 0, lower};
  }

  // The slots of voxel n of the brick and of the next one along z.
  KOKKOS_FORCEINLINE_FUNCTION void slots(GridRef ref, std::uint32_t n, int& slot, int& next) const {
    if (leaf == nullptr) {
      slot = next = ref.whole_leaves ? -1 : static_cast<int>(tile) - 1;
      return;
    }
    if (ref.whole_leaves) {
      slot = static_cast<int>(static_cast<std::uint32_t>(leaf->data()->mOffset) - 1 + n);
      next = slot + 1;
      return;
    }
    const LeafRank rank(*leaf, n);
    slot = static_cast<int>(rank.slot | ((rank.on & 1U) - 1));
    next = static_cast<int>((rank.slot + (rank.on & 1U)) | ((rank.on >> 1U & 1U) - 1));
  }

  KOKKOS_FORCEINLINE_FUNCTION int slot(GridRef ref, nanovdb::Coord voxel) const {
    int result = 0;
    int unused = 0;
    slots(ref, IndexLeaf::CoordToOffset(voxel), result, unused);
    return result;
  }
};

// The voxels that a point reads. With a closest filter, or beyond the range of int32, there is one.
class Cell {
 public:
  int corners;  // 0 if the point is not finite
  int slots[8];
  float fractions[3];

  Cell() = default;

  KOKKOS_FORCEINLINE_FUNCTION Cell(GridRef ref, Vec3 point, Filter filter) {
    find_parent(ref, point, filter);
    find_bricks(ref);
    find_slots(ref);
  }

  // The constructor's steps. A CPU runs each for many points in turn, so that their cache misses overlap.
  KOKKOS_FORCEINLINE_FUNCTION void find_parent(GridRef ref, Vec3 point, Filter filter) {
    const Components p(point);
    std::uint32_t bits[3];
    memcpy(bits, &point, sizeof bits);
    const std::uint32_t greatest = max(max(bits[0] << 1U, bits[1] << 1U), bits[2] << 1U) >> 24U;
    if (greatest >= 127 + 31) {
      corners = greatest < 255 ? 1 : 0;
      low_ = nanovdb::Coord(0);
      bricks_[0] = {};
      return;
    }
    nanovdb::Coord low;
    for (int axis = 0; axis < 3; ++axis) {
      const float whole = filter == Filter::linear ? floor(p.values[axis]) : ::roundf(p.values[axis]);
      low_[axis] = low[axis] = static_cast<int>(whole);
      fractions[axis] = p.values[axis] - whole;
    }
    corners = filter == Filter::linear ? 8 : 1;
    bricks_[0] = Brick::above(ref, low);
  }

  // Each set of the axes on which the cell leaves its first brick leads to another, usually of the same parent.
  KOKKOS_FORCEINLINE_FUNCTION void find_bricks(GridRef ref) {
    const IndexLower* parent = bricks_[0].lower;
    if (parent != nullptr) bricks_[0] = Brick::within(parent, low_);
    crossed_ = corners == 8 ? crossing(8) : 0;
    if (crossed_ == 0) return;
    const bool siblings = parent != nullptr && crossing(128) == 0;
    for (int axes = crossed_; axes != 0; axes = (axes - 1) & crossed_)
      bricks_[axes] = siblings ? Brick::within(parent, voxel(axes)) : Brick::around(ref, voxel(axes));
  }

  KOKKOS_FORCEINLINE_FUNCTION void find_slots(GridRef ref) {
    if (corners < 8) {
      slots[0] = bricks_[0].slot(ref, low_);
      return;
    }
    const int crossed = crossed_;
    const std::uint32_t n = IndexLeaf::CoordToOffset(low_);
    const std::uint32_t xs[] = {n & 0x1C0U, (n + 64) & 0x1C0U};
    const std::uint32_t ys[] = {n & 0x38U, (n + 8) & 0x38U};
    for (int k = 0; k < 4; ++k)
      bricks_[k & crossed].slots(ref, xs[k & 1] | ys[k >> 1] | (n & 7U), slots[k], slots[k + 4]);
    if (crossed < 4) return;
    int unused = 0;
    for (int k = 4; k < 8; ++k) bricks_[k & crossed].slots(ref, xs[k & 1] | ys[k >> 1 & 1], slots[k], unused);
  }

  KOKKOS_FORCEINLINE_FUNCTION float weight(int corner) const {
    float product = 1;
    for (int axis = 0; axis < 3 && corners > 1; ++axis)
      product *= (corner >> axis & 1) != 0 ? fractions[axis] : 1 - fractions[axis];
    return product;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION nanovdb::Coord voxel(int corner) const {
    return low_.offsetBy(corner & 1, corner >> 1 & 1, corner >> 2);
  }

  KOKKOS_FORCEINLINE_FUNCTION int crossing(int side) const {
    return ((~low_[0] & (side - 1)) == 0 ? 1 : 0) | ((~low_[1] & (side - 1)) == 0 ? 2 : 0) |
           ((~low_[2] & (side - 1)) == 0 ? 4 : 0);
  }

  nanovdb::Coord low_;
  int crossed_;
  Brick bricks_[8];
};

// Values of `components` scalars, one for each slot.
template <class S>
struct VoxelData {
  const S* values;
  std::size_t size;  // a slot beyond this reads the background
  int components;
  S background[4];

  KOKKOS_FORCEINLINE_FUNCTION S at(int slot, int component) const {
    return (static_cast<std::size_t>(slot) < size ? values + static_cast<std::size_t>(slot) * components
                                                  : background)[component];
  }

  // For a slope_axis of -1 the value, and else its derivative along that axis.
  KOKKOS_FORCEINLINE_FUNCTION S sample(const Cell& cell, int component, int slope_axis = -1) const {
    if constexpr (std::is_integral_v<S>) {
      return at(cell.slots[0], component);
    } else {
      if (cell.corners == 0) return NAN;
      if (cell.corners == 1) return slope_axis < 0 ? at(cell.slots[0], component) : 0;
      S corners[8];
      for (int corner = 0; corner < 8; ++corner) corners[corner] = at(cell.slots[corner], component);
      return canonical(blend<3>(corners, cell.fractions, slope_axis));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3 gradient(const Cell& cell, const S* cotangent) const {
    Components<Vec3> result;
    for (int axis = 0; axis < 3; ++axis) {
      S sum = 0;
      for (int component = 0; component < components; ++component)
        sum += cotangent[component] * sample(cell, component, axis);
      result.values[axis] = canonical(static_cast<float>(sum));
    }
    return result.whole();
  }
};

// matrix * (v - before) + after, in double. A null shift is 0.
KOKKOS_FORCEINLINE_FUNCTION Vec3 apply_map(const double* matrix, const double* before, const double* after, Vec3 v) {
  const Components in(v);
  Components<Vec3> out;
  for (int row = 0; row < 3; ++row) {
    double sum = after != nullptr ? after[row] : 0;
    for (int k = 0; k < 3; ++k) sum += matrix[3 * row + k] * (in.values[k] - (before != nullptr ? before[k] : 0));
    out.values[row] = static_cast<float>(sum);
  }
  return out.whole();
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
