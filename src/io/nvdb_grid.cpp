#include "nvdb_grid.hpp"

#include <nanovdb/NanoVDB.h>
#include <nanovdb/tools/GridChecksum.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <set>

namespace trackgen::detail {
namespace {

using nanovdb::GridType;
using IndexGrid = nanovdb::NanoGrid<nanovdb::ValueOnIndex>;
using IndexLeaf = nanovdb::NanoLeaf<nanovdb::ValueOnIndex>;

// NanoVDB had these types until OpenVDB 13. Each leaf is that of the plain type, followed by a mask for its user.
constexpr auto index_mask = static_cast<GridType>(21);
constexpr auto on_index_mask = static_cast<GridType>(22);
constexpr std::size_t masked_leaf_bytes = sizeof(IndexLeaf) + sizeof(nanovdb::Mask<3>);

void require(bool holds, const char* otherwise) {
  if (!holds) throw BadNvdb(std::string("is damaged: ") + otherwise);
}

std::string text_in(const char (&field)[256]) { return {field, std::find(field, field + 255, '\0')}; }

class Bytes {
 public:
  explicit Bytes(const std::vector<GridBlock>& blocks)
      : first_(reinterpret_cast<const char*>(blocks.data())), size_(blocks.size() * sizeof(GridBlock)) {}

  // `count` objects at `offset` bytes from `base`, which are known to lie inside.
  template <class T>
  const T& at(const void* base, std::int64_t offset, std::uint64_t count = 1) const {
    const std::uint64_t start = offset_of(base) + static_cast<std::uint64_t>(offset);
    require(start % alignof(T) == 0 && start <= size_ && count <= (size_ - start) / sizeof(T),
            "an offset leads out of the grid");
    return *reinterpret_cast<const T*>(first_ + start);
  }

  std::uint64_t offset_of(const void* inside) const { return static_cast<const char*>(inside) - first_; }

 private:
  const char* first_;
  std::uint64_t size_;
};

// Goes down from the root, and requires that each level's nodes lie in a row, after those of the level above.
template <class Build>
class TreeWalk {
 public:
  using Leaf = nanovdb::NanoLeaf<Build>;

  std::vector<std::pair<const Leaf*, nanovdb::Coord>> leaves;  // in the file's order
  std::uint64_t greatest_tile = 0;                             // of an index grid
  std::uint64_t end = 0;

  TreeWalk(const Bytes& bytes, const nanovdb::TreeData& tree, std::size_t leaf_bytes = sizeof(Leaf))
      : bytes_(bytes), tree_(tree), leaf_bytes_(leaf_bytes) {
    using Root = typename nanovdb::NanoRoot<Build>::DataType;
    const auto& root = bytes.at<Root>(&tree, tree.mNodeOffset[3]);
    require(bytes.offset_of(&root) >= bytes.offset_of(&tree + 1), "its nodes overlap");
    const auto* tiles = &bytes.at<typename Root::Tile>(&root + 1, 0, root.mTableSize);
    end = bytes.offset_of(tiles + root.mTableSize);
    std::vector<std::pair<const nanovdb::NanoUpper<Build>*, nanovdb::Coord>> upper;
    std::set<typename Root::KeyT> keys;
    for (std::uint32_t k = 0; k < root.mTableSize; ++k) {
      require(keys.insert(tiles[k].key).second, "its root has a tile twice");
      if (tiles[k].isChild()) {
        upper.emplace_back(&bytes.at<nanovdb::NanoUpper<Build>>(&root, tiles[k].child), tiles[k].origin());
      } else {
        note_tile(tiles[k].value);
      }
    }
    leaves = children_of(children_of(in_a_row(upper)));
  }

 private:
  template <class Value>
  void note_tile([[maybe_unused]] const Value& value) {
    if constexpr (nanovdb::BuildTraits<Build>::is_index) greatest_tile = std::max(greatest_tile, value);
  }

