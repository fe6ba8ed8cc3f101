#include <trackgen/io/config.hpp>

#include "support/folder.hpp"
#include "support/variants.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using namespace trackgen;
using namespace trackgen::test;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("settings survive being written as TOML") {
  for (const std::string& generator : generator_names()) {
    for (Settings settings : variants_of(generator)) {
      settings.set("relax.margin", 0.1F);
      Settings read = default_settings();
      apply_toml(read, to_toml(settings));
      for (const Setting& setting : settings.table()) {
        if (settings.in_use(setting.key)) CHECK(read.at(setting.key).value == setting.value);
      }
    }
  }
}

TEST_CASE("a config file as people save it reads like a clean one") {
  const std::string clean = "generator = \"polar\"\nhalf_width = 0.05\n[polar]\nnum_knots = 9\n";
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char c : clean) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  const Folder folder;
  for (const std::string& text :
       {clean, "\xEF\xBB\xBF" + clean, little, big,
        std::string("# my tracks\r\n\r\nGenerator = 'Polar'\r\n HALF_WIDTH=5e-2\r\n\r\nPolar.num_knots = 9.0")}) {
    Settings settings = default_settings();
    apply_toml_file(settings, folder.write("config.toml", text));
    CHECK(to_toml(settings) == to_toml(settings_for("polar").set("half_width", 0.05).set("polar.num_knots", 9)));
  }
}

TEST_CASE("bad TOML names its line and cause, and changes nothing") {
  Settings settings = default_settings();
  const auto apply = [&](const std::string& text) { apply_toml(settings, "direction = 'cw'\n" + text, "my.toml"); };
  CHECK_THROWS_WITH(apply("half_width = = 1"), ContainsSubstring("my.toml, line 2: not valid TOML"));
  CHECK_THROWS_WITH(apply("half_width = nan"), ContainsSubstring("my.toml, line 2: half_width is nan"));
  CHECK_THROWS_WITH(apply("[relax]\niter = 3"), ContainsSubstring("line 3") && ContainsSubstring("\"relax.iters\"?"));
  CHECK_THROWS_WITH(apply("Direction = 'ccw'"), ContainsSubstring("direction is set twice"));
  CHECK_THROWS_WITH(apply("scale = [1, 2, 3]"), ContainsSubstring("scale is a list"));
  CHECK_THROWS_WITH(apply("scale = 2026-01-01"), ContainsSubstring("scale is a date"));
  CHECK_THROWS_WITH(apply(std::string(70000, '\n')), ContainsSubstring("limit of 64 KiB"));
  std::string deep;
  for (int i = 0; i < 20000; ++i) deep += "a.";
  CHECK_THROWS_WITH(apply(deep + "a = 1"), ContainsSubstring("dotted parts"));
  CHECK_THROWS_WITH(apply_toml_file(settings, "/no/such.toml"), ContainsSubstring("No such file"));
  CHECK(to_toml(settings) == to_toml(default_settings()));
}

TEST_CASE("an assignment takes TOML, bare words and numbers as people type them") {
  Settings settings = default_settings();
  for (const char* text :
       {"direction=ccw", " half_width = .25 ", "max_attempts=007", "relax.enable=False", "bezier.rad_range=[0, 0.5]"}) {
    apply_assignment(settings, text);
  }
  CHECK(settings.get<std::string>("direction") == "ccw");
  CHECK(settings.get<double>("half_width") == 0.25);
  CHECK(settings.get<std::int64_t>("max_attempts") == 7);
  CHECK_FALSE(settings.get<bool>("relax.enable"));
  CHECK(settings.get<Interval>("bezier.rad_range") == Interval{0, 0.5});
  CHECK_THROWS_WITH(apply_assignment(settings, "scale"), ContainsSubstring("KEY=VALUE"));
  CHECK_THROWS_WITH(apply_assignment(settings, "scale=0,5"), ContainsSubstring("scale is \"0,5\""));
  CHECK_THROWS_WITH(apply_assignment(settings, "scale=1\nspacing=2"), ContainsSubstring("\\u000A"));
}
