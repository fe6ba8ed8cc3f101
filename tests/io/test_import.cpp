#include <trackgen/io/config.hpp>
#include <trackgen/io/import.hpp>
#include <trackgen/io/track_file.hpp>
#include <trackgen/racing.hpp>

#include "support/batches.hpp"
#include "support/draws.hpp"
#include "support/folder.hpp"
#include "support/refusals.hpp"

#include <catch2/catch_test_macros.hpp>

#include <numeric>

using namespace trackgen;
using namespace trackgen::test;

namespace {

// Counter-clockwise, with 2 m on the right and 5 m on the left.
std::string ring_csv(int count, double radius) {
  std::string text = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n";
  for (int i = 0; i < count; ++i) {
    const double angle = 6.283185307179586 * i / count;
    text += std::to_string(radius * std::cos(angle)) + ',' + std::to_string(radius * std::sin(angle)) + ",2,5\n";
  }
  return text;
}

// 60 points on a ring of 50 m. The grip is x / 100, and the zone counts the thirds of the lap from 1.
std::string channels_csv(const std::vector<int>& points, const std::string& header = "x,y,Zone,width,Tyre Grip\n") {
  std::string text = header;
  for (const int i : points) {
    const double angle = 6.283185307179586 * i / 60;
    text += std::to_string(50 * std::cos(angle)) + ',' + std::to_string(50 * std::sin(angle)) + ',' +
            std::to_string(1 + i / 20) + ",6," + std::to_string(std::cos(angle) / 2) + '\n';
  }
  return text;
}

std::vector<int> whole_lap() {
  std::vector<int> points(60);
  std::iota(points.begin(), points.end(), 0);
  return points;
}

}  // namespace

TEST_CASE("an imported track shares a batch with generated ones, and is queried like them") {
  const Folder folder;
  const ImportedTrack ring = import_tracks(folder.write("ring.csv", ring_csv(500, 50))).at(0);
  CHECK((ring.name == "ring" && ring.status == TrackStatus::valid && ring.fault.empty() && ring.repairs.empty()));
  const HostTrackBatch generated = generate(default_settings(), 2);
  const HostTrackBatch mixed = batch_of({track_of(generated, 0), ring.ref(), track_of(generated, 1)});
  CHECK(mixed.stride() == 500);
  CHECK((bytes_of(mixed, 2) == bytes_of(generated, 1)));

  const TrackView track(mixed, 1);
  CHECK(std::abs(track.left_width(7) - 5) < 1e-4F);
  CHECK(std::abs(track.right_width(7) - 2) < 1e-4F);
  CHECK(std::abs(localize(track, Pose{{0, 47}, 3.14F}).arclength - ring.length / 4) < 0.05F);
  CHECK(collide(track, Box{{{0, 47}, 3.14F}, 2, 1}).clear());
  CHECK_FALSE(collide(track, Box{{{0, 53}, 3.14F}, 2, 1}).clear());
  for (const float curvature : ring.curvature) CHECK(std::abs(curvature - 0.02F) < 1e-4F);

  TrackWriter writer(folder / "mixed.h5", import_settings());
  writer.append(mixed);
  writer.commit();
  const HostTrackBatch loaded = read_batch(folder / "mixed.h5");
  for (int env = 0; env < 3; ++env) CHECK((bytes_of(loaded, env, true) == bytes_of(mixed, env, true)));
}

TEST_CASE("a library caller gets each repair, the fault, and a refusal that names the file") {
  const Folder folder;
  const std::string path = folder.write("tight.csv", ring_csv(40, 4) + "4,0,2,5\n");
  const ImportedTrack tight = import_tracks(path).at(0);
  CHECK(tight.repairs == std::vector<std::string>{"line 42: dropped the repeated closing point"});
  CHECK((tight.status == TrackStatus::borders_fold && tight.fault.find("left border") != std::string::npos));
  CHECK(import_tracks(path, import_settings().set("narrow", true)).at(0).status == TrackStatus::valid);
  check_refused("bad.csv: line 42: column 2",
                [&] { import_tracks(folder.write("bad.csv", ring_csv(40, 9) + "1,x,2,5")); });
}

