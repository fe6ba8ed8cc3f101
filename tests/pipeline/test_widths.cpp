#include <trackgen/io/config.hpp>
#include <trackgen/racing.hpp>

#include "support/reference.hpp"
#include "support/refusals.hpp"
#include "support/spaces.hpp"
#include "support/variants.hpp"

using namespace trackgen;
using namespace trackgen::test;
using reference::Polygon;

namespace {

// The least share of its own half-width that any corner or gap has room for.
double local_thickness(const HostTrackBatch& batch, int env) {
  const TrackView track(batch, env);
  const Polygon center(row(batch, batch.center(), env));
  const double edge = double{track.length()} / center.size();
  std::vector<double> widths(center.size());
  double least = INFINITY;
  for (int i = 0; i < center.size(); ++i) {
    widths[i] = std::max(track.left_width(i), track.right_width(i));
    least = std::min(least, 1 / std::max(std::abs(reference::curvature(center, i)) * widths[i], 1e-9));
    for (int j = 0; j < i; ++j) {
      const double both = widths[i] + widths[j];
      if (center.steps_apart(i, j) > std::max({1.0, both / edge + 0.501, 1.2 * both / edge}))
        least = std::min(least, std::abs(center[i] - center[j]) / both);
    }
  }
  return least;
}

// A peanut whose waist is 0.16 across. Its road is `at_waist` there, and 0.15 on its lobes.
HostTrackBatch peanut(float at_waist, bool relaxed) {
  constexpr int count = 400;
  std::vector<Vec2> points(count);
  std::vector<float> widths(count);
  for (int i = 0; i < count; ++i) {
    const Vec2 on_circle = ops::funcs::direction(ops::constants::TWO_PI * static_cast<float>(i) / count);
    const float lobe = on_circle.x * on_circle.x;
    points[i] = {2 * on_circle.x, on_circle.y * (0.08F + 2 * lobe)};
    widths[i] = at_waist + (0.15F - at_waist) * lobe;
  }
  const auto lines = Centerlines(view_of(points), count, 30).half_widths(view_of(widths), view_of(widths), {0.02, 0.2});
  auto pipeline = make_external_pipeline(Host(), default_settings().set("relax.enable", relaxed), lines);
  HostTrackBatch batch = pipeline.make_batch(Host());
  pipeline.generate(Host(), batch, SeedRange{});
  Host().fence();
  return batch;
}

}  // namespace

TEST_CASE("each side's width varies smoothly within its own range, on a sound road") {
  for (const std::string& generator : generator_names()) {
    const Settings settings = with_varying_width(generator);
    CAPTURE(to_toml(settings));
    const HostTrackBatch batch = generate(settings, generator == "circuit" ? 3 : 12);
    Vec2 least{INFINITY, INFINITY};
    Vec2 greatest{0, 0};
    for (int env = 0; env < batch.num_envs(); ++env) {
      REQUIRE(batch.valid(env));
      const TrackView track(batch, env);
      float steepest = 0;
      for (int i = 0; i < track.count(); ++i) {
        least = {std::min(least.x, track.left_width(i)), std::min(least.y, track.right_width(i))};
        greatest = {std::max(greatest.x, track.left_width(i)), std::max(greatest.y, track.right_width(i))};
        steepest = std::max(steepest, std::abs(track.left_width(track.next(i)) - track.left_width(i)));
      }
      CHECK(steepest < 0.15 * 0.06);
      CHECK(local_thickness(batch, env) > 0.979);
      CHECK(reference::road_is_sound(Polygon(row(batch, batch.left(), env)), Polygon(row(batch, batch.right(), env))));
    }
    CHECK((least.x > 0.0499 && least.x < 0.08 && greatest.x > 0.12 && greatest.x < 0.1501));
    CHECK((least.y > 0.0299 && least.y < 0.04 && greatest.y > 0.05 && greatest.y < 0.0601));
  }
}

TEST_CASE("a road is as easy to make from great multiples of a small half-width") {
  for (const char* generator : {"bezier", "circuit"}) {
    for (const Interval multiples : {Interval{4, 4}, Interval{1, 4}, Interval{2.5, 2.5}}) {
      Settings settings = settings_for(generator).set("half_width", 0.1 / multiples[1]).set("max_attempts", 1);
      const HostTrackBatch batch = generate(settings.set("width.left", multiples).set("width.right", multiples), 20);
      int valid = 0;
      for (int env = 0; env < batch.num_envs(); ++env) valid += batch.valid(env) ? 1 : 0;
      CAPTURE(generator, multiples);
      CHECK(valid >= 19);
    }
  }
}

