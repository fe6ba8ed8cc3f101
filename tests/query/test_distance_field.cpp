#include <trackgen/racing.hpp>
#include <trackgen/textures.hpp>

#include "support/draws.hpp"
#include "support/refusals.hpp"
#include "support/road_reference.hpp"
#include "support/spaces.hpp"
#include "support/tool_events.hpp"
#include "support/traps.hpp"

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("a baked distance is exact at each texel's centre") {
  Draws draws(1);
  for (const std::string& generator : quick_generators()) {
    const auto tracks =
        generate(settings_for(generator).set("direction", "random").set("half_width", draws.between(0.02F, 0.12F)), 3);
    const int width = 1 + draws.below(70);
    const int height = 1 + draws.below(70);
    CAPTURE(generator, width, height);
    const DistanceField<SharedSpace> field(Host(), 3, width, height, draws.between(0, 0.3F));
    {
      const FloatingPointTraps traps;
      field.bake(Host(), tracks);
    }
    const auto texels = field.textures().texels();
    double worst = 0;
    for (int env = 0, k = 0; env < 3; ++env) {
      const ReferenceRoad road(tracks, env);
      for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x, ++k) {
          const Vec2 centre = field.to_world(env, {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
          const double exact = road.clearance(wide(centre));
          worst = std::max({std::abs(texels(k) - exact), std::abs(field.distance(env, centre) - exact), worst});
        }
      }
    }
    CHECK(worst < 1e-6);
  }
}

TEST_CASE("a distance field's gradient points into the road") {
  const auto tracks = generate(default_settings(), 1);
  const DistanceField<SharedSpace> field(Host(), 1, 200, 300);
  field.bake(Host(), tracks);
  for (int i = 0; i < tracks.count()(0); ++i) {
    const Vec2 inward = detail::unit(tracks.center()(i) - tracks.left()(i));
    CHECK(detail::length(field.gradient(0, tracks.left()(i)) - inward) < 0.5F);
  }
}

TEST_CASE("a masked bake leaves the other envs, and only launches a kernel", "[tools]") {
  const Host exec;
  const auto before = generate(default_settings(), 3, {1});
  const auto after = generate(default_settings(), 3, {2});
  after.status()(2) = TrackStatus::tangled;
  const DistanceField<SharedSpace> field(exec, 3, 50, 50);
  const DistanceField<SharedSpace> fresh(exec, 3, 50, 50);
  CHECK(std::isnan(field.distance(0, {0, 0})));
  field.bake(exec, before);
  const std::string first = bytes_in(field.textures().texels(), 0, 2500);
  const auto mask = view_of<int>({0, 1, 1});
  record_events([&] { field.bake(exec, after, mask); }).check_only_kernels(exec, "trackgen::DistanceField");
  fresh.bake(exec, after);
  CHECK((bytes_in(field.textures().texels()) == first + bytes_in(fresh.textures().texels(), 2500, 5000)));
  for (const int env : {-1, 2, 3}) CHECK(std::isnan(field.distance(env, {0, 0})));
  for (const float x : not_finite) CHECK(std::isnan(field.distance(0, {x, 0})));
  const FloatingPointTraps traps;
  for (const float x : huge) CHECK(field.distance(0, {x, 0}) < 0);
}

TEST_CASE("a field that is out of date or too coarse answers from the track, which it keeps alive") {
  const DistanceField<SharedSpace> coarse(Host(), 4, 8, 8);
  const DistanceField<SharedSpace> stale(Host(), 4, 128, 128);
  auto pipeline = make_pipeline(Host(), default_settings(), 4);
  std::optional<HostTrackBatch> tracks = pipeline.make_batch(Host());
  pipeline.generate(Host(), *tracks, SeedRange{1});
  stale.bake(Host(), *tracks);
  pipeline.generate(Host(), *tracks, SeedRange{2});
  coarse.bake(Host(), *tracks);
  const HostTrackBatch copy = snapshot(*tracks);
  tracks.reset();
  for (int env = 0; env < 4; ++env) {
    const TrackView track(copy, env);
    const Box box{place(track, 1, 0.03F), 0.06F, 0.03F};
    for (const auto& field : {coarse, stale}) {
      CHECK(collide(field, env, box).clearance == collide(track, box).clearance);
      CHECK(field.distance(env, box.pose.position) == collide(track, box.pose.position).clearance);
    }
  }
}

TEST_CASE("a distance field refuses bad arguments by name") {
  check_refused("width is 0", [] { DistanceField<SharedSpace>(Host(), 1, 0, 8); });
  check_refused("margin is -1", [] { DistanceField<SharedSpace>(Host(), 1, 8, 8, -1); });
  check_refused("tracks has 2 envs",
                [] { DistanceField<SharedSpace>(Host(), 1, 8, 8).bake(Host(), HostTrackBatch(Host(), 2, 9)); });
}