TEST_CASE("channels follow their points through repairs, scaling, resampling and reversal") {
  const Folder folder;
  std::vector<int> points = whole_lap();
  points.insert(points.begin() + 7, 7);
  points.insert(points.end(), {0, 1});
  const std::string path = folder.write("ring.csv", channels_csv(points));
  for (const char* toml :
       {"", "reverse = true", "spacing = 0.7", "spacing = 10.467", "spacing = 13\ndirection = 'cw'\nnarrow = true"}) {
    CAPTURE(toml);
    Settings settings = import_settings().set("channels", "tyre_grip, ZONE:hold").set("scale", 2);
    apply_toml(settings, toml);
    const ImportedTrack track = import_tracks(path, settings).at(0);
    const TrackRef ref = track.ref();
    REQUIRE((track.repairs.size() == 2 && ref.channels.size() == 2));
    CHECK((ref.channels[0].name == "tyre_grip" && ref.channels[0].interpolation == Interpolation::linear));
    CHECK((ref.channels[1].name == "zone" && ref.channels[1].interpolation == Interpolation::hold));
    for (const ImportedChannel& channel : track.channels) REQUIRE(channel.values.size() == track.center.size());
    // Resampling rounds the polygon's corners, by up to 0.14 m.
    const float slack = std::holds_alternative<double>(settings.at("spacing").value) ? 7e-4F : 1e-6F;
    for (int i = 0; i < ref.count; ++i) {
      const double lap = std::fmod(std::atan2(ref.center[i].y, ref.center[i].x) / 6.283185307179586 + 1 + 1e-6, 1);
      CHECK(std::abs(ref.channels[0].values[i] - ref.center[i].x / 200) < slack);
      CHECK(ref.channels[1].values[i] == 1 + std::floor(3 * lap));
    }
  }
  CHECK(import_tracks(path, import_settings().set("channels", "zone").set("smooth", 20)).at(0).channels.at(0).values ==
        import_tracks(path, import_settings().set("channels", "zone")).at(0).channels.at(0).values);
  CHECK(import_tracks(path).at(0).channels.empty());
  CHECK(to_toml(import_settings()).find("channels") == std::string::npos);
}

TEST_CASE("a channel that cannot be read is refused with its cause") {
  const Folder folder;
  const std::string clean = channels_csv(whole_lap());
  const auto refused = [&](const std::string& words, const std::string& channels, const std::string& content) {
    check_refused(words,
                  [&] { import_tracks(folder.write("a", content), import_settings().set("channels", channels)); });
  };
  refused("\"grip\" needs one column of that name, and the header has none: x, y, Zone", "grip", clean);
  refused("the header has 2", "zone", channels_csv(whole_lap(), "x,y,zone,width,ZONE\n"));
  refused("line 62: column 3 is \"pit\", expected a finite number", "zone", clean + "1,2,pit,6,1\n");
  refused("line 62: column 5 is \"inf\"", "tyre_grip", clean + "1,2,3,6,inf\n");
  refused("line 62: column 3 is empty", "zone", clean + "1,2,,6,1\n");
  refused("line 62: this header differs", "zone", clean + "x,y,tyre_grip,width,zone\n");
  refused("a channel is named \"tyre grip\"", "tyre grip", clean);
  refused("two channels are named \"zone\"", "zone,Zone:hold", clean);
  refused("\"zone:step\" is not NAME", "zone:step", clean);
  refused("17 channels, expected at most 16", "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q", clean);
  refused("a table without a header", "zone", channels_csv(whole_lap(), ""));
  refused("a file of cones", "zone", "tag,x,y,zone\nblue,1,2,3\n");
  refused("this is GeoJSON", "zone", R"({"type": "LineString", "coordinates": []})");
  refused("this is a NumPy file", "zone", "\x93NUMPY");
}

TEST_CASE("a damaged file is refused, or gives a track that can be stored") {
  const Folder folder;
  Draws draws(7);
  const std::string clean = ring_csv(12, 30);
  const std::string letters = "0123456789-+.,;e\"# \t\r\nxy";
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    std::string text = clean;
    for (int k = 0; k < 2; ++k)
      text[draws.below(static_cast<int>(text.size()))] = letters[draws.below(static_cast<int>(letters.size()))];
    CAPTURE(text);
    try {
      const ImportedTrack track =
          import_tracks(folder.write("a.csv", text), import_settings().set("narrow", true)).at(0);
      CHECK(track.fault.empty() == (track.status == TrackStatus::valid));
      float sum = track.length;
      for (std::size_t i = 0; i < track.center.size(); ++i)
        sum += dot(track.left[i], track.right[i]) + track.curvature[i];
      CHECK(std::isfinite(sum));
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  CHECK((refused > 50 && refused < 380));
}