TEST_CASE("a road can be wider in its corners") {
  const Settings settings = settings_for("circuit").set("width.left", Interval{0.8, 1.2}).set("width.corners", 1);
  const HostTrackBatch batch = generate(settings, 5);
  for (int env = 0; env < batch.num_envs(); ++env) {
    const TrackView track(batch, env);
    REQUIRE(track.ok());
    int tightest = 0;
    for (int i = 0; i < track.count(); ++i) {
      if (std::abs(track.curvature(i)) > std::abs(track.curvature(tightest))) tightest = i;
    }
    CHECK(track.left_width(tightest) > 0.11);
    CHECK(track.left_width(0) < 0.081);
    CHECK(std::abs(track.right_width(tightest) - 0.1) < 1e-5);
  }
}

TEST_CASE("relaxation and validity go by the local width") {
  const auto waist = [](const HostTrackBatch& batch) {
    return 2 * reference::distance_to(Polygon(row(batch, batch.center(), 0)), 0);
  };
  CHECK(peanut(0.04F, false).valid(0));
  CHECK(peanut(0.1F, false).status()(0) == TrackStatus::too_thin);
  const HostTrackBatch narrow = peanut(0.04F, true);
  const HostTrackBatch wide = peanut(0.1F, true);
  REQUIRE((narrow.valid(0) && wide.valid(0)));
  CHECK(std::abs(waist(narrow) - 0.16) < 0.01);
  CHECK((waist(wide) > 0.2 && waist(wide) < 0.34));
}

TEST_CASE("a road is nowhere wider than its given widths, however short a pinch is") {
  // On a circle, a point's share of the lap is its index over the count. Each env has its pinch in another place.
  constexpr int count = 1000;
  const std::vector<int> pinches{0, 1, 100, 101, 102, 103, 998, 999};
  std::vector<Vec2> points;
  std::vector<float> sides[2];
  for (const int pinch : pinches) {
    for (int i = 0; i < count; ++i) {
      points.push_back(159.15F * ops::funcs::direction(ops::constants::TWO_PI * static_cast<float>(i) / count));
      sides[0].push_back(i == pinch ? 2 : 6);
      sides[1].push_back(i >= pinch / 2 && i < pinch / 2 + 40 ? 1.5F : 5);
    }
  }
  const auto lines =
      Centerlines(view_of(points), count, 1100).half_widths(view_of(sides[0]), view_of(sides[1]), {1, 6});
  for (const double spacing : {0.3, 3.6, 11.0}) {
    for (const int variant : {0, 1, 2, 3}) {
      const bool reversed = variant % 2 == 1;
      Settings settings = default_settings().set("spacing", spacing).set("relax.enable", variant > 1);
      auto pipeline = make_external_pipeline(Host(), settings.set("direction", reversed ? "cw" : "ccw"), lines);
      const HostTrackBatch batch = pipeline.make_batch(Host());
      pipeline.generate(Host(), batch, SeedRange{});
      Host().fence();
      for (int env = 0; env < batch.num_envs(); ++env) {
        REQUIRE(batch.valid(env));
        const TrackView track(batch, env);
        for (const int side : {0, 1}) {
          CAPTURE(spacing, variant, env, side);
          const auto laid = [&](int k) {
            const int i = (reversed ? 2 * track.count() - k : k) % track.count();
            return (side == 0) != reversed ? track.left_width(i) : track.right_width(i);
          };
          double excess = 0;
          int narrowed = 0;
          for (int i = 0; i < count; ++i) {
            const int k = i * track.count() / count;
            const double along = static_cast<double>(i * track.count() % count) / count;
            const double beyond = laid(k) + along * (laid(k + 1) - laid(k)) - sides[side][env * count + i];
            excess = std::max(excess, beyond);
            narrowed += beyond < -2e-3 ? 1 : 0;
            REQUIRE(laid(k) > 1.499);
          }
          CHECK(excess < 2e-3);
          CHECK(narrowed <= 4 * spacing + 2);
        }
      }
    }
  }
}

TEST_CASE("a profile does not go with a centerline's own widths") {
  const auto lines = Centerlines(junk<Vec2>(8), 8, 30).half_widths(junk<float>(8), junk<float>(8), {0.02, 0.2});
  check_refused("width.right is set", [&] {
    make_external_pipeline(Host(), default_settings().set("width.right", Interval{1, 2}), lines);
  });
}
