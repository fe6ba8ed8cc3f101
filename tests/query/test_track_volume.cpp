#include <trackgen/volumes.hpp>

#include "support/draws.hpp"
#include "support/refusals.hpp"
#include "support/roads.hpp"

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("a band has the voxels near the road, with their exact distance and friction") {
  const auto tracks = generate(default_settings(), 2);
  const auto band = bake_volume(Host(), tracks, 1, BandOptions(0.02F).band(0.07F).height(0.03F).friction(0.9F, 0.3F));
  const ReferenceRoad road(tracks, 1);
  int inside = 0;
  int wrong = 0;
  for (int x = -120; x < 120; ++x) {
    for (int y = -120; y < 120; ++y) {
      const double exact = road.clearance({x * double{0.02F}, y * double{0.02F}});
      const int slot = band.volume.lookup({x, y, 2});
      if (slot < 0) {
        wrong += exact > -0.07 + 1e-6 ? 1 : 0;
        continue;
      }
      ++inside;
      const bool right = std::abs(band.distance(slot) - exact) < 1e-6 && exact > -0.07 - 1e-6 &&
                         band.friction(slot) == (band.distance(slot) >= 0 ? 0.9F : 0.3F);
      wrong += right ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
  CHECK(3 * inside == band.volume.voxel_count());
  CHECK(band.distance_at({50, 0, 0}) == -0.07F);
  CHECK(band.friction_at({50, 0, 0}) == 0.3F);
  const Vec2 middle = tracks.center()(tracks.first_point(1));
  CHECK(std::abs(band.friction_at({middle.x, middle.y, 0.01F}) - 0.9F) < 1e-6F);
}

TEST_CASE("a circuit of 7 km at 0.25 m takes under a tenth of its dense box") {
  const auto tracks = generate(default_settings().set("scale", 1400.0).set("half_width", 6.0), 8);
  const float* lengths = tracks.length().data();
  const auto env = static_cast<int>(
      std::min_element(lengths, lengths + 8, [](float a, float b) { return std::abs(a - 7000) < std::abs(b - 7000); }) -
      lengths);
  REQUIRE(std::abs(lengths[env] - 7000) < 350);
  const auto band = bake_volume(Host(), tracks, env, BandOptions(0.25F).height(0.5F));
  const auto size = static_cast<const detail::IndexGrid*>(band.volume.grid())->indexBBox().dim();
  REQUIRE(size[2] == 3);
  const double dense = 2.0 * sizeof(float) * size[0] * size[1] * size[2];
  CHECK(static_cast<double>(band.bytes()) / dense < 0.1);
}

TEST_CASE("baking a band refuses bad arguments by name") {
  const auto tracks = generate(default_settings(), 2);
  tracks.status()(1) = TrackStatus::too_thin;
  check_refused("env is 2", [&] { bake_volume(Host(), tracks, 2, BandOptions(0.1F)); });
  check_refused("too_thin", [&] { bake_volume(Host(), tracks, 1, BandOptions(0.1F)); });
  check_refused("voxel_size is 0", [&] { bake_volume(Host(), tracks, 0, BandOptions(0)); });
  check_refused("band is", [&] { bake_volume(Host(), tracks, 0, BandOptions(0.1F).band(NAN)); });
  check_refused("no voxel", [&] {
    bake_volume(Host(), one_road(sampled(9, detail::direction<float>), 0.1F), 0, BandOptions(500).band(0));
  });
  check_refused("at most 2^28", [&] { bake_volume(Host(), tracks, 0, BandOptions(1e-5F)); });
}
