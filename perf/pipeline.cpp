// The whole pipeline on the host, by generator and thread count. Compiled with and without SIMD.

#include <trackgen/io/track_file.hpp>

#include "benchmarks.hpp"
#include "generators/builtin.hpp"

#include <filesystem>

namespace trackgen::perf {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

Pipeline<Host> pipeline_for(const Settings& settings, int threads) {
  const auto registry = detail::builtin_registry<Host>(detail::ThreadPerEnv<detail::HostPack>{threads});
  return registry.make_pipeline(Host(), settings, tracks_for(settings.get<std::string>("generator")) * threads);
}

Pipeline<Host> pipeline_for(const std::string& generator, int threads) {
  return pipeline_for(default_settings().set("generator", generator), threads);
}

// Returns the benchmark's name.
std::string add_pipeline(const std::string& generator, const std::string& build, int threads) {
  std::string name = "pipeline/" + generator + '/' + build + "/threads:" + std::to_string(threads);
  add(name, [=](benchmark::State& state) { time_generate(state, pipeline_for(generator, threads)); });
  return name;
}

}  // namespace

#ifdef TRACKGEN_SCALAR_BASELINE

void add_scalar_pipelines() {
  const Settings settings = default_settings();
  for (const std::string& generator : settings.at("generator").choices) {
    compare("pipeline/" + generator + "/simd/threads:1", add_pipeline(generator, "scalar", 1));
  }
}

#else

void add_simd_pipelines() {
  const Settings settings = default_settings();
  for (const std::string& generator : settings.at("generator").choices) {
    const std::string one_thread = add_pipeline(generator, "simd", 1);
    for (int threads = 2; threads <= Host().concurrency(); threads *= 2)
      compare(add_pipeline(generator, "simd", threads), one_thread);
    add("with_file/" + generator, [=](benchmark::State& state) {
      // Never committed, so it leaves no file.
      TrackWriter writer(std::filesystem::temp_directory_path() / "trackgen-perf.h5", settings);
      time_generate(state, pipeline_for(generator, 1), [&](const HostTrackBatch& batch) { writer.append(batch); });
    });
  }
  for (const std::string& preset : preset_names()) {
    add("preset/" + preset, [=](benchmark::State& state) {
      Settings chosen = default_settings();
      apply_preset(chosen, preset);
      time_generate(state, pipeline_for(chosen, 1));
    });
  }
}

#endif

}  // namespace trackgen::perf
