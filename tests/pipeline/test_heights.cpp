#include <trackgen/detail/env/profile.hpp>
#include <trackgen/io/config.hpp>

#include "support/draws.hpp"
#include "support/example_stages.hpp"
#include "support/height_reference.hpp"
#include "support/refusals.hpp"
#include "support/traps.hpp"
#include "support/variants.hpp"

#include <numeric>

using namespace trackgen;
using namespace trackgen::test;

namespace {

struct HeightLimits {
  double grade;
  double radius;
  double bank;
  double twist;
};

// The rules of docs/heights.md, with room only for the rounding of what is stored.
void require_within(const ReferenceHills& road, HeightLimits limits) {
  constexpr double slack = 1.0001;
  const double highest = *std::max_element(road.z.begin(), road.z.end());
  const double dz = 0x1p-23 * highest;
  REQUIRE(*std::min_element(road.z.begin(), road.z.end()) == 0);
  const auto step = [&](const Polygon& line, int i) { return std::abs(line[road.next(i)] - line[i]); };
  const auto slope = [&](int i) { return (road.z[road.next(i)] - road.z[i]) / step(road.center, i); };
  for (int i = 0; i < road.count; ++i) {
    const int j = road.next(i);
    const double run = step(road.center, i);
    const double shortest = std::min({run, step(road.left, i), step(road.right, i)});
    const bool holds[] = {
        std::abs(road.z[j] - road.z[i]) <= slack * limits.grade * shortest + dz,
        std::abs(slope(j) - slope(i)) <= slack * (run + step(road.center, j)) / 2 / limits.radius + 2 * dz / run,
        std::abs(road.bank[i]) <= slack * limits.bank,
        std::abs(road.bank[j] - road.bank[i]) <= slack * limits.twist * shortest + 0x1p-22 * limits.bank};
    if (std::count(holds, holds + 4, true) == 4) continue;
    CAPTURE(i, road.count, holds[0], holds[1], holds[2], holds[3]);
    FAIL("a limit is broken");
  }
}

struct Cliffs {
  static constexpr const char* name = "cliffs";
  static constexpr StageKind kind = StageKind::elevation;

  struct Params {
    float height = 1e30F;
    void describe(const Parameters& p) { p.number("height", height, {0, 1e30}, "0 stands for a NaN"); }
  };

  Cliffs(const StageSetup& /*setup*/, const Params& params) : height(params.height) {}
  static std::size_t arena_bytes() { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, Draft& draft) const {
    draft.set_elevation(team, [&](int i) { return height > 0 ? height * static_cast<float>(i * i % 7) : NAN; });
  }

  float height;
};

}  // namespace

TEST_CASE("an envelope is that of the plain formula, round the loop") {
  Draws draws(3);
  for (const int size : {1, 2, 5, 40}) {
    std::vector<float> gaps(size + 1);
    std::vector<float> row(size);
    for (float& gap : gaps) gap = draws.between(0, 0.1F);
    gaps[0] = gaps[size];
    for (float& value : row) value = draws.between(-1, 1);
    std::vector<float> lowered = row;
    detail::lower_envelopes<1>({Span<float>(lowered.data(), size)}, Span<float>(gaps.data(), size + 1).from(1), size);
    const double lap = std::accumulate(gaps.begin() + 1, gaps.end(), 0.0);
    for (int i = 0; i < size; ++i) {
      double least = INFINITY;
      for (int j = 0; j < size; ++j) {
        const double way = std::accumulate(gaps.begin() + 1 + std::min(i, j), gaps.begin() + 1 + std::max(i, j), 0.0);
        least = std::min(least, row[j] + std::min(way, lap - way));
      }
      CHECK(std::abs(lowered[i] - least) < 1e-6);
    }
  }
}

TEST_CASE("heights keep any limits, at any spacing, and a bridge clears") {
  Draws draws(11);
  const auto spread = [&](float lo, float hi) { return lo * std::pow(double{hi} / lo, draws.between(0, 1)); };
  int bridged = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const int bridges = trial % 3 == 0 ? 1 : 0;
    Settings settings = hilly(bridges == 1 ? "formula-student" : "default", hill_profiles[trial % 4], bridges);
    const double half_width = settings.get<double>("half_width");
    const HeightLimits limits{spread(bridges == 1 ? 0.1F : 0.005F, 2),
                              half_width * spread(0.1F, bridges == 1 ? 100 : 1e4F),
                              spread(0.01F, bridges == 1 ? 0.3F : 1.1F), spread(1e-4F, 10) / half_width};
    const double clearance = half_width * spread(0.01F, 1.5F);
    settings.set("elevation.max_grade", limits.grade).set("elevation.min_radius", limits.radius);
    settings.set("banking.max", limits.bank).set("banking.max_twist", limits.twist).set("bridge.clearance", clearance);
    settings.set("elevation.span", spread(4, 300)).set("elevation.rise", Interval{0, half_width * spread(0.1F, 1000)});
    settings.set("spacing", half_width * spread(bridges == 1 ? 0.3F : 0.01F, 1)).set("direction", "random");
    INFO(to_toml(settings));
    const FloatingPointTraps traps;
    const HostTrackBatch tracks = generate<Host>(settings, 2, {static_cast<std::uint32_t>(trial)});
    for (int env = 0; env < 2; ++env) {
      REQUIRE((tracks.valid(env) && tracks.has_heights(env) && tracks.bridges()(env) == bridges));
      const ReferenceHills road(tracks, env);
      require_within(road, limits);
      if (bridges == 0) continue;
      REQUIRE(road.overpass().value().headroom >= clearance);
      ++bridged;
    }
  }
  CHECK(bridged == 40);
}

