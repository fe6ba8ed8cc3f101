// The library's layout and kernels take a texture's rank, channels and type at run time, which its classes do not.

#include <trackgen/fields/texture.hpp>

#include "module.hpp"

namespace trackgen::python {
namespace {

template <class Exec>
using KernelsOn = detail::TextureKernels<std::decay_t<Exec>>;

struct AnyTexture {
  detail::TextureLayout layout;
  Array storage;
  int rank;

  detail::TextureSamples samples(const Array& points, const ViewOf<const float>& lod) const {
    return {rank, storage.info(1), points.info(rank * sizeof(float)), lod};
  }
  detail::ArrayInfo values(const Array& array) const { return array.info(layout.channels * sizeof(float)); }
};

AnyTexture allocate_texture(const Device& device, int count, const std::vector<int>& size, int channels, int type,
                            int filter, int mip_filter, const std::vector<int>& address, bool normalized, int levels) {
  const auto mode = [&](int axis) { return static_cast<Address>(address.at(axis)); };
  const TextureOptions options = TextureOptions()
                                     .filter(static_cast<Filter>(filter))
                                     .mip_filter(static_cast<Filter>(mip_filter))
                                     .address(mode(0), mode(1), mode(2))
                                     .normalized(normalized)
                                     .mip_levels(levels);
  const int rank = static_cast<int>(size.size());
  detail::TextureLayout layout = detail::plan_texture(detail::Check("trackgen::Texture"), count, rank, size.data(),
                                                      channels, static_cast<TexelType>(type), options);
  // Kernels read whole words.
  const std::size_t words = (layout.first_element(layout.levels, 0) * detail::texel_bytes(layout.type) + 3) / 4;
  const Array storage = Array::allocate(device, {static_cast<std::int64_t>(words)}, ElementType::of<std::int32_t>());
  layout.texels = reinterpret_cast<unsigned char*>(storage.data);
  return {layout, storage, rank};
}

Array texels_of(const AnyTexture& texture, int level, char kind) {
  const detail::TextureLayout& layout = texture.layout;
  Array texels = texture.storage;
  texels.type = {kind, static_cast<int>(detail::texel_bytes(layout.type))};
  texels.data += layout.first_element(level, 0) * texels.type.bytes;
  texels.shape = {layout.count};
  for (int axis = texture.rank - 1; axis >= 0; --axis) texels.shape.push_back(layout.size_at(level, axis));
  texels.shape.push_back(layout.channels);
  texels.strides = strides_for(texels.shape, texels.type.bytes);
  return texels;
}

}  // namespace

void bind_textures(nb::module_& module) {
  using Self = const AnyTexture&;
  nb::class_<AnyTexture>(module, "Texture")
      .def_static("allocate", &allocate_texture)
      .def_prop_ro("levels", [](Self self) { return self.layout.levels; })
      .def("texels", &texels_of)
      .def("update",
           [](Self self, const Array& data, const EnvMask& mask) {
             self.storage.device.run([&](const auto& exec) {
               const detail::Call check(exec, "trackgen::Texture::update");
               KernelsOn<decltype(exec)>::update(exec, check, self.layout, self.storage.info(1),
                                                 data.info(data.type.bytes), mask);
             });
           })
      .def("sample",
           [](Self self, const Array& points, const ViewOf<const float>& lod, const Array& out) {
             self.storage.device.run([&](const auto& exec) {
               KernelsOn<decltype(exec)>::sample(exec, self.layout, self.samples(points, lod), self.values(out));
             });
           })
      .def("adjoint", [](Self self, const Array& points, const ViewOf<const float>& lod, const Array& cotangents,
                         const Array& to_points, const ViewOf<float>& to_lod) {
        self.storage.device.run([&](const auto& exec) {
          KernelsOn<decltype(exec)>::adjoint(exec, self.layout, self.samples(points, lod), self.values(cotangents),
                                             to_points.info(self.rank * sizeof(float)), to_lod);
        });
      });
}

}  // namespace trackgen::python
