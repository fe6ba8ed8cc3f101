// tests/program/test_circuits.py compares these with the reference, tools/realism.py.

#include "support/refusals.hpp"
#include "support/spaces.hpp"
#include "support/stadium.hpp"
#include "support/traps.hpp"

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("a ring is one corner or one straight, however many points it has") {
  for (const int count : {31, 32, 33, 500, 5000}) {
    CAPTURE(count);
    const SharedTracks tracks = ring(count);
    const FloatingPointTraps traps;
    const ShapeStatistics shape = shape_statistics({tracks, 0});
    CHECK(std::abs(shape.compactness - 1) < 1e-3);
    CHECK(std::abs(shape.length_over_width - 10 * M_PI) < 1e-2);
    CHECK(std::abs(shape.total_turning - 1) < 1e-3);
    CHECK(std::abs(shape.tightest_radius_over_width - 5) < 0.05);
    CHECK((shape.longest_straight_share == 1 && shape.dead_straight_share == 0 && shape.corners == 0));
  }
}

TEST_CASE("a straight has the same shape without inner points as with them") {
  const auto shape_of = [](int parts) {
    const SharedTracks tracks = stadium(800, parts);
    // Wider in one bend, where most of a sparse track's points are.
    for (int i = 2; i < 11; ++i) tracks.right()(i) = 2.0F * tracks.right()(i) - tracks.center()(i);
    const FloatingPointTraps traps;
    return shape_statistics({tracks, 0});
  };
  // A straight gets points as far apart as its neighbours are long, but at most the road's width.
  for (const std::pair<int, int>& both : {std::pair(1, 102), {2, 80}, {5, 80}}) {
    const int parts = both.first;
    CAPTURE(parts);
    const ShapeStatistics dense = shape_of(both.second);
    const ShapeStatistics sparse = shape_of(parts);
    for (const auto field :
         {&ShapeStatistics::compactness, &ShapeStatistics::length_over_width, &ShapeStatistics::straight_share,
          &ShapeStatistics::dead_straight_share, &ShapeStatistics::longest_straight_share, &ShapeStatistics::corners,
          &ShapeStatistics::total_turning, &ShapeStatistics::tightest_radius_over_width})
      CHECK(std::abs(sparse.*field / dense.*field - 1) < 2e-3);
  }
}

TEST_CASE("the op measures the selected envs, and flags one without a track") {
  const SharedTracks tracks = assorted_roads();
  tracks.status()(1) = TrackStatus::too_thin;
  const SharedView<ShapeStatistics> out("shapes", tracks.num_envs());
  Kokkos::deep_copy(out, ShapeStatistics{-1});
  std::vector<int> mask(tracks.num_envs(), 1);
  mask[2] = 0;
  ops::shape_statistics(Host(), tracks, out, view_of(mask));
  Host().fence();
  CHECK((std::isnan(out(1).compactness) && out(2).compactness == -1));
  for (int env = 3; env < tracks.num_envs(); ++env) {
    CHECK(out(env).total_turning == shape_statistics({tracks, env}).total_turning);
    CHECK((out(env).compactness > 0.1 && out(env).compactness < 1.001));
  }
  check_refused("out has", [&] { ops::shape_statistics(Host(), tracks, SharedView<ShapeStatistics>("one", 1)); });
}
