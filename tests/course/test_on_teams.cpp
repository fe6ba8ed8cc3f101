// The course's kernel as a GPU runs it, on teams of host threads.

#include "course/kernel.hpp"
#include "query/terrain.hpp"
#include "races.hpp"
#include "support/variants.hpp"

using namespace trackgen;
using namespace trackgen::test;

TEST_CASE("a team of threads races as one thread with packs does", "[.teams]") {
  if (Host::name() == std::string("Serial")) SKIP("Serial has only teams of one thread");
  const HostTrackBatch pool = generate<Host>(kart_settings().set("elevation.profile", "uniform"), 4);
  for (const CourseOptions& options : {busy_race(), busy_race(VehicleModel::kinematic).distance_field(48, 48)}) {
    Course<Host> plain(Host(), TrackPool{pool}, 5, options);
    Course<Host> on_teams(Host(), TrackPool{pool}, 5, options);
    const CourseRef ref = on_teams.ref();
    const detail::CourseRows& rows = detail::Access::inner(ref);
    detail::CourseJob job{
        rows, {detail::TrackRows(pool), rows.tracks(), {}, {}}, {}, {{}, rows.episodes, nullptr, {}, rows.rules.range}};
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

namespace {

struct BakeOnTeam {
  TrackView track;
  detail::Lattice lattice;
  detail::MembraneSolver solver;

  template <class Team>
  void operator()(const Team& team, Arena /*arena*/, int /*env*/) const {
    detail::bake_terrain(team, track, lattice, solver);
  }
};

}  // namespace

TEST_CASE("a team of threads bakes the terrain that one thread with packs does", "[.teams]") {
  if (Host::name() == std::string("Serial")) SKIP("Serial has only teams of one thread");
  const HostTrackBatch tracks = generate<Host>(hilly("deepracer", "noise", 1), 1);
  constexpr int width = 45;
  constexpr int height = 22;
  const auto sizes = detail::MembraneSolver::sizes(width, height);
  const auto baked_by = [&](auto where) {
    const auto heights = junk<float>(std::size_t{width} * height);
    const auto coarse = junk<float>(sizes.heights);
    const auto held = junk<std::uint32_t>(sizes.words);
    detail::each_env(
        where, "test", 1,
        BakeOnTeam{{tracks, 0}, {{-11, -11}, {0.5F, 1}}, {width, height, heights.data(), coarse.data(), held.data()}});
    return bytes_in(heights);
  };
  CHECK((baked_by(OnTeams{Host(), {3}}) == baked_by(Host())));
}
