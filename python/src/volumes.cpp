#include <trackgen/volumes.hpp>

#include "module.hpp"
#include "tracks.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

namespace trackgen::python {
namespace {

template <class Exec>
using VolumeOn = Volume<MemoryOf<Exec>>;
template <class Exec>
using BuilderOn = VolumeBuilder<MemoryOf<Exec>>;
using AnyVolume = Held<VolumeOn>;
using AnyBuilder = Held<BuilderOn>;
using Matrix = std::array<double, 9>;
using Shift = std::array<double, 3>;
using NamedArrays = std::vector<std::pair<std::string, Array>>;

// Voxel data has a slot on its first axis, and any components on its second.
int components_of(const Array& data) { return data.shape.size() > 1 ? static_cast<int>(data.shape[1]) : 1; }
detail::ArrayInfo values_like(const Array& data, const Array& array) {
  return array.info(static_cast<std::size_t>(components_of(data)) * data.type.bytes);
}

// Calls visit(T()) for the one of the types that is the data's, and returns whether there is one.
template <class... Types, class Visit>
bool visit_type(ElementType type, int components, const Visit& visit) {
  const auto attempt = [&](auto zero) {
    using T = decltype(zero);
    const bool fits = ElementType::of<detail::ScalarOf<T>>() == type && detail::Components<T>::count == components;
    if (fits) visit(zero);
    return fits;
  };
  return (attempt(Types()) || ...);
}

template <class Exec>
detail::VolumeSamples samples_of(const VolumeOn<Exec>& volume, const ViewOf<const Vec3>& points, int filter,
                                 const Array& data, const Array& background) {
  return {detail::Access::inner(volume), detail::Access::storage(volume), volume.voxel_count(), points,
          static_cast<Filter>(filter),   values_like(data, data),         components_of(data),  background.data};
}

void sample(const AnyVolume& self, const ViewOf<const Vec3>& points, int filter, const Array& data,
            const Array& background, const Array& out) {
  self.run([&](const auto& exec, const auto& volume) {
    const auto samples = samples_of<decltype(exec)>(volume, points, filter, data, background);
    visit_type<float, double, std::int32_t, std::uint32_t, std::int64_t>(
        data.type, 1, [&](auto zero) { detail::sample_volume<decltype(zero)>(exec, samples, values_like(data, out)); });
  });
}

void adjoint(const AnyVolume& self, const ViewOf<const Vec3>& points, int filter, const Array& data,
             const Array& background, const Array& cotangents, const ViewOf<Vec3>& to_points, const Array& to_data,
             const Array& to_background) {
  self.run([&](const auto& exec, const auto& volume) {
    const auto samples = samples_of<decltype(exec)>(volume, points, filter, data, background);
    const Extents size(1, (volume.voxel_count() + std::int64_t{1}) * samples.components + 1);
    const Array sums = Array::allocate(self.device(), size, ElementType::of<std::int64_t>());
    const detail::VolumeGradients gradients{values_like(data, cotangents), to_points, values_like(data, to_data),
                                            values_like(data, to_background), sums.as<std::int64_t>()};
    visit_type<float, double>(
        data.type, 1, [&](auto zero) { detail::sample_volume_adjoint<decltype(zero)>(exec, samples, gradients); });
  });
}

template <class Visit>
void for_each_file_type(const Visit& visit) {
  std::apply([&](auto... zeros) { (visit(zeros), ...); },
             std::tuple<float, double, Vec3, Vec3d, Vec4, Vec4d, std::int32_t, std::int64_t, std::uint32_t>());
}

std::pair<AnyVolume, NamedArrays> load_volume(const Device& device, const nb::bytes& name, const std::string& grid) {
  const std::string path = name.c_str();
  const detail::NvdbData file = device.run([&](const auto& /*exec*/) { return detail::read_nvdb(path, grid); });
  NamedArrays channels;
  for (const detail::HostChannel& channel : file.channels) {
    const std::size_t before = channels.size();
    for_each_file_type([&](auto zero) {
      using T = decltype(zero);
      if (channel.type != detail::grid_type_of<T>() || channel.value_bytes != sizeof(T)) return;
      const Kokkos::View<const T*, Kokkos::HostSpace> values(reinterpret_cast<const T*>(channel.bytes.data()),
                                                             channel.bytes.size() / sizeof(T));
      channels.emplace_back(channel.name,
                            copy_to(device, share({}, values, {static_cast<std::int64_t>(values.size())})));
    });
    if (channels.size() == before) {
      throw std::invalid_argument(path + ": the channel " + detail::quote(channel.name) + " has the type " +
                                  detail::grid_type_name(channel.type) + ", which trackgen cannot sample");
    }
  }
  return {{device, [&](const auto& exec) { return detail::Access::make<VolumeOn<decltype(exec)>>(exec, file.grid); }},
          channels};
}

// The channels are on the CPU.
void save_volume(const AnyVolume& self, const nb::bytes& name, const std::string& grid, const NamedArrays& channels,
                 bool compress) {
  const std::string path = name.c_str();
  self.run([&](const auto& /*exec*/, const auto& volume) {
    VolumeFile file(volume, grid);
    for (const auto& channel : channels) {
      const Array& data = channel.second;
      bool is_added = false;
      for_each_file_type([&](auto zero) {
        using T = decltype(zero);
        is_added |= visit_type<T>(data.type, components_of(data), [&](T /*zero*/) {
          const ViewOf<const T> values = data.as<const T>();
          file.add_channel(channel.first, Kokkos::View<const T*, Kokkos::HostSpace>(values.data, values.size));
        });
      });
      if (!is_added) throw std::invalid_argument("a file cannot hold the two components of " + channel.first);
    }
    try {
      file.write(path, compress ? Compression::zip : Compression::none);
    } catch (const std::runtime_error& error) {
      throw FileError(error.what());
    }
  });
}

// With the distance and the friction.
std::tuple<AnyVolume, Array, Array> bake(const Tracks& tracks, int env, float voxel_size, float band, float height,
                                         float on_road, float off_road) {
  const Device& device = tracks.batch.device();
  const BandOptions options = BandOptions(voxel_size).band(band).height(height).friction(on_road, off_road);
  Array distance;
  Array friction;
  const AnyVolume volume(device, [&](const auto& exec) {
    const auto baked = bake_volume(exec, tracks.batch.on(exec), env, options);
    distance = share(device, baked.distance, {baked.volume.voxel_count()}, true);
    friction = share(device, baked.friction, {baked.volume.voxel_count()}, true);
    return baked.volume;
  });
  return {volume, distance, friction};
}

template <class T>
Kokkos::View<const T*, Kokkos::HostSpace> on_host(const ViewOf<const T>& array) {
  return Kokkos::View<const T*, Kokkos::HostSpace>(array.data, array.size);
}

template <class MemorySpace>
struct MapPoints {
  Volume<MemorySpace> volume;
  bool to_index;
  const Vec3* points;
  Vec3* out;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    out[i] = to_index ? volume.world_to_index(points[i]) : volume.index_to_world(points[i]);
  }
};

void bind_builder(nb::module_& module) {
  nb::class_<AnyBuilder>(module, "VolumeBuilder")
      .def_static("for_box",
                  [](const Device& device, std::array<int, 3> lo, std::array<int, 3> hi, int voxels,
                     const Matrix& matrix, const Shift& shift, int kind) {
                    const auto room = VolumeCapacity::for_box({lo[0], lo[1], lo[2]}, {hi[0], hi[1], hi[2]}, voxels);
                    return AnyBuilder(device, [&](const auto& exec) {
                      return BuilderOn<decltype(exec)>(exec, room, {matrix, shift}, static_cast<GridKind>(kind));
                    });
                  })
      .def("volume",
           [](const AnyBuilder& self) {
             return AnyVolume(self.device(), [&](const auto& exec) { return self.on(exec).volume(); });
           })
      .def("usage",
           [](const AnyBuilder& self) {
             return self.run([&](const auto& /*exec*/, const auto& builder) {
               const VolumeUsage sample;
               const Elements usage(self.device(), builder.usage(), {1});
               return std::pair(usage.field(sample, sample.needed.voxels), usage.field(sample, sample.fits));
             });
           })
      .def("rebuild", [](const AnyBuilder& self, const ViewOf<const Vec3i>& voxels, const EnvMask& mask) {
        self.run([&](const auto& exec, const auto& builder) { builder.rebuild(exec, voxels, mask); });
      });
}

}  // namespace

