#pragma once

#include <trackgen/trackgen.hpp>

#include <benchmark/benchmark.h>

#include <string>

namespace trackgen::perf {

#ifdef KOKKOS_ENABLE_SERIAL
using OneThread = Kokkos::Serial;
#else
using OneThread = Kokkos::DefaultHostExecutionSpace;  // Run with one thread.
#endif

// Enough that a branch predictor cannot learn them.
inline constexpr int tracks_per_batch = 1024;

// Fewer of those that take a hundred times as long.
inline int tracks_for(const std::string& generator) {
  return generator == "circuit" || generator == "repulsive" ? 64 : tracks_per_batch;
}

void add_pipelines();
void add_stages();
void add_scaling();
void add_ops();
void add_textures();
void add_volumes();
void add_queries();
void add_courses();
void add_gates();
void add_heights();
void add_lines();
void add_rollouts();
void add_launch_shapes();

// Asks for the ratio of two benchmarks' rates to be printed after the run.
void compare(const std::string& name, const std::string& baseline);

// Registers body(state), which must call count_items. If it throws, the others still run.
template <class Body>
void add(const std::string& name, Body body) {
  const auto guarded = [body](benchmark::State& state) {
    try {
      body(state);
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), guarded)->UseRealTime()->Unit(benchmark::kMillisecond);
}

// An item is a track, a sample or a query.
inline void count_items(benchmark::State& state, int per_iteration) {
  state.counters["items"] = benchmark::Counter(per_iteration, benchmark::Counter::kIsIterationInvariantRate);
}

// Times call(exec), on the default execution space.
template <class Call>
void time_call(benchmark::State& state, int items, Call call) {
  const Kokkos::DefaultExecutionSpace exec;
  exec.fence();
  while (state.KeepRunning()) {
    call(exec);
    exec.fence();
  }
  count_items(state, items);
}

// A View on the device, of element(random) for a source of numbers in [0, 1).
template <class Element>
auto random_view(std::size_t size, Element element) {
  std::uint32_t drawn = 0;
  const auto random = [&] { return static_cast<float>(detail::hash32(++drawn) >> 8U) * 0x1p-24F; };
  Kokkos::View<decltype(element(random))*> view("perf::random", size);
  const auto host = Kokkos::create_mirror_view(view);
  for (std::size_t i = 0; i < size; ++i) host(i) = element(random);
  Kokkos::deep_copy(view, host);
  return view;
}

// Times whole batches of new seeds, and hands each to after(batch).
template <class Space, class After>
void time_generate(benchmark::State& state, Pipeline<Space> pipeline, After after) {
  const Space exec;
  const auto batch = pipeline.make_batch(exec);
  exec.fence();
  SeedRange seeds;
  while (state.KeepRunning()) {
    pipeline.generate(exec, batch, seeds);
    exec.fence();
    after(batch);
    seeds.first += batch.num_envs();
  }
  count_items(state, batch.num_envs());
}

template <class Space>
void time_generate(benchmark::State& state, Pipeline<Space> pipeline) {
  time_generate(state, std::move(pipeline), [](const auto& /*batch*/) {});
}

}  // namespace trackgen::perf
