#pragma once

#include <trackgen/trackgen.hpp>

#include <benchmark/benchmark.h>

#include <string>

namespace trackgen::perf {

// Enough that a branch predictor cannot learn them.
inline constexpr int tracks_per_batch = 1024;

void add_simd_pipelines();
void add_scalar_pipelines();
void add_stages();
void add_scaling();
void add_ops();

// Asks for the ratio of two benchmarks' rates to be printed after the run.
void compare(const std::string& name, const std::string& baseline);

// Registers body(state), which must call count_tracks.
template <class Body>
void add(const std::string& name, Body body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->UseRealTime()->Unit(benchmark::kMillisecond);
}

inline void count_tracks(benchmark::State& state, int per_iteration) {
  state.counters["tracks"] = benchmark::Counter(per_iteration, benchmark::Counter::kIsIterationInvariantRate);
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
  count_tracks(state, batch.num_envs());
}

template <class Space>
void time_generate(benchmark::State& state, Pipeline<Space> pipeline) {
  time_generate(state, std::move(pipeline), [](const auto& /*batch*/) {});
}

}  // namespace trackgen::perf
