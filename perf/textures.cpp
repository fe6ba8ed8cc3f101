// Sampling textures at random points, and baking distance fields, on the default execution space.

#include <trackgen/textures.hpp>

#include "benchmarks.hpp"

namespace trackgen::perf {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

template <int Rank, class Point>
void time_samples(benchmark::State& state, std::array<int, Rank> size, Point point) {
  constexpr int samples = 1000000;
  std::size_t texels = 1;
  for (const int n : size) texels *= n;
  const Texture<Rank> texture(Space(), size, random_view(texels, [](auto random) { return random(); }));
  const auto points = random_view(samples, point);
  const Kokkos::View<float*> out("out", samples);
  time_call(state, samples, [&](const Space& exec) { ops::sample_texture(exec, texture, points, out); });
}

}  // namespace

void add_textures() {
  add("texture/bilinear/1024x1024", [](benchmark::State& state) {
    time_samples<2>(state, {1024, 1024}, [](auto random) { return Vec2{random(), random()}; });
  });
  add("texture/trilinear/128x128x128", [](benchmark::State& state) {
    time_samples<3>(state, {128, 128, 128}, [](auto random) { return Vec3{random(), random(), random()}; });
  });
  add("distance_field/128x128", [](benchmark::State& state) {
    auto pipeline = make_pipeline(Space(), default_settings(), tracks_per_batch);
    const auto tracks = pipeline.make_batch(Space());
    pipeline.generate(Space(), tracks, SeedRange{});
    const DistanceField<> field(Space(), tracks_per_batch, 128, 128);
    time_call(state, tracks_per_batch, [&](const Space& exec) { field.bake(exec, tracks); });
  });
}

}  // namespace trackgen::perf
