#pragma once

// Linear samples of an OnIndex grid with one float for each voxel, on a CPU. Cell is the plain form of the same.
//
// Each step runs for a block of points before the next does, so that their cache misses overlap. No step has a branch
// that is hard to predict: the points are sorted into lists by the leaves that they touch, and rare ones go to Cell.

#include <trackgen/detail/fields/volume_sampling.hpp>

#include <climits>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

template <class P>
class VolumeBlocks {
 public:
  static constexpr int block = 64;

  // The data must not be empty.
  VolumeBlocks(GridRef grid, const VoxelData<float>& data) : grid_(grid), data_(data) {}

  void sample(const Vec3* points, float* out) {
    locate(points);
    const int squares = add_upper_squares();
    const int narrow = find_leaves(squares);
    for (int k = 0; k < squares - narrow; ++k) find_further_leaves(wide_[k]);
    for (int k = 0; k < narrow; ++k) rank_columns<false>(narrow_[k]);
    for (int k = 0; k < squares - narrow; ++k) rank_columns<true>(wide_[k]);
    choose_slots(squares);
    for (int first = 0; first < block; first += width) blend_pack(first, out);
    for (std::uint64_t rare = rare_; rare != 0; rare &= rare - 1)
      out[lowest_set_bit(rare)] = data_.sample(Cell(grid_, points[lowest_set_bit(rare)], Filter::linear), 0);
  }

 private:
  static constexpr int width = Lanes<P>::count;
  // A square is a point's four voxels at one z, each the foot of a column of two. A point at the top of its leaf has a
  // second square, in the leaf above.
  static constexpr int most_squares = 2 * block;

  struct Parent {
    const IndexLower* lower = nullptr;
    int x = INT_MAX, y = 0, z = 0;  // in units of its side
    bool is_tile_with_slot = false;
  };

  nanovdb::Coord low(int square) const { return {lows_[0][square], lows_[1][square], lows_[2][square]}; }
  void mark_rare(int square) { rare_ |= std::uint64_t{1} << (square < block ? square : point_of_[square - block]); }

  void locate(const Vec3* points) {
    rare_ = 0;
    for (int first = 0; first < block; first += width) {
      for (int k = 0; k < 3 * width; k += 16) prefetch(points + first, 2 * sizeof(Vec3) * block + k * sizeof(float));
      for (int axis = 0; axis < 3; ++axis) {
        const P given = Lanes<P>::make(
            [&](int lane) TRACKGEN_INLINE_LAMBDA { return Components(points[first + lane]).values[axis]; });
        const P near = clamp(finite_or_zero(given), -0x1p30F, 0x1p30F);
        rare_ |= std::uint64_t{lane_bits(!(near == given))} << first;
        const P whole = floor(near);
        store(Span<float>(fractions_[axis], block), first, near - whole);
        store_truncated(Span<int>(lows_[axis], block), first, whole);
      }
    }
  }

  // Returns the number of all squares.
  int add_upper_squares() {
    int added = 0;
    for (int i = 0; i < block; ++i) {
      point_of_[added] = i;
      added += (lows_[2][i] & 7) == 7 ? 1 : 0;
    }
    for (int k = 0; k < added; ++k) {
      for (int axis = 0; axis < 3; ++axis) lows_[axis][block + k] = lows_[axis][point_of_[k]] + axis / 2;
    }
    return block + added;
  }

  // Remembers what is at some neighbouring places, which spares the walk from the root.
  const Parent& parent_of(nanovdb::Coord voxel) {
    const int x = voxel[0] >> 7;
    const int y = voxel[1] >> 7;
    const int z = voxel[2] >> 7;
    Parent& known = parents_[(x & 7) | (y & 7) << 3 | (z & 1) << 6];
    if (((known.x ^ x) | (known.y ^ y) | (known.z ^ z)) != 0) {
      const Brick above = Brick::above(grid_, voxel);
      known = {above.lower, x, y, z, above.tile != 0};
    }
    return known;
  }

  const IndexLeaf* leaf_in(const IndexLower& parent, std::uint32_t n, int square) {
    const std::int64_t is_child = parent.childMask().isOn(n) ? 1 : 0;
    const std::int64_t entry = parent.data()->mTable[n].child;
    if ((entry & (is_child - 1)) != 0) mark_rare(square);  // a tile with a slot
    const void* const choices[] = {no_voxels, reinterpret_cast<const char*>(&parent) + (entry & -is_child)};
    prefetch(choices[is_child], 16);
    prefetch(choices[is_child], 80);
    return static_cast<const IndexLeaf*>(choices[is_child]);
  }

