// Per-env sizes and widths, your own centerlines, and a kernel of your own.

#include <trackgen/ops.hpp>
#include <trackgen/trackgen.hpp>

#include <iostream>

namespace ops = trackgen::ops;

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int envs = 256;
  const auto settings = trackgen::default_settings();

  const Kokkos::View<float*> sizes("sizes", envs);
  const Kokkos::View<float*> half_widths("half_widths", envs);
  const auto inputs = trackgen::EnvInputs().size(sizes, {1, 3}).half_width(half_widths, {0.05, 0.2});
  auto pipeline = trackgen::make_pipeline(exec, settings, envs, inputs);
  const auto tracks = pipeline.make_batch(exec);
  ops::fill(exec, half_widths, 0.1F);
  for (const float size : {1.0F, 2.0F, 3.0F}) {  // a curriculum
    ops::fill(exec, sizes, size);
    pipeline.generate(exec, tracks, trackgen::SeedRange{});
  }

  // The same centerlines again, under a narrower road.
  const trackgen::Centerlines lines(tracks.center(), tracks.stride(), /*max_length=*/40);
  auto external = trackgen::make_external_pipeline(exec, trackgen::Settings(settings).set("half_width", 0.05), lines);
  const auto narrow = external.make_batch(exec);
  external.generate(exec, narrow, trackgen::SeedRange{});

  const Kokkos::View<int*> gentle("gentle", envs);
  const auto options = trackgen::KernelOptions<256, 2>("my_code::gentle").team_size(128).max_blocks(4096);
  trackgen::for_each_env(
      exec, options, envs, KOKKOS_LAMBDA(const trackgen::Team<>& team, trackgen::Arena /*arena*/, int e) {
        const float tightest = team.reduce(trackgen::Max{}, narrow.count()(e),
                                           [&](int i) { return fabsf(narrow.curvature()(narrow.first_point(e) + i)); });
        team.single([&] { gentle(e) = narrow.valid(e) && tightest < 1 / 0.05F ? 1 : 0; });
      });

  const Kokkos::View<int*> flag("flag", 1);
  ops::all_set(exec, gentle, flag);
  const auto answer = Kokkos::create_mirror_view(flag);
  Kokkos::deep_copy(answer, flag);
  std::cout << (answer(0) == 1 ? "all gentle\n" : "some too tight\n");
}
