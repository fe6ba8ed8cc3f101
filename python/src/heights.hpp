#pragma once

#include <trackgen/query/height_field.hpp>
#include "array.hpp"

namespace trackgen::python {

// The keys are those of the package's Surfaces and Terrain, after the prefix.

template <class View>
Arrays surface_arrays(const Device& device, const View& surfaces, const Extents& shape,
                      const std::string& prefix = {}) {
  const Surface sample;
  const Elements each(device, surfaces, shape);
  return {{prefix + "height", each.field(sample, sample.height)},
          {prefix + "normal", each.field(sample, sample.normal)}};
}

template <class MemorySpace>
Arrays terrain_arrays(const Device& device, const HeightField<MemorySpace>& terrain, const std::string& prefix = {}) {
  const detail::TextureLayout& layout = detail::Access::inner(terrain).layout;
  const FieldFrame sample{};
  const Elements frames(device, terrain.frames(), {layout.count});
  Array heights = share(device, terrain.textures().texels(), {layout.count, layout.size[1], layout.size[0]});
  // The texels' View does not own them.
  heights.owner = own(terrain);
  return {{prefix + "heights", heights},
          {prefix + "origin", frames.field(sample, sample.origin)},
          {prefix + "texel", frames.field(sample, sample.texel)}};
}

}  // namespace trackgen::python