  // Finds each square's first leaf, and returns how many are narrow, which is to say within that leaf.
  int find_leaves(int squares) {
    int narrow = 0;
    for (int square = 0; square < squares; ++square) {
      const nanovdb::Coord voxel = low(square);
      const Parent& parent = parent_of(voxel);
      // At a node's end, adding 1 carries into the next bit.
      const int carries = (voxel[0] ^ (voxel[0] + 1)) | (voxel[1] ^ (voxel[1] + 1));
      narrow_[narrow] = wide_[square - narrow] = square;
      if (parent.lower == nullptr || (carries & 128) != 0) {
        if (parent.is_tile_with_slot || (carries & 128) != 0) mark_rare(square);
        leaves_[square][0] = reinterpret_cast<const IndexLeaf*>(no_voxels);
        ++narrow;
        continue;
      }
      square_parents_[square] = parent.lower;
      leaves_[square][0] = leaf_in(*parent.lower, IndexLower::CoordToOffset(voxel), square);
      narrow += ~carries >> 3 & 1;
    }
    return narrow;
  }

  void find_further_leaves(int square) {
    const nanovdb::Coord voxel = low(square);
    for (int column = 1; column < 4; ++column) {
      const std::uint32_t n = IndexLower::CoordToOffset(voxel.offsetBy(column & 1, column >> 1, 0));
      leaves_[square][column] = leaf_in(*square_parents_[square], n, square);
    }
  }

  template <bool Wide>
  void rank_columns(int square) {
    const nanovdb::Coord voxel = low(square);
    const IndexLeaf* const first = leaves_[square][0];
    // Apart from the stores, so that the compiler sees what the columns share.
    const auto rank = [&](int x, int y) TRACKGEN_INLINE_LAMBDA {
      const std::uint32_t word = (voxel[0] + x) & 7;
      const std::uint32_t bit = ((voxel[1] + y) & 7) << 3 | (voxel[2] & 7);
      return LeafRank(Wide ? *leaves_[square][x + 2 * y] : *first, word << 6U | bit);
    };
    const LeafRank ranks[] = {rank(0, 0), rank(1, 0), rank(0, 1), rank(1, 1)};
    for (int column = 0; column < 4; ++column) {
      ranks_[column][square] = ranks[column].slot;
      on_[column][square] = ranks[column].on;
      prefetch(data_.values, ranks[column].slot * sizeof(float));
    }
  }

  // A missing voxel reads slot 0, and is then replaced.
  void choose_slots(int squares) {
    const auto choose = [&](int corner, int i, std::uint32_t slot, std::uint32_t on) TRACKGEN_INLINE_LAMBDA {
      slots_[corner][i] = slot & (0 - (on & 1U));
      present_[corner][i] = static_cast<float>(static_cast<int>(on & 1U));
    };
    for (int column = 0; column < 4; ++column) {
      for (int i = 0; i < block; ++i) {
        choose(column, i, ranks_[column][i], on_[column][i]);
        choose(column + 4, i, ranks_[column][i] + (on_[column][i] & 1U), on_[column][i] >> 1U);
      }
    }
    for (int square = block; square < squares; ++square) {
      for (int column = 0; column < 4; ++column)
        choose(column + 4, point_of_[square - block], ranks_[column][square], on_[column][square]);
    }
  }

  void blend_pack(int first, float* out) const {
    P corners[8];
    for (int corner = 0; corner < 8; ++corner) {
      const P values =
          Lanes<P>::make([&](int lane) TRACKGEN_INLINE_LAMBDA { return data_.values[slots_[corner][first + lane]]; });
      corners[corner] = select(Lanes<P>::load(present_[corner] + first) > 0.0F, values, P(data_.background[0]));
    }
    const P fractions[] = {Lanes<P>::load(fractions_[0] + first), Lanes<P>::load(fractions_[1] + first),
                           Lanes<P>::load(fractions_[2] + first)};
    store(Span<float>(out, block), first, canonical(blend<3>(corners, fractions)));
  }

  // Stands in for a missing leaf.
  alignas(IndexLeaf) static constexpr unsigned char no_voxels[sizeof(IndexLeaf)] = {};

  GridRef grid_;
  VoxelData<float> data_;
  Parent parents_[128];
  // For each point of the block.
  std::uint64_t rare_;
  float fractions_[3][block];
  std::uint32_t slots_[8][block];
  float present_[8][block];
  // For each square.
  int point_of_[block];  // of the upper ones
  int lows_[3][most_squares];
  const IndexLower* square_parents_[most_squares];
  const IndexLeaf* leaves_[most_squares][4];
  std::uint32_t ranks_[4][most_squares];
  std::uint32_t on_[4][most_squares];
  int narrow_[most_squares];
  int wide_[most_squares];
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
