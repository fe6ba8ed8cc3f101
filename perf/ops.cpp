// Every op on one core. A streaming op is compared with a plain copy that moves as many bytes, and an
// all-pairs op with the plain loop.

#include <trackgen/ops.hpp>

#include "benchmarks.hpp"

#include <cstring>
#include <vector>

namespace trackgen::perf {
namespace {

template <class T>
using View = Kokkos::View<T*, Kokkos::HostSpace>;

// Generated tracks, resampled to `stride` points.
struct Data {
  int envs;
  int stride;
  std::size_t size = static_cast<std::size_t>(envs) * stride;
  View<Vec2> src{"src", size};
  View<Vec2> out{"out", size};
  View<float> channel{"channel", size};
  View<int> words{"words", size};
  View<int> count{"count", static_cast<std::size_t>(envs)};
  View<int> band{"band", count.size()};
  View<int> ints{"ints", count.size()};
  View<int> flags{"flags", count.size()};
  View<float> floats{"floats", count.size()};
  ops::ArcScratch<Kokkos::HostSpace> scratch = ops::ArcScratch<Kokkos::HostSpace>::alloc(OneThread(), envs, stride);
  ops::ResampleTables<Kokkos::HostSpace> tables = ops::ResampleTables<Kokkos::HostSpace>::alloc(
      OneThread(), static_cast<std::int64_t>(size), static_cast<std::int64_t>(size));

  Data(int num_envs, int points) : envs(num_envs), stride(points) {
    auto pipeline = make_pipeline(OneThread(), default_settings(), envs);
    const HostTrackBatch tracks = pipeline.make_batch(OneThread());
    pipeline.generate(OneThread(), tracks, SeedRange{});
    const auto wide = ops::ArcScratch<Kokkos::HostSpace>::alloc(OneThread(), envs, tracks.stride());
    ops::arc_resample(OneThread(), tracks.center(), tracks.stride(), stride, wide, src, count);
    ops::resample_uniform(OneThread(), src, stride, scratch, out, count, ops::ResampleOptions().tables(tables));
    OneThread().fence();
    for (int e = 0; e < envs; ++e)
      band(e) = static_cast<int>(std::lround(0.2F * static_cast<float>(stride) / tracks.length()(e)));
  }

  // The first `points` of each env, as if that were the stride.
  auto controls(int points) const { return Kokkos::subview(src, std::pair(0, envs * points)); }
};

struct Shape {
  int envs;
  int stride;

