#include <trackgen/io/config.hpp>

#include "io/config_table.hpp"
#include "support/folder.hpp"
#include "support/traps.hpp"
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

TEST_CASE("TOML is written with the shortest floats and in double quotes, even while traps are on") {
  const Settings settings = default_settings().set("half_width", 0.1).set("bezier.rad_range", Interval{0.001, 0.3});
  const FloatingPointTraps traps;
  CHECK_THAT(to_toml(settings), ContainsSubstring("\nhalf_width = 0.1\n") &&
                                    ContainsSubstring("generator = \"bezier\"\n") &&
                                    ContainsSubstring("\nrad_range = [ 0.001, 0.3 ]\n"));
}

TEST_CASE("a text stays as it was typed, and an empty one is left out") {
  Settings settings;
  settings.declare({"note", "", Setting::Kind::text, {}, {}, std::string(), {}});
  CHECK_THAT(to_toml(settings), !ContainsSubstring("note"));
  for (const std::string text : {"007", "true", "Auto", "[1, 2]", "a,b:hold # c", "a\"\\\n[x]\ny = '\u00E9\x01'"}) {
    Settings typed = settings;
    apply_assignment(typed, "note=" + text);
    Settings read = settings;
    apply_toml(read, to_toml(typed));
    CHECK(read.get<std::string>("note") == text);
  }
  apply_assignment(settings, "note=\"grip, zone\"");
  CHECK(settings.get<std::string>("note") == "grip, zone");
}

TEST_CASE("a config is read and written again without knowing its keys") {
  const std::string known = to_toml(default_settings().set("half_width", 0.1F));
  CHECK(to_toml(detail::settings_from_toml(known, "")) == known);

  const std::string foreign =
      "empty = \"\"\nfirst = 4294967295\ngenerator = \"Mine\"\n\"generator.x\" = \"AUTO\"\n\n"
      "[mine]\non = true\nrange = [ -1.5, 2.0 ]\nsize = 1e+300\n";
  Settings settings = detail::settings_from_toml(foreign, "");
  CHECK(to_toml(settings) == foreign);
  CHECK(settings.set("first", 7).get<std::int64_t>("first") == 7);
  for (const char* bad : {"a = [1, 2, 3]", "a = 2026-01-01", "a = nan", "a = 1\nA = 2", "a ="})
    CHECK_THROWS_WITH(detail::settings_from_toml(bad, "its config"), ContainsSubstring("its config, line "));
}

TEST_CASE("a config file as people save it reads like a clean one") {
  const std::string clean = "generator = \"polar\"\nhalf_width = 0.05\n[polar]\nnum_knots = 9\n";
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  std::string wide("\xFF\xFE\0\0", 4);
  for (const char c : clean) {
    wide += {c, '\0', '\0', '\0'};
    little += {c, '\0'};
    big += {'\0', c};
  }
  const Folder folder;
  for (const std::string& text :
       {clean, "\xEF\xBB\xBF" + clean, little, big, wide, "# N\xFCrburgring, in Latin-1\n" + clean,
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
  apply_assignment(settings, "max_attempts=1_0");
  CHECK(settings.get<std::int64_t>("max_attempts") == 10);
  CHECK_THROWS_WITH(apply_assignment(settings, "scale"), ContainsSubstring("KEY=VALUE"));
  CHECK_THROWS_WITH(apply_assignment(settings, "scale=0,5"), ContainsSubstring("scale is \"0,5\""));
  CHECK_THROWS_WITH(apply_assignment(settings, "scale=1\nspacing=2"), ContainsSubstring("\\u000A"));
}
