#include <trackgen/ops.hpp>

#include "module.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <cstring>

namespace trackgen::python {
namespace {

using ops::Floats;
using ops::Ints;
using ops::Points;
using IntsOut = ViewOf<std::int32_t>;
using FloatsOut = ViewOf<float>;
using PointsOut = ViewOf<Vec2>;
using Scratch = std::tuple<PointsOut, FloatsOut, FloatsOut, IntsOut>;
using Tables = std::tuple<IntsOut, IntsOut, FloatsOut, std::int64_t>;

template <class Struct, class Tuple>
Struct as(const Tuple& members) {
  return std::apply([](const auto&... each) { return Struct{each...}; }, members);
}

void bind_resampling(nb::module_& module) {
  module.def("arc_resample", [](const Device& device, Points src, int stride, int num, const Scratch& scratch,
                                PointsOut out, IntsOut count_out, EnvMask active) {
    device.run([&](const auto& exec) {
      ops::arc_resample(exec, src, stride, num, as<ops::ArcArrays>(scratch), out, count_out,
                        ops::Options().active(active));
    });
  });
  module.def("resample_uniform", [](const Device& device, Points src, int stride, const Scratch& scratch, PointsOut out,
                                    Ints count, const Tables& tables, EnvMask active) {
    device.run([&](const auto& exec) {
      ops::resample_uniform(exec, src, stride, as<ops::ArcArrays>(scratch), out, count,
                            ops::ResampleOptions().tables(as<ops::TableArrays>(tables)).active(active));
    });
  });
  module.def("resample_constant_spacing", [](const Device& device, Points src, int stride, float spacing,
                                             int out_stride, const Scratch& scratch, PointsOut out, IntsOut count_out,
                                             IntsOut truncated_out, const Tables& tables, EnvMask active) {
    device.run([&](const auto& exec) {
      ops::resample_constant_spacing(exec, src, stride, spacing, out_stride, as<ops::ArcArrays>(scratch), out,
                                     count_out, truncated_out,
                                     ops::ResampleOptions().tables(as<ops::TableArrays>(tables)).active(active));
    });
  });
  module.def("resample_channels", [](const Device& device, const Tables& tables,
                                     const std::vector<std::tuple<Array, Array, int, int>>& entries) {
    std::vector<ops::Channel> channels;
    for (const auto& [src, dst, words, blend] : entries) {
      const std::size_t bytes = sizeof(float) * words;
      channels.push_back(
          {src.info(bytes), dst.info(bytes), words, src.type.kind == 'i', static_cast<ops::Blend>(blend)});
    }
    device.run([&](const auto& exec) { ops::resample_channels(exec, as<ops::TableArrays>(tables), channels); });
  });
}

void bind_geometry(nb::module_& module) {
  module.def("self_intersections",
             [](const Device& device, Points src, int stride, IntsOut out, Ints count, EnvMask active) {
               device.run([&](const auto& exec) {
                 ops::self_intersections(exec, src, stride, out, count, ops::Options().active(active));
               });
             });
  module.def("turning_number",
             [](const Device& device, Points src, int stride, FloatsOut out, Ints count, EnvMask active) {
               device.run([&](const auto& exec) {
                 ops::turning_number(exec, src, stride, out, count, ops::Options().active(active));
               });
             });
  module.def("thickness",
             [](const Device& device, Points src, int stride, Ints band, FloatsOut out, Ints count, EnvMask active) {
               device.run([&](const auto& exec) {
                 ops::thickness(exec, src, stride, band, out, count, ops::Options().active(active));
               });
             });
  module.def("normalize_extent", [](const Device& device, PointsOut src, int stride, float target_extent, Ints count,
                                    Floats size, EnvMask active) {
    device.run([&](const auto& exec) {
      ops::normalize_extent(exec, src, stride, target_extent,
                            ops::ExtentOptions().count(count).size(size).active(active));
    });
  });
  module.def("angle_sort", [](const Device& device, Points src, int stride, FloatsOut keys, PointsOut out, Ints count,
                              int out_stride, EnvMask active) {
    device.run([&](const auto& exec) {
      ops::angle_sort(exec, src, stride, keys, out, count, ops::SortOptions().out_stride(out_stride).active(active));
    });
  });
}

void bind_sampling(nb::module_& module) {
  module.def("grid_cells", [](double min_point_distance) {
    const ops::GridCells grid = ops::grid_cells(min_point_distance);
    return std::pair(grid.num_cells, grid.cell_size);
  });
  module.def("sample_counts",
             [](const Device& device, Ints seeds, int salt, int offset, int lo, int hi, IntsOut out, EnvMask active) {
               device.run([&](const auto& exec) {
                 ops::sample_counts(exec, seeds, salt, offset, lo, hi, out, ops::Options().active(active));
               });
             });
  module.def("sample_grid_points",
             [](const Device& device, Ints seeds, int salt, int offset, int num, int num_cells, float cell_size,
                float scale, Floats scales, IntsOut used, PointsOut out, Floats size, EnvMask active) {
               device.run([&](const auto& exec) {
                 ops::sample_grid_points(exec, seeds, salt, offset, num, num_cells, cell_size,
                                         scales.given ? ops::ScaleArgument(scales) : ops::ScaleArgument(scale), used,
                                         out, ops::GridOptions().size(size).active(active));
               });
             });
  module.def("closed_curve", [](const Device& device, bool smooth, Points src, int stride, int per_seg, PointsOut out,
                                Ints count, bool endpoint, EnvMask active) {
    const auto options = ops::CurveOptions().count(count).endpoint(endpoint).active(active);
    device.run([&](const auto& exec) {
      if (smooth) return ops::closed_catmull_rom(exec, src, stride, per_seg, out, options);
      ops::closed_polyline(exec, src, stride, per_seg, out, options);
    });
  });
}

void bind_fills(nb::module_& module) {
  module.def("fill", [](const Array& array, const nb::bytes& element) {
    detail::FillValue value{};
    const std::size_t bytes = std::min(element.size(), sizeof value);
    std::memcpy(&value, element.data(), bytes);
    array.device.run([&](const auto& exec) {
      detail::ElementKernels<std::decay_t<decltype(exec)>>::fill(exec, array.info(bytes), static_cast<int>(bytes / 4),
                                                                 value);
    });
  });
  module.def("any_set", [](const Device& device, Ints mask, IntsOut flag_out) {
    device.run([&](const auto& exec) { ops::any_set(exec, mask, flag_out); });
  });
  module.def("all_set", [](const Device& device, Ints mask, IntsOut flag_out) {
    device.run([&](const auto& exec) { ops::all_set(exec, mask, flag_out); });
  });
}

void bind_functions(nb::module_& module) {
  namespace funcs = ops::funcs;
  using Xy = std::pair<float, float>;
  const auto xy = [](Vec2 v) { return Xy(v.x, v.y); };
  module.attr("TARGET_EXTENT") = ops::constants::TARGET_EXTENT;
  module.attr("SIZE_BOUNDS") = Xy(ops::constants::SIZE_BOUNDS[0], ops::constants::SIZE_BOUNDS[1]);
  module.attr("TWO_PI") = ops::constants::TWO_PI;
  module.def("hash32", [](std::uint32_t x) { return ops::hash32(x); });
  module.def("ccw", [](float ox, float oy, float px, float py, float qx, float qy) {
    return funcs::ccw(ox, oy, px, py, qx, qy);
  });
  module.def("cross2", [](Xy a, Xy b) { return funcs::cross2(as<Vec2>(a), as<Vec2>(b)); });
  module.def("nan0", [](float x) { return funcs::nan0(x); });
  module.def("safe_normalize2", [=](Xy v) { return xy(funcs::safe_normalize2(as<Vec2>(v))); });
  module.def("catmull_rom", [=](Xy p0, Xy p1, Xy p2, Xy p3, float u) {
    return xy(funcs::catmull_rom(as<Vec2>(p0), as<Vec2>(p1), as<Vec2>(p2), as<Vec2>(p3), u));
  });
  module.def("segments_cross", [](Xy a, Xy b, Xy c, Xy d) {
    return funcs::segments_cross(as<Vec2>(a), as<Vec2>(b), as<Vec2>(c), as<Vec2>(d));
  });
  nb::class_<ops::RandomStream>(module, "RandomStream")
      .def(nb::init<std::uint32_t, std::uint32_t, std::uint32_t>())
      .def_prop_ro("state", [](const ops::RandomStream& stream) { return stream.state(); })
      .def("uniform", [](ops::RandomStream& stream) { return stream.uniform(); });
}

}  // namespace

void bind_ops(nb::module_& module) {
  bind_resampling(module);
  bind_geometry(module);
  bind_sampling(module);
  bind_fills(module);
  bind_functions(module);
}

}  // namespace trackgen::python
