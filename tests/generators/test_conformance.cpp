#include <trackgen/course/builtin_registry.hpp>

#include "support/conformance.hpp"
#include "support/workbench.hpp"

#include <set>

using namespace trackgen;
using namespace trackgen::test;
using nlohmann::json;

namespace {

// Cases bypass Settings, because some give values that the generator clamps and Settings refuse.
template <class Params>
Params params_from(const json& args, const std::string& generator, std::set<std::string>& used) {
  Params params;
  params.describe(Parameters("", [&](const Setting& setting) -> Value {
    const std::string key = args.contains(setting.key) ? setting.key : generator + '_' + setting.key;
    if (!args.contains(key) || args[key].is_null()) return setting.default_value;
    used.insert(key);
    switch (setting.kind) {
      case Setting::Kind::flag: return args[key].get<bool>();
      case Setting::Kind::integer: return args[key].get<std::int64_t>();
      case Setting::Kind::real: return args[key].get<double>();
      case Setting::Kind::choice: return args[key].get<std::string>();
      case Setting::Kind::interval: break;
    }
    return args[key].get<Interval>();
  }));
  return params;
}

template <class Generator>
void run_case(const json& test) {
  const json& args = test.at("args");
  std::set<std::string> used{"seeds"};
  const auto shape = params_from<ShapeParams>(args, Generator::name, used);
  const auto params = params_from<typename Generator::Params>(args, Generator::name, used);
  // Any generator may be given bezier's parameters, and must ignore those that it lacks.
  params_from<Bezier::Params>(args, Bezier::name, used);
  for (const auto& arg : args.items()) {
    CAPTURE(arg.key());
    CHECK((used.count(arg.key()) == 1 || arg.value().is_null()));
  }
  if (test.at("expect").contains("error")) {
    CHECK_THROWS_AS(Generator(shape, params), std::invalid_argument);
    return;
  }

  const Generator generator(shape, params);
  const auto expected = test.at("expect").at("centerline").get<std::vector<float>>();
  const auto tolerance = test.at("atol").get<float>();
  REQUIRE(expected.size() == 2 * args.at("seeds").size() * shape.num_points);
  on_each_team([&](const auto& team) {
    auto wanted = expected.begin();
    for (const std::int32_t seed : args.at("seeds")) {
      Workbench bench(loop_bytes(shape.num_points) + generator.arena_bytes());
      const Loop out = bench.loop(shape.num_points);
      generator(team, bench.arena(), static_cast<std::uint32_t>(seed), out);
      int wrong = 0;
      for (const Vec2 point : points_of(out)) {
        for (const float got : {point.x, point.y}) wrong += std::abs(got - *wanted++) <= tolerance ? 0 : 1;
      }
      CAPTURE(seed);
      CHECK(wrong == 0);
    }
  });
}

}  // namespace

TEST_CASE("generators give the conformance centerlines", "[conformance][generators]") {
  for_each_case("generators", [](const std::string& name, const json& test) {
    bool known = false;
    for_each_builtin_generator([&](auto tag) {
      using Generator = typename decltype(tag)::type;
      if (name != Generator::name) return;
      run_case<Generator>(test);
      known = true;
    });
    CHECK(known);
  });
}
