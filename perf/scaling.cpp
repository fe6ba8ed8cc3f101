// How the cost grows with the batch, a track's points and a mask's selection, on the default execution space.

#include "benchmarks.hpp"

namespace trackgen::perf {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

constexpr bool on_gpu = !detail::runs_on_host<Space>;
constexpr int full_batch = on_gpu ? 65536 : 4 * tracks_per_batch;

void time_regenerate(benchmark::State& state, int one_in) {
  constexpr int envs = full_batch;
  const Space exec;
  auto pipeline = make_pipeline(exec, default_settings(), envs);
  const auto batch = pipeline.make_batch(exec);
  const Kokkos::View<std::int32_t*, Space::memory_space> mask("mask", envs);
  const auto host_mask = Kokkos::create_mirror_view(mask);
  for (int env = 0; env < envs; ++env) host_mask(env) = env % one_in == 0 ? 1 : 0;
  Kokkos::deep_copy(mask, host_mask);
  SeedRange seeds;
  while (state.KeepRunning()) {
    pipeline.regenerate(exec, batch, mask, seeds);
    exec.fence();
    ++seeds.base;
  }
  count_items(state, envs / one_in);
}

}  // namespace

void add_scaling() {
  const Settings settings = default_settings();
  for (const std::string& generator : settings.at("generator").choices) {
    for (const int envs : on_gpu ? std::vector{1024, 8192, full_batch} : std::vector<int>{}) {
      add("gpu/" + generator + "/envs:" + std::to_string(envs), [=](benchmark::State& state) {
        time_generate(state, make_pipeline(Space(), Settings(settings).set("generator", generator), envs));
      });
    }
  }
  for (const int one_in : {1, 16, 256}) {
    const std::string name = "regenerate/one_in:" + std::to_string(one_in);
    add(name, [=](benchmark::State& state) { time_regenerate(state, one_in); });
    if (one_in > 1) compare(name, "regenerate/one_in:1");
  }
  for (const double half_width : {0.1, 0.01, 0.001}) {
    const std::string name = "half_width/" + to_string(half_width);
    add(name, [=](benchmark::State& state) {
      const auto envs = static_cast<int>((on_gpu ? std::sqrt(10 * half_width) : 10 * half_width) * full_batch);
      time_generate(state, make_pipeline(Space(), default_settings().set("half_width", half_width), envs));
    });
    if (half_width < 0.1) compare("half_width/0.1", name);
  }
}

}  // namespace trackgen::perf
