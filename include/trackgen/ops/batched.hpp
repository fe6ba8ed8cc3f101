#pragma once

// The batched ops, which docs/ops.md specifies. Env e owns the elements [e * stride, (e + 1) * stride)
// of a flat View. An op checks its arguments, and then enqueues its work on `exec`: it does not
// allocate, fence or read back. An argument of type ViewOf, Points, Ints or Floats takes any contiguous
// View of rank 1 with that element type.

#include <trackgen/core/vec3.hpp>
#include <trackgen/detail/ops/kernels.hpp>

#include <cstring>

namespace trackgen::ops {

// Resampling

/// Spreads `num` points evenly along the loop through each row's finite points.
template <class ExecSpace>
void arc_resample(const ExecSpace& exec, const Points& src, int stride, int num, const ArcArrays& scratch,
                  const ViewOf<Vec2>& out, const ViewOf<std::int32_t>& count_out, const Options& options = {}) {
  detail::ResampleKernels<ExecSpace>::arc(exec, src, stride, num, scratch, out, count_out,
                                          detail::Access::inner(options));
}

/// Spreads each row's first count[e] points evenly along their loop.
template <class ExecSpace>
void resample_uniform(const ExecSpace& exec, const Points& src, int stride, const ArcArrays& scratch,
                      const ViewOf<Vec2>& out, const Ints& count, const ResampleOptions& options = {}) {
  detail::ResampleKernels<ExecSpace>::uniform(exec, src, stride, scratch, out, count, detail::Access::inner(options));
}

/// Puts point k of each output row at arc length k * spacing.
template <class ExecSpace>
void resample_constant_spacing(const ExecSpace& exec, const Points& src, int stride, float spacing, int out_stride,
                               const ArcArrays& scratch, const ViewOf<Vec2>& out, const ViewOf<std::int32_t>& count_out,
                               const ViewOf<std::int32_t>& truncated_out, const ResampleOptions& options = {}) {
  detail::ResampleKernels<ExecSpace>::constant_spacing(exec, src, stride, spacing, out_stride, scratch, out, count_out,
                                                       truncated_out, detail::Access::inner(options));
}

/// A source and a destination for resample_channels, under one policy.
using Channel = detail::ChannelArrays;

/// Makes a Channel. Use the four objects below.
template <Blend Policy>
struct ChannelPolicy {
  template <class T>
  static constexpr bool admits = std::is_same_v<T, float> ||
                                 (Policy != Blend::angle &&
                                  (std::is_same_v<T, Vec2> || std::is_same_v<T, Vec3> ||
                                   (Policy != Blend::linear && std::is_same_v<T, std::int32_t>)));

