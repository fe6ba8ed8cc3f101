// A live curriculum. Each car learns how fast it may take a corner, and each lap that it finishes makes its next track
// narrower and busier.

#include <trackgen/racing.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 32;
  auto settings = trackgen::default_settings();
  trackgen::apply_preset(settings, "f1tenth");

  const Kokkos::View<float*> corners("corners", envs);
  const Kokkos::View<float*> half_width("half_width", envs);
  Kokkos::deep_copy(exec, corners, 10.0F);
  Kokkos::deep_copy(exec, half_width, 1.5F);
  const auto inputs =
      trackgen::EnvInputs().parameter("circuit.corners", corners, {10, 20}).half_width(half_width, {0.75, 1.5});
  const auto options = trackgen::CourseOptions().race({}).look_ahead({/*points=*/8, /*spacing=*/1.0F});
  trackgen::Course<> course(exec, trackgen::make_pipeline(exec, settings, envs, inputs), options);
  course.generate(exec, trackgen::SeedRange{/*base=*/42});

  const Kokkos::View<float*> daring("daring", envs);  // the sideways acceleration that a car aims for, in m/s²
  Kokkos::deep_copy(exec, daring, 40.0F);
  const Kokkos::View<trackgen::Action*> actions("actions", envs);
  const trackgen::CourseRef all = course.ref();
  const auto teach_and_drive = KOKKOS_LAMBDA(int e) {
    const trackgen::CourseView env(all, e);
    if (trackgen::is_crash(env.outcome(0))) daring(e) *= 0.7F;
    if (env.outcome(0) == trackgen::Outcome::finished) {  // The next step makes this env's next track.
      corners(e) = fminf(corners(e) + 2, 20);
      half_width(e) = fmaxf(half_width(e) - 0.15F, 0.75F);
    }
    const float* seen = env.observation(0);  // speed and five more, then each point's x, y, two widths and curvature
    float bend = 1e-3F;
    for (int k = 0; k < 8; ++k) bend = fmaxf(bend, fabsf(seen[10 + 5 * k]));
    actions(e) = {1.2F * seen[12], fminf(sqrtf(daring(e) / bend), 7) - seen[0]};
  };

  for (int step = 0; step <= 16000; ++step) {
    Kokkos::parallel_for(Kokkos::RangePolicy<>(exec, 0, envs), teach_and_drive);
    course.step(exec, actions);
    if (step % 4000 != 0) continue;
    exec.fence();
    const auto made_with =
        Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), course.tracks().parameter("circuit.corners"));
    float sum = 0;
    for (int e = 0; e < envs; ++e) sum += made_with(e);
    std::cout << "step " << step << ": " << sum / envs << " corners on average\n";
  }
}
