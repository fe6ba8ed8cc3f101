#pragma once

// Batched ops on a volume. Like all ops, they do not allocate or fence.

#include <trackgen/fields/volume.hpp>

namespace trackgen {
namespace detail {

struct VolumeSamples {
  GridRef grid;
  ArrayInfo storage;
  int voxel_count;
  ViewOf<const Vec3> points;
  Filter filter;
  ArrayInfo data;
  int components;
  const void* background;
};

struct VolumeGradients {
  ArrayInfo cotangents;
  ViewOf<Vec3> points;
  ArrayInfo data;
  ArrayInfo background;
  ViewOf<std::int64_t> sums;
};

// Compiled in the library for each execution space and scalar type.
template <class ExecSpace>
void lookup_voxels(const ExecSpace& exec, GridRef grid, const ArrayInfo& storage, const ViewOf<const Vec3i>& voxels,
                   const ViewOf<std::int32_t>& out);
template <class S, class ExecSpace>
void sample_volume(const ExecSpace& exec, const VolumeSamples& samples, const ArrayInfo& out);
template <class S, class ExecSpace>
void sample_volume_adjoint(const ExecSpace& exec, const VolumeSamples& samples, const VolumeGradients& gradients);

template <class MemorySpace, class T>
VolumeSamples volume_samples(const Volume<MemorySpace>& volume, const ViewOf<const Vec3>& points, Filter filter,
                             const ViewOf<const T>& data, const T& background) {
  return {detail::Access::inner(volume),
          detail::Access::storage(volume),
          volume.voxel_count(),
          points,
          filter,
          data,
          voxel_data<T>(nullptr, 0, background).components,
          &background};
}

}  // namespace detail

/// What volume_sample_index_adjoint overwrites. T is the data's type.
template <class T, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct VolumeAdjoint {
  Kokkos::View<Vec3*, MemorySpace> points;
  Kokkos::View<T*, MemorySpace> data;
  Kokkos::View<T*, MemorySpace> background;  ///< of one element
  Kokkos::View<std::int64_t*, MemorySpace> scratch;

  template <class ExecSpace, class VolumeSpace>
  static VolumeAdjoint alloc(const ExecSpace& exec, const Volume<VolumeSpace>& volume, std::size_t num_points) {
    const detail::Call call(exec, "trackgen::VolumeAdjoint::alloc");
    const std::size_t slots = volume.voxel_count();
    const auto make = [&](const char* name, std::size_t size, auto zero) {
      return detail::filled_view<MemorySpace>(exec, std::string("trackgen::VolumeAdjoint::") + name, size, zero);
    };
    return {make("points", num_points, Vec3{}), make("data", slots, T{}), make("background", 1, T{}),
            make("scratch", (slots + 1) * detail::Components<T>::count + 1, std::int64_t{0})};
  }
};

namespace ops {

/// out[i] = the slot of voxels[i], or -1.
template <class ExecSpace, class MemorySpace>
void volume_lookup_index(const ExecSpace& exec, const Volume<MemorySpace>& volume, const ViewOf<const Vec3i>& voxels,
                         const ViewOf<std::int32_t>& out) {
  detail::lookup_voxels(exec, detail::Access::inner(volume), detail::Access::storage(volume), voxels, out);
}

/// out[i] = volume.sample_index(points[i], filter, data, background). Integers refuse the linear filter.
template <class ExecSpace, class MemorySpace, class Data, class T = typename Data::non_const_value_type>
void volume_sample_index(const ExecSpace& exec, const Volume<MemorySpace>& volume, const ViewOf<const Vec3>& points,
                         Filter filter, const Data& data, const std::decay_t<T>& background,
                         const ViewOf<std::decay_t<T>>& out) {
  detail::sample_volume<detail::ScalarOf<T>>(
      exec, detail::volume_samples<MemorySpace, T>(volume, points, filter, data, background), out);
}

/// The gradients of the sum of dot(cotangents[i], sample i). They do not depend on the order of the points.
template <class ExecSpace, class MemorySpace, class T, class AdjointSpace>
void volume_sample_index_adjoint(const ExecSpace& exec, const Volume<MemorySpace>& volume,
                                 const ViewOf<const Vec3>& points, Filter filter,
                                 const ViewOf<const std::decay_t<T>>& data, const std::decay_t<T>& background,
                                 const ViewOf<const std::decay_t<T>>& cotangents,
                                 const VolumeAdjoint<T, AdjointSpace>& gradients) {
  static_assert(!std::is_integral_v<T>, "trackgen: integer data has no gradient");
  detail::sample_volume_adjoint<detail::ScalarOf<T>>(exec,
                                                     detail::volume_samples(volume, points, filter, data, background),
                                                     {cotangents, gradients.points, detail::info_of(gradients.data),
                                                      detail::info_of(gradients.background), gradients.scratch});
}

}  // namespace ops
}  // namespace trackgen
