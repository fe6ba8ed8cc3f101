#include <trackgen/racing.hpp>

#include "support/batches.hpp"
#include "support/refusals.hpp"
#include "support/spaces.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

Settings with_friction() {
  return default_settings().set("friction.range", Interval{0.6, 1.1}).set("friction.span", 8);
}

std::vector<float> channel_row(const HostTrackBatch& batch, const char* name, int env) {
  const float* first = batch.channel(name).data() + batch.first_point(env);
  return {first, first + batch.count()(env)};
}

// One unevenly sampled circle of radius 1, with each point's x and its quadrant as channels.
struct MarkedCircle {
  static constexpr int points = 400;
  SharedView<Vec2> center = zeros<Vec2>(points);
  SharedView<float> x = zeros<float>(points);
  SharedView<float> quadrant = zeros<float>(points);

  MarkedCircle() {
    for (int i = 0; i < points; ++i) {
      const int quarter = i / 100;
      const double angle = (quarter + std::pow(i % 100 / 100.0, 1.3)) * M_PI / 2;
      center(i) = {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
      x(i) = center(i).x;
      quadrant(i) = static_cast<float>(quarter);
    }
  }

  Centerlines lines() const {
    return Centerlines(center, points, 10).channel("x", x).channel("quadrant", quadrant, Interpolation::hold);
  }
};

}  // namespace

TEST_CASE("friction stays in its range, varies smoothly, and changes no road") {
  const HostTrackBatch plain = generate(default_settings(), 50);
  const HostTrackBatch batch = generate(with_friction(), 50);
  REQUIRE(batch.channels() == Channels{{"friction"}});
  CHECK(plain.num_channels() == 0);
  float least = 9;
  float greatest = 0;
  for (int env = 0; env < 50; ++env) {
    CHECK((bytes_of(batch, env).rfind(bytes_of(plain, env), 0) == 0));
    const std::vector<float> values = channel_row(batch, "friction", env);
    float steepest = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      least = std::min(least, values[i]);
      greatest = std::max(greatest, values[i]);
      steepest = std::max(steepest, std::abs(values[(i + 1) % values.size()] - values[i]));
    }
    // Easing has 1.5 times the mean slope, and a step is at most 0.6 half-widths.
    CHECK((steepest > 0 && steepest <= 1.5F * 0.5F * 0.6F / 8));
    CHECK(std::isnan(batch.channel(0)(batch.first_point(env) + values.size())));
  }
  CHECK((least >= 0.6F && least < 0.62F && greatest <= 1.1F && greatest > 1.08F));
}

TEST_CASE("a place keeps its friction in either direction") {
  const HostTrackBatch cw = generate(with_friction().set("direction", "cw"), 10);
  const HostTrackBatch ccw = generate(with_friction().set("direction", "ccw"), 10);
  for (int env = 0; env < 10; ++env) {
    std::vector<float> values = channel_row(ccw, "friction", env);
    std::reverse(values.begin() + 1, values.end());
    CHECK(values == channel_row(cw, "friction", env));
  }
}

TEST_CASE("a regenerated env's channel is padded like its points") {
  auto pipeline = make_pipeline(Device(), with_friction(), 30);
  const auto batch = pipeline.make_batch(Device());
  for (const std::uint32_t base : {1, 2}) pipeline.generate(Device(), batch, SeedRange{base});
  const HostTrackBatch again = snapshot(batch);
  const HostTrackBatch fresh = generate(with_friction(), 30, {2});
  for (int env = 0; env < 30; ++env) CHECK((bytes_of(again, env, true) == bytes_of(fresh, env, true)));
}

TEST_CASE("the channels of given centerlines follow their points through resampling and reversal") {
  const MarkedCircle circle;
  for (const char* direction : {"ccw", "cw"}) {
    for (const bool relax : {false, true}) {
      CAPTURE(direction, relax);
      const Settings settings = with_friction().set("direction", direction).set("relax.enable", relax);
      const HostTrackBatch batch = generate(make_external_pipeline(Device(), settings, circle.lines()));
      REQUIRE(batch.valid(0));
      REQUIRE(batch.channels() == Channels{{"x"}, {"quadrant", Interpolation::hold}, {"friction"}});
      int wrong = 0;
      for (int i = 0; i < batch.count()(0); ++i) {
        const Vec2 point = batch.center()(i);
        const double quarters = std::fmod(std::atan2(point.y, point.x) / (M_PI / 2) + 4, 4);
        const bool on_boundary = std::abs(quarters - std::round(quarters)) < 1e-3;
        const bool labelled = on_boundary || batch.channel("quadrant")(i) == std::floor(quarters);
        wrong += labelled && std::abs(batch.channel("x")(i) - point.x) < (relax ? 5e-3F : 1e-5F) ? 0 : 1;
      }
      CHECK(wrong == 0);
    }
  }
  circle.x(7) = NAN;
  CHECK(generate(make_external_pipeline(Device(), default_settings(), circle.lines())).status()(0) ==
        TrackStatus::no_centerline);
}

