// Flies point-mass drones round gate courses. Each lap earns a new course, and each crash a new start.

#include <trackgen/drones.hpp>

#include <iostream>

using trackgen::Vec3;

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 64;
  constexpr float dt = 0.02F;
  constexpr float speed = 4;
  constexpr float thrust = 30;  // the greatest acceleration

  trackgen::Settings settings = trackgen::gate_settings();
  trackgen::apply_preset(settings, "split-s");
  trackgen::GateCourse<> course(exec, settings, envs, trackgen::GateCourseOptions().radius(0.1F));
  course.generate(exec, trackgen::SeedRange{/*base=*/42});

  const auto gates = course.gates();
  const auto poses = course.poses();
  const auto locations = course.locations();
  const auto contacts = course.contacts();
  const auto progress = course.progress();
  const Kokkos::View<Vec3*> velocities("velocities", envs);
  const Kokkos::View<int*> crashed("crashed", envs);
  const Kokkos::View<int*> finished("finished", envs);
  const Kokkos::View<int[2], Kokkos::MemoryTraits<Kokkos::Atomic>> totals("totals");
  const Kokkos::RangePolicy<> each_drone(exec, 0, envs);

  // Your simulator. This one chases a point a little further along the proven path.
  const auto fly = KOKKOS_LAMBDA(int drone) {
    constexpr float lead = 0.4F;
    const auto aim = trackgen::place(trackgen::GateView(gates, drone), locations(drone).arclength + lead);
    const Vec3 push = 20 * ((speed / lead) * (aim.position - poses(drone).position) - velocities(drone));
    velocities(drone) = velocities(drone) + (dt * thrust / fmaxf(sqrtf(dot(push, push)), thrust)) * push;
    poses(drone) = {poses(drone).position + dt * velocities(drone), aim.orientation};
  };
  const auto judge = KOKKOS_LAMBDA(int drone) {
    crashed(drone) = contacts(drone).clear() ? 0 : 1;
    finished(drone) = progress(drone).laps;
    if (crashed(drone) + finished(drone) > 0) velocities(drone) = {0, 0, 0};
    totals(0) += finished(drone);
    totals(1) += crashed(drone);
  };

  for (int step = 0; step < 2000; ++step) {
    Kokkos::parallel_for(each_drone, fly);  // writes course.poses()
    course.step(exec, dt);                  // passes, laps, contacts, locations, the gates ahead
    Kokkos::parallel_for(each_drone, judge);
    course.reset(exec, crashed);
    course.regenerate(exec, finished);
  }

  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), totals);
  std::cout << result(0) << " laps and " << result(1) << " crashes\n";
}
