#pragma once

// The scratch, tables and optional arguments of the ops. See docs/ops.md.

#include <trackgen/core/vec2.hpp>
#include <trackgen/detail/core/call.hpp>

#include <climits>
#include <cstdint>
#include <limits>
#include <optional>

namespace trackgen {
namespace ops {

/// How resample_channels gets a value between two points.
enum class Blend { linear, nearest, previous, angle };

/// Arguments that take Views to read.
using Points = ViewOf<const Vec2>;
using Ints = ViewOf<const std::int32_t>;
using Floats = ViewOf<const float>;

/// An argument that takes an ArcScratch in any memory.
struct ArcArrays {
  ViewOf<Vec2> real;
  ViewOf<float> seg;
  ViewOf<float> s;
  ViewOf<std::int32_t> count_real;
};

/// An argument that takes ResampleTables in any memory.
struct TableArrays {
  ViewOf<std::int32_t> i0;
  ViewOf<std::int32_t> i1;
  ViewOf<float> frac;
  std::int64_t n_src = 0;
};

/// One number for all envs, or a View with one for each.
struct ScaleArgument {
  float all = 1;
  Floats each;

  ScaleArgument(float scale) : all(scale) {}

  template <class View, std::enable_if_t<!std::is_arithmetic_v<View>, int> = 0>
  ScaleArgument(const View& view) : each(view) {}
};

}  // namespace ops

namespace detail {

using ops::ArcArrays;
using ops::Floats;
using ops::Ints;
using ops::Points;
using ops::ScaleArgument;
using ops::TableArrays;

struct OpOptions {
  EnvMask active;
  Ints count;
  Floats size;
  TableArrays tables;
  bool endpoint = false;
  std::optional<int> out_stride;
};

enum OptionBit : unsigned {
  takes_count = 1,
  takes_size = 2,
  takes_tables = 4,
  takes_endpoint = 8,
  takes_out_stride = 16
};

}  // namespace detail

namespace ops {

/// Working buffers of the resamplers. Allocate them with alloc(), or fill in Views of your own.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct ArcScratch {
  Kokkos::View<Vec2*, MemorySpace> real;                ///< at least envs * stride; arc_resample only
  Kokkos::View<float*, MemorySpace> seg;                ///< at least envs * stride
  Kokkos::View<float*, MemorySpace> s;                  ///< at least envs * (stride + 1)
  Kokkos::View<std::int32_t*, MemorySpace> count_real;  ///< at least envs; arc_resample only

  /// Without `compact`, real and count_real stay empty.
  template <class ExecSpace>
  static ArcScratch alloc(const ExecSpace& exec, int envs, int stride, bool compact = true) {
    const detail::Call check(exec, "trackgen::ops::ArcScratch::alloc");
    check.between("envs", envs, 0, INT_MAX);
    check.between("stride", stride, 1, detail::max_stride);
    const std::size_t points = static_cast<std::size_t>(envs) * stride;
    ArcScratch scratch;
    scratch.seg = detail::filled_view<MemorySpace>(exec, "trackgen::ArcScratch::seg", points, 0.0F);
    scratch.s = detail::filled_view<MemorySpace>(exec, "trackgen::ArcScratch::s", points + envs, 0.0F);
    if (compact) {
      scratch.real = detail::filled_view<MemorySpace>(exec, "trackgen::ArcScratch::real", points, Vec2{});
      scratch.count_real =
          detail::filled_view<MemorySpace>(exec, "trackgen::ArcScratch::count_real", envs, std::int32_t{0});
    }
    return scratch;
  }

  operator ArcArrays() const { return {real, seg, s, count_real}; }
};

/// Where each point of a resample lies on its source: `frac` of the way from source point i0 to i1,
/// which index the whole source array. Padding has -1, -1 and NaN.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct ResampleTables {
  Kokkos::View<std::int32_t*, MemorySpace> i0;
  Kokkos::View<std::int32_t*, MemorySpace> i1;
  Kokkos::View<float*, MemorySpace> frac;
  std::int64_t n_src = 0;  ///< the length of the source array

  /// Starts as all padding.
  template <class ExecSpace>
  static ResampleTables alloc(const ExecSpace& exec, std::int64_t n_out, std::int64_t n_src) {
    const detail::Call check(exec, "trackgen::ops::ResampleTables::alloc");
    check.between("n_out", n_out, 0, INT64_MAX);
    check.between("n_src", n_src, 0, INT32_MAX);
    return {detail::filled_view<MemorySpace>(exec, "trackgen::ResampleTables::i0", n_out, std::int32_t{-1}),
            detail::filled_view<MemorySpace>(exec, "trackgen::ResampleTables::i1", n_out, std::int32_t{-1}),
            detail::filled_view<MemorySpace>(exec, "trackgen::ResampleTables::frac", n_out,
                                             std::numeric_limits<float>::quiet_NaN()),
            n_src};
  }

  operator TableArrays() const { return {i0, i1, frac, n_src}; }
};

/// An op's optional arguments, set in a chain: `CurveOptions().count(counts).endpoint(true)`. It refers
/// to the Views and does not keep them alive. Use it through the aliases below.
template <unsigned Takes>
class BasicOptions {
 public:
  /// Only the envs where this is positive are computed.
  BasicOptions& active(const EnvMask& mask) { return set<0>(values_.active, mask); }
  /// Only each row's first `count[e]` points are real.
  BasicOptions& count(const Ints& counts) { return set<detail::takes_count>(values_.count, counts); }
  /// A multiplier for each env, clamped to SIZE_BOUNDS.
  BasicOptions& size(const Floats& sizes) { return set<detail::takes_size>(values_.size, sizes); }
  /// ResampleTables to write.
  BasicOptions& tables(const TableArrays& out) { return set<detail::takes_tables>(values_.tables, out); }
  /// Whether each segment's samples include its end.
  BasicOptions& endpoint(bool included) { return set<detail::takes_endpoint>(values_.endpoint, included); }
  /// Points in each output row, if that is not `stride`.
  BasicOptions& out_stride(int points) { return set<detail::takes_out_stride>(values_.out_stride, points); }

 private:
  friend struct detail::Access;

  KOKKOS_FUNCTION const detail::OpOptions& inner() const { return values_; }

  template <unsigned Needs, class Field, class T>
  BasicOptions& set(Field& field, const T& value) {
    static_assert((Takes & Needs) == Needs, "trackgen::ops: this op does not take this option");
    field = value;
    return *this;
  }

  detail::OpOptions values_;
};

using Options = BasicOptions<0>;
using ResampleOptions = BasicOptions<detail::takes_tables>;
using ExtentOptions = BasicOptions<detail::takes_count | detail::takes_size>;
using SortOptions = BasicOptions<detail::takes_out_stride>;
using GridOptions = BasicOptions<detail::takes_size>;
using CurveOptions = BasicOptions<detail::takes_count | detail::takes_endpoint>;

}  // namespace ops
}  // namespace trackgen
