#pragma once

// The ops behind their public signatures. The library compiles them for each execution space from
// the *_kernels.hpp files, so neither a consumer's flags nor its build time are involved.

#include <trackgen/ops/arguments.hpp>

#include <vector>

namespace trackgen::detail {

using ops::Blend;

// One channel of resample_channels, as elements of `words` 32-bit words.
struct ChannelArrays {
  ArrayInfo src;
  ArrayInfo dst;
  int words;
  bool is_integer;
  Blend blend;
};

struct FillValue {
  std::uint32_t words[4];
};

template <class Where>
struct ResampleKernels {
  static void arc(const Where& where, const Points& src, int stride, int num, const ArcArrays& scratch,
                  const ViewOf<Vec2>& out, const ViewOf<std::int32_t>& count_out, const OpOptions& options);
  static void uniform(const Where& where, const Points& src, int stride, const ArcArrays& scratch,
                      const ViewOf<Vec2>& out, const Ints& count, const OpOptions& options);
  static void constant_spacing(const Where& where, const Points& src, int stride, float spacing, int out_stride,
                               const ArcArrays& scratch, const ViewOf<Vec2>& out, const ViewOf<std::int32_t>& count_out,
                               const ViewOf<std::int32_t>& truncated_out, const OpOptions& options);
};

template <class Where>
struct GeometryKernels {
  static void crossings(const Where& where, const Points& src, int stride, const ViewOf<std::int32_t>& out,
                        const Ints& count, const OpOptions& options);
  static void turning(const Where& where, const Points& src, int stride, const ViewOf<float>& out, const Ints& count,
                      const OpOptions& options);
  static void thinnest(const Where& where, const Points& src, int stride, const Ints& band, const ViewOf<float>& out,
                       const Ints& count, const OpOptions& options);
  static void normalize(const Where& where, const ViewOf<Vec2>& src, int stride, float target,
                        const OpOptions& options);
  static void sort(const Where& where, const Points& src, int stride, const ViewOf<float>& keys,
                   const ViewOf<Vec2>& out, const Ints& count, const OpOptions& options);
};

template <class Where>
struct SamplingKernels {
  static void counts(const Where& where, const Ints& seeds, std::int32_t salt, std::int32_t offset, std::int32_t lo,
                     std::int32_t hi, const ViewOf<std::int32_t>& out, const OpOptions& options);
  static void grid_points(const Where& where, const Ints& seeds, std::int32_t salt, std::int32_t offset, int num,
                          int num_cells, float cell_size, const ScaleArgument& scale, const ViewOf<std::int32_t>& used,
                          const ViewOf<Vec2>& out, const OpOptions& options);
  static void curve(const Where& where, bool smooth, const Points& src, int stride, int per_seg,
                    const ViewOf<Vec2>& out, const OpOptions& options);
};

template <class Where>
struct ElementKernels {
  static void channels(const Where& where, const TableArrays& tables, const std::vector<ChannelArrays>& channels);
  static void fill(const Where& where, const ArrayInfo& array, int words, FillValue value);
  static void flag(const Where& where, bool all, const Ints& mask, const ViewOf<std::int32_t>& flag_out);
};

}  // namespace trackgen::detail

// The explicit instantiations for one execution space.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define TRACKGEN_INSTANTIATE_OPS(Where)                     \
  template struct trackgen::detail::ResampleKernels<Where>; \
  template struct trackgen::detail::GeometryKernels<Where>; \
  template struct trackgen::detail::SamplingKernels<Where>; \
  template struct trackgen::detail::ElementKernels<Where>;
// NOLINTEND(bugprone-macro-parentheses)
