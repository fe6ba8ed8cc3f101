#include "courses.hpp"
#include "races.hpp"
#include "support/digests.hpp"
#include "support/variants.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

template <class Space>
void check_course_digests() {
  std::uint64_t hash = 0;
  for (const CourseOptions& options : {everything(), everything().distance_field(40, 30)}) {
    Course<Space> course(Space(), default_settings(), envs, options);
    course.generate(Space(), SeedRange{2026});
    for (int k = 0; k < 8; ++k) {
      step(course, roll);
      for (int env = 0; env < envs; ++env) hash = digest(results_of(course, env), hash);
    }
    for (const DriveResult& result : drive(Space(), course.tracks()))
      hash = digest(bytes_in(view_of<float>({result.best_lap_time})), hash);
  }
  check_digest<Space>("queries", hash);

  hash = 0;
  for (const VehicleModel model : {VehicleModel::kinematic, VehicleModel::dynamic, VehicleModel::saturating}) {
    Course<Space> race(Space(), kart_settings(), envs, busy_race(model));
    race.generate(Space(), SeedRange{2026});
    for (int step = 0; step < 60; step += 10) {
      race_on(race, 0, step, 10);
      hash = digest(
          results_of(race, step / 10) + bytes_in(on_host(race.observations())) + bytes_in(on_host(race.car_contacts())),
          hash);
    }
  }
  check_digest<Space>("races", hash);

  Course<Space> circuits(Space(), settings_for("circuit"), envs);
  circuits.generate(Space(), SeedRange{2026});
  const SharedView<ShapeStatistics> shapes("shapes", envs);
  ops::shape_statistics(Space(), circuits.tracks(), shapes);
  const SharedView<BorderMark> marks("marks", std::size_t{envs} * 64);
  const auto counts = zeros<int>(envs);
  ops::mark_border(Space(), circuits.tracks(), BorderSide::left, {2, 0.02F}, marks, counts);
  Kokkos::fence();
  check_digest<Space>("shapes", digest(bytes_in(shapes)));
  std::string in_plan;
  for (std::size_t k = 0; k < marks.size(); ++k) in_plan += bytes_in(marks, k, 1).substr(0, offsetof(BorderMark, z));
  check_digest<Space>("marks", digest(in_plan));

  hash = 0;
  for (const LineObjective objective : {LineObjective::time, LineObjective::curvature}) {
    for (const Settings& settings : {settings_for("circuit"), default_settings().set("spacing", 0.02)}) {
      Course<Space> lined(Space(), settings, envs, everything().racing_line({objective}).line_look_ahead({}));
      lined.generate(Space(), SeedRange{2026});
      const auto& lines = lined.lines();
      hash = digest(bytes_in(on_host(lines.points())) + bytes_in(on_host(lines.speeds())) +
                        bytes_in(on_host(lines.results())) + bytes_in(on_host(lined.line_locations())) +
                        bytes_in(on_host(lined.line_look_ahead())),
                    hash);
    }
  }
  check_digest<Space>("lines", hash);

  hash = 0;
  for (const VehicleModel model : {VehicleModel::kinematic, VehicleModel::dynamic, VehicleModel::saturating}) {
    Course<Space> race(Space(), hilly("f1tenth", "terrain", 1), envs, busy_race(model).terrain(50, 37).racing_line());
    race.generate(Space(), SeedRange{2026});
    race_on(race, 0, 0, 50);
    hash = digest(results_of(race, 1) + bytes_in(on_host(race.observations())) + bytes_in(on_host(race.surfaces())) +
                      bytes_in(on_host(race.terrain().textures().texels())) + bytes_in(on_host(race.lines().speeds())),
                  hash);
  }
  check_digest<Space>("slopes", hash);
}

}  // namespace

TEST_CASE("the queries and the driver have the stored digest", "[digest]") {
#define TRACKGEN_CHECK_DIGESTS(Space) check_course_digests<Space>();
  TRACKGEN_FOR_EACH_SPACE(TRACKGEN_CHECK_DIGESTS)
}
