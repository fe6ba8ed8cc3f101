#include <trackgen/io/track_file.hpp>

#include "support/batches.hpp"
#include "support/folder.hpp"
#include "support/refusals.hpp"

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("channels keep their values, order and interpolation in a file, and a track that lacks one gets NaN") {
  // More points than a chunk has, so that a late channel is filled in across chunks.
  const HostTrackBatch made = generate(default_settings().set("friction.range", Interval{0, 1}), 600);
  std::vector<TrackRef> tracks;
  for (int env = 0; env < 600; ++env) {
    TrackRef& track = tracks.emplace_back(track_of(made, env));
    if (env >= 500) track.channels.push_back({"bend", Interpolation::hold, track.curvature});
    if (env == 7) track.channels.clear();
  }
  const Folder folder;
  TrackWriter writer(folder / "a.h5", default_settings());
  for (const TrackRef& track : tracks) writer.append(track);
  TrackRef clashing = tracks.back();
  clashing.channels[1].interpolation = Interpolation::linear;
  check_refused("channel bend is linear, expected hold", [&] { writer.append(clashing); });
  writer.commit();

  const HostTrackBatch read = read_batch(folder / "a.h5");
  REQUIRE(read.channels() == Channels{{"friction"}, {"bend", Interpolation::hold}});
  CHECK(digest(read) == digest(batch_of(tracks)));
  for (const int env : {0, 7, 499, 500, 599}) {
    const std::size_t k = read.first_point(env) + 5;
    CHECK(
        (env == 7 ? std::isnan(read.channel(0)(k)) : read.channel(0)(k) == made.channel(0)(made.first_point(env) + 5)));
    CHECK((env < 500 ? std::isnan(read.channel(1)(k)) : read.channel(1)(k) == read.curvature()(k)));
  }
  check_refused("the batch has the channel friction", [&] { put_track(made, 0, tracks.back()); });
}

TEST_CASE("a batch without envs keeps its channels in a file") {
  const Channels channels{{"zone", Interpolation::hold}, {"grip"}};
  const Folder folder;
  TrackWriter writer(folder / "a.h5", default_settings());
  writer.append(HostTrackBatch(Host(), 0, 1, channels));
  writer.commit();
  CHECK(read_batch(folder / "a.h5").channels() == channels);
}
