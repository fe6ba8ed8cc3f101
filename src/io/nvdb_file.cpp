// NanoVDB's own reader allocates whatever sizes a file states, so the container is checked here.

#include <trackgen/detail/core/region.hpp>
#include <trackgen/detail/core/text.hpp>

#include "io/pending_file.hpp"
#include "nvdb_grid.hpp"

#include <nanovdb/io/IO.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace trackgen::detail {
namespace {

using nanovdb::io::Codec;
using nanovdb::io::FileHeader;
using nanovdb::io::FileMetaData;

class Input {
 public:
  explicit Input(const std::string& path) : file_(path, std::ios::binary) {
    if (!file_) throw BadNvdb(std::string("cannot be read: ") + std::strerror(errno));
    left_ = std::filesystem::file_size(path);
  }

  std::uint64_t left() const { return left_; }

  void require(std::uint64_t bytes) const {
    if (bytes > left_)
      throw BadNvdb("is truncated or damaged: it lacks " + std::to_string(bytes - left_) + " bytes or more");
  }

  // A null destination skips them.
  void read(void* to, std::uint64_t bytes) {
    require(bytes);
    left_ -= bytes;
    const auto count = static_cast<std::streamsize>(bytes);
    if (!(to != nullptr ? file_.read(static_cast<char*>(to), count) : file_.seekg(count, std::ios::cur)))
      throw BadNvdb(std::string("cannot be read: ") + std::strerror(errno));
  }

  template <class T>
  T read() {
    T value{};
    read(&value, sizeof value);
    return value;
  }

 private:
  std::ifstream file_;
  std::uint64_t left_ = 0;
};

FileHeader read_header(Input& input) {
  if (input.left() < sizeof(FileHeader)) throw BadNvdb("is truncated, or not a NanoVDB file");
  const auto header = input.read<FileHeader>();
  const nanovdb::MagicType magic = nanovdb::toMagic(header.magic);
  if (magic == nanovdb::MagicType::OpenVDB)
    throw BadNvdb("is an OpenVDB file; nanovdb_convert makes a NanoVDB one of it");
  if (magic == nanovdb::MagicType::NanoGrid) throw BadNvdb("is a raw NanoVDB grid, without a file's header");
  if (!header.isValid()) throw BadNvdb("is not a NanoVDB file");
  if (!header.version.isCompatible())
    throw BadNvdb("has the NanoVDB format " + std::to_string(header.version.getMajor()) + ", and trackgen reads 32");
  if (header.codec == Codec::BLOSC) throw BadNvdb("is compressed with Blosc; save it with zip, or uncompressed");
  if (header.codec != Codec::NONE && header.codec != Codec::ZIP) throw BadNvdb("is damaged: its codec is unknown");
  return header;
}

// Grows with what the stream really gives.
std::vector<GridBlock> unzip(const std::vector<unsigned char>& packed, std::uint64_t size) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ender(&stream, inflateEnd);
  constexpr std::uint64_t step = 1 << 20;
  std::vector<GridBlock> blocks;
  int status = Z_OK;
  while (status == Z_OK && stream.total_out <= size) {
    blocks.resize((stream.total_out + step) / sizeof(GridBlock) + 1);
    stream.next_in = const_cast<unsigned char*>(packed.data()) + stream.total_in;
    stream.avail_in = std::min<std::uint64_t>(packed.size() - stream.total_in, step);
    stream.next_out = reinterpret_cast<unsigned char*>(blocks.data()) + stream.total_out;
    stream.avail_out = step;
    status = inflate(&stream, Z_NO_FLUSH);
  }
  if (status != Z_STREAM_END || stream.total_out != size) throw BadNvdb("is damaged: its grid does not unzip");
  blocks.resize(size / sizeof(GridBlock));
  return blocks;
}

std::vector<GridBlock> read_grid(Input& input, const FileMetaData& meta, Codec codec) {
  if (meta.gridSize % sizeof(GridBlock) != 0) throw BadNvdb("is damaged: its grid's size is wrong");
  if (meta.gridSize > max_grid_bytes)
    throw BadNvdb("states a grid of " + std::to_string(meta.gridSize >> 30U) + " GiB, and the limit is 16");
  const std::uint64_t stored = codec == Codec::ZIP ? input.read<std::uint64_t>() : meta.gridSize;
  input.require(stored);
  if (codec == Codec::ZIP) {
    std::vector<unsigned char> packed(stored);
    input.read(packed.data(), stored);
    return unzip(packed, meta.gridSize);
  }
  std::vector<GridBlock> blocks(stored / sizeof(GridBlock));
  input.read(blocks.data(), stored);
  return blocks;
}