  template <class Node>
  auto in_a_row(std::vector<std::pair<const Node*, nanovdb::Coord>> nodes) {
    require(nodes.size() == tree_.mNodeCount[Node::LEVEL], "its tree does not have its stated number of nodes");
    std::sort(nodes.begin(), nodes.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    require(nodes.empty() || nodes[0].first == &bytes_.at<Node>(&tree_, tree_.mNodeOffset[Node::LEVEL]),
            "its tree does not start at its first node");
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      const std::uint64_t start = bytes_.offset_of(nodes[k].first);
      require(k == 0 || !Node::FIXED_SIZE ? start >= end : start == end, "its nodes overlap");
      const std::size_t size = Node::LEVEL == 0 ? leaf_bytes_ : sizeof(Node);
      bytes_.at<char>(nodes[k].first, 0, size);
      end = start + size;
    }
    return nodes;
  }

  template <class Node>
  auto children_of(const std::vector<std::pair<const Node*, nanovdb::Coord>>& nodes) {
    using Child = typename Node::ChildNodeType;
    std::vector<std::pair<const Child*, nanovdb::Coord>> children;
    for (const auto& [node, origin] : nodes) {
      for (std::uint32_t n = 0; n < Node::SIZE; ++n) {
        const auto& entry = node->data()->mTable[n];
        if (node->childMask().isOn(n)) {
          children.emplace_back(&bytes_.at<Child>(node, entry.child),
                                origin + (Node::OffsetToLocalCoord(n) << Child::TOTAL));
        } else {
          note_tile(entry.value);
        }
      }
    }
    return in_a_row(std::move(children));
  }

