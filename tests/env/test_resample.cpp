#include <trackgen/detail/env/corners.hpp>
#include <trackgen/detail/env/smooth_curve.hpp>

#include "support/reference.hpp"
#include "support/workbench.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace trackgen;
using namespace trackgen::test;

namespace {

double worst_resample_error(const Polyline& source, const Polyline& result) {
  const reference::Polygon loop(source);
  const reference::Polygon got(result);
  const double step = reference::perimeter(loop) / got.size();
  double worst = 0;
  for (int k = 0; k < got.size(); ++k) worst = std::max(worst, std::abs(got[k] - reference::point_at(loop, k * step)));
  return worst / reference::perimeter(loop);
}

}  // namespace

TEST_CASE("resample matches a plain walk along the loop") {
  on_each_team([](const auto& team) {
    std::mt19937 random(2);
    for (const int size : awkward_sizes) {
      for (const int out_size : {2, 16, 17, 83, 700}) {
        CAPTURE(size, out_size);
        Polyline points = random_loop(random, size, 0.5);
        // A run of repeated vertices, and so of edges of length 0.
        std::fill_n(points.begin() + size / 3, size / 5 + 1, points[size / 3]);
        Workbench bench(loop_bytes(size) + loop_bytes(out_size) + resample_bytes(size));
        const Loop loop = bench.loop(points);
        const Loop out = bench.loop(out_size);
        resample(team, bench.arena(), loop, out);
        CHECK(worst_resample_error(points, points_of(out)) < 5e-7);
      }
    }
  });
}

TEST_CASE("resampling in packs gives the bytes of a search for each point") {
  std::mt19937 random(5);
  for (int trial = 0; trial < 300; ++trial) {
    // The first is past what doubles can sum.
    const int size = trial == 0 ? 40000 : 3 + static_cast<int>(random() % (trial % 2 == 0 ? 70 : 1500));
    const int out_size = 2 + static_cast<int>(random() % 1100);
    CAPTURE(trial, size, out_size);
    Polyline points = random_loop(random, size, trial % 3);
    // Edges of length 0, and then one that is long.
    if (trial % 4 == 0) std::fill_n(points.begin() + size / 2, size / 3, points[size / 2]);
    const auto resampled = [&](const auto& team) {
      Workbench bench(loop_bytes(size) + loop_bytes(out_size) + resample_bytes(size));
      const Loop loop = bench.loop(points);
      const Loop out = bench.loop(out_size);
      resample(team, bench.arena(), loop, out);
      return points_of(out);
    };
    const Polyline packed = resampled(ThreadTeam<HostPack>{});
    CHECK(std::memcmp(packed.data(), resampled(ShuffledTeam{}).data(), out_size * sizeof(Vec2)) == 0);
  }
}

TEST_CASE("a loop of length 0 resamples to its one point") {
  on_each_team([](const auto& team) {
    Workbench bench;
    const Loop loop = bench.loop(Polyline(20, {3, 4}));
    const Loop out = bench.loop(9);
    resample(team, bench.arena(), loop, out);
    for (const Vec2 point : points_of(out)) CHECK((point.x == 3 && point.y == 4));
  });
}

TEST_CASE("the smooth curve of a regular polygon is a circle, evenly sampled") {
  on_each_team([](const auto& team) {
    std::mt19937 random(3);
    for (const int size : {12, 17, 40}) {
      CAPTURE(size);
      Workbench bench;
      const SmoothCurve curve = smooth_curve(team, bench.arena(), bench.loop(random_loop(random, size, 0)));
      const Loop out = bench.loop(151);
      resample(team, bench.arena(), curve, out);
      const reference::Polygon got(points_of(out));
      // Half of the B-spline's shrinkage remains.
      const double radius = 1 - std::pow(2 * M_PI / size, 2) / 12;
      for (int k = 0; k < got.size(); ++k) {
        CHECK(std::abs(got[k] - std::polar(radius, 2 * M_PI * k / got.size())) < 2e-3);
        CHECK(std::abs(reference::curvature(got, k) * radius - 1) < 0.03);
      }
    }
  });
}

TEST_CASE("angle_sort matches a stable sort by atan2") {
  on_each_team([](const auto& team) {
    std::mt19937 random(4);
    for (const int size : {2, 9, 16, 17, 70}) {
      Polyline points = random_loop(random, size, 1);
      points.back() = points.front();
      Workbench bench;
      const Loop loop = bench.loop(points);
      const Loop out = bench.loop(size);
      angle_sort(team, loop, bench.arena().take<float>(size), out);
      const Vec2 centre = std::accumulate(points.begin(), points.end(), Vec2{}) / static_cast<float>(size);
      const auto key = [&](Vec2 point) { return std::atan2(point.x - centre.x, point.y - centre.y); };
      std::stable_sort(points.begin(), points.end(), [&](Vec2 a, Vec2 b) { return key(a) < key(b); });
      for (int i = 0; i < size; ++i) CHECK(squared_length(out.at(i) - points[i]) == 0);
    }
  });
}
