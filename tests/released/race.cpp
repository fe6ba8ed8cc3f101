#include <trackgen/racing.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 256;
  constexpr float dt = 0.02F;

  const auto options = trackgen::CourseOptions().car_size(0.06F, 0.03F).lidar({/*rays=*/32}).look_ahead({/*points=*/4});
  trackgen::Course<> course(exec, trackgen::default_settings().set("generator", "polar"), envs, options);
  course.generate(exec, trackgen::SeedRange{/*base=*/42});

  const auto poses = course.poses();
  const auto ahead = course.look_ahead();
  const auto contacts = course.contacts();
  const auto progress = course.progress();
  const Kokkos::View<int*> crashed("crashed", envs);
  const Kokkos::View<int*> finished("finished", envs);
  const Kokkos::View<int[2], Kokkos::MemoryTraits<Kokkos::Atomic>> totals("totals");
  const Kokkos::RangePolicy<> each_car(exec, 0, envs);

  // Your simulator. This one turns each car towards its second look-ahead point.
  const auto move = KOKKOS_LAMBDA(int car) {
    const float* point = &ahead((4 * car + 1) * trackgen::LookAhead::values_per_point);
    poses(car).heading += 15 * dt * atan2f(point[1], point[0]);
    poses(car).position = poses(car).position + dt * trackgen::Vec2{cosf(poses(car).heading), sinf(poses(car).heading)};
  };
  const auto judge = KOKKOS_LAMBDA(int car) {
    crashed(car) = contacts(car).clear() ? 0 : 1;
    finished(car) = progress(car).laps;
    totals(0) += finished(car);
    totals(1) += crashed(car);
  };

  for (int step = 0; step < 400; ++step) {
    Kokkos::parallel_for(each_car, move);  // writes course.poses()
    course.step(exec, dt);                 // locations, contacts, rewards, laps, lidar, look-ahead
    Kokkos::parallel_for(each_car, judge);
    course.reset(exec, crashed);        // back to the start
    course.regenerate(exec, finished);  // on to a new track
  }

  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), totals);
  std::cout << result(0) << " laps and " << result(1) << " crashes\n";
}
