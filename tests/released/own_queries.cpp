// The queries as device functions, in a rollout of cars that coast along the road until they leave it.

#include <trackgen/racing.hpp>
#include <trackgen/rollout.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 64;
  constexpr int cars = 4;
  constexpr int all = envs * cars;
  auto pipeline = trackgen::make_pipeline(exec, trackgen::default_settings(), envs);
  const auto tracks = pipeline.make_batch(exec);
  pipeline.generate(exec, tracks, trackgen::SeedRange{});

  const Kokkos::View<trackgen::Pose*> poses("poses", all);
  const Kokkos::View<trackgen::Location*> locations("locations", all);
  const Kokkos::View<trackgen::Progress*> progress("progress", all);
  trackgen::ops::start_poses(exec, tracks, {trackgen::StartKind::random}, poses);
  trackgen::ops::localize(exec, tracks, poses, locations);

  const auto step = KOKKOS_LAMBDA(int car) {
    trackgen::Pose& pose = poses(car);
    pose.position = pose.position + 0.01F * trackgen::lanes::direction(pose.heading);

    const trackgen::TrackView track(tracks, car / cars);
    locations(car) = trackgen::localize(track, pose, /*hint=*/locations(car));
    trackgen::advance(track, locations(car), /*dt=*/0.01F, /*checkpoints=*/20, progress(car));
    return trackgen::collide(track, trackgen::Box{pose, /*length=*/0.06F, /*width=*/0.03F}).clear();
  };
  const trackgen::Rollout<> rollout(exec, envs * cars);
  rollout.run(exec, step, /*steps=*/1000);

  std::cout << Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), rollout.live_count())(0)
            << " cars are still on the road\n";
}
