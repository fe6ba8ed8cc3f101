#include "heights.hpp"
#include "module.hpp"
#include "tracks.hpp"

#include <trackgen/query/batched.hpp>

namespace trackgen::python {
namespace {

template <class Exec>
using TerrainOn = HeightField<MemoryOf<Exec>>;

// `poses` is absent without `z`. Their headings are 0.
Arrays surface_of(const Tracks& tracks, const ViewOf<const Vec2>& points, const Extents& shape,
                  const ViewOf<const Pose>& poses, const ViewOf<const float>& z) {
  return tracks.batch.run([&](const auto& exec, const auto& batch) {
    using Memory = MemoryOf<decltype(exec)>;
    const auto out = detail::filled_view<Memory>(exec, "trackgen::surfaces", points.size, Surface{});
    const auto hints = detail::filled_view<Memory>(exec, "trackgen::locations", points.size, Location{});
    if (z.given) ops::localize_at_height(exec, batch, poses, z, hints);
    ops::surface(exec, batch, points, out, hints);
    return surface_arrays(tracks.batch.device(), out, shape);
  });
}

Arrays terrain_of(const Tracks& tracks, int width, int height) {
  if (tracks.batch.device().is_cpu()) require_memory("the terrain", 6.0 * width * height * tracks.size());
  const Held<TerrainOn> terrain(tracks.batch.device(), [&](const auto& exec) {
    return TerrainOn<decltype(exec)>(exec, tracks.batch.on(exec).num_envs(), width, height);
  });
  generate_in_slices(tracks.batch.device(), tracks.size(), {}, [&](const EnvMask& mask) {
    terrain.run([&](const auto& exec, const auto& field) { field.bake(exec, tracks.batch.on(exec), mask); });
  });
  return terrain.run(
      [&](const auto& /*exec*/, const auto& field) { return terrain_arrays(tracks.batch.device(), field); });
}

}  // namespace

void bind_heights(nb::module_& module) {
  module.def("surface_of", &surface_of);
  module.def("terrain_of", &terrain_of);
}

}  // namespace trackgen::python
