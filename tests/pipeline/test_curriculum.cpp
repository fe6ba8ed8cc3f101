#include <trackgen/drones.hpp>
#include <trackgen/plugin.hpp>
#include <trackgen/racing.hpp>

#include "support/batches.hpp"
#include "support/gate_batches.hpp"
#include "support/refusals.hpp"
#include "support/spaces.hpp"

#include <map>

using namespace trackgen;
using namespace trackgen::test;

namespace {

// Settings in which every built-in stage runs.
Settings with_all_stages(const std::string& generator) {
  return settings_for(generator)
      .set("width.left", Interval{0.9, 1.1})
      .set("elevation.profile", "noise")
      .set("banking.max", 0.1)
      .set("friction.range", Interval{0.5, 1});
}

// A small range that a setting can take, next to its present value.
Interval range_near(const Setting& setting) {
  if (const auto* ends = std::get_if<Interval>(&setting.value)) return *ends;
  const std::map<std::string, double> for_auto{{"elevation.rise", 0.1},
                                               {"elevation.min_radius", 5},
                                               {"banking.max_twist", 0.1},
                                               {"repulsive.ratchet_rate", 0.024}};
  const auto* fixed = std::get_if<double>(&setting.value);
  const double value = fixed != nullptr ? *fixed : for_auto.at(setting.key);
  return value == 0 ? Interval{0, 0.5}
                    : Interval{detail::as_written(std::round(9000 * static_cast<float>(value)) / 10000), value};
}

Value fixed_at(const Setting& setting, float value) {
  return setting.kind == Setting::Kind::interval ? Value(Interval{value, value}) : Value(detail::as_written(value));
}

// A table's settings that are in use, and may vary.
std::vector<Setting> varying_in(const Settings& settings, const std::string& table) {
  std::vector<Setting> found;
  for (const Setting& setting : settings.table()) {
    const bool is_style = setting.key.find("_range") != std::string::npos;
    if (setting.may_vary && !is_style && settings.in_use(setting.key) && setting.key.rfind(table, 0) == 0)
      found.push_back(setting);
  }
  return found;
}

struct DentedParams {
  float depth = 0.1F;

  void describe(const Parameters& p) { p.per_env("depth", depth, {0, 0.5}, "of the dents"); }
};

// A circle with three dents.
KOKKOS_INLINE_FUNCTION Vec2 dented(int i, int n, float depth) {
  const float angle = ops::constants::TWO_PI * static_cast<float>(i) / static_cast<float>(n);
  return (1 + depth * ops::funcs::direction(3 * angle).x) * ops::funcs::direction(angle);
}

struct Dented {
  static constexpr const char* name = "dented";
  using Params = DentedParams;
  Params params;

  Dented(const ShapeParams& /*shape*/, const Params& given) : params(given) {}
  double length_limit() const { return 6.4 + 9 * params.depth; }
  static std::size_t arena_bytes() { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, std::uint32_t /*seed*/, env::Loop out) const {
    env::fill_points(team, out, [&](int i) { return dented(i, out.size, params.depth); });
  }
};

struct LiveDented : Dented {
  static constexpr const char* name = "live";
  using Dented::Dented;
  KOKKOS_FUNCTION Params& live_params() { return params; }
};

struct DentedByOps : Dented {
  static constexpr const char* name = "ops";
  int points;

  DentedByOps(const Host& /*exec*/, const ShapeParams& shape, const Params& given, int /*max_envs*/)
      : Dented(shape, given), points(shape.num_points) {}

  void operator()(const Host& exec, const Round<Host::memory_space>& round) const {
    exec.fence();
    const auto depth = round.parameter("ops.depth");
    for (int k = 0; k < static_cast<int>(round.out.size()); ++k)
      round.out(k) = dented(k % points, points, depth(k / points));
  }
};

}  // namespace

TEST_CASE("each real parameter from a View gives the track of that fixed value") {
  const auto check_table = [](const Settings& settings, const std::string& table) {
    const std::vector<Setting> varying = varying_in(settings, table);
    REQUIRE(!varying.empty());
    for (const Setting& setting : varying) {
      CAPTURE(setting.key);
      const Interval bounds = range_near(setting);
      const std::vector<float> values{static_cast<float>(bounds[0]), static_cast<float>(bounds[1])};
      const HostTrackBatch varied =
          generate(make_pipeline(Device(), settings, 2, EnvInputs().parameter(setting.key, view_of(values), bounds)));
      for (int env = 0; env < 2; ++env) {
        const HostTrackBatch fixed = generate(Settings(settings).set(setting.key, fixed_at(setting, values[env])), 2);
        CHECK(varied.valid(env));
        CHECK((bytes_of(varied, env) == bytes_of(fixed, env)));
        CHECK(varied.parameter(setting.key)(env) == values[env]);
        CHECK(fixed.num_parameters() == 0);
      }
    }
  };
  for (const std::string& generator : generator_names()) check_table(settings_for(generator), generator + '.');
  for (const char* table : {"relax.", "width.", "elevation.", "banking.", "friction."})
    check_table(with_all_stages("bezier"), table);
}

