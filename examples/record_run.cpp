#include <trackgen/io/recorder.hpp>
#include <trackgen/racing.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 16;
  constexpr int cars = 2;
  constexpr int steps = 300;
  constexpr float dt = 0.02F;

  auto settings = trackgen::default_settings();
  settings.set("generator", "polar").set("friction.range", trackgen::Interval{0.6, 1});
  trackgen::Course<> course(exec, settings, envs,
                            trackgen::CourseOptions().cars(cars).car_size(0.06F, 0.03F).look_ahead({/*points=*/2}));
  course.generate(exec, trackgen::SeedRange{/*base=*/42});

  const auto poses = course.poses();
  const auto ahead = course.look_ahead();
  const auto progress = course.progress();
  const Kokkos::View<int*> finished("finished", envs);
  const Kokkos::RangePolicy<> each_env(exec, 0, envs);

  // Your simulator. This one turns each car towards its second look-ahead point.
  const auto move = KOKKOS_LAMBDA(int env) {
    finished(env) = progress(env * cars).laps;
    for (int car = env * cars; car < (env + 1) * cars; ++car) {
      const float* point = &ahead((2 * car + 1) * trackgen::LookAhead::values_per_point);
      trackgen::Pose& pose = poses(car);
      pose.heading += 15 * dt * atan2f(point[1], point[0]);
      pose.position = pose.position + 1.5F * dt * trackgen::Vec2{cosf(pose.heading), sinf(pose.heading)};
    }
  };

  trackgen::RunRecorder recorder("run.pvd", trackgen::RecordOptions().envs({0, 1, 2, 9}));
  for (int step = 1; step <= steps; ++step) {
    Kokkos::parallel_for(each_env, move);
    course.step(exec, dt);
    recorder.add(exec, course, step * 0.02);
    course.regenerate(exec, finished);
  }
  recorder.commit();
  std::cout << "recorded " << steps << " frames in run.pvd\n";
}