  template <class Src, class Dst>
  Channel operator()(const Src& src, const Dst& dst) const {
    using T = typename Src::non_const_value_type;
    static_assert(admits<T>,
                  "trackgen::ops::resample_channels: angle takes float; linear also Vec2 and Vec3; nearest and "
                  "previous also int32_t");
    return {ViewOf<const T>(src), ViewOf<T>(dst), sizeof(T) / 4, std::is_integral_v<T>, Policy};
  }
};

inline constexpr ChannelPolicy<Blend::linear> linear;
inline constexpr ChannelPolicy<Blend::nearest> nearest;
inline constexpr ChannelPolicy<Blend::previous> previous;
inline constexpr ChannelPolicy<Blend::angle> angle;

/// Carries channels through a resample: `resample_channels(exec, tables, {linear(a, b), angle(c, d)})`.
template <class ExecSpace>
void resample_channels(const ExecSpace& exec, const TableArrays& tables, const std::vector<Channel>& channels) {
  detail::ElementKernels<ExecSpace>::channels(exec, tables, channels);
}

// Geometry

/// The number of pairs of edges that cross properly.
template <class ExecSpace>
void self_intersections(const ExecSpace& exec, const Points& src, int stride, const ViewOf<std::int32_t>& out,
                        const Ints& count, const Options& options = {}) {
  detail::GeometryKernels<ExecSpace>::crossings(exec, src, stride, out, count, detail::Access::inner(options));
}

/// The total turning in radians, positive counter-clockwise.
template <class ExecSpace>
void turning_number(const ExecSpace& exec, const Points& src, int stride, const ViewOf<float>& out, const Ints& count,
                    const Options& options = {}) {
  detail::GeometryKernels<ExecSpace>::turning(exec, src, stride, out, count, detail::Access::inner(options));
}

/// The smaller of the tightest radius and half the least distance of points more than band[e] apart.
template <class ExecSpace>
void thickness(const ExecSpace& exec, const Points& src, int stride, const Ints& band, const ViewOf<float>& out,
               const Ints& count, const Options& options = {}) {
  detail::GeometryKernels<ExecSpace>::thinnest(exec, src, stride, band, out, count, detail::Access::inner(options));
}

/// Centres each row's bounding box and scales its longer side to `target_extent`, in place.
template <class ExecSpace>
void normalize_extent(const ExecSpace& exec, const ViewOf<Vec2>& src, int stride, float target_extent,
                      const ExtentOptions& options = {}) {
  detail::GeometryKernels<ExecSpace>::normalize(exec, src, stride, target_extent, detail::Access::inner(options));
}

/// Sorts each row's points clockwise round their centroid.
template <class ExecSpace>
void angle_sort(const ExecSpace& exec, const Points& src, int stride, const ViewOf<float>& keys,
                const ViewOf<Vec2>& out, const Ints& count, const SortOptions& options = {}) {
  detail::GeometryKernels<ExecSpace>::sort(exec, src, stride, keys, out, count, detail::Access::inner(options));
}

// Sampling

struct GridCells {
  int num_cells;
  float cell_size;
};

/// The built-in generators' grid, for a distance in (0, 0.5].
GridCells grid_cells(double min_point_distance);

/// One random integer of [lo, hi] for each seed.
template <class ExecSpace>
void sample_counts(const ExecSpace& exec, const Ints& seeds, std::int32_t salt, std::int32_t offset, std::int32_t lo,
                   std::int32_t hi, const ViewOf<std::int32_t>& out, const Options& options = {}) {
  detail::SamplingKernels<ExecSpace>::counts(exec, seeds, salt, offset, lo, hi, out, detail::Access::inner(options));
}

/// `num` jittered grid points for each seed. `scale` is a float, or a View with one for each env.
template <class ExecSpace>
void sample_grid_points(const ExecSpace& exec, const Ints& seeds, std::int32_t salt, std::int32_t offset, int num,
                        int num_cells, float cell_size, const ScaleArgument& scale, const ViewOf<std::int32_t>& used,
                        const ViewOf<Vec2>& out, const GridOptions& options = {}) {
  detail::SamplingKernels<ExecSpace>::grid_points(exec, seeds, salt, offset, num, num_cells, cell_size, scale, used,
                                                  out, detail::Access::inner(options));
}

// Curves

/// `per_seg` samples of each segment of the closed Catmull-Rom spline through each row.
template <class ExecSpace>
void closed_catmull_rom(const ExecSpace& exec, const Points& src, int stride, int per_seg, const ViewOf<Vec2>& out,
                        const CurveOptions& options = {}) {
  detail::SamplingKernels<ExecSpace>::curve(exec, true, src, stride, per_seg, out, detail::Access::inner(options));
}

/// The same for the straight edges.
template <class ExecSpace>
void closed_polyline(const ExecSpace& exec, const Points& src, int stride, int per_seg, const ViewOf<Vec2>& out,
                     const CurveOptions& options = {}) {
  detail::SamplingKernels<ExecSpace>::curve(exec, false, src, stride, per_seg, out, detail::Access::inner(options));
}

// Fills and flags

/// Sets every element.
template <class ExecSpace, class View>
void fill(const ExecSpace& exec, const View& array, const typename View::non_const_value_type& value) {
  using T = typename View::non_const_value_type;
  static_assert(
      std::disjunction_v<std::is_same<T, std::int32_t>, std::is_same<T, std::uint32_t>, std::is_same<T, float>,
                         std::is_same<T, Vec2>, std::is_same<T, Vec3>, std::is_same<T, Quat>>,
      "trackgen::ops::fill: the elements must be int32_t, uint32_t, float, Vec2, Vec3 or Quat");
  detail::FillValue words{};
  std::memcpy(words.words, &value, sizeof value);
  detail::ElementKernels<ExecSpace>::fill(exec, ViewOf<T>(array), sizeof value / 4, words);
}

/// Sets every component of every Vec2 or Vec3.
template <class ExecSpace, class View, std::enable_if_t<std::is_class_v<typename View::value_type>, int> = 0>
void fill(const ExecSpace& exec, const View& array, float component) {
  using T = typename View::non_const_value_type;
  static_assert(std::is_same_v<T, Vec2> || std::is_same_v<T, Vec3>,
                "trackgen::ops::fill: one number can fill only a Vec2 or a Vec3");
  if constexpr (std::is_same_v<T, Vec2>) ops::fill(exec, array, Vec2{component, component});
  if constexpr (std::is_same_v<T, Vec3>) ops::fill(exec, array, Vec3{component, component, component});
}

/// flag_out[0] = 1 if any element of the mask is not 0, else 0.
template <class ExecSpace>
void any_set(const ExecSpace& exec, const Ints& mask, const ViewOf<std::int32_t>& flag_out) {
  detail::ElementKernels<ExecSpace>::flag(exec, false, mask, flag_out);
}

/// flag_out[0] = 1 if no element of the mask is 0, else 0.
template <class ExecSpace>
void all_set(const ExecSpace& exec, const Ints& mask, const ViewOf<std::int32_t>& flag_out) {
  detail::ElementKernels<ExecSpace>::flag(exec, true, mask, flag_out);
}

/// Checks an argument of your own as the ops do theirs: `check_array<Vec2>(exec, "points", view, {size})`.
/// The element type is checked when compiling. The shape and the memory throw std::invalid_argument.
template <class T, class ExecSpace, class View>
void check_array(const ExecSpace& /*exec*/, const char* name, const View& array,
                 std::initializer_list<std::size_t> shape) {
  static_assert(std::is_same_v<typename View::non_const_value_type, std::remove_const_t<T>>,
                "trackgen::ops::check_array: the View has the wrong element type");
  const detail::Check check("trackgen::ops::check_array", detail::runs_on_host<ExecSpace>);
  std::string got;
  std::string wanted;
  for (unsigned axis = 0; axis < static_cast<unsigned>(View::rank); ++axis)
    got += (axis > 0 ? ", " : "") + std::to_string(array.extent(axis));
  for (const std::size_t extent : shape) wanted += (wanted.empty() ? "" : ", ") + std::to_string(extent);
  if (got != wanted) check.fail(std::string(name) + " has the shape [" + got + ']', '[' + wanted + ']');
  check.usable({name, detail::info_of(array)});
}

}  // namespace trackgen::ops