TEST_CASE("bad channels are refused by name") {
  const MarkedCircle circle;
  const auto refused = [](const char* words, const Centerlines& lines) {
    check_refused(words, [&] { make_external_pipeline(Device(), with_friction(), lines); });
  };
  refused("two channels are named \"friction\"", circle.lines().channel("friction", circle.x));
  refused("named \"Grip\"", circle.lines().channel("Grip", circle.x));
  refused("the channel short has 3", circle.lines().channel("short", zeros<float>(3)));
  Centerlines many = circle.lines();
  for (int k = 0; k < 13; ++k) many.channel("c" + std::to_string(k), circle.x);
  CHECK(generate(make_external_pipeline(Device(), with_friction(), many)).num_channels() == 16);
  refused("17 channels", many.channel("one_more", circle.x));

  const HostTrackBatch batch = generate(with_friction(), 1);
  check_refused("the tracks have the channel friction", [&] { batch.channel("grip"); });
  check_refused("index is 1", [&] { batch.channel(1); });
  check_refused("to has no channels", [&] { deep_copy(Host(), HostTrackBatch(Host(), 1, batch.stride()), batch); });
}

TEST_CASE("the query interpolates or holds a channel, across the start too") {
  const MarkedCircle circle;
  auto pipeline = make_external_pipeline(Device(), default_settings(), circle.lines());
  const TrackBatch<SharedSpace> tracks(Host(), 1, pipeline.capacity(), pipeline.channels());
  const HostTrackBatch made = generate(std::move(pipeline));
  deep_copy(Host(), tracks, made);
  Kokkos::fence();
  const int count = made.count()(0);
  const auto poses = zeros<Pose>(count + 1);
  for (int i = 0; i < count; ++i) poses(i).position = 0.25F * made.center()(i) + 0.75F * made.center()((i + 1) % count);
  poses(count).position.x = NAN;
  const auto at = zeros<Location>(count + 1);
  const auto x = junk<float>(count + 1);
  const auto quadrant = junk<float>(count + 1);
  ops::localize(Device(), tracks, poses, at);
  ops::channel(Device(), tracks, 0, at, x);
  ops::channel(Device(), tracks, tracks.channel_index("quadrant"), at, quadrant);
  Kokkos::fence();
  const TrackView track(tracks, 0);
  int wrong = 0;
  for (int i = 0; i < count; ++i) {
    const float expected = 0.25F * made.channel(0)(i) + 0.75F * made.channel(0)((i + 1) % count);
    wrong += std::abs(x(i) - expected) < 1e-5F && quadrant(i) == made.channel(1)(i) && channel(track, 0, at(i)) == x(i)
                 ? 0
                 : 1;
  }
  CHECK(wrong == 0);
  CHECK((std::isnan(x(count)) && std::isnan(channel(track, 2, at(0))) && std::isnan(channel(track, -1, at(0)))));
  check_refused("index is 2", [&] { ops::channel(Device(), tracks, 2, at, x); });
}

TEST_CASE("a course gives each car its channels after a start and after a step") {
  Course<Device> course(Device(), with_friction(), 5, CourseOptions().cars(2).start({StartKind::random}));
  course.generate(Device());
  for (int turn = 0; turn < 2; ++turn) {
    const Kokkos::View<float*, Device::memory_space> expected("expected", 10);
    ops::channel(Device(), course.tracks(), 0, course.locations(), expected);
    const auto values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), course.channel("friction"));
    CHECK((bytes_in(values) == bytes_in(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), expected))));
    CHECK((values(9) >= 0.6F && values(9) <= 1.1F));
    ops::start_poses(Device(), course.tracks(), {}, course.poses());
    course.step(Device(), 0.1F);
  }
}
