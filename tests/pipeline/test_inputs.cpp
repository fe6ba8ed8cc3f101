#include "support/batches.hpp"
#include "support/reference.hpp"
#include "support/spaces.hpp"

#include <catch2/matchers/catch_matchers_string.hpp>

#include <set>

using namespace trackgen;
using namespace trackgen::test;
using Catch::Matchers::ContainsSubstring;
using reference::Polygon;

namespace {

HostTrackBatch run(Pipeline<Host>& pipeline) {
  HostTrackBatch batch = pipeline.make_batch(Host());
  pipeline.generate(Host(), batch, SeedRange{});
  Host().fence();
  return batch;
}

HostTrackBatch run(Pipeline<Host>&& pipeline) { return run(pipeline); }

double reach(const HostTrackBatch& batch, const HostTrackBatch::View<Vec2>& border, int env, int i = 0) {
  return std::abs(Polygon(row(batch, border, env))[i] - Polygon(row(batch, batch.center(), env))[i]);
}

constexpr int stride = 90;

// Rows of a unit circle of 80 points, counter-clockwise, with NaN after it.
SharedView<Vec2> circles(int envs) {
  std::vector<Vec2> points(static_cast<std::size_t>(envs) * stride, Vec2{NAN, NAN});
  for (int k = 0; k < envs * stride; ++k) {
    if (k % stride < 80)
      points[k] = ops::funcs::direction(ops::constants::TWO_PI * static_cast<float>(k % stride) / 80);
  }
  return view_of(points);
}

}  // namespace

TEST_CASE("a size of 1 and a half-width in a View give the same bytes as the settings") {
  for (const std::string& generator : generator_names()) {
    const auto inputs = EnvInputs()
                            .size(view_of(std::vector(20, 1.0F)), {0.5, 4})
                            .half_width(view_of(std::vector(20, 0.07F)), {0.02, 0.3});
    CHECK(digest(run(make_pipeline(Host(), settings_for(generator), 20, inputs))) ==
          digest(generate(settings_for(generator).set("half_width", 0.07), 20)));
  }
}

TEST_CASE("per-env values are read in each call, clamped, and flagged outside their bounds") {
  const auto sizes = view_of<float>({1, 2, 50, 0.4F, NAN, 1, 1, 1});
  const auto widths = view_of<float>({0.1F, 0.2F, 0.05F, 0.1F, 0.1F, 0.21F, 0.04F, NAN});
  auto pipeline =
      make_pipeline(Host(), default_settings(), 8, EnvInputs().size(sizes, {0.5, 10}).half_width(widths, {0.05, 0.2}));
  CHECK(std::abs(pipeline.capacity() - 20 * make_pipeline(Host(), default_settings(), 0).capacity()) < 20);
  const HostTrackBatch plain = generate(default_settings(), 8);
  const HostTrackBatch batch = run(pipeline);
  CHECK((bytes_of(batch, 0) == bytes_of(plain, 0)));
  CHECK(batch.length()(1) == 2 * plain.length()(1));
  CHECK(std::abs(batch.length()(2) / plain.length()(2) - 10) < 1);
  CHECK(std::abs(reach(batch, batch.left(), 2) - 0.05) < 1e-5);
  for (int env = 0; env < 8; ++env) {
    CHECK(batch.status()(env) == (env < 3 ? TrackStatus::valid : TrackStatus::out_of_bounds));
    if (env >= 3) CHECK((batch.count()(env) == 0 && batch.attempts()(env) == 1));
  }
  Kokkos::deep_copy(sizes, 1);
  Kokkos::deep_copy(widths, 0.1F);
  CHECK(digest(run(pipeline)) == digest(plain));
}

TEST_CASE("ranges are drawn from each track's seed") {
  const Settings circle = settings_for("polar").set("polar.radial_jitter", 0).set("polar.angular_jitter", 0);
  const HostTrackBatch batch =
      generate(Settings(circle).set("size_range", Interval{1, 3}).set("half_width_range", Interval{0.05, 0.15}), 400);
  std::set<std::pair<int, int>> cells;
  for (int env = 0; env < 400; ++env) {
    REQUIRE(batch.valid(env));
    const double size = (batch.length()(env) / (1.44 * M_PI) - 1) / 2;
    const double width = (reach(batch, batch.right(), env) - 0.05) / 0.1;
    CHECK((size > -0.01 && size < 1.01 && width > -0.001 && width < 1.001));
    cells.emplace(std::clamp(static_cast<int>(4 * size), 0, 3), std::clamp(static_cast<int>(4 * width), 0, 3));
  }
  CHECK(cells.size() == 16);
  CHECK(digest(generate(default_settings().set("size_range", Interval{1, 1}), 9)) ==
        digest(generate(default_settings(), 9)));
}