  std::string suffix() const { return '/' + std::to_string(envs) + 'x' + std::to_string(stride); }
};

template <class Op>
std::string add_op(const std::string& op_name, Shape shape, Op op) {
  std::string name = "op/" + op_name + shape.suffix();
  add(name, [=](benchmark::State& state) {
    const Data data(shape.envs, shape.stride);
    while (state.KeepRunning()) {
      op(data);
      OneThread().fence();
      benchmark::ClobberMemory();
    }
    count_items(state, shape.envs);
  });
  return name;
}

// `bytes` is what the op must read and write for each point, scratch aside.
template <class Op>
void add_streaming(const std::string& op_name, Shape shape, double bytes, Op op) {
  const std::string copy = "op/copy_for_" + op_name + shape.suffix();
  add(copy, [=](benchmark::State& state) {
    const std::vector<char> from(static_cast<std::size_t>(bytes / 2 * shape.envs * shape.stride), 1);
    std::vector<char> to(from.size());
    while (state.KeepRunning()) benchmark::DoNotOptimize(std::memcpy(to.data(), from.data(), from.size()));
    count_items(state, shape.envs);
  });
  compare(add_op(op_name, shape, op), copy);
}

void plain_crossings(const Data& d) {
  const auto straddles = [](Vec2 a, Vec2 b, Vec2 p, Vec2 q) {
    const float tolerance = 1e-3F * dot(b - a, b - a);
    const float one = cross(b - a, p - a);
    const float two = cross(b - a, q - a);
    return (one > tolerance && two < -tolerance) || (one < -tolerance && two > tolerance);
  };
  for (int e = 0, n = d.stride; e < d.envs; ++e) {
    const Vec2* p = &d.src(e * n);
    int crossings = 0;
    for (int i = 0; i < n; ++i) {
      for (int j = i + 2; j < (i == 0 ? n - 1 : n); ++j) {
        const Vec2 next = p[j + 1 < n ? j + 1 : 0];
        crossings += straddles(p[i], p[i + 1], p[j], next) && straddles(p[j], next, p[i], p[i + 1]) ? 1 : 0;
      }
    }
    d.ints(e) = crossings;
  }
}

void plain_thickness(const Data& d) {
  for (int e = 0, n = d.stride; e < d.envs; ++e) {
    const Vec2* p = &d.src(e * n);
    float curvature = 1e-12F;
    float nearest = 1e30F;
    for (int i = 0; i < n; ++i) {
      curvature = std::max(curvature, std::abs(detail::menger_curvature(p[(i + n - 1) % n], p[i], p[(i + 1) % n])));
      for (int j = i + d.band(e) + 1; j < std::min(n, n + i - d.band(e)); ++j)
        nearest = std::min(nearest, dot(p[i] - p[j], p[i] - p[j]));
    }
    d.floats(e) = std::min(1 / curvature, 0.5F * std::sqrt(nearest));
  }
}

}  // namespace

void add_ops() {
  using D = const Data&;
  constexpr Shape usual{4096, 256};
  for (const Shape shape : {usual, Shape{64, 100000}}) {
    add_streaming("arc_resample", shape, 16,
                  [](D d) { ops::arc_resample(OneThread(), d.src, d.stride, d.stride, d.scratch, d.out, d.ints); });
    add_streaming("resample_uniform", shape, 16,
                  [](D d) { ops::resample_uniform(OneThread(), d.src, d.stride, d.scratch, d.out, d.count); });
    add_streaming("resample_constant_spacing", shape, 16, [](D d) {
      ops::resample_constant_spacing(OneThread(), d.src, d.stride, 5.0F / static_cast<float>(d.stride), d.stride,
                                     d.scratch, d.out, d.ints, d.flags);
    });
    add_streaming("channels_linear_vec2", shape, 28,
                  [](D d) { ops::resample_channels(OneThread(), d.tables, {ops::linear(d.src, d.out)}); });
  }
  add_streaming("channels_nearest", usual, 20,
                [](D d) { ops::resample_channels(OneThread(), d.tables, {ops::nearest(d.scratch.seg, d.channel)}); });
  add_streaming("channels_previous", usual, 16,
                [](D d) { ops::resample_channels(OneThread(), d.tables, {ops::previous(d.scratch.seg, d.channel)}); });
  add_streaming("channels_angle", usual, 20,
                [](D d) { ops::resample_channels(OneThread(), d.tables, {ops::angle(d.scratch.seg, d.channel)}); });
  add_streaming("turning_number", usual, 8,
                [](D d) { ops::turning_number(OneThread(), d.src, d.stride, d.floats, d.count); });
  add_streaming("normalize_extent", usual, 16, [](D d) { ops::normalize_extent(OneThread(), d.src, d.stride, 1.44F); });
  add_streaming("closed_catmull_rom", usual, 8.25,
                [](D d) { ops::closed_catmull_rom(OneThread(), d.controls(8), 8, 32, d.out); });
  add_streaming("closed_polyline", usual, 8.25,
                [](D d) { ops::closed_polyline(OneThread(), d.controls(8), 8, 32, d.out); });
  add_streaming("fill", usual, 8, [](D d) { ops::fill(OneThread(), d.out, Vec2{1, 2}); });
  add_streaming("any_set", usual, 4,
                [](D d) { ops::any_set(OneThread(), d.words, Kokkos::subview(d.flags, std::pair(0, 1))); });
  add_streaming("all_set", usual, 4,
                [](D d) { ops::all_set(OneThread(), d.tables.i1, Kokkos::subview(d.flags, std::pair(0, 1))); });

  compare(add_op("self_intersections", usual,
                 [](D d) { ops::self_intersections(OneThread(), d.src, d.stride, d.ints, d.count); }),
          add_op("plain_crossings", usual, &plain_crossings));
  compare(
      add_op("thickness", usual, [](D d) { ops::thickness(OneThread(), d.src, d.stride, d.band, d.floats, d.count); }),
      add_op("plain_thickness", usual, &plain_thickness));
  add_op("angle_sort", usual, [](D d) { ops::angle_sort(OneThread(), d.src, d.stride, d.channel, d.out, d.count); });
  add_op("sample_counts", usual, [](D d) { ops::sample_counts(OneThread(), d.band, 6151, 0, 9, 13, d.ints); });
  add_op("sample_grid_points", usual,
         [](D d) { ops::sample_grid_points(OneThread(), d.band, 9781, 0, d.stride, 100, 0.01F, 1, d.words, d.out); });
}

}  // namespace trackgen::perf