  const Bytes& bytes_;
  const nanovdb::TreeData& tree_;
  std::size_t leaf_bytes_;
};

Transform checked_transform(const nanovdb::Map& map) {
  Transform transform;
  std::copy_n(map.mMatD, 9, transform.matrix.begin());
  std::copy_n(map.mVecD, 3, transform.translation.begin());
  try {
    checked_inverse("is damaged", transform);
  } catch (const std::invalid_argument& error) {
    throw BadNvdb(error.what());
  }
  return transform;
}

// Earlier versions summed in another way.
void verify_checksum(const nanovdb::GridData& grid) {
  require(grid.mChecksum.isEmpty() || grid.mVersion <= nanovdb::Version(32, 6, 0) ||
              nanovdb::tools::validateChecksum(&grid, nanovdb::CheckMode::Full),
          "its checksum is wrong");
}

// NanoVDB's channels have the background first. Other blind data is left out.
std::vector<HostChannel> read_channels(const Bytes& bytes, const nanovdb::GridData& grid) {
  std::vector<HostChannel> channels;
  if (grid.mBlindMetadataCount == 0) return channels;
  const auto* all = &bytes.at<nanovdb::GridBlindMetaData>(&grid, grid.mBlindMetadataOffset, grid.mBlindMetadataCount);
  std::uint64_t total = 0;
  for (const auto* meta = all; meta != all + grid.mBlindMetadataCount; ++meta) {
    const std::uint64_t skipped = meta->mValueCount - (grid.mData1 - 1);
    if (skipped > 1 || meta->mValueSize == 0 || meta->mDataClass == nanovdb::GridBlindDataClass::GridName) continue;
    const std::uint64_t size = meta->mValueCount * meta->mValueSize;
    const auto* first = &bytes.at<unsigned char>(meta, meta->mDataOffset, size);
    require((total += size) <= grid.mGridSize, "its channels overlap");
    channels.push_back({text_in(meta->mName),
                        static_cast<std::uint32_t>(meta->mDataType),
                        meta->mValueSize,
                        {first + skipped * meta->mValueSize, first + size}});
  }
  return channels;
}

// Closes up the leaves of a grid that a TreeWalk has passed, and returns where they then end.
std::uint64_t drop_leaf_masks(IndexGrid& grid) {
  auto& tree = grid.tree();
  char* const first = reinterpret_cast<char*>(&tree) + tree.mNodeOffset[0];
  for (std::uint32_t k = 0; k < tree.nodeCount(1); ++k) {
    auto& lower = *tree.getFirstLower()[k].data();
    for (auto n = lower.mChildMask.beginOn(); n; ++n) {
      const std::int64_t rank = nanovdb::util::PtrDiff(lower.getChild(*n), first) / std::int64_t{masked_leaf_bytes};
      lower.mTable[*n].child = nanovdb::util::PtrDiff(first + rank * sizeof(IndexLeaf), &lower);
    }
  }
  for (std::size_t k = 0; k < tree.nodeCount(0); ++k)
    std::memmove(first + k * sizeof(IndexLeaf), first + k * masked_leaf_bytes, sizeof(IndexLeaf));
  return nanovdb::util::PtrDiff(first, &grid) + tree.nodeCount(0) * sizeof(IndexLeaf);
}

// The grid is used as it is, so that the file's slots hold.
NvdbData unpack_index_grid(std::vector<GridBlock> blocks) {
  const Bytes bytes(blocks);
  auto& grid = *reinterpret_cast<IndexGrid*>(blocks.data());
  if (grid.mVersion < nanovdb::Version(32, 5, 0)) throw BadNvdb("has an index grid from before NanoVDB 32.5");
  const bool whole_leaves = grid.mGridType == GridType::Index || grid.mGridType == index_mask;
  const bool has_masks = grid.mGridType == index_mask || grid.mGridType == on_index_mask;
  const TreeWalk<nanovdb::ValueOnIndex> walk(bytes, grid.tree(), has_masks ? masked_leaf_bytes : sizeof(IndexLeaf));
  verify_checksum(grid);
  const std::uint64_t values = grid.mData1;
  // A node of 8 bytes for each entry can have a slot for each, and a leaf of 96 bytes 516.
  require(values >= 1 && values <= 6 * grid.mGridSize && walk.greatest_tile < values, "its count of values is wrong");
  if (values > INT_MAX) throw BadNvdb("has 2^31 slots or more, and the limit is below that");
  for (const auto& [leaf, origin] : walk.leaves) {
    const auto* data = leaf->data();
    std::uint64_t slots = 0;
    for (unsigned word = 0; word < 8; ++word) {
      require(whole_leaves || word == 0 || (data->mPrefixSum >> (9 * (word - 1)) & 511U) == slots,
              "a leaf's counts are wrong");
      slots += whole_leaves ? 64 : nanovdb::util::countOn(data->mValueMask.words()[word]);
    }
    require(slots == 0 || (data->mOffset >= 1 && data->mOffset < values && slots <= values - data->mOffset),
            "a leaf's slots are out of range");
    require(leaf->origin() == origin, "a leaf is out of place");
  }

  NvdbData result{
      text_in(grid.mGridName), {{}, whole_leaves ? GridKind::index : GridKind::on_index}, read_channels(bytes, grid)};
  const std::array<double, 9> inverse = checked_inverse("", checked_transform(grid.mMap));
  std::copy(inverse.begin(), inverse.end(), grid.mMap.mInvMatD);
  grid.mChecksum.disable();
  grid.setLongGridNameOn(false);
  grid.mGridIndex = 0;
  grid.mGridCount = 1;
  grid.mBlindMetadataCount = 0;
  grid.mGridType = whole_leaves ? GridType::Index : GridType::OnIndex;
  const std::uint64_t end = has_masks && !walk.leaves.empty() ? drop_leaf_masks(grid) : walk.end;
  grid.mGridSize = end;
  grid.mBlindMetadataOffset = static_cast<std::int64_t>(end);
  blocks.resize(end / sizeof(GridBlock));
  result.grid.blocks = std::move(blocks);
  return result;
}

// Becomes an Index grid with the file's order of leaves, and a channel of its values.
template <class Build>
NvdbData unpack_value_grid(const std::vector<GridBlock>& blocks) {
  const Bytes bytes(blocks);
  const auto& source = *reinterpret_cast<const nanovdb::NanoGrid<Build>*>(blocks.data());
  const TreeWalk<Build> walk(bytes, source.tree());
  verify_checksum(source);
  std::vector<Voxel> origins;
  for (const auto& leaf : walk.leaves) origins.push_back({leaf.second[0], leaf.second[1], leaf.second[2]});
  NvdbData result{text_in(source.mGridName),
                  build_grid("reading a value grid", origins, checked_transform(source.mMap), GridKind::value),
                  {}};

  auto& grid = *reinterpret_cast<IndexGrid*>(result.grid.blocks.data());
  require(grid.tree().nodeCount(0) == walk.leaves.size(), "it has a leaf twice");
  grid.mWorldBBox = source.mWorldBBox;
  grid.tree().root().data()->mBBox = source.tree().root().bbox();
  grid.tree().mVoxelCount = source.tree().mVoxelCount;
  for (std::size_t k = 0; k < walk.leaves.size(); ++k) {
    auto* leaf =
        const_cast<nanovdb::NanoLeaf<nanovdb::ValueOnIndex>*>(grid.tree().root().probeLeaf(walk.leaves[k].second));
    leaf->data()->mOffset = 1 + 512 * k;
    leaf->data()->mValueMask = walk.leaves[k].first->valueMask();
  }
  if constexpr (!nanovdb::BuildTraits<Build>::is_special) {
    HostChannel& values = result.channels.emplace_back(
        HostChannel{"values", static_cast<std::uint32_t>(source.mGridType), sizeof(Build), {}});
    for (const auto& leaf : walk.leaves) {
      const auto* first = reinterpret_cast<const unsigned char*>(leaf.first->data()->mValues);
      values.bytes.insert(values.bytes.end(), first, first + 512 * sizeof(Build));
    }
  }
  return result;
}

}  // namespace

std::string grid_type_name(std::uint32_t type) {
  char name[64];
  return type < static_cast<std::uint32_t>(GridType::End) ? nanovdb::toStr(name, static_cast<GridType>(type))
                                                          : "number " + std::to_string(type);
}

NvdbData unpack_grid(std::vector<GridBlock> blocks) {
  const Bytes bytes(blocks);
  const auto& grid = bytes.at<nanovdb::GridData>(blocks.data(), 0);
  bytes.at<nanovdb::TreeData>(&grid + 1, 0);
  require((grid.mMagic == NANOVDB_MAGIC_NUMB || grid.mMagic == NANOVDB_MAGIC_GRID) && grid.mVersion.isCompatible() &&
              grid.mGridSize == blocks.size() * sizeof(GridBlock) && grid.mGridIndex < grid.mGridCount &&
              grid.mGridClass < nanovdb::GridClass::End,
          "the grid's header is wrong");
  if (grid.mGridType == index_mask || grid.mGridType == on_index_mask) return unpack_index_grid(std::move(blocks));
  switch (grid.mGridType) {
    case GridType::Index:
    case GridType::OnIndex: return unpack_index_grid(std::move(blocks));
    case GridType::Float: return unpack_value_grid<float>(blocks);
    case GridType::Double: return unpack_value_grid<double>(blocks);
    case GridType::Int16: return unpack_value_grid<std::int16_t>(blocks);
    case GridType::Int32: return unpack_value_grid<std::int32_t>(blocks);
    case GridType::UInt32: return unpack_value_grid<std::uint32_t>(blocks);
    case GridType::Int64: return unpack_value_grid<std::int64_t>(blocks);
    case GridType::Vec3f: return unpack_value_grid<nanovdb::Vec3f>(blocks);
    case GridType::Vec3d: return unpack_value_grid<nanovdb::Vec3d>(blocks);
    case GridType::Vec4f: return unpack_value_grid<nanovdb::Vec4f>(blocks);
    case GridType::Vec4d: return unpack_value_grid<nanovdb::Vec4d>(blocks);
    case GridType::Mask: return unpack_value_grid<nanovdb::ValueMask>(blocks);
    case GridType::Boolean: return unpack_value_grid<bool>(blocks);
    case GridType::Fp4: return unpack_value_grid<nanovdb::Fp4>(blocks);
    case GridType::Fp8: return unpack_value_grid<nanovdb::Fp8>(blocks);
    case GridType::Fp16: return unpack_value_grid<nanovdb::Fp16>(blocks);
    case GridType::FpN: return unpack_value_grid<nanovdb::FpN>(blocks);
    default:
      throw BadNvdb("has a grid of the type " + grid_type_name(static_cast<std::uint32_t>(grid.mGridType)) +
                    ", which trackgen does not read");
  }
}

}  // namespace trackgen::detail
