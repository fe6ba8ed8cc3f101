// The parts of the racing line's solver against plain references.

#include <trackgen/racing_line.hpp>

#include "course/courses.hpp"
#include "support/roads.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

// By Gauss's method. Each row ends with its right-hand side.
std::vector<double> solved_densely(std::vector<std::vector<double>> rows) {
  const std::size_t size = rows.size();
  for (std::size_t k = 0; k < size; ++k) {
    for (std::size_t i = 0; i < size; ++i) {
      const double factor = i == k ? 0 : rows[i][k] / rows[k][k];
      for (std::size_t j = 0; j <= size; ++j) rows[i][j] -= factor * rows[k][j];
    }
  }
  std::vector<double> solution(size);
  for (std::size_t k = 0; k < size; ++k) solution[k] = rows[k][size] / rows[k][k];
  return solution;
}

template <int Width, int Step>
void check_ring(int shares) {
  using System = detail::RingSystem<float, Width, Step>;
  detail::RandomStream random(shares, 31, Width);
  const int size = shares * Step;
  std::vector<std::vector<double>> dense(size, std::vector<double>(size + 1));
  std::vector<std::array<float, std::size_t{Step} * System::row_size>> rows(shares);
  System system;
  for (int share = 0; share < shares; ++share) {
    detail::Equations<float, Width> equations;
    for (int spring = 0; spring < Width; ++spring) {
      detail::Term<float, Width, (1U << Width) - 1> term{};
      for (float& slope : term.slope) slope = random.symmetric();
      equations.hold(term, 1);
      equations.pull(term, 1);
      for (int i = 0; i < Width; ++i) {
        std::vector<double>& row = dense[(share * Step + i) % size];
        row[size] += term.slope[i];
        for (int j = 0; j < Width; ++j) row[(share * Step + j) % size] += double{term.slope[i]} * term.slope[j];
      }
    }
    system.add(share, equations, rows[share].data());
  }
  system.close(true);
  auto solution = system.solution();
  solution.open(true);
  const std::vector<double> expected = solved_densely(dense);
  for (int share = shares - 1; share >= 0; --share) {
    solution.go_back(rows[share].data());
    for (int k = 0; k < Width; ++k) CHECK(std::abs(solution.unknowns[k] - expected[(share * Step + k) % size]) < 1e-5);
  }
}

}  // namespace

TEST_CASE("the ring's solver agrees with a dense one") {
  for (const int shares : {6, 7, 40}) {
    check_ring<3, 1>(shares);
    check_ring<5, 2>(shares);
  }
}

TEST_CASE("the slopes of the line's curvature are its differences") {
  using Shape = detail::LineShape<float, 3, 0, 1, 2>;
  detail::RandomStream random(3, 5, 7);
  for (int trial = 0; trial < 50; ++trial) {
    std::array<detail::LineStation<float>, 3> at{};
    for (auto& station : at) {
      station.step = {0.4F, 0.1F * random.symmetric()};
      station.across = detail::direction(detail::pi / 2 + 0.2F * random.symmetric());
      station.offset = 0.5F + 0.2F * random.symmetric();
    }
    const Shape shape(at[0], at[1], at[2]);
    for (int k = 0; k < 3; ++k) {
      const auto moved = [&](float by) {
        auto other = at;
        other[k].offset += by;
        return Shape(other[0], other[1], other[2]).curvature.value;
      };
      CHECK(std::abs((moved(1e-3F) - moved(-1e-3F)) / 2e-3F - shape.curvature.slope[k]) < 0.01F);
    }
  }
}

TEST_CASE("the device function has the bytes of the lanes, and raises no floating-point trap") {
  const HostTrackBatch tracks = snapshot(assorted_roads());
  std::vector<float> workspace(racing_line_workspace(tracks.stride()));
  for (const LineOptions& options : {LineOptions{}, LineOptions{LineObjective::curvature, 0},
                                     LineOptions{LineObjective::time, automatic, 1e-9F, 1e9F, 1e9F, 1e9F},
                                     LineOptions{LineObjective::time, automatic, 1e9F, 1e-9F, 1e-9F, 1e-9F}}) {
    const RacingLines<Host> lines(Host(), tracks, options);
    const FloatingPointTraps traps;
    lines.update(Host());
    Host().fence();
    int found = 0;
    for (int env = 0; env < tracks.num_envs(); ++env) {
      const TrackView track(tracks, env);
      const auto points = zeros<Vec2>(track.count());
      const auto speeds = zeros<float>(track.count());
      const LineResult result = racing_line(track, options, workspace.data(), points.data(), speeds.data());
      CHECK(result.status == lines.results()(env).status);
      CHECK(bytes_in(points) == bytes_in(lines.points(), tracks.first_point(env), track.count()));
      CHECK(bytes_in(speeds) == bytes_in(lines.speeds(), tracks.first_point(env), track.count()));
      found += result.ok() ? 1 : 0;
    }
    CHECK(found >= 10);
  }
}

TEST_CASE("drivers with slipping tyres lap sooner on the line") {
  Settings settings = default_settings();
  apply_preset(settings, "f1tenth");
  constexpr int count = 16;
  const auto lap_time = [&](bool follows) {
    RaceRules rules;
    rules.drivers = 1;
    rules.autoreset = Autoreset::off;
    Course<Host> course(Host(), settings, count, CourseOptions().race(rules).racing_line().follow_line(follows));
    course.generate(Host());
    for (int step = 0; step < 3000; ++step) course.step(Host(), ViewOf<const Action>());
    Host().fence();
    double sum = 0;
    int finished = 0;
    for (int env = 0; env < count; ++env) {
      if (course.outcomes()(env) != Outcome::finished) continue;
      sum += course.progress()(env).best_lap_time / course.lines().results()(env).lap_time;
      ++finished;
    }
    CHECK(finished >= count - 1);
    return sum / finished;
  };
  CHECK(lap_time(true) < 0.97 * lap_time(false));
}
