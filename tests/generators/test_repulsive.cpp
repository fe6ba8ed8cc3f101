#include "generators/repulsive.hpp"

#include "support/batches.hpp"
#include "support/reference.hpp"
#include "support/refusals.hpp"
#include "support/workbench.hpp"

#include <catch2/catch_test_macros.hpp>

#include <cstring>
#include <set>

using namespace trackgen;
using namespace trackgen::test;
using reference::Point;
using reference::Polygon;

namespace {

using Changes = std::vector<std::pair<std::string, Value>>;

Value whole(std::int64_t number) { return number; }

Settings with(const Changes& changes) {
  Settings settings = settings_for("repulsive");
  for (const auto& [key, value] : changes) settings.set("repulsive." + key, value);
  return settings;
}

// The raw centerline, from an arena of exactly the size that the generator asks for.
template <class Team = ThreadTeam<HostPack>>
Polyline grow(const Settings& settings, std::uint32_t seed = 1, const Team& team = {}) {
  const auto shape = load_parameters<ShapeParams>(settings, "");
  const Repulsive generator(shape, load_parameters<Repulsive::Params>(settings, "repulsive."));
  Workbench bench(loop_bytes(shape.num_points) + generator.arena_bytes());
  const Loop out = bench.loop(shape.num_points);
  generator(team, bench.arena(), seed, out);
  return points_of(out);
}

bool same_bytes(const Polyline& a, const Polyline& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(Vec2)) == 0;
}

double reach(const Polygon& loop) {
  double farthest = 0;
  for (int i = 0; i < loop.size(); ++i) farthest = std::max(farthest, std::abs(loop[i]));
  return farthest;
}

double compactness(const Polygon& loop) {
  return 4 * M_PI * reference::signed_area(loop) / std::pow(reference::perimeter(loop), 2);
}

double tangent_point_energy(const Polygon& loop, repulsion::Exponents exponents) {
  const auto weight = [&](int i) { return (std::abs(loop.edge(i - 1)) + std::abs(loop.edge(i))) / 2; };
  double sum = 0;
  for (int i = 0; i < loop.size(); ++i) {
    const Point tangent = std::polar(1.0, std::arg(loop[i + 1] - loop[i - 1]));
    for (int j = 0; j < loop.size(); ++j) {
      const Point apart = loop[j] - loop[i];
      sum += weight(i) * weight(j) * std::pow(std::abs(reference::cross(apart, tangent)), exponents.alpha) /
             std::pow(std::norm(apart) + repulsion::softening, exponents.beta / 2.0);
    }
  }
  return sum;
}

// Of the wall and one disc.
double obstacle_potential(const Polygon& loop, Point centre, double radius, int falloff) {
  const double wall = repulsion::wall_radius;
  double sum = 0;
  for (int i = 0; i < loop.size(); ++i) {
    sum += 2 * M_PI * std::pow(wall / (wall * wall - std::norm(loop[i])), falloff - 1) +
           M_PI / 2 * radius / std::pow(std::norm(loop[i] - centre) - radius * radius, falloff / 2.0);
  }
  return sum;
}

template <class Function>
std::vector<Point> finite_differences(const Polygon& loop, Function function) {
  const auto slope = [&](int i, Point step) {
    Polygon ahead = loop;
    Polygon behind = loop;
    ahead.at(i) += step;
    behind.at(i) -= step;
    return (function(ahead) - function(behind)) / (2 * std::abs(step));
  };
  std::vector<Point> gradient(loop.size());
  for (int i = 0; i < loop.size(); ++i) gradient[i] = {slope(i, {1e-6, 0}), slope(i, {0, 1e-6})};
  return gradient;
}

// The filter by its definition, mode by mode.
std::vector<Point> filtered(const Polygon& values, double order) {
  const int n = values.size();
  std::vector<Point> result(n);
  for (int k = 1; k < n; ++k) {
    const double angle = 2 * M_PI * k / n;
    Point mode = 0;
    for (int j = 0; j < n; ++j) mode += values[j] * std::polar(1.0 / n, -angle * j);
    mode /= std::pow(2 - 2 * std::cos(angle), order) + 1e-3;
    for (int i = 0; i < n; ++i) result[i] += mode * std::polar(1.0, angle * i);
  }
  return result;
}

double relative_error(Loop found, const std::vector<Point>& expected) {
  const Polygon values(points_of(found));
  double error = 0;
  double size = 0;
  for (int i = 0; i < values.size(); ++i) {
    error += std::norm(values[i] - expected[i]);
    size += std::norm(expected[i]);
  }
  return std::sqrt(error / size);
}

}  // namespace

