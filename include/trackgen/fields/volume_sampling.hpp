#pragma once

// Finding and blending the voxels of a NanoVDB index grid.

#include <trackgen/compat/nanovdb.hpp>
#include <trackgen/core/components.hpp>
#include <trackgen/fields/filter.hpp>

namespace trackgen::detail {

// An Index grid has the same nodes, and differs only in how a leaf numbers its voxels.
using IndexGrid = nanovdb::NanoGrid<nanovdb::ValueOnIndex>;
using IndexLeaf = nanovdb::NanoLeaf<nanovdb::ValueOnIndex>;

struct GridRef {
  const IndexGrid* grid = nullptr;
  bool whole_leaves = false;
};

inline namespace TRACKGEN_ISA {

// The 8 x 8 x 8 voxels around one: a leaf, or a part of a tile, which has one slot or none.
struct Brick {
  const IndexLeaf* leaf = nullptr;
  std::uint64_t tile = 0;

  KOKKOS_FORCEINLINE_FUNCTION static Brick around(GridRef ref, nanovdb::Coord voxel) {
    if (ref.grid == nullptr) return {};
    // Without an early exit, which would be mispredicted.
    const auto* root = ref.grid->tree().root().data();
    const auto key = root->CoordToKey(voxel);
    std::uint32_t found = 0;
    for (std::uint32_t k = 0; k < root->mTableSize; ++k) found += root->tile(k)->key == key ? k + 1 : 0;
    if (found == 0) return {};
    const auto* entry = root->tile(found - 1);
    if (!entry->isChild()) return {nullptr, entry->value};
    const auto* upper = root->getChild(entry);
    const std::uint32_t in_upper = upper->CoordToOffset(voxel);
    if (!upper->childMask().isOn(in_upper)) return {nullptr, upper->data()->getValue(in_upper)};
    const auto* lower = upper->data()->getChild(in_upper);
    const std::uint32_t in_lower = lower->CoordToOffset(voxel);
    if (!lower->childMask().isOn(in_lower)) return {nullptr, lower->data()->getValue(in_lower)};
    return {lower->data()->getChild(in_lower)};
  }

  // NanoVDB counts from 1, and keeps 0 for none.
  KOKKOS_FORCEINLINE_FUNCTION int slot(GridRef ref, nanovdb::Coord voxel) const {
    if (leaf == nullptr) return ref.whole_leaves ? -1 : static_cast<int>(tile) - 1;
    const std::uint32_t n = IndexLeaf::CoordToOffset(voxel);
    return static_cast<int>(ref.whole_leaves ? leaf->data()->mOffset + n : leaf->data()->getValue(n)) - 1;
  }
};

// The voxels that a point reads. With a closest filter, or beyond the range of int32, there is one.
struct Cell {
  int corners = 1;  // 0 if the point is not finite
  int slots[8];
  float fractions[3];

  Cell() = default;

  KOKKOS_FORCEINLINE_FUNCTION Cell(GridRef ref, Vec3 point, Filter filter) {
    const Components p(point);
    slots[0] = -1;
    if (!(is_finite(point.x) && is_finite(point.y) && is_finite(point.z))) corners = 0;
    if (corners == 0 || min(min(point.x, point.y), point.z) < -0x1p31F || max(max(point.x, point.y), point.z) >= 0x1p31F)
      return;
    nanovdb::Coord low;
    for (int axis = 0; axis < 3; ++axis) {
      const float whole = filter == Filter::linear ? floor(p.values[axis]) : ::roundf(p.values[axis]);
      low[axis] = static_cast<int>(whole);
      fractions[axis] = p.values[axis] - whole;
    }
    Brick bricks[8];
    bricks[0] = Brick::around(ref, low);
    slots[0] = bricks[0].slot(ref, low);
    if (filter == Filter::closest) return;
    corners = 8;
    const int crossed = ((low[0] & 7) == 7 ? 1 : 0) | ((low[1] & 7) == 7 ? 2 : 0) | ((low[2] & 7) == 7 ? 4 : 0);
    const auto voxel = [&](int corner) TRACKGEN_INLINE_LAMBDA { return low.offsetBy(corner & 1, corner >> 1 & 1, corner >> 2); };
    // Each set of the crossed axes leads to another brick.
    for (int axes = crossed; axes != 0; axes = (axes - 1) & crossed) bricks[axes] = Brick::around(ref, voxel(axes));
    for (int corner = 1; corner < 8; ++corner) slots[corner] = bricks[corner & crossed].slot(ref, voxel(corner));
  }

  KOKKOS_FORCEINLINE_FUNCTION float weight(int corner) const {
    float product = 1;
    for (int axis = 0; axis < 3 && corners > 1; ++axis)
      product *= (corner >> axis & 1) != 0 ? fractions[axis] : 1 - fractions[axis];
    return product;
  }
};

// Values of `components` scalars, one for each slot.
template <class S>
struct VoxelData {
  const S* values;
  std::size_t size;  // a slot beyond this reads the background
  int components;
  S background[4];

  KOKKOS_FORCEINLINE_FUNCTION S at(int slot, int component) const {
    return static_cast<std::size_t>(slot) < size ? values[static_cast<std::size_t>(slot) * components + component]
                                                 : background[component];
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
