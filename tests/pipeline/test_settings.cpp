#include "support/batches.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace trackgen;
using namespace trackgen::test;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("every number is accepted at the ends of its range and refused beyond them") {
  Settings settings = default_settings();
  for (const Setting& setting : settings.table()) {
    if (setting.kind != Setting::Kind::integer && setting.kind != Setting::Kind::real) continue;
    CAPTURE(setting.key);
    for (const double end : setting.range) {
      CHECK_NOTHROW(settings.set(setting.key, end));
      CHECK_NOTHROW(settings.set(setting.key, static_cast<float>(end)));
    }
    const Value kept = setting.value;
    for (const double bad : {setting.range[0] - 1, setting.range[1] + 1, HUGE_VAL, -HUGE_VAL, std::nan("")}) {
      CHECK_THROWS_WITH(settings.set(setting.key, bad),
                        ContainsSubstring(setting.key) && ContainsSubstring(expected(setting)));
    }
    CHECK(setting.value == kept);
  }
}

TEST_CASE("a value of the wrong kind is refused") {
  Settings settings = default_settings();
  CHECK_THROWS_WITH(settings.set("max_attempts", 2.5), "max_attempts is 2.5, expected a whole number from 1 to 1024");
  CHECK_THROWS_WITH(settings.set("half_width", true), ContainsSubstring("half_width is true"));
  CHECK_THROWS_WITH(settings.set("half_width", "auto"), ContainsSubstring("expected a number"));
  CHECK_THROWS_WITH(settings.set("relax.enable", 1), ContainsSubstring("true or false"));
  CHECK_THROWS_WITH(settings.set("bezier.rad_range", Interval{0.5, 0.1}), ContainsSubstring("rising order"));
  CHECK_THROWS_WITH(settings.get<double>("spacing"), ContainsSubstring("spacing is \"auto\""));
  CHECK(std::holds_alternative<std::monostate>(settings.set("spacing", 1).set("Spacing", "AUTO").at("spacing").value));
}

TEST_CASE("an unknown name suggests the nearest one") {
  Settings settings = settings_for("hull");
  CHECK_THROWS_WITH(settings.set("halfwidth", 1), R"(unknown setting "halfwidth"; did you mean "half_width"?)");
  CHECK_THROWS_WITH(settings.set("polar_num_knots", 9), ContainsSubstring(R"("polar.num_knots"?)"));
  CHECK_THROWS_WITH(settings.set("min_num_points", 9), ContainsSubstring(R"("hull.min_num_points"?)"));
  CHECK_THROWS_WITH(settings.set("generator", "vornoi"), ContainsSubstring(R"(did you mean "voronoi"?)"));
  CHECK_THROWS_WITH(apply_preset(settings, "narow"), ContainsSubstring(R"(did you mean "narrow"?)"));
}

TEST_CASE("settings that contradict each other or pass a limit are refused") {
  const auto refusal = [](const Settings& settings) -> std::string {
    try {
      make_pipeline(Host(), settings, 1);
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
    return "accepted";
  };
  CHECK_THAT(refusal(settings_for("hull").set("hull.min_num_points", 14)),
             ContainsSubstring("at most hull.max_num_points"));
  CHECK_THAT(refusal(settings_for("voronoi").set("voronoi.num_sites", 10)),
             ContainsSubstring("at most voronoi.num_sites"));
  CHECK_THAT(refusal(default_settings().set("half_width", 10)), ContainsSubstring("no track can meet"));
  CHECK_THAT(refusal(default_settings().set("spacing", 1e-4)), ContainsSubstring("half_width / 200"));
  CHECK_THAT(refusal(default_settings().set("scale", 1e5)), ContainsSubstring("the limit is 1048576"));
  CHECK(refusal(default_settings().set("spacing", 0.0005)) == "accepted");
}