void bind_volumes(nb::module_& module) {
  using Self = const AnyVolume&;
  nb::class_<AnyVolume>(module, "Volume")
      .def_static("from_voxels",
                  [](const Device& device, const ViewOf<const Vec3i>& voxels, const Matrix& matrix, const Shift& shift,
                     int kind) {
                    return AnyVolume(device, [&](const auto& exec) {
                      return VolumeOn<decltype(exec)>::from_voxels(exec, on_host(voxels), {matrix, shift},
                                                                   static_cast<GridKind>(kind));
                    });
                  })
      .def_static("from_points",
                  [](const Device& device, const ViewOf<const Vec3>& points, const Matrix& matrix, const Shift& shift,
                     int kind) {
                    return AnyVolume(device, [&](const auto& exec) {
                      return VolumeOn<decltype(exec)>::from_points(exec, on_host(points), {matrix, shift},
                                                                   static_cast<GridKind>(kind));
                    });
                  })
      .def_static("load", &load_volume)
      .def_static("bake", &bake)
      .def("save", &save_volume)
      .def("describe",
           [](Self self) {
             return self.run([](const auto& /*exec*/, const auto& volume) {
               return std::tuple(volume.voxel_count(), static_cast<int>(volume.kind()), volume.transform().matrix,
                                 volume.transform().translation);
             });
           })
      .def("voxels",
           [](Self self) {
             return self.run([&](const auto& exec, const auto& volume) {
               const auto list = volume.voxels(exec);
               return Elements(self.device(), list, {static_cast<std::int64_t>(list.size())}, true)
                   .template whole<std::int32_t>();
             });
           })
      .def("lookup",
           [](Self self, const ViewOf<const Vec3i>& voxels, const ViewOf<std::int32_t>& out) {
             self.run(
                 [&](const auto& exec, const auto& volume) { ops::volume_lookup_index(exec, volume, voxels, out); });
           })
      .def("map",
           [](Self self, bool to_index, const ViewOf<const Vec3>& points, const ViewOf<Vec3>& out) {
             self.run([&](const auto& exec, const auto& volume) {
               using Policy = Kokkos::RangePolicy<std::decay_t<decltype(exec)>, Kokkos::IndexType<std::int64_t>>;
               Kokkos::parallel_for("trackgen::Volume::map", Policy(exec, 0, points.size),
                                    MapPoints<MemoryOf<decltype(exec)>>{volume, to_index, points.data, out.data});
             });
           })
      .def("sample", &sample)
      .def("adjoint", &adjoint);
  bind_builder(module);
}

}  // namespace trackgen::python
