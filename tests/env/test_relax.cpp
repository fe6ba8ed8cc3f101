#include <trackgen/detail/env/relax.hpp>
#include <trackgen/detail/env/resample.hpp>

#include "support/reference.hpp"
#include "support/workbench.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace trackgen;
using namespace trackgen::test;
using reference::Point;
using reference::Polygon;

namespace {

// The first sweep, point by point and over all pairs. It has no momentum yet.
Polygon plain_sweep(const Polygon& loop, double design_radius, double rest) {
  using namespace relaxation;
  const auto bend_at = [&](int i) {
    const Point inward = loop.edge(i) - loop.edge(i - 1);
    const double radius = (std::norm(loop.edge(i)) + std::norm(loop.edge(i - 1))) / 2 / std::abs(inward);
    return std::clamp<double>(bend_gain * (1 - std::pow(radius / (aimed_radius * design_radius), 2)), 0, bend_limit) *
           inward;
  };
  const auto pull = [&](Point edge) {
    return stretch_gain * (std::norm(edge) - rest * rest) / (std::norm(edge) + rest * rest) * edge;
  };
  const double gap2 = std::pow(aimed_gap * design_radius, 2);
  Polygon swept = loop;
  for (int i = 0; i < loop.size(); ++i) {
    Point push = 0;
    double total = 0;
    for (int j = 0, found = 0; j < loop.size() && found < contacts_per_point; ++j) {
      const double depth = gap2 - std::norm(loop[i] - loop[j]);
      if (depth <= 0 || loop.steps_apart(i, j) <= band) continue;
      push += depth * (loop[i] - loop[j]);
      total += depth;
      ++found;
    }
    swept.at(i) += bend_at(i) - bend_at(i - 1) - bend_at(i + 1) + pull(loop.edge(i)) + pull(-loop.edge(i - 1)) +
                   gap_gain / (gap2 + gap_saturation * total) * push;
  }
  return swept;
}

template <class Team>
Polyline relaxed(const Team& team, const Polyline& points, float design_radius, float rest, int sweeps) {
  const auto size = static_cast<int>(points.size());
  Workbench bench(loop_bytes(size) + relax_bytes<typename Team::Pack>(size));
  const Loop loop = bench.loop(points);
  return points_of(relax(team, bench.arena(), loop, design_radius, rest, sweeps));
}

Polyline evenly_spaced(const Polyline& points, int size) {
  Workbench bench;
  const Loop loop = bench.loop(points);
  const Loop out = bench.loop(size);
  resample(ThreadTeam<float>{}, bench.arena(), loop, out);
  return points_of(out);
}

}  // namespace

TEST_CASE("a sweep matches the plain one, and many sweeps give the same bytes on every team") {
  std::mt19937 random(7);
  for (const int size : {7, 16, 17, 33, 64, 300}) {
    // The wildest of these crowd more points together than a contact list holds.
    for (const double wildness : {1.0, 3.0, 9.0}) {
      CAPTURE(size, wildness);
      const Polyline points = evenly_spaced(random_loop(random, 500, wildness), size);
      const auto rest = static_cast<float>(reference::perimeter(Polygon(points)) / size);
      const float radius = wildness > 5 ? 3 * rest : rest;
      const Polygon expected = plain_sweep(Polygon(points), radius, rest);
      const Polygon got(relaxed(ThreadTeam<HostPack>{}, points, radius, rest, 1));
      double worst = 0;
      for (int i = 0; i < size; ++i) worst = std::max(worst, std::abs(got[i] - expected[i]));
      CHECK(worst < 1e-4 * rest);

      const Polyline packed = relaxed(ThreadTeam<HostPack>{}, points, radius, rest, 30);
      const Polyline shuffled = relaxed(ShuffledTeam{}, points, radius, rest, 30);
      CHECK(std::equal(packed.begin(), packed.end(), shuffled.begin(),
                       [](Vec2 a, Vec2 b) { return a.x == b.x && a.y == b.y; }));
    }
  }
}

TEST_CASE("relaxation opens a needle without retracting it") {
  const Polyline needle = evenly_spaced({{0, 0}, {20, 0.2F}, {20, -0.2F}}, 40);
  const Polygon opened(relaxed(ThreadTeam<HostPack>{}, needle, 1, 1, 100));
  CHECK(reference::thickness(Polygon(needle), 2) < 0.1);
  CHECK(reference::thickness(opened, 2) > 1);
  // At worst, the rest length plus a half circle at each end.
  CHECK(reference::perimeter(opened) > 40);
  CHECK(reference::perimeter(opened) < 40 + 2 * M_PI);
}

TEST_CASE("relaxation leaves a loop that is good enough as it is") {
  std::mt19937 random(8);
  const Polyline circle = random_loop(random, 60, 0);
  const Polyline same = relaxed(ThreadTeam<HostPack>{}, circle, 0.1F, 0.104F, 100);
  for (std::size_t i = 0; i < circle.size(); ++i) CHECK(squared_length(same[i] - circle[i]) == 0);
}
