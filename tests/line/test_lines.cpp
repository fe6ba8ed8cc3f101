// RacingLines, the queries about a line, and a course's lines. program/test_line.py has the independent judge.

#include "course/courses.hpp"
#include "course/races.hpp"
#include "support/refusals.hpp"
#include "support/roads.hpp"

#include <catch2/catch_approx.hpp>

using namespace trackgen;
using namespace trackgen::test;

namespace {

template <class Space>
std::string line_bytes(const RacingLines<Space>& lines, int env) {
  const std::size_t first = lines.tracks().first_point(env);
  const int count = on_host(lines.tracks().count())(env);
  return bytes_in(on_host(lines.points()), first, count) + bytes_in(on_host(lines.speeds()), first, count) +
         bytes_in(on_host(lines.results()), env, 1);
}

TrackBatch<> on_device(const HostTrackBatch& tracks) {
  TrackBatch<> copy(Device(), tracks.num_envs(), tracks.stride());
  deep_copy(Device(), copy, tracks);
  Kokkos::fence();
  return copy;
}

RacingLines<> lines_for(const TrackBatch<>& tracks, const LineOptions& options = {}) {
  RacingLines<> lines(Device(), tracks, options);
  lines.update(Device());
  return lines;
}

}  // namespace

TEST_CASE("on a ring the quickest line is the inner one, and the straightest is the outer one") {
  const TrackBatch<> tracks = on_device(snapshot(ring(100)));
  for (const auto& [objective, radius] : {std::pair{LineObjective::time, 0.93F}, {LineObjective::curvature, 1.07F}}) {
    const RacingLines<> lines = lines_for(tracks, {objective, /*margin=*/0.03F, /*lateral=*/2, 1, 2, 10});
    const auto points = on_host(lines.points());
    const auto speeds = on_host(lines.speeds());
    for (int i = 0; i < 100; ++i) {
      CHECK(detail::length(points(i)) == Catch::Approx(radius).margin(0.004));
      CHECK(speeds(i) == Catch::Approx(std::sqrt(2 * radius)).epsilon(0.005));
    }
    CHECK(on_host(lines.results())(0).lap_time == Catch::Approx(detail::two_pi * std::sqrt(radius / 2)).epsilon(0.003));
  }
}

TEST_CASE("a line does not depend on the others of its batch, and a mask leaves those as they were") {
  const Settings settings = default_settings().set("size_range", Interval{0.6, 2});
  const RacingLines<> all = lines_for(on_device(generate(settings, 37)));
  const RacingLines<> later(Device(), on_device(generate(settings, 30, {0, 7})));
  const auto mask = zeros<int>(30);
  for (int env = 0; env < 30; env += 3) mask(env) = 1;
  later.update(Device(), mask);
  for (int env = 0; env < 30; ++env) {
    CHECK((line_bytes(later, env) == line_bytes(all, env + 7)) == (env % 3 == 0));
    CHECK(on_host(later.results())(env).ok() == (env % 3 == 0));
  }
}

TEST_CASE("a track without a line has NaN and a cause, and bad options are refused") {
  const HostTrackBatch tracks = generate(default_settings().set("half_width_range", Interval{0.05, 0.1}), 12);
  tracks.status()(0) = TrackStatus::tangled;
  LineOptions wide;
  wide.margin = 0.075F;
  const RacingLines<> lines = lines_for(on_device(tracks), wide);
  const auto results = on_host(lines.results());
  const auto speeds = on_host(lines.speeds());
  CHECK(results(0).status == LineStatus::no_track);
  for (int env = 1; env < 12; ++env) {
    const float half_width = TrackView(tracks, env).left_width(0);
    if (half_width < 0.075F) CHECK(results(env).status == LineStatus::too_narrow);
    if (half_width > 0.08F) CHECK(results(env).ok());
    for (int i = 0; i < tracks.stride(); ++i)
      REQUIRE(std::isnan(speeds(tracks.first_point(env) + i)) == (!results(env).ok() || i >= tracks.count()(env)));
  }
  check_refused("line.margin", [&] { lines_for(lines.tracks(), {LineObjective::time, -0.5F}); });
  check_refused("line.lateral", [&] { lines_for(lines.tracks(), {LineObjective::time, 0, NAN}); });
  check_refused("mask", [&] { lines.update(Device(), zeros<int>(5)); });
  check_refused("racing_line", [&] { Course<>(Device(), default_settings(), 1, CourseOptions().line_look_ahead({})); });
}

TEST_CASE("a car's place beside a round line, and the points ahead on it") {
  const TrackBatch<> tracks = on_device(snapshot(ring(100)));
  const RacingLines<> lines = lines_for(tracks, {LineObjective::time, 0.03F, 2, 1, 2, 10});
  const float radius = detail::length(on_host(lines.points())(0));
  const auto poses = view_of<Pose>({{1.05F * detail::direction(1.0F), 1 + detail::pi / 2 + 0.2F}, {{NAN, 0}, 0}});
  const auto locations = zeros<Location>(2);
  const auto beside = zeros<LineLocation>(2);
  const auto ahead = zeros<float>(std::size_t{2} * 3 * values_per_line_point);
  ops::localize(Device(), tracks, poses, locations);
  ops::locate_on_line(Device(), lines.ref(), poses, locations, beside);
  ops::look_along_line(Device(), lines.ref(), poses, locations, {3, -0.5F}, ahead);
  Kokkos::fence();
  CHECK(beside(0).offset == Catch::Approx(radius - 1.05F).margin(1e-3));
  CHECK(beside(0).heading_error == Catch::Approx(0.2F).margin(0.005));
  CHECK(beside(0).speed == Catch::Approx(std::sqrt(2 * radius)).epsilon(0.005));
  for (int k = 0; k < 3; ++k) {
    const Vec2 point = radius * detail::direction(1 - 0.5F * static_cast<float>(k) / radius);
    const Vec2 seen = detail::seen_along(detail::direction(poses(0).heading), point - poses(0).position);
    CHECK(detail::length(Vec2{ahead(3 * k), ahead(3 * k + 1)} - seen) < 0.005F);
  }
  CHECK((std::isnan(beside(1).offset) && std::isnan(ahead(9))));
}

TEST_CASE("a course's lines are those of its present tracks, from any source and after a restore") {
  LineOptions line{LineObjective::time, 0.4F, 9, 4, 9, 15};
  const CourseOptions options = busy_race().racing_line(line).line_look_ahead({2, 1.5F});
  Course<> generating(Device(), kart_settings(), envs, options);
  Course<> drawing(Device(), TrackPool{generate(kart_settings(), 5)}, envs, options);
  for (Course<>* course : {&generating, &drawing}) {
    course->generate(Device());
    const std::string first = line_bytes(course->lines(), 0);
    const std::string saved = state_of(*course);
    bool has_changed = false;
    for (int step = 0; step < 100; step += 25) {
      race_on(*course, 0, step, 25);
      const RacingLines<> fresh = lines_for(course->tracks(), line);
      for (int env = 0; env < envs; ++env) CHECK(line_bytes(course->lines(), env) == line_bytes(fresh, env));
      has_changed = has_changed || line_bytes(course->lines(), 0) != first;
    }
    const auto observed = on_host(course->observations());
    const int size = course->observation_size();
    CHECK(size == 6 + 45 + 10 + 3 + 6);
    CHECK(observed(size - 9) == on_host(course->line_locations())(0).offset);
    CHECK(observed(size - 1) == on_host(course->line_look_ahead())(5));
    restore_state(*course, saved);
    CHECK((has_changed && line_bytes(course->lines(), 0) == first));
  }
}