// A file is a run of segments, each with a header, its grids' descriptions, and then their bytes.
NvdbData find_grid(Input& input, const std::string& wanted) {
  std::vector<std::string> seen;
  do {
    const FileHeader header = read_header(input);
    std::vector<std::pair<FileMetaData, std::string>> grids;
    for (int k = 0; k < header.gridCount; ++k) {
      const auto meta = input.read<FileMetaData>();
      if (meta.nameSize > 1 << 16) throw BadNvdb("is damaged: a grid's name is over 64 KiB long");
      std::string name(meta.nameSize, '\0');
      input.read(name.data(), name.size());
      grids.emplace_back(meta, name.substr(0, name.find('\0')));
    }
    for (const auto& [meta, name] : grids) {
      if (wanted.empty() || name == wanted) return unpack_grid(read_grid(input, meta, header.codec));
      if (seen.size() < 20) seen.push_back(quote(name.substr(0, 80)));
      // Writers disagree on whether fileSize counts a zip stream's own size field.
      input.read(nullptr, header.codec == Codec::ZIP ? input.read<std::uint64_t>() : meta.fileSize);
    }
  } while (input.left() > 0);
  throw BadNvdb(seen.empty() ? "has no grid" : "has no grid named " + quote(wanted) + ", but " + join(seen));
}

}  // namespace

NvdbData read_nvdb(const std::string& path, const std::string& name) {
  const Region region("trackgen::VolumeFile");
  try {
    std::error_code error;
    if (std::filesystem::exists(path, error) && !std::filesystem::is_regular_file(path, error))
      throw BadNvdb("is not a regular file");
    Input input(path);
    return find_grid(input, name);
  } catch (const BadNvdb& error) {
    throw std::invalid_argument(path + ' ' + error.what());
  }
}

void write_nvdb(const std::string& path, const NvdbData& data, Compression compression) {
  const Region region("trackgen::VolumeFile::write");
  using nanovdb::GridBlindMetaData;
  PendingFile pending(path, Replace::anything);
  const std::uint64_t tree_end = data.grid.blocks.size() * sizeof(GridBlock);
  // As in NanoVDB's own channels, a first value stands for the background.
  const auto padded = [](const HostChannel& channel) {
    return nanovdb::math::AlignUp<32>(channel.value_bytes + channel.bytes.size());
  };
  std::uint64_t size = tree_end;
  for (const HostChannel& channel : data.channels) size += sizeof(GridBlindMetaData) + padded(channel);
  auto buffer = nanovdb::HostBuffer::create(size);
  auto* const first = static_cast<unsigned char*>(buffer.data());
  std::memcpy(first, data.grid.blocks.data(), tree_end);
  std::memset(first + tree_end, 0, size - tree_end);

  auto& grid = *reinterpret_cast<nanovdb::GridData*>(first);
  std::memset(grid.mGridName, 0, sizeof grid.mGridName);
  data.name.copy(grid.mGridName, sizeof grid.mGridName - 1);
  grid.mGridSize = size;
  grid.mBlindMetadataOffset = static_cast<std::int64_t>(tree_end);
  grid.mBlindMetadataCount = data.channels.size();
  auto* meta = reinterpret_cast<GridBlindMetaData*>(first + tree_end);
  auto* values = reinterpret_cast<unsigned char*>(meta + data.channels.size());
  for (const HostChannel& channel : data.channels) {
    new (meta)
        GridBlindMetaData(0, grid.mData1, channel.value_bytes, nanovdb::GridBlindDataSemantic::Unknown,
                          nanovdb::GridBlindDataClass::ChannelArray, static_cast<nanovdb::GridType>(channel.type));
    meta->setName(channel.name.c_str());
    (meta++)->setBlindData(values);
    std::copy(channel.bytes.begin(), channel.bytes.end(), values + channel.value_bytes);
    values += padded(channel);
  }
  nanovdb::tools::updateChecksum(&grid, nanovdb::CheckMode::Full);

  std::ofstream file(pending.partial_path(), std::ios::binary);
  try {
    nanovdb::io::writeGrid(file, nanovdb::GridHandle<>(std::move(buffer)),
                           compression == Compression::zip ? Codec::ZIP : Codec::NONE);
    file.close();
  } catch (const std::runtime_error&) {
    file.setstate(std::ios::failbit);
  }
  if (!file) pending.fail(std::strerror(errno));
  pending.commit();
}

}  // namespace trackgen::detail
