#include "course/flight_job.hpp"
#include "ops/per_env.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

struct FlyDrone {
  FlightJob job;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t drone) const {
    const auto env = static_cast<int>(job.drones == 1 ? drone : static_cast<unsigned>(drone) / job.drones);
    if (!job.mask.has(job.mask_of_drones ? drone : env)) return;
    const GateView course(job.rows, env);
    if (job.begins) begin(course, env, drone);
    const DronePose pose = job.poses[drone];
    GateProgress& race = job.progress[drone];
    PathLocation& at = job.locations[drone];
    const Vec3 from = race.stamp != 0 && race.stamp == course.stamp() ? race.position : pose.position;
    job.contacts[drone] = collide(course, from, pose.position, job.radius >= 0 ? job.radius : course.drone_radius());
    advance(course, pose.position, job.dt, race);
    at = localize(course, pose.position, at);
    // A drone that has cut across to its gate has left its stretch of the path behind.
    if (race.new_gates > 0 && at.ok() &&
        at.distance > length(outer_half(course.gate((race.next_gate + course.count() - 1) % course.count()))))
      at = localize(course, pose.position);
    look_ahead(course, pose, race.next_gate, job.ahead, job.seen + drone * job.ahead * values_per_gate);
  }

  TRACKGEN_OUT_OF_LINE void begin(const GateView& course, int env, std::int64_t drone) const {
    if (job.episodes != nullptr && drone == std::int64_t{env} * job.drones)
      job.episodes[env] = job.choice.episode_of(env);
    job.poses[drone] = job.given_poses != nullptr ? job.given_poses[drone] : place(course, 0);
    job.progress[drone] = {};
    if (job.next_gates != nullptr && course.ok())
      job.progress[drone].next_gate = (job.next_gates[drone] % course.count() + course.count()) % course.count();
    job.locations[drone] = job.given_poses != nullptr ? PathLocation{} : PathLocation{0, 0, 0, course.stamp()};
  }
};

}  // namespace TRACKGEN_ISA

template <class ExecSpace>
void launch_flight(const ExecSpace& exec, const char* label, const FlightJob& job) {
  each_element(exec, label, std::int64_t{job.rows.num_envs} * job.drones, FlyDrone{job});
}

#define TRACKGEN_INSTANTIATE_FLIGHT(Space) template void launch_flight(const Space&, const char*, const FlightJob&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_FLIGHT)

}  // namespace trackgen::detail