TEST_CASE("per-env inputs that do not fit are refused") {
  const auto make = [](const EnvInputs& inputs, const Settings& settings = default_settings()) {
    make_pipeline(Host(), settings, 4, inputs);
  };
  const auto four = junk<float>(4);
  CHECK_THROWS_WITH(make(EnvInputs().size(junk<float>(3), {1, 2})),
                    "trackgen::make_pipeline: size has 3 elements, expected 4");
  CHECK_THROWS_WITH(make(EnvInputs().size(four, {1, 20})), ContainsSubstring("the bounds of size are [1, 20]"));
  CHECK_THROWS_WITH(make(EnvInputs().half_width(four, {0.2, 0.1})), ContainsSubstring("rising"));
  CHECK_THROWS_WITH(make(EnvInputs().half_width(four, {NAN, 0.1})), ContainsSubstring("bounds of half_width"));
  CHECK_THROWS_WITH(make(EnvInputs().size(four, {1, 2}), default_settings().set("size_range", Interval{1, 2})),
                    ContainsSubstring("use one of them"));
  const Kokkos::View<float**, Kokkos::LayoutRight, Kokkos::HostSpace> table("table", 4, 2);
  CHECK_THROWS_WITH(make(EnvInputs().size(Kokkos::subview(table, Kokkos::ALL, 0), {1, 2})),
                    ContainsSubstring("size is strided"));
  CHECK_NOTHROW(make(EnvInputs().size(four, {ops::constants::SIZE_BOUNDS[0], ops::constants::SIZE_BOUNDS[1]})));
}

TEST_CASE("external centerlines get one attempt each, and a bad one is flagged alone") {
  const auto points = circles(6);
  points(1 * stride + 7).y = HUGE_VALF;
  for (int i = 0; i < stride; ++i) {
    points(2 * stride + i) = {NAN, NAN};
    points(3 * stride + i) = 2.0F * points(i);
    points(4 * stride + i) = 0.01F * points(i);
    points(5 * stride + i).y *= 2 * points(i).x / 3;  // a figure of eight
  }
  auto pipeline = make_external_pipeline(Host(), default_settings(), Centerlines(points, stride, 10));
  const HostTrackBatch batch = run(pipeline);
  using S = TrackStatus;
  CHECK(bytes_in(batch.status()) ==
        bytes_in(view_of<S>({S::valid, S::no_centerline, S::no_centerline, S::too_long, S::too_short, S::tangled})));
  CHECK(bytes_in(batch.attempts()) == bytes_in(view_of(std::vector(6, 1))));
  CHECK(reference::distance_to(Polygon(row(batch, batch.center(), 0)), 1) < 5e-3);

  const auto counted = run(make_external_pipeline(
      Host(), default_settings(), Centerlines(circles(4), stride, 10).count(view_of<int>({80, 99, -1, 79}))));
  CHECK(bytes_in(counted.status()) == bytes_in(view_of<S>({S::valid, S::no_centerline, S::no_centerline, S::valid})));
  CHECK((bytes_of(counted, 0) == bytes_of(batch, 0)));
}

TEST_CASE("external widths follow their points, and swap sides when the lap is reversed") {
  const auto points = circles(2);
  const SharedView<float> left("left", points.size());
  const SharedView<float> right("right", points.size());
  for (std::size_t k = 0; k < points.size(); ++k) {
    left(k) = 0.1F + 0.05F * points(k).y;
    right(k) = k == stride + 3 ? 0.3F : 0.04F;
  }
  const auto lines = Centerlines(points, stride, 10).half_widths(left, right, {0.02, 0.2});
  for (const bool reversed : {false, true}) {
    const HostTrackBatch batch =
        run(make_external_pipeline(Host(), default_settings().set("direction", reversed ? "cw" : "ccw"), lines));
    REQUIRE(batch.valid(0));
    CHECK(batch.status()(1) == TrackStatus::out_of_bounds);
    for (int i = 0; i < batch.count()(0); ++i) {
      CHECK(std::abs(reach(batch, reversed ? batch.right() : batch.left(), 0, i) - (0.1 + 0.05 * batch.center()(i).y)) <
            5e-4);
      CHECK(std::abs(reach(batch, reversed ? batch.left() : batch.right(), 0, i) - 0.04) < 1e-6);
    }
  }
  const auto make = [](const Centerlines& given, const EnvInputs& inputs = {}) {
    make_external_pipeline(Host(), default_settings(), given, inputs);
  };
  CHECK_THROWS_WITH(make(Centerlines(points, 7, 10)), ContainsSubstring("a multiple of the stride 7"));
  CHECK_THROWS_WITH(make(Centerlines(points, stride, NAN)), ContainsSubstring("max_length is nan"));
  CHECK_THROWS_WITH(make(Centerlines(points, stride, 10).half_widths(left, junk<float>(2), {0.1, 0.2})),
                    ContainsSubstring("right half-widths has 2"));
  CHECK_THROWS_WITH(make(lines, EnvInputs().size(junk<float>(2), {1, 2})), ContainsSubstring("keep their size"));
  CHECK_THROWS_WITH(make(lines, EnvInputs().half_width(junk<float>(2), {1, 2})),
                    ContainsSubstring("per env and per point"));
}
