#include <trackgen/io/import.hpp>
#include <trackgen/io/track_file.hpp>
#include <trackgen/racing.hpp>

#include "support/batches.hpp"
#include "support/draws.hpp"
#include "support/folder.hpp"
#include "support/refusals.hpp"

#include <catch2/catch_test_macros.hpp>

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
