#include <trackgen/io/config.hpp>

#include "support/reference.hpp"
#include "support/variants.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace trackgen;
using namespace trackgen::test;
using reference::Point;
using reference::Polygon;

namespace {

Polygon center_of(const HostTrackBatch& batch, int env) { return Polygon(row(batch, batch.center(), env)); }

void check_channels(const HostTrackBatch& batch, int env, double half_width) {
  const Polygon center = center_of(batch, env);
  const Polygon left(row(batch, batch.left(), env));
  const Polygon right(row(batch, batch.right(), env));
  const Polygon tangent(row(batch, batch.tangent(), env));
  const std::size_t first = batch.first_point(env);
  double worst = 0;
  double arc = 0;
  for (int i = 0; i < center.size(); arc += std::abs(center.edge(i++))) {
    const Point ahead = (center[i + 1] - center[i - 1]) / std::abs(center[i + 1] - center[i - 1]);
    worst = std::max({worst, std::abs(tangent[i] - ahead),
                      std::abs((left[i] - center[i]) / half_width - ahead * Point(0, 1)),
                      std::abs((right[i] - center[i]) / half_width + ahead * Point(0, 1)),
                      std::abs(batch.arclength()(first + i) - arc) / batch.length()(env),
                      std::abs(batch.curvature()(first + i) - reference::curvature(center, i)) * half_width});
  }
  CHECK(worst < 1e-4);
  CHECK(std::abs(batch.length()(env) / arc - 1) < 1e-6);
  CHECK(reference::road_is_sound(left, right));
}

bool padded_with_nan(const HostTrackBatch& batch, int env) {
  bool all = true;
  for (std::size_t i = batch.first_point(env) + batch.count()(env); i < batch.first_point(env + 1); ++i) {
    for (const Vec2 point : {batch.center()(i), batch.left()(i), batch.right()(i), batch.tangent()(i),
                             Vec2{batch.curvature()(i), batch.arclength()(i)}}) {
      all = all && std::isnan(point.x) && std::isnan(point.y);
    }
  }
  return all;
}

}  // namespace

TEST_CASE("a valid track is sound, its channels agree, and NaN follows it") {
  for (const std::string& generator : generator_names()) {
    int valid = 0;
    for (const Settings& settings : variants_of(generator)) {
      CAPTURE(to_toml(settings));
      const HostTrackBatch batch = generate(settings, 8, {11});
      for (int env = 0; env < batch.num_envs(); ++env) {
        CHECK(padded_with_nan(batch, env));
        if (!batch.valid(env)) continue;
        check_channels(batch, env, settings.get<double>("half_width"));
        ++valid;
      }
    }
    CHECK(valid >= (is_quick(generator) ? 32 : 16));
  }
}

TEST_CASE("direction reverses a road and keeps its start") {
  for (const std::string& generator : quick_generators()) {
    CAPTURE(generator);
    const auto with = [&](const char* direction) {
      return generate(settings_for(generator).set("direction", direction), 100);
    };
    const HostTrackBatch natural = with("natural");
    const HostTrackBatch cw = with("cw");
    const HostTrackBatch ccw = with("ccw");
    const HostTrackBatch random = with("random");
    CHECK(digest(natural) == digest(generator == "bezier" || generator == "hull" ? cw : ccw));
    int clockwise = 0;
    for (int env = 0; env < 100; ++env) {
      const Polygon one_way = center_of(cw, env);
      const Polygon other_way = center_of(ccw, env);
      bool mirrored = reference::signed_area(one_way) < 0 && one_way.size() == other_way.size();
      for (int i = 0; i < one_way.size(); ++i) mirrored = mirrored && one_way[i] == other_way[-i];
      CHECK(mirrored);
      const bool drew_clockwise = reference::signed_area(center_of(random, env)) < 0;
      CHECK((bytes_of(random, env) == bytes_of(drew_clockwise ? cw : ccw, env)));
      clockwise += drew_clockwise ? 1 : 0;
    }
    CHECK((clockwise > 30 && clockwise < 70));
  }
}

TEST_CASE("another spacing gives the same road, evenly spaced") {
  for (const std::string& generator : quick_generators()) {
    const HostTrackBatch finest = generate(settings_for(generator).set("spacing", 0.005), 12);
    for (const double spacing : {0.02, 0.055, 0.06, 0.1}) {
      CAPTURE(generator, spacing);
      const HostTrackBatch batch = generate(settings_for(generator).set("spacing", spacing), 12);
      for (int env = 0; env < batch.num_envs(); ++env) {
        REQUIRE(batch.valid(env));
        const Polygon road = center_of(finest, env);
        const Polygon center = center_of(batch, env);
        double off_road = 0;
        double off_spacing = 0;
        for (int i = 0; i < center.size(); ++i) {
          if (i % 4 == 0) off_road = std::max(off_road, reference::distance_to(road, center[i]));
          off_spacing = std::max(off_spacing, std::abs(std::abs(center.edge(i)) / spacing - 1));
        }
        CHECK(off_road < 1e-4);
        CHECK(off_spacing < 0.1);
      }
    }
  }
}

TEST_CASE("a fine spacing keeps each seed's attempt, even on a wide road") {
  for (const std::string& generator : quick_generators()) {
    const Settings wide = settings_for(generator).set("half_width", 0.2);
    const HostTrackBatch coarse = generate(wide, 200);
    const HostTrackBatch fine = generate(Settings(wide).set("spacing", 0.01), 200);
    for (int env = 0; env < 200; ++env) CHECK(fine.seed()(env) == coarse.seed()(env));
  }
}

TEST_CASE("units are free") {
  for (const std::string& generator : generator_names()) {
    const int count = is_quick(generator) ? 30 : 4;
    const HostTrackBatch unit = generate(settings_for(generator).set("half_width", 0.125), count);
    // A power of two scales every rounding too, so the tracks are the same exactly.
    for (const double factor : {1.0 / 1024, 65536.0}) {
      CAPTURE(generator, factor);
      const HostTrackBatch scaled =
          generate(settings_for(generator).set("half_width", 0.125 * factor).set("scale", factor), count);
      for (int env = 0; env < count; ++env) {
        CHECK(scaled.valid(env));
        CHECK(scaled.length()(env) == unit.length()(env) * factor);
      }
    }
  }
}

TEST_CASE("without relaxation the road follows the raw centerline") {
  const Settings circle =
      settings_for("polar").set("polar.radial_jitter", 0).set("polar.angular_jitter", 0).set("relax.enable", false);
  const HostTrackBatch batch = generate(circle, 1);
  REQUIRE(batch.valid(0));
  CHECK(std::abs(center_of(batch, 0)[0] - 0.72) < 1e-6);
  CHECK(std::abs(batch.length()(0) / (1.44 * M_PI) - 1) < 2e-3);
}