TEST_CASE("a seed keeps its plan with heights, and a place its height in either direction and at any spacing") {
  for (const std::string& profile : hill_profiles) {
    CAPTURE(profile);
    const Settings gentle = hilly("f1tenth", profile).set("elevation.rise", Interval{1, 1}).set("direction", "ccw");
    const HostTrackBatch flat =
        generate<Host>(hilly("f1tenth", "flat").set("banking.max", 0).set("direction", "ccw"), 1);
    const HostTrackBatch tracks = generate<Host>(gentle, 1);
    CHECK(!flat.has_heights(0));
    const ReferenceHills road(tracks, 0);
    CHECK((road.left == ReferenceRoad(flat, 0).left && road.right == ReferenceRoad(flat, 0).right));
    CHECK(std::abs(*std::max_element(road.z.begin(), road.z.end()) - 1) < 0.01);
    const ReferenceHills reversed(generate<Host>(Settings(gentle).set("direction", "cw"), 1), 0);
    const ReferenceHills fine(generate<Host>(Settings(gentle).set("spacing", 0.1), 1), 0);
    for (int i = 1; i < road.count; i += 7) {
      CHECK(std::abs(reversed.z[road.count - i] - road.z[i]) < 1e-3);
      CHECK(std::abs(reversed.bank[road.count - i] + road.bank[i]) < 1e-3);
      CHECK(std::abs(fine.z[i * fine.count / road.count] - road.z[i]) < 0.02);
    }
  }
}

TEST_CASE("a bridge keeps its upper pass in either direction") {
  for (const char* profile : {"flat", "terrain"}) {
    const HostTrackBatch one = generate<Host>(hilly("f1tenth", profile, 1).set("direction", "cw"), 12);
    const HostTrackBatch other = generate<Host>(hilly("f1tenth", profile, 1).set("direction", "ccw"), 12);
    for (int env = 0; env < 12; ++env) {
      const ReferenceHills road(one, env);
      const ReferenceHills reversed(other, env);
      double apart = 0;
      for (int i = 1; i < road.count; ++i) apart = std::max(apart, std::abs(reversed.z[road.count - i] - road.z[i]));
      CHECK(apart < 0.2);
    }
  }
}

TEST_CASE("flat and hilly tracks take turns in one batch, and leave nothing behind") {
  auto flat = make_pipeline(Host(), default_settings(), 8);
  auto hills = make_pipeline(Host(), hilly("default"), 8);
  const HostTrackBatch batch = flat.make_batch(Host());
  std::uint32_t seed = 0;
  for (auto* pipeline : {&flat, &flat, &hills, &hills, &flat}) {
    const HostTrackBatch fresh = flat.make_batch(Host());
    pipeline->generate(Host(), batch, SeedRange{++seed});
    pipeline->generate(Host(), fresh, SeedRange{seed});
    Host().fence();
    for (int env = 0; env < 8; ++env) CHECK((bytes_of(batch, env, true) == bytes_of(fresh, env, true)));
  }
  CHECK((batch.elevation()(batch.count()(0) - 1) == 0 && std::isnan(batch.banking()(batch.count()(0)))));
}

TEST_CASE("a user's heights pass the limits too, and those within them stay as they are") {
  Registry<Host> registry = own_stages::make_registry();
  registry.add_stage<Cliffs>();
  Settings settings = registry.default_settings().set("elevation.profile", "cliffs");
  require_within(ReferenceHills(generate(registry.make_pipeline(Host(), settings, 1)), 0), {0.15, 5, 0, 1});
  CHECK(generate(registry.make_pipeline(Host(), settings.set("cliffs.height", 0), 1)).status()(0) ==
        TrackStatus::rejected);

  settings = registry.default_settings().set("generator", "circuit").set("elevation.profile", "ridge");
  settings.set("ridge.height", 0.5).set("banking.profile", "oval");
  check_refused("banking.max", [&] { registry.make_pipeline(Host(), settings, 1); });
  const ReferenceHills road(generate(registry.make_pipeline(Host(), settings.set("banking.max", 0.1), 1)), 0);
  require_within(road, {0.15, 5, 0.1, 0.25});
  CHECK(std::abs(road.z[road.count / 2] - 0.5) < 1e-3);
  CHECK(std::abs(road.bank[7] + 0.1) < 1e-6);
  CHECK(check_stage(Host(), registry, settings).passed());
}

TEST_CASE("limits that contradict each other are refused, with the cause") {
  const auto refused = [](const char* words, const Settings& settings) {
    check_refused(words, [&] { make_pipeline(Host(), settings, 1); });
  };
  const Settings bridged = hilly("grand-prix", "flat", 1);
  refused("only the generator circuit", default_settings().set("bridge.count", 1));
  refused("a bridge needs", Settings(bridged).set("circuit.corners", Interval{3, 4}));
  refused("climbs at most 3", Settings(bridged).set("elevation.max_grade", 0.001));
  refused("elevation.min_radius of 1000000", Settings(bridged).set("elevation.min_radius", 1e6));
  refused("a bridge needs a slope", Settings(bridged).set("elevation.max_grade", 0));
  refused("needs a slope", hilly("default").set("elevation.max_grade", 0));
  refused("elevation.rise has no effect while elevation.profile",
          Settings(bridged).set("elevation.rise", Interval{1, 2}));
  CHECK(generate<Host>(Settings(bridged).set("bridge.clearance", 400), 1).status()(0) == TrackStatus::low_bridge);
}
