#include <trackgen/io/config.hpp>
#include <trackgen/io/gallery.hpp>
#include <trackgen/io/track_file.hpp>

#include "support/batches.hpp"
#include "support/folder.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <future>

using namespace trackgen;
using namespace trackgen::test;
using Catch::Matchers::ContainsSubstring;

namespace {

std::string bytes_of(const TrackRef& track) {
  std::string bytes;
  const auto append = [&](const auto* data, std::size_t count) {
    if (count > 0) bytes.append(reinterpret_cast<const char*>(data), count * sizeof *data);
  };
  for (const Vec2* points : {track.center, track.left, track.right}) append(points, track.count);
  for (const float* values : {track.arclength, track.curvature}) append(values, track.count);
  append(&track.length, 1);
  append(&track.seed, 1);
  append(&track.attempts, 1);
  append(&track.status, 1);
  return bytes;
}

}  // namespace

TEST_CASE("tracks read back as they were written, valid or not, across chunks") {
  const Settings settings = default_settings().set("capacity", 100).set("relax.iters", 5).set("max_attempts", 2);
  for (const int count : {0, 1, 700}) {
    const Folder folder;
    const HostTrackBatch batch = generate(settings, count);
    TrackWriter writer(folder / "tracks.h5", settings);
    writer.append(batch);
    writer.append(batch);
    writer.commit();
    CHECK_THROWS_AS(writer.commit(), std::logic_error);

    TrackReader reader(folder / "tracks.h5");
    CHECK(reader.num_tracks() == 2 * std::int64_t{count});
    CHECK(reader.config() == to_toml(settings));
    for (int t = 0; t < 2 * count; ++t)
      CHECK((bytes_of(reader.next().value()) == bytes_of(track_of(batch, t % count))));
    CHECK_FALSE(reader.next());
  }
}

TEST_CASE("names and frames read back, though the first comes after a chunk of tracks without") {
  const Folder folder;
  const std::string longest(max_name_bytes, 'n');
  constexpr int nameless = 1500;
  TrackRef named;
  named.name = longest;
  named.frame = {TrackFrame::Kind::wgs84, {9.281223456789, -45.6}};
  TrackWriter writer(folder / "tracks.h5", default_settings());
  for (int t = 0; t < nameless + 2; ++t) writer.append(t == nameless ? named : TrackRef());
  const std::string too_long = longest + 'n';
  named.name = too_long;
  CHECK_THROWS_WITH(writer.append(named), ContainsSubstring("more than 255 bytes"));
  writer.commit();

  TrackReader reader(folder / "tracks.h5");
  for (int t = 0; t < nameless + 2; ++t) {
    const TrackRef track = reader.next().value();
    const TrackFrame frame = t == nameless ? named.frame : TrackFrame();
    CHECK((track.name == (t == nameless ? longest : "") && track.frame.kind == frame.kind &&
           track.frame.origin == frame.origin));
  }
}

TEST_CASE("a stored file of format version 1 opens whole") {
  TrackReader reader(TRACKGEN_TESTS_DIR "/data/format_v1.h5");
  CHECK(reader.format_version() == 1);
  std::vector<int> counts;
  std::vector<TrackStatus> statuses;
  Vec2 last{};
  while (const auto track = reader.next()) {
    counts.push_back(track->count);
    statuses.push_back(track->status);
    last = track->right[track->count - 1];
  }
  CHECK(counts == std::vector{85, 78, 52, 79});
  CHECK(statuses == std::vector{TrackStatus::valid, TrackStatus::valid, TrackStatus::too_thin, TrackStatus::valid});
  CHECK((last.x == 0.19780737F && last.y == -0.049979188F));
}

TEST_CASE("without a commit, an older file stays and nothing else is left") {
  const Folder folder;
  const HostTrackBatch batch = generate(default_settings(), 2);
  {
    TrackWriter writer(folder.write("tracks.h5", "older"), default_settings(), Replace::anything);
    Gallery gallery(folder.write("gallery.svg", "older"), Replace::anything);
    writer.append(batch);
    gallery.add(track_of(batch, 0));
    gallery.draw();
  }
  CHECK(folder.read("tracks.h5") == "older");
  CHECK(folder.read("gallery.svg") == "older");
  CHECK(folder.size() == 2);
}

TEST_CASE("by default, a file of another format is in the way") {
  const Folder folder;
  CHECK_THROWS_WITH(TrackWriter(folder.write("a.h5", "notes"), default_settings()), ContainsSubstring("in the way"));
  CHECK_THROWS_WITH(Gallery(folder.write("a.png", "notes")), ContainsSubstring("in the way"));
  CHECK(folder.size() == 2);
}

TEST_CASE("a symbolic link is written through") {
  const Folder folder;
  std::filesystem::create_symlink("real.h5", folder / "link.h5");
  TrackWriter(folder / "link.h5", default_settings()).commit();
  CHECK(std::filesystem::is_symlink(folder / "link.h5"));
  CHECK(TrackReader(folder / "real.h5").num_tracks() == 0);
}

TEST_CASE("a path that is no place for a file is refused at once") {
  const Folder folder;
  CHECK_THROWS_WITH(TrackWriter(folder / "no/tracks.h5", default_settings()),
                    ContainsSubstring("folder does not exist"));
  CHECK_THROWS_WITH(TrackWriter(folder / ".", default_settings()), ContainsSubstring("it is a folder"));
  CHECK_THROWS_WITH(Gallery(folder / "gallery.jpg"), ContainsSubstring(".svg or .png"));
  CHECK(folder.size() == 0);
}

TEST_CASE("several threads can each write and read a file") {
  const Folder folder;
  const HostTrackBatch batch = generate(default_settings(), 4);
  std::vector<std::future<int>> threads;
  for (const char* name : {"a.h5", "b.h5", "c.h5"}) {
    threads.push_back(std::async(std::launch::async, [&, name] {
      int same = 0;
      for (int round = 0; round < 10; ++round) {
        TrackWriter writer(folder / name, default_settings());
        writer.append(batch);
        writer.commit();
        same += TrackReader(folder / name).next()->count == batch.count()(0) ? 1 : 0;
      }
      return same;
    }));
  }
  for (auto& thread : threads) CHECK(thread.get() == 10);
}

TEST_CASE("the seeds in a file of the first release make its tracks again") {
  const std::string path = TRACKGEN_TESTS_DIR "/data/55db806_generated.h5";
  const HostTrackBatch old = read_batch(path);
  Settings settings = shard_settings(default_settings(), {}, 1);
  apply_toml(settings, TrackReader(path).config());
  auto pipeline = make_pipeline(Host(), settings, old.num_envs());
  const HostTrackBatch again = pipeline.make_batch(Host());
  pipeline.generate(Host(), again, old.seed());
  Host().fence();
  Kokkos::deep_copy(again.attempts(), old.attempts());
  for (int env = 0; env < old.num_envs(); ++env)
    CHECK((bytes_of(track_of(again, env)) == bytes_of(track_of(old, env))));
}
