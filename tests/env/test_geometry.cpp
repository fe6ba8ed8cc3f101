#include <trackgen/detail/env/road.hpp>
#include <trackgen/detail/env/thickness.hpp>

#include "support/reference.hpp"
#include "support/workbench.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace trackgen;
using namespace trackgen::test;

namespace {

// test(team, bench, loop, the same as a reference polygon) for seeded loops, from round to knotted.
template <class Test>
void on_random_loops(Test test) {
  on_each_team([&](const auto& team) {
    std::mt19937 random(5);
    for (const int size : awkward_sizes) {
      for (const double wildness : {0.02, 0.1, 0.2, 0.4, 1.5}) {
        CAPTURE(size, wildness);
        const Polyline points = random_loop(random, size, wildness);
        const reference::Polygon plain(points);
        Workbench bench;
        test(team, bench, bench.loop(points), plain);
      }
    }
  });
}

}  // namespace

TEST_CASE("self_intersections matches the test of all pairs") {
  int crossed = 0;
  on_random_loops([&](const auto& team, Workbench& bench, Loop loop, const reference::Polygon& plain) {
    const int expected = reference::crossings(plain, plain, 1e-3);
    CHECK(self_intersections(team, bench.arena(), loop) == expected);
    crossed += expected > 0 ? 1 : 0;
  });
  CHECK(crossed > 30);
}

TEST_CASE("self_intersections finds a small knot at every place in a block") {
  on_each_team([](const auto& team) {
    std::mt19937 random(6);
    for (const int size : {48, 49, 63}) {
      for (int i = 0; i < size; ++i) {
        Polyline points = random_loop(random, size, 0);
        std::swap(points[i], points[(i + 1) % size]);
        Workbench bench;
        const Loop loop = bench.loop(points);
        CHECK(self_intersections(team, bench.arena(), loop) == 1);
      }
    }
  });
}

TEST_CASE("whole_turns matches the sum of the turning angles") {
  on_random_loops([](const auto& team, Workbench& /*bench*/, Loop loop, const reference::Polygon& plain) {
    CHECK(whole_turns(team, loop) == std::lround(reference::turning(plain) / (2 * M_PI)));
  });
  Workbench bench;
  CHECK(whole_turns(ThreadTeam<HostPack>{}, bench.loop({{0, 0}, {1, 0}, {1, 1}, {0, 1}})) == 1);
  CHECK(whole_turns(ThreadTeam<HostPack>{}, bench.loop({{0, 0}, {0, 1}, {1, 1}, {1, 0}})) == -1);
}

TEST_CASE("thickness matches the test of all pairs") {
  on_random_loops([](const auto& team, Workbench& bench, Loop loop, const reference::Polygon& plain) {
    for (const int band : {1, 3, 20, 300}) {
      const double expected = reference::thickness(plain, band);
      CHECK(std::abs(thickness(team, bench.arena(), loop, band) / expected - 1) < 1e-4);
      CHECK(std::abs(thickness(team, bench.arena(), loop, band, 0.05F) / std::min(expected, 0.05) - 1) < 1e-4);
    }
  });
}

TEST_CASE("the border checks find every crossing, and pass only sound roads") {
  int sound = 0;
  int crossed = 0;
  on_random_loops([&](const auto& team, Workbench& bench, Loop loop, const reference::Polygon& /*plain*/) {
    for (const float half_width : {0.02F, 0.2F, 1.3F}) {
      const Borders borders{bench.loop(loop.size), bench.loop(loop.size)};
      inflate(team, loop, half_width, borders);
      const reference::Polygon left(points_of(borders.left));
      const reference::Polygon right(points_of(borders.right));
      const bool touch = !border_meetings(team, bench.arena(), borders, 0).are_as_expected;
      CHECK(touch == reference::borders_cross(left, right));
      crossed += touch ? 1 : 0;
      if (touch || borders_fold(team, borders)) continue;
      CHECK(reference::road_is_sound(left, right));
      ++sound;
    }
  });
  CHECK(sound > 100);
  CHECK(crossed > 100);
}

TEST_CASE("borders that meet in one point touch, and borders turned inside out fold") {
  const ThreadTeam<HostPack> team;
  Workbench bench;
  const Loop outer = bench.loop({{0, 0}, {4, 0}, {4, 4}, {0, 4}});
  const Loop inner = bench.loop({{1, 1}, {3, 1}, {3, 3}, {1, 3}});
  const Loop grazing = bench.loop({{1, 1}, {3, 0}, {3, 3}, {1, 3}});
  const Loop inside_out = bench.loop({{3, 3}, {1, 3}, {1, 1}, {3, 1}});
  CHECK(border_meetings(team, bench.arena(), {inner, outer}, 0).are_as_expected);
  CHECK_FALSE(borders_fold(team, {inner, outer}));
  CHECK(!border_meetings(team, bench.arena(), {grazing, outer}, 0).are_as_expected);
  CHECK(borders_fold(team, {inside_out, outer}));
  CHECK(borders_fold(team, {outer, inner}));
}
