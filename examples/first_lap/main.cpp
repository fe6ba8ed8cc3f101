// The program of docs/tutorial.md: a car laps each of eight Formula Student tracks.

#include <trackgen/racing.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  auto settings = trackgen::default_settings();
  trackgen::apply_preset(settings, "formula-student");

  constexpr int envs = 8;
  const auto options =
      trackgen::CourseOptions().car_size(/*length=*/2.9F, /*width=*/1.4F).look_ahead({/*points=*/2, /*spacing=*/2});
  trackgen::Course<> course(exec, settings, envs, options);
  course.generate(exec, trackgen::SeedRange{/*base=*/1});

  constexpr float dt = 0.02F;  // seconds
  constexpr float speed = 10;  // metres per second
  const auto poses = course.poses();
  const auto ahead = course.look_ahead();
  const auto drive = KOKKOS_LAMBDA(int car) {
    const int second_point = (2 * car + 1) * trackgen::LookAhead::values_per_point;
    const float forward = ahead(second_point);
    const float to_left = ahead(second_point + 1);
    const float curvature = 2 * to_left / (forward * forward + to_left * to_left);
    trackgen::Pose& pose = poses(car);
    pose.heading += curvature * speed * dt;
    pose.position = pose.position + speed * dt * trackgen::Vec2{cosf(pose.heading), sinf(pose.heading)};
  };

  const auto contacts = course.contacts();
  const Kokkos::View<int*> touches("touches", envs);
  const auto watch = KOKKOS_LAMBDA(int car) { touches(car) += contacts(car).clear() ? 0 : 1; };

  const Kokkos::RangePolicy<> each_car(exec, 0, envs);
  for (int step = 0; step < 3000; ++step) {
    Kokkos::parallel_for(each_car, drive);
    course.step(exec, dt);
    Kokkos::parallel_for(each_car, watch);
  }

  const auto progress = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), course.progress());
  const auto touched = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), touches);
  int clean = 0;
  for (int car = 0; car < envs; ++car) {
    std::cout << "car " << car << ": best lap " << progress(car).best_lap_time << " s\n";
    clean += progress(car).laps > 0 && touched(car) == 0 ? 1 : 0;
  }
  std::cout << clean << " of " << envs << " cars lapped without touching a border\n";
}
