#include <trackgen/volumes.hpp>

#include "support/draws.hpp"
#include "support/folder.hpp"
#include "support/refusals.hpp"
#include "support/spaces.hpp"

#include <nanovdb/io/IO.h>
#include <nanovdb/tools/CreateNanoGrid.h>

using namespace trackgen;
using namespace trackgen::test;

namespace {

using nanovdb::io::Codec;
using SharedVolume = Volume<SharedSpace>;

// The files in data/ hold these too, with a voxel size of 0.5.
const std::vector<Vec3i> voxels{{0, 0, 0}, {1, 0, 0}, {7, 7, 7}, {8, 3, 1}, {-1, -20, 5}, {200, 0, 0}};

float value_of(Vec3i v) { return static_cast<float>(1 + v.x + 10 * v.y + 100 * v.z); }

void check_voxels(const VolumeFile& file, GridKind kind, const char* channel = nullptr) {
  const auto volume = file.volume(Host());
  CHECK(volume.kind() == kind);
  CHECK(volume.voxel_count() == (kind == GridKind::on_index ? 6 : 4 * 512));
  CHECK(volume.index_to_world_dir({2, 0, 0}).x == 1);
  CHECK(volume.lookup({100, 0, 0}) == -1);
  for (const Vec3i voxel : voxels) {
    REQUIRE(volume.lookup(voxel) >= 0);
    if (channel != nullptr) CHECK(file.channel<float>(Host(), channel)(volume.lookup(voxel)) == value_of(voxel));
  }
}

VolumeFile our_file(GridKind kind = GridKind::on_index) {
  const auto volume = SharedVolume::from_voxels(Host(), view_of(voxels), Transform::uniform(0.5, {1, 2, 3}), kind);
  const auto values = zeros<float>(volume.voxel_count());
  for (const Vec3i voxel : voxels) values(volume.lookup(voxel)) = value_of(voxel);
  return VolumeFile(volume, "<road>")
      .add_channel("grip", values)
      .add_channel("flow", Draws(1).view<Vec3d>(values.size(), 0, 1));
}

struct SourceGrid : nanovdb::tools::build::Grid<float> {
  explicit SourceGrid(const std::string& name) : Grid(0, name) {
    setTransform(0.5);
    for (const Vec3i v : voxels) tree().root().setValue(nanovdb::Coord(v.x, v.y, v.z), value_of(v));
  }
};

}  // namespace

TEST_CASE("a volume and its channels come back from a file, which NanoVDB's own reader accepts") {
  const Folder folder;
  for (const GridKind kind : {GridKind::on_index, GridKind::index}) {
    for (const Compression compression : {Compression::none, Compression::zip}) {
      const VolumeFile written = our_file(kind);
      written.write(folder / "a.nvdb", compression);
      CHECK((folder.read("a.nvdb").size() < 10000 + 24 * 2048) == (compression == Compression::zip));
      const VolumeFile read(folder / "a.nvdb");
      check_voxels(read, kind, "grip");
      CHECK(read.grid_name() == "<road>");
      CHECK(read.volume(Host()).transform().translation == std::array<double, 3>{1, 2, 3});
      CHECK((bytes_in(read.channel<Vec3d>(Host(), "flow")) == bytes_in(written.channel<Vec3d>(Host(), "flow"))));

      const auto handle = nanovdb::io::readGrid(folder / "a.nvdb");
      CHECK(nanovdb::tools::validateChecksum(handle.gridData(), nanovdb::CheckMode::Full));
      if (kind == GridKind::on_index) {
        const nanovdb::ChannelAccessor<float, nanovdb::ValueOnIndex> grip(*handle.grid<nanovdb::ValueOnIndex>(), 0U);
        CHECK(grip(8, 3, 1) == value_of({8, 3, 1}));
      }
    }
  }
  CHECK(folder.size() == 1);
}

TEST_CASE("files by NanoVDB's own writer load") {
  using Source = nanovdb::tools::build::Grid<float>;
  const Folder folder;
  for (const Codec codec : {Codec::NONE, Codec::ZIP}) {
    std::vector<nanovdb::GridHandle<>> grids;
    grids.push_back(nanovdb::tools::createNanoGrid<Source>(SourceGrid("floats")));
    grids.push_back(nanovdb::tools::createNanoGrid<Source, nanovdb::ValueOnIndex>(SourceGrid("on"), 1U, false, false));
    nanovdb::io::writeGrids(folder / "two.nvdb", grids, codec);
    check_voxels(VolumeFile(folder / "two.nvdb"), GridKind::value, "values");
    check_voxels(VolumeFile(folder / "two.nvdb", "on"), GridKind::on_index, "channel_0");
    check_refused(R"(no grid named "off", but "floats", "on")", [&] { VolumeFile(folder / "two.nvdb", "off"); });
  }
}

TEST_CASE("a tile's slot is sampled alike by the op and in a kernel") {
  const Folder folder;
  SourceGrid source("tiles");
  source.tree().root().addTile<1>(nanovdb::Coord(8, 8, 0), 5, true);
  source.tree().root().addTile<2>(nanovdb::Coord(0, 0, -128), 7, true);
  nanovdb::io::writeGrid(folder / "a.nvdb",
                         nanovdb::tools::createNanoGrid<nanovdb::tools::build::Grid<float>, nanovdb::ValueOnIndex>(
                             source, 1U, false, true));
  const VolumeFile file(folder / "a.nvdb");
  const auto volume = file.volume(Host());
  const auto data = file.channel<float>(Host(), "channel_0");
  CHECK((data(volume.lookup({9, 9, 1})) == 5 && data(volume.lookup({9, 9, -1})) == 7));
  const auto points = Draws(2).view<Vec3>(640, -3, 18);
  const auto out = junk<float>(points.size());
  ops::volume_sample_index(Host(), volume, points, Filter::linear, data, -1.0F, out);
  int differing = 0;
  for (std::size_t i = 0; i < points.size(); ++i)
    differing += out(i) != volume.sample_index(points(i), Filter::linear, data, -1.0F) ? 1 : 0;
  CHECK(differing == 0);
}

