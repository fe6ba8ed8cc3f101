// The course's kernel as a GPU runs it, on teams of host threads.

#include "course/kernel.hpp"
#include "races.hpp"
#include "support/batches.hpp"

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("a team of threads races as one thread with packs does", "[.teams]") {
  if (Host::name() == std::string("Serial")) SKIP("Serial has only teams of one thread");
  const HostTrackBatch pool = generate<Host>(kart_settings(), 4);
  for (const CourseOptions& options : {busy_race(), busy_race(VehicleModel::kinematic).distance_field(48, 48)}) {
    Course<Host> plain(Host(), TrackPool{pool}, 5, options);
    Course<Host> on_teams(Host(), TrackPool{pool}, 5, options);
    const CourseRef ref = on_teams.ref();
    const detail::CourseRows& rows = detail::Access::inner(ref);
    detail::CourseJob job{
        rows, {detail::TrackRows(pool), rows.tracks()}, {}, {{}, rows.episodes, nullptr, {}, rows.rules.range}};
    job.friction_channel = rows.rules.race.model == VehicleModel::saturating ? 0 : -1;
    job.task = detail::Task::renew;
    job.dt = rows.rules.step_time();
    plain.generate(Host());
    detail::launch_course(OnTeams{Host(), {3}}, "test", job);
    job.task = detail::Task::race;
    for (int step = 0; step < 45; ++step) {
      const auto actions = actions_for(0, 5, 3, step);
      job.actions = actions.data();
      plain.step(Host(), actions);
      detail::launch_course(OnTeams{Host(), {3 + step % 2}}, "test", job);
      REQUIRE((state_of(on_teams) == state_of(plain)));
    }
  }
}
