// The whole pipeline on the host, by generator, thread count and runner.

#include <trackgen/io/track_file.hpp>
#include <trackgen/pipeline/registry.hpp>

#include "benchmarks.hpp"

#include <filesystem>

namespace trackgen::perf {

detail::Catalog scalar_catalog();

namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

template <class Where = OneThread>
Pipeline<Where> pipeline_for(const Settings& settings, const Registry<Where>& registry = builtin_generators<Where>(),
                             Runner runner = Runner::fastest) {
  const int envs = tracks_for(settings.get<std::string>("generator")) * Where().concurrency();
  return registry.make_pipeline(Where(), settings, envs, {}, runner);
}

// Times the pipeline that make() gives, and returns the benchmark's name.
template <class Make>
std::string add_pipeline(const std::string& name, Make make) {
  add(name, [=](benchmark::State& state) { time_generate(state, make()); });
  return name;
}

void add_generator(const std::string& generator) {
  const Settings settings = default_settings().set("generator", generator);
  const std::string name = "pipeline/" + generator;
  const std::string tuned = add_pipeline(name + "/simd/threads:1", [=] { return pipeline_for(settings); });
  compare(tuned, add_pipeline(name + "/scalar/threads:1", [=] {
            return pipeline_for(settings, detail::Access::make<Registry<OneThread>>(scalar_catalog()));
          }));
  if (const int threads = Host().concurrency(); threads > OneThread().concurrency())
    compare(
        add_pipeline(name + "/simd/threads:" + std::to_string(threads), [=] { return pipeline_for<Host>(settings); }),
        tuned);
  add("with_file/" + generator, [=](benchmark::State& state) {
    // Never committed, so it leaves no file.
    TrackWriter writer(std::filesystem::temp_directory_path() / "trackgen-perf.h5", settings);
    time_generate(state, pipeline_for(settings), [&](const HostTrackBatch& batch) { writer.append(batch); });
  });
}

}  // namespace

void add_pipelines() {
  const Settings defaults = default_settings();
  for (const std::string& generator : defaults.at("generator").choices) add_generator(generator);
  const std::string plain = "pipeline/bezier/simd/threads:1";
  compare(add_pipeline("pipeline/bezier/rounds",
                       [=] { return pipeline_for(defaults, builtin_generators<OneThread>(), Runner::rounds); }),
          plain);
  compare(add_pipeline("pipeline/bezier/friction",
                       [=] {
                         return pipeline_for(Settings(defaults).set("friction.range", Interval{0.5, 1}));
                       }),
          plain);
  // The ranges are narrow, so that the tracks are the same work.
  compare(add_pipeline("pipeline/bezier/curriculum",
                       [=] {
                         return pipeline_for(Settings(defaults)
                                                 .set("bezier.rad", Interval{0.399, 0.401})
                                                 .set("bezier.edgy", Interval{-0.001, 0.001})
                                                 .set("relax.margin", Interval{0.149, 0.151}));
                       }),
          plain);
  for (const std::string& preset : preset_names()) {
    Settings chosen = defaults;
    apply_preset(chosen, preset);
    add_pipeline("preset/" + preset, [=] { return pipeline_for(chosen); });
  }
}

}  // namespace trackgen::perf
