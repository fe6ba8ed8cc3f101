// Bezier's fused kernel in other shapes than the library's. Each must give the library's tracks.

#include <trackgen/detail/pipeline/stages/draw_points.hpp>
#include <trackgen/pipeline/registry.hpp>

#include "generators/bezier.hpp"

#include "benchmarks.hpp"

namespace trackgen::perf {
namespace {

using detail::Access;
using detail::Gpu;
using detail::LaunchShape;
using detail::MachineWarp;

constexpr int envs = 65536;

std::string centers_made_by(Pipeline<Gpu>& pipeline) {
  const auto batch = pipeline.make_batch(Gpu());
  pipeline.generate(Gpu(), batch, SeedRange{});
  const auto centers = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), batch.center());
  return {reinterpret_cast<const char*>(centers.data()), centers.size() * sizeof(Vec2)};
}

// The arenas for bezier's longest loops take 105 KiB, and Kokkos gives a block 48. So the generator `short` is bezier
// with a third of its limit on the length.
Registry<Gpu> with_short_bezier() {
  detail::Catalog catalog = Access::parts(builtin_generators<Gpu>());
  static const detail::StageEntry bezier = catalog.generator(default_settings());
  detail::StageEntry entry = bezier;
  entry.name = entry.table = "short";
  entry.make = [](const StageSetup& setup, const std::string& prefix) {
    detail::AnyStage stage = bezier.make(setup, prefix);
    stage.length_limit /= 3;
    return stage;
  };
  catalog.add("perf", entry);
  return Access::make<Registry<Gpu>>(catalog);
}

Pipeline<Gpu> usual_pipeline(const std::string& generator) {
  const Registry<Gpu> registry = with_short_bezier();
  return registry.make_pipeline(Gpu(), registry.default_settings().set("generator", generator), envs);
}

template <class Shape>
void time_shape(benchmark::State& state, const std::string& generator) {
  const Registry<Gpu> registry = with_short_bezier();
  const detail::Recipe recipe =
      Access::parts(registry).recipe("shape", registry.default_settings().set("generator", generator), {}, nullptr);
  auto pipeline =
      Access::make<Pipeline<Gpu>>(detail::fuse<detail::DrawPoints<detail::Bezier>, Shape>(Gpu(), recipe, envs), envs,
                                  recipe.planner.rules.capacity, recipe.channels);
  auto usual = usual_pipeline(generator);
  if (centers_made_by(pipeline) != centers_made_by(usual))
    throw std::runtime_error("its tracks differ from the library's");
  state.counters["arena_bytes"] = static_cast<double>(recipe.bytes.both());
  time_generate(state, std::move(pipeline));
}

template <class Shape>
void add_shape(const std::string& generator, const std::string& shape) {
  const std::string name = "shape/" + generator + '/';
  add(name + shape, [=](benchmark::State& state) { time_shape<Shape>(state, generator); });
  compare(name + shape, name + "usual");
}

}  // namespace

void add_launch_shapes() {
  for (const std::string generator : {"bezier", "short"})
    add("shape/" + generator + "/usual",
        [=](benchmark::State& state) { time_generate(state, usual_pipeline(generator)); });
  add_shape<LaunchShape<MachineWarp<>, 128>>("bezier", "registers:128");
  add_shape<LaunchShape<MachineWarp<>, 96>>("bezier", "registers:96");
  add_shape<LaunchShape<MachineWarp<>, 64>>("bezier", "registers:64");
  add_shape<LaunchShape<MachineWarp<8>>>("bezier", "lanes:8");
  add_shape<LaunchShape<MachineWarp<16>>>("bezier", "lanes:16");
  add_shape<LaunchShape<MachineWarp<32>>>("bezier", "lanes:32");
  add_shape<LaunchShape<MachineWarp<>, 0, true>>("short", "shared_arena");
}

}  // namespace trackgen::perf