TEST_CASE("a range is drawn for each track, and the value that is read back makes that track again") {
  constexpr int envs = 200;
  const Settings settings = with_all_stages("polar")
                                .set("size_range", Interval{1, 2})
                                .set("polar.radial_jitter", Interval{0.1, 0.7})
                                .set("elevation.span", Interval{5, 50});
  const HostTrackBatch batch = generate(settings, envs);
  CHECK(digest(generate(builtin_generators<Device>().make_pipeline(Device(), settings, envs, {}, Runner::rounds))) ==
        digest(batch));
  REQUIRE(batch.num_parameters() == 3);
  const auto jitter = batch.parameter("Polar.Radial_Jitter");
  std::array<int, 3> thirds{};
  for (int env = 0; env < envs; ++env) ++thirds.at(static_cast<int>((jitter(env) - 0.1F) / 0.2001F));
  CHECK(*std::min_element(thirds.begin(), thirds.end()) > 45);
  for (int env = 0; env < 4; ++env) {
    const float size = batch.parameter("size")(env);
    const Settings fixed = Settings(settings)
                               .set("size_range", Interval{size, size})
                               .set("polar.radial_jitter", jitter(env))
                               .set("elevation.span", batch.parameter("elevation.span")(env));
    CHECK((bytes_of(generate(fixed, 4), env) == bytes_of(batch, env)));
  }
  // What one key draws does not depend on the others.
  const HostTrackBatch alone = generate(settings_for("polar").set("polar.radial_jitter", Interval{0.1, 0.7}), envs);
  for (int env = 0; env < envs; ++env)
    CHECK((alone.seed()(env) != batch.seed()(env) || alone.parameter(0)(env) == jitter(env)));
}

TEST_CASE("a View is read in each call, and a value outside its bounds flags the env") {
  const auto values = view_of<float>({0.2F, 0.2F, 0.7F, NAN});
  auto pipeline =
      make_pipeline(Device(), settings_for("hull"), 4, EnvInputs().parameter("hull.displacement", values, {0.1, 0.5}));
  const auto batch = pipeline.make_batch(Device());
  CHECK(std::isnan(snapshot(batch).parameter("hull.displacement")(0)));
  pipeline.generate(Device(), batch, SeedRange{});
  const HostTrackBatch before = snapshot(batch);
  CHECK(before.status()(2) == TrackStatus::out_of_bounds);
  CHECK(before.status()(3) == TrackStatus::out_of_bounds);

  values(0) = values(1) = 0.5F;
  pipeline.regenerate(Device(), batch, view_of<int>({0, 1, 0, 0}), SeedRange{});
  const HostTrackBatch after = snapshot(batch);
  CHECK((bytes_of(after, 0) == bytes_of(before, 0) && bytes_of(after, 1) != bytes_of(before, 1)));
  CHECK((after.parameter(0)(0) == 0.2F && after.parameter(0)(1) == 0.5F));

  // Another pipeline leaves no value behind that its tracks were not made with.
  make_pipeline(Device(), settings_for("polar").set("polar.angular_jitter", Interval{0, 0.1}), 4)
      .regenerate(Device(), batch, view_of<int>({1, 0, 0, 0}), SeedRange{});
  const HostTrackBatch mixed = snapshot(batch);
  CHECK((std::isnan(mixed.parameter("hull.displacement")(0)) && mixed.parameter("hull.displacement")(1) == 0.5F));
  CHECK((mixed.parameter("polar.angular_jitter")(0) <= 0.1F && std::isnan(mixed.parameter("polar.angular_jitter")(1))));
}

