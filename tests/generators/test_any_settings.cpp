#include <trackgen/io/config.hpp>

#include "generators/builtin.hpp"
#include "support/by_hand.hpp"
#include "support/reference.hpp"
#include "support/variants.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace trackgen;
using namespace trackgen::test;

namespace {

// A value from the setting's range: often an end of it, and kept small enough to be quick.
Value random_value(const Setting& setting, std::mt19937& random) {
  const auto draw = [&] {
    const double lo = setting.range[0];
    const double hi = std::min(setting.range[1], setting.kind == Setting::Kind::integer ? 70.0 : 1000.0);
    const double share = std::clamp(std::uniform_real_distribution<double>(-0.2, 1.2)(random), 0.0, 1.0);
    return std::min(lo + share * share * (hi - lo), hi);
  };
  switch (setting.kind) {
    case Setting::Kind::flag: return random() % 2 == 0;
    case Setting::Kind::integer: return static_cast<std::int64_t>(draw());
    case Setting::Kind::real: return draw();
    case Setting::Kind::choice: return setting.choices[random() % setting.choices.size()];
    case Setting::Kind::text: return setting.default_value;
    case Setting::Kind::interval: break;
  }
  const double end = std::min(draw(), 3.0);
  return Interval{std::min(end, 1.0), std::max(end, 1.0)};
}

// Only a preset may have values that are without effect.
Settings as_a_preset(Settings settings) {
  for (const Setting& setting : settings.table()) settings.set(setting.key, setting.value, Setting::Origin::preset);
  return settings;
}

Settings random_settings(const std::string& generator, std::mt19937& random) {
  Settings settings = settings_for(generator).set("max_attempts", 2);
  for (const Setting& setting : settings.table()) {
    const bool shapes_the_loop = setting.key.rfind(generator + '.', 0) == 0 || setting.key.rfind("num_points", 0) == 0;
    if (shapes_the_loop && random() % 2 == 0) settings.set(setting.key, random_value(setting, random));
  }
  // Four draws in five would break one of these rules.
  const auto put_in_order = [&](const std::string& low, const std::string& high) {
    const Value first = settings.at(low).value;
    if (const Value second = settings.at(high).value; second < first) settings.set(low, second).set(high, first);
  };
  put_in_order("repulsive.grow_mult_min", "repulsive.grow_mult_max");
  put_in_order("repulsive.obstacle_count_min", "repulsive.obstacle_count_max");
  put_in_order("repulsive.obstacle_radius_min_frac", "repulsive.obstacle_radius_max_frac");
  settings.set("repulsive.beta", std::max(settings.get<std::int64_t>("repulsive.beta"),
                                          settings.get<std::int64_t>("repulsive.alpha") + 2));
  const double full_turn = 6.3 / static_cast<double>(settings.get<std::int64_t>("num_points"));
  settings.set("checkpoint.turn_rate", std::max(settings.get<double>("checkpoint.turn_rate"), full_turn));
  return as_a_preset(settings);
}

template <class Generator>
HostTrackBatch make_on_each_team(const Settings& settings, int count) {
  CAPTURE(to_toml(settings));
  HostTrackBatch batch = generate(settings, count);
  const Recipe recipe = recipe_for(settings);
  CHECK(digest(make_by_calls(recipe, count)) == digest(batch));
  CHECK(digest(make_fused<Generator>(recipe, count, [](auto body) { body(ShuffledTeam{}); })) == digest(batch));
  return batch;
}

}  // namespace

TEST_CASE("a team that shuffles its loops gives the same bytes, and nothing raises a floating-point trap") {
  for_each_builtin_generator([](auto tag) {
    using Generator = typename decltype(tag)::type;
    const int count = is_quick(Generator::name) ? 12 : 1;
    for (const Settings& settings : variants_of(Generator::name)) make_on_each_team<Generator>(settings, count);
    make_on_each_team<Generator>(with_varying_width(Generator::name).set("friction.range", Interval{0.5, 1}), count);
  });
}

TEST_CASE("any parameters in range give sound or flagged tracks that fit their rows") {
  for_each_builtin_generator([](auto tag) {
    using Generator = typename decltype(tag)::type;
    if (std::is_same_v<Generator, Circuit>) return;
    std::mt19937 random(9);
    int valid = 0;
    const int rounds = is_quick(Generator::name) ? 40 : 12;
    for (int round = 0; round < rounds; ++round) {
      const Settings settings = random_settings(Generator::name, random);
      if (settings.get<std::int64_t>("voronoi.control_points") > settings.get<std::int64_t>("voronoi.num_sites"))
        continue;
      const auto corners = [&](const std::string& table, const char* end) {
        return settings.get<std::int64_t>(table + '.' + end + "_num_points");
      };
      if (corners("bezier", "min") > corners("bezier", "max") || corners("hull", "min") > corners("hull", "max"))
        continue;
      CAPTURE(to_toml(settings));
      const HostTrackBatch batch = make_on_each_team<Generator>(settings, 3);
      for (int env = 0; env < batch.num_envs(); ++env) {
        CHECK(batch.status()(env) != TrackStatus::over_capacity);
        // Only a car that circles or zigzags on the spot draws a loop past the length limit.
        if (!std::is_same_v<Generator, DrawPoints<Checkpoint>>) CHECK(batch.status()(env) != TrackStatus::too_long);
        if (!batch.valid(env)) continue;
        CHECK(reference::road_is_sound(reference::Polygon(row(batch, batch.left(), env)),
                                       reference::Polygon(row(batch, batch.right(), env))));
        ++valid;
      }
    }
    CHECK(valid > rounds * 3 / 4);
  });
}

TEST_CASE("any ranges of a circuit and of the widths give sound or flagged tracks") {
  std::mt19937 random(10);
  const auto range = [&](double lo, double hi) {
    const auto draw = [&] { return lo * std::pow(hi / lo, std::uniform_real_distribution<double>()(random)); };
    const auto [a, b] = std::minmax({draw(), draw()});
    return Interval{a, b};
  };
  int valid = 0;
  for (int round = 0; round < 60; ++round) {
    Settings settings = settings_for(round % 2 == 0 ? "circuit" : "hull").set("max_attempts", 1);
    const Interval lap = range(3, 40);
    const Interval corners = range(3, 63);
    settings.set("circuit.lap_length", lap).set("circuit.corners", Interval{corners[0], corners[1] + 1});
    settings.set("circuit.tightest_radius", round % 10 == 0 ? range(1e-5, 1e5) : range(0.01, 0.5));
    settings.set("circuit.longest_straight", range(round % 12 == 0 ? 1e-4 : lap[1] / 20, lap[1] / 2.01));
    settings.set("width.left", range(0.25, 4)).set("width.right", range(0.25, 4)).set("width.span", range(4, 1e3)[0]);
    settings.set("half_width", range(0.02, 0.1)[0]).set("width.corners", round % 3 / 2.0);
    const HostTrackBatch batch = round % 2 == 0 ? make_on_each_team<Circuit>(settings, 1)
                                                : make_on_each_team<DrawPoints<Hull>>(as_a_preset(settings), 1);
    if (!batch.valid(0)) continue;
    CHECK(reference::road_is_sound(reference::Polygon(row(batch, batch.left(), 0)),
                                   reference::Polygon(row(batch, batch.right(), 0))));
    ++valid;
  }
  CHECK(valid > 30);
}