TEST_CASE("powers made of square roots agree with std::pow", "[repulsive]") {
  for (const float x : {1e-4F, 0.3F, 1.0F, 3.9F}) {
    for (const float exponent : {0.0F, 0.25F, 5.0F / 6, 1.0F, 2.25F})
      CHECK(std::abs(power(x, exponent) / std::pow(x, exponent) - 1) < 2e-6);
  }
}

TEST_CASE("the repulsive gradients are those of the energy and of the length", "[repulsive]") {
  std::mt19937 random(3);
  const Polyline points = random_loop(random, 32, 0.1);
  const Vec2 centre{0.3F, -0.2F};
  const float radius = 0.2F;
  // Only the loop's own energy counts at a mean edge of 0. At 0.2, the obstacles' outweighs it.
  for (const float mean_edge : {0.0F, 0.2F}) {
    for (const repulsion::Exponents exponents : {repulsion::Exponents{3, 6}, {2, 5}, {3, 7}, {6, 10}}) {
      CAPTURE(mean_edge, exponents.alpha, exponents.beta);
      const auto expected = finite_differences(Polygon(points), [&](const Polygon& loop) {
        return tangent_point_energy(loop, exponents) +
               repulsion::obstacle_weight * mean_edge *
                   obstacle_potential(loop, {centre.x, centre.y}, radius, exponents.beta - exponents.alpha);
      });
      on_each_team([&](const auto& team) {
        Workbench bench;
        const repulsion::Obstacles obstacles{bench.loop({centre, centre}), bench.arena().take<float>(1), 1};
        obstacles.radii[0] = radius;
        const Loop loop = bench.loop(points);
        const repulsion::Gradients found{bench.loop(loop.size), bench.loop(loop.size)};
        repulsion::find_gradients(team, bench.arena(), loop, mean_edge, exponents, obstacles, found);
        CHECK(relative_error(found.of_energy, expected) < 1e-4);
        CHECK(relative_error(found.of_length, finite_differences(Polygon(points), reference::perimeter)) < 1e-5);
      });
    }
  }
}

TEST_CASE("the repulsive filter has its spectrum", "[repulsive]") {
  std::mt19937 random(4);
  std::uniform_real_distribution<float> uniform(-1, 2);
  for (const int size : {32, 48, 256}) {
    Polyline one(size);
    Polyline other(size);
    for (Polyline* noise : {&one, &other}) {
      for (Vec2& value : *noise) value = {uniform(random), uniform(random)};
    }
    for (const float order : {0.5F, 5.0F / 6, 2.25F}) {
      CAPTURE(size, order);
      on_each_team([&](const auto& team) {
        Workbench bench;
        const repulsion::SobolevFilter filter(bench.arena(), size);
        const repulsion::Gradients smooth{bench.loop(size), bench.loop(size)};
        filter.prepare(team, bench.arena(), size, order);
        filter.apply(team, {bench.loop(one), bench.loop(other)}, smooth);
        CHECK(relative_error(smooth.of_energy, filtered(Polygon(one), order)) < 1e-4);
        CHECK(relative_error(smooth.of_length, filtered(Polygon(other), order)) < 1e-4);
      });
    }
  }
}

TEST_CASE("repulsive tracks are long, dense and different", "[repulsive][long]") {
  constexpr int count = 48;
  const HostTrackBatch batch = generate(with({}), count);
  int first_tries = 0;
  double length = 0;
  double roundness = 0;
  std::set<double> areas;
  for (int env = 0; env < count; ++env) {
    REQUIRE(batch.valid(env));
    const Polygon center(row(batch, batch.center(), env));
    CHECK(reference::turning(center) > 0);
    first_tries += batch.attempts()(env) == 1 ? 1 : 0;
    length += reference::perimeter(center) / count;
    roundness += compactness(center) / count;
    areas.insert(std::round(100 * reference::signed_area(center)));
  }
  CHECK(first_tries >= count - 2);
  CHECK(std::abs(length - 13) < 0.6);
  CHECK(std::abs(roundness - 0.154) < 0.015);
  CHECK(areas.size() > count / 2);
}

TEST_CASE("a denser repulsive loop gets the points and the time that it needs", "[repulsive][long]") {
  Settings dense = with({{"grow_mult_min", 7.0}, {"grow_mult_max", 7.5}});
  dense.set("half_width", 0.05).set("max_attempts", 1);
  const auto valid_of_20 = [](const Settings& settings) {
    const HostTrackBatch batch = generate(settings, 20);
    int valid = 0;
    for (int env = 0; env < batch.num_envs(); ++env) valid += batch.valid(env) ? 1 : 0;
    return valid;
  };
  CHECK(valid_of_20(dense) >= 17);
  CHECK(valid_of_20(dense.set("repulsive.flow_points", 128).set("repulsive.ratchet_rate", 0.024)) < 14);
}

