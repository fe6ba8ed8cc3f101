#include <trackgen/detail/exec/warp_team.hpp>

#include "support/fiber_warp.hpp"

#include <catch2/catch_test_macros.hpp>

#include <numeric>

using trackgen::test::FiberWarp;
using trackgen::test::on_each_warp;

TEST_CASE("a warp's sums, scans and broadcasts reach every lane", "[warp]") {
  on_each_warp({2, 32, 64}, [] {
    for (const int n : {0, 1, 31, 32, 33, 100}) {
      CAPTURE(n);
      std::vector<std::int64_t> terms(n);
      for (int i = 0; i < n; ++i) terms[i] = (std::int64_t{i} * 7919 % 101 - 50) * (std::int64_t{1} << 33U);
      std::vector<std::int64_t> expected(n);
      std::partial_sum(terms.begin(), terms.end(), expected.begin());

      std::vector<std::int64_t> scanned(n);
      int right_lanes = 0;
      int singles = 0;
      FiberWarp::on_each_lane([&] {
        const trackgen::detail::WarpTeam<FiberWarp> team;
        const auto term = [&](int i) { return terms[i]; };
        team.scan(n, term, [&](int i, std::int64_t sum) { scanned[i] = sum; });
        const std::int64_t sum = team.reduce(trackgen::detail::Sum{}, n, term);
        const float last = team.reduce(trackgen::detail::Max{}, n + 1, [](int i) { return static_cast<float>(i); });
        const trackgen::Vec2 shared = team.broadcast([&] { return trackgen::Vec2{static_cast<float>(++singles), -2}; });
        const bool right =
            sum == (n > 0 ? expected.back() : 0) && last == static_cast<float>(n) && shared.x == 1 && shared.y == -2;
        right_lanes += right ? 1 : 0;
      });
      CHECK(scanned == expected);
      CHECK(right_lanes == FiberWarp::lanes);
      CHECK(singles == 1);
    }
  });
}

TEST_CASE("a missing barrier shows on an emulated warp", "[warp]") {
  // The rising order alone would not show it.
  for (const bool has_barrier : {true, false}) {
    int wrong_runs = 0;
    on_each_warp({32}, [&] {
      int shared = 1;
      int sum = 0;
      FiberWarp::on_each_lane([&] {
        sum += shared;
        if (has_barrier) FiberWarp::barrier();
        if (FiberWarp::lane() == 31) shared = 2;
      });
      wrong_runs += sum != 32 ? 1 : 0;
    });
    CHECK((wrong_runs == 0) == has_barrier);
  }
}
