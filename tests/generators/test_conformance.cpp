#include "generators/builtin.hpp"

#include "support/conformance.hpp"
#include "support/spaces.hpp"

#include <set>

using namespace trackgen;
using namespace trackgen::detail;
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
      case Setting::Kind::text:
      case Setting::Kind::choice: return args[key].get<std::string>();
      case Setting::Kind::interval: break;
    }
    return args[key].get<Interval>();
  }));
  return params;
}

template <class Generator>
struct DrawCenterline {
  Generator generator;
  int points;
  const std::int32_t* seeds;
  Vec2* rows;
  Arenas arenas;

  template <class AnyTeam>
  KOKKOS_FUNCTION void operator()(const AnyTeam& team, int env) const {
    Arena kept = arenas.kept(env);
    const Loop out = take_loop(kept, points);
    generator(team, arenas.scratch(env), static_cast<std::uint32_t>(seeds[env]), out);
    team.for_each(points, [&](int i) { rows[env * points + i] = out.at(i); });
  }
};

template <class Generator>
void run_case(const json& test, StageTag<DrawPoints<Generator>> /*tag*/) {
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
  const auto seeds = view_of(args.at("seeds").get<std::vector<std::int32_t>>());
  const auto envs = static_cast<int>(seeds.size());
  const ArenaSizes bytes{loop_bytes(shape.num_points), generator.arena_bytes()};
  const Kokkos::View<char*, SharedSpace> memory("arenas", envs * (bytes.kept + bytes.scratch));
  for (const bool on_warps : {false, true}) {
    CAPTURE(on_warps);
    const auto rows = junk<Vec2>(expected.size() / 2);
    const DrawCenterline<Generator> draw{
        generator, shape.num_points, seeds.data(), rows.data(), {memory.data(), bytes}};
    if (on_warps)
      launch_warps<LaunchShape<>>(Device(), "test::draw", envs,
                                  WaveOnWarps<DrawCenterline<Generator>, MachineWarp<>>{draw, envs});
    for (int env = 0; env < envs && !on_warps; ++env) draw(ThreadTeam<HostPack>{}, env);
    Kokkos::fence();
    int wrong = 0;
    for (std::size_t i = 0; i < expected.size(); ++i)
      wrong += std::abs((i % 2 == 0 ? rows(i / 2).x : rows(i / 2).y) - expected[i]) <= tolerance ? 0 : 1;
    CHECK(wrong == 0);
  }
}

}  // namespace

TEST_CASE("generators give the conformance centerlines", "[conformance][generators]") {
  for_each_case("generators", [](const std::string& name, const json& test) {
    bool known = false;
    for_each_builtin_generator([&](auto tag) {
      using Stage = typename decltype(tag)::type;
      if (name != Stage::name) return;
      if constexpr (!std::is_same_v<Stage, Circuit> && !std::is_same_v<Stage, DrawPoints<Repulsive>>) {
        run_case(test, tag);
        known = true;
      }
    });
    CHECK(known);
  });
}