TEST_CASE("files by Warp load") {
  check_voxels(VolumeFile(TRACKGEN_TESTS_DIR "/data/warp_on_index.nvdb"), GridKind::on_index);
  check_voxels(VolumeFile(TRACKGEN_TESTS_DIR "/data/warp_float.nvdb"), GridKind::value, "values");
  check_refused("has no grid named", [] { VolumeFile(TRACKGEN_TESTS_DIR "/data/warp_float.nvdb", "other"); });
}

TEST_CASE("the mask grids of NanoVDB 12 load, and are written as plain ones") {
  const Folder folder;
  for (const GridKind kind : {GridKind::on_index, GridKind::index}) {
    const VolumeFile file(TRACKGEN_TESTS_DIR "/data/" + std::string(kind == GridKind::index ? "" : "on_") +
                          "index_mask.nvdb");
    check_voxels(file, kind, "channel_0");
    file.write(folder / "plain.nvdb");
    check_voxels(VolumeFile(folder / "plain.nvdb"), kind, "channel_0");
  }
}

TEST_CASE("a rebuilt volume's file has nothing of its earlier voxels") {
  const Folder folder;
  for (const bool was_used : {false, true}) {
    const VolumeBuilder<SharedSpace> builder(Host(), {50, 50, 50, 9}, Transform::uniform(0.5));
    std::vector<Vec3i> earlier;
    for (int k = -20; k < 20; ++k) earlier.push_back({700 * k, 7, 7});
    if (was_used) builder.rebuild(Host(), view_of(earlier));
    builder.rebuild(Host(), view_of(voxels));
    VolumeFile(builder.volume()).write(folder / (was_used ? "used.nvdb" : "new.nvdb"), Compression::zip);
  }
  check_voxels(VolumeFile(folder / "used.nvdb"), GridKind::on_index);
  CHECK((folder.read("used.nvdb") == folder.read("new.nvdb")));
}

TEST_CASE("truncated, foreign and damaged volume files are refused by name") {
  const Folder folder;
  const auto refused = [&](const std::string& words, const std::string& bytes) {
    check_refused("bad.nvdb " + words, [&] { VolumeFile(folder.write("bad.nvdb", bytes)); });
  };
  check_refused("none.nvdb cannot be read", [&] { VolumeFile(folder / "none.nvdb"); });
  check_refused("not a regular file", [&] { VolumeFile(folder / ""); });
  refused("is not a NanoVDB file", std::string(100, 'x'));
  refused("is an OpenVDB file", std::string(" BDV\0\0\0\0", 8) + std::string(100, 'x'));
  for (const Compression compression : {Compression::zip, Compression::none}) {
    our_file().write(folder / "good.nvdb", compression);
    const std::string good = folder.read("good.nvdb");
    for (std::size_t size = 0; size < good.size(); size += 1 + size / 3) refused("is truncated", good.substr(0, size));
    refused("is truncated", good.substr(0, good.size() - 1));
    refused("states a grid of", std::string(good).replace(16 + 5, 1, "\x7F"));
    refused("is compressed with Blosc", std::string(good).replace(14, 1, "\x02"));
    refused("is damaged", std::string(good).replace(good.size() - 40, 1, "?"));
  }
  const std::size_t grid = sizeof(nanovdb::io::FileHeader) + sizeof(nanovdb::io::FileMetaData) + sizeof "<road>";
  refused("has a grid of the type Half", folder.read("good.nvdb").replace(grid + 636, 1, 1, 9));
  refused("is damaged", folder.read("good.nvdb").replace(grid + 636, 1, 1, 22));  // as if its leaves had masks
}

TEST_CASE("a file with a changed byte and no checksum is refused, or safe to sample") {
  const Folder folder;
  our_file().write(folder / "good.nvdb");
  std::string good = folder.read("good.nvdb");
  good.replace(good.find("NanoVDB", 8) + 8, 8, 8, '\xFF');
  std::vector<std::size_t> places;
  for (std::size_t k = 0; k < good.size(); ++k) {
    if (good[k] != 0) places.insert(places.end(), {k, std::min(k + 3, good.size() - 1)});
  }
  Draws draws(1);
  int refusals = 0;
  for (int round = 0; round < 400; ++round) {
    std::string bytes = good;
    bytes[places[draws.below(static_cast<int>(places.size()))]] = static_cast<char>(draws.below(256));
    try {
      const auto volume = VolumeFile(folder.write("bad.nvdb", bytes)).volume(Host());
      for (const Vec3i voxel : voxels) CHECK(volume.lookup(voxel) < volume.voxel_count());
      CHECK(static_cast<int>(volume.voxels(Host()).size()) == volume.voxel_count());
    } catch (const std::invalid_argument&) {
      ++refusals;
    }
  }
  CHECK((refusals > 40 && refusals < 400));
}

TEST_CASE("a volume file refuses bad arguments by name") {
  VolumeFile file = our_file();
  check_refused("data has 5 elements", [&] { file.add_channel("short", zeros<int>(5)); });
  check_refused("a new one", [&] { file.add_channel("grip", zeros<int>(6)); });
  check_refused("grip, flow", [&] { file.channel<float>(Host(), "slip"); });
  check_refused("another type", [&] { file.channel<int>(Host(), "grip"); });
}