TEST_CASE("a repulsive loop has the size and the length that were asked for", "[repulsive][long]") {
  const Polygon plain(grow(with({})));
  const double length = reference::perimeter(plain);
  CHECK(reach(plain) < 0.35 * 4.9029);
  CHECK(std::abs(reach(Polygon(grow(with({}).set("scale", 50)))) / reach(plain) - 50) < 1e-4);
  CHECK(std::abs(reach(Polygon(grow(with({{"domain_frac", 0.7}})))) / reach(plain) - 2) < 1e-5);

  const Polygon shorter(grow(with({{"domain_init_ratio", 5.0}, {"grow_mult_min", 3.0}, {"grow_mult_max", 3.0}})));
  CHECK(std::abs(reference::perimeter(shorter) / (3 * 2 * M_PI * 0.35 * 4.9029 / 5) - 1) < 0.02);

  // num_points only samples the loop.
  const Polygon fine(grow(with({}).set("num_points", 16384)));
  const Polygon coarse(grow(with({}).set("num_points", 8)));
  CHECK(std::abs(reference::perimeter(fine) / length - 1) < 0.01);
  for (int i = 0; i < coarse.size(); ++i) CHECK(std::abs(coarse[i] - fine[2048 * i]) < 1e-5);
}

TEST_CASE("each repulsive parameter changes the loop", "[repulsive][long]") {
  const Changes changes{{"domain_frac", 0.4},
                        {"domain_init_ratio", 5.0},
                        {"grow_mult_min", 4.0},
                        {"grow_mult_max", 5.0},
                        {"obstacle_count_min", whole(1)},
                        {"obstacle_count_max", whole(30)},
                        {"obstacle_radius_min_frac", 0.01},
                        {"obstacle_radius_max_frac", 0.1},
                        {"deactivate_obstacles", false},
                        {"alpha", whole(4)},
                        {"beta", whole(5)},
                        {"flow_points", whole(64)},
                        {"ratchet_rate", 0.03},
                        {"tau", 0.3},
                        {"resample_every", whole(7)},
                        {"settle_iters", whole(3)},
                        {"stall_window", whole(5)},
                        {"stall_area_tol", 0.0}};
  Settings declared;
  declare_parameters<Repulsive::Params>(declared, "");
  CHECK(declared.table().size() == changes.size());
  // A seed whose draws lie at neither end of their ranges.
  constexpr std::uint32_t seed = 2;
  const Polyline plain = grow(with({}), seed);
  for (const auto& change : changes) {
    CAPTURE(change.first);
    CHECK(!same_bytes(grow(with({change}), seed), plain));
  }
}

TEST_CASE("repulsive settings that contradict each other are refused", "[repulsive]") {
  for (const auto& change : Changes{{"grow_mult_min", 6.0},
                                    {"obstacle_count_min", whole(13)},
                                    {"obstacle_radius_min_frac", 0.05},
                                    {"alpha", whole(5)}}) {
    check_refused("repulsive." + change.first, [&] { grow(with({change})); });
  }
}

TEST_CASE("a repulsive loop has the same bytes on every team, and no extreme raises a trap", "[repulsive]") {
  const Changes cases[] = {
      {},
      {{"alpha", whole(2)}, {"beta", whole(5)}, {"flow_points", whole(70)}, {"resample_every", whole(1)}},
      // Thrown through itself, the discs and the wall, with the steepest energy.
      {{"alpha", whole(2)},
       {"beta", whole(10)},
       {"flow_points", whole(48)},
       {"domain_init_ratio", 2.0},
       {"grow_mult_min", 12.0},
       {"grow_mult_max", 12.0},
       {"ratchet_rate", 0.2},
       {"tau", 1.0},
       {"resample_every", whole(100)},
       {"obstacle_count_max", whole(64)},
       {"obstacle_radius_max_frac", 0.25}},
      // A circle that does not grow.
      {{"domain_init_ratio", 2.0},
       {"grow_mult_min", 1.0},
       {"grow_mult_max", 1.0},
       {"flow_points", whole(32)},
       {"obstacle_radius_min_frac", 0.25},
       {"obstacle_radius_max_frac", 0.25},
       {"obstacle_count_min", whole(1)},
       {"obstacle_count_max", whole(1)}},
  };
  for (const Changes& changes : cases) {
    CAPTURE(&changes - cases);
    const Polyline loop = grow(with(changes));
    CHECK(std::isfinite(reference::perimeter(Polygon(loop))));
    CHECK(same_bytes(grow(with(changes), 1, ThreadTeam<float>{}), loop));
    CHECK(same_bytes(grow(with(changes), 1, ShuffledTeam{}), loop));
  }
}