TEST_CASE("a parameter that cannot vary is refused with the cause") {
  const auto one = view_of<float>({1});
  const auto check = [&](const Settings& settings, const char* key, Interval bounds, const char* words) {
    check_refused(words, [&] { make_pipeline(Device(), settings, 1, EnvInputs().parameter(key, one, bounds)); });
  };
  const Settings polar = settings_for("polar");
  check(polar, "polar.num_knots", {4, 8}, "the same for all envs");
  check(polar, "scale", {1, 2}, "give size");
  check(polar, "polar.radial_jiter", {0, 0.5}, "polar.radial_jitter");
  check(polar, "polar.radial_jitter", {0, 2}, "from 0 to 0.85");
  check(polar, "polar.radial_jitter", {0.5, 0.1}, "rising");
  check(polar, "hull.displacement", {0, 0.5}, "has no effect while generator is");
  check(polar, "elevation.max_grade", {0.1, 0.5}, "no stage of this pipeline reads it");
  check(settings_for("repulsive"), "repulsive.grow_mult_min", {4, 6}, "at most repulsive.grow_mult_max");
  check_refused("set half_width_range", [&] { Settings(polar).set("half_width", Interval{0.1, 0.2}); });
  check_refused("is not among", [&] { generate(polar, 1).parameter("polar.radial_jitter"); });
  check_refused("polar.radial_jitter", [&] {
    make_pipeline(Device(), polar, 2, EnvInputs().parameter("polar.radial_jitter", one, {0, 0.5}));
  });

  Settings many = with_all_stages("repulsive");
  for (const Setting& setting : varying_in(many, "")) many.set(setting.key, range_near(setting));
  check_refused("at most 16 parameters", [&] { make_pipeline(Device(), many, 1); });
}

TEST_CASE("a plugin's parameters vary if it says so") {
  Registry<Host> registry;
  registry.add<Dented>().add<LiveDented>().add_ops<DentedByOps>();
  const Settings settings = registry.default_settings();
  CHECK_THROWS_AS(Settings(settings).set("dented.depth", Interval{0, 0.3}), std::invalid_argument);
  const std::vector<float> depths{0.3F, 0, 0.2F, NAN};
  for (const std::string name : {"live", "ops"}) {
    const Settings chosen = Settings(settings).set("generator", name);
    const HostTrackBatch batch = generate(
        registry.make_pipeline(Host(), chosen, 4, EnvInputs().parameter(name + ".depth", view_of(depths), {0, 0.3})));
    CHECK(batch.status()(3) == TrackStatus::out_of_bounds);
    for (int env = 0; env < 3; ++env) {
      const auto fixed = [&](const std::string& generator) {
        return generate(registry.make_pipeline(
            Host(), Settings(settings).set("generator", generator).set(generator + ".depth", depths[env]), 4));
      };
      CHECK(batch.valid(env));
      CHECK((bytes_of(batch, env) == bytes_of(fixed("dented"), env) &&
             bytes_of(batch, env) == bytes_of(fixed(name), env)));
      CHECK(batch.parameter(name + ".depth")(env) == depths[env]);
    }
  }
}

TEST_CASE("a course keeps its tracks' parameters in its records and from a pool") {
  const Settings settings = settings_for("polar").set("polar.radial_jitter", Interval{0.1, 0.7});
  const Device exec;
  Course<Device> first(exec, settings, 3);
  first.generate(exec, SeedRange{5});
  const HostTrackBatch made = snapshot(first.tracks());
  const auto records = first.save(exec);
  Course<Device> resumed(exec, settings, 3);
  resumed.restore(exec, records.data(), records.size());
  Course<Device> pooled(exec, TrackPool{made}, 3);
  pooled.generate(exec);
  for (const HostTrackBatch& other : {snapshot(resumed.tracks()), snapshot(pooled.tracks())}) {
    for (int env = 0; env < 3; ++env) CHECK(other.parameter("polar.radial_jitter")(env) == made.parameter(0)(env));
  }
  Course<Device> unlike(
      exec, settings_for("polar").set("polar.radial_jitter", 0.7).set("polar.angular_jitter", Interval{0, 0.3}), 3);
  CHECK_THROWS_AS(unlike.restore(exec, records.data(), records.size()), std::invalid_argument);
}

TEST_CASE("each real parameter of gate courses gives the course of that fixed value") {
  for (const Setting& setting : varying_in(gate_settings(), "gates.")) {
    CAPTURE(setting.key);
    const Interval bounds = range_near(setting);
    const std::vector<float> values{static_cast<float>(bounds[0]), static_cast<float>(bounds[1])};
    const HostGateBatch varied = generate(
        make_gate_pipeline(Device(), gate_settings(), 2, EnvInputs().parameter(setting.key, view_of(values), bounds)));
    for (int env = 0; env < 2; ++env) {
      const HostGateBatch fixed =
          generate(make_gate_pipeline(Device(), gate_settings().set(setting.key, fixed_at(setting, values[env])), 2));
      CHECK((varied.valid(env) && varied.count()(env) == fixed.count()(env) &&
             varied.length()(env) == fixed.length()(env)));
      CHECK(varied.parameter(setting.key)(env) == values[env]);
    }
  }
}
