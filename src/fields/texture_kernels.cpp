#include <trackgen/fields/texture.hpp>

#include "fields/bilinear_blocks.hpp"
#include "ops/per_env.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Makes one level of the active textures, piece by piece: level 0 from `data`, and any other from the one before.
struct FillLevel {
  static constexpr int piece = 4096;
  TextureLayout layout;
  int level;
  int pieces;  // in each texture
  const void* data;
  Selection mask;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena /*arena*/, int item) const {
    const int texture = item / pieces;
    if (!mask.has(texture)) return;
    const int first = item % pieces * piece;
    const int count = min(static_cast<int>(layout.elements_at(level)) - first, int{piece});
    visit_texel_type(layout.type, [&](auto type) {
      using T = decltype(type);
      T* const all = reinterpret_cast<T*>(layout.texels);
      T* const to = all + layout.first_element(level, texture) + first;
      if (level == 0) {
        const T* from = static_cast<const T*>(data) + (to - all);
        team.for_each(count, [&](int i) TRACKGEN_INLINE_LAMBDA { to[i] = from[i]; });
      } else {
        const T* finer = all + layout.first_element(level - 1, texture);
        team.for_each(count, [&](int i) TRACKGEN_INLINE_LAMBDA { to[i] = mean_below(finer, first + i); });
      }
    });
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T mean_below(const T* finer, int element) const {
    int first = element % layout.channels;
    int steps[3];  // 0 on an axis of one texel, which is then its own pair
    for (int axis = 0, rest = element / layout.channels, step = layout.channels; axis < 3; ++axis) {
      first += 2 * (rest % layout.size_at(level, axis)) * step;
      rest /= layout.size_at(level, axis);
      steps[axis] = layout.size_at(level - 1, axis) > 1 ? step : 0;
      step *= layout.size_at(level - 1, axis);
    }
    std::conditional_t<std::is_integral_v<T>, std::int64_t, float> corners[8];
    for (int k = 0; k < 8; ++k) {
      const T raw = finer[first + (k & 1) * steps[0] + (k >> 1 & 1) * steps[1] + (k >> 2) * steps[2]];
      if constexpr (std::is_integral_v<T>) {
        corners[k] = raw;  // NOLINT(bugprone-signed-char-misuse): it is a number
      } else {
        corners[k] = decode(raw);
      }
    }
    if constexpr (std::is_integral_v<T>) {
      std::int64_t sum = 0;
      for (const std::int64_t corner : corners) sum += corner;
      return static_cast<T>(shift_to_even(sum, 3));
    } else {
      const float halves[] = {0.5F, 0.5F, 0.5F};
      const float mean = canonical(blend<3>(corners, halves));
      if constexpr (std::is_same_v<T, Half>) {
        return to_half(mean);
      } else {
        return mean;
      }
    }
  }
};

struct TexturePoints {
  TextureLayout layout;
  const float* points;
  const float* lod;
  std::int64_t size;
  std::int64_t per_texture;

  KOKKOS_FORCEINLINE_FUNCTION int texture_of(std::int64_t i) const {
    return layout.count == 1 ? 0 : static_cast<int>(i / per_texture);
  }
  KOKKOS_FORCEINLINE_FUNCTION float lod_of(std::int64_t i) const { return lod != nullptr ? lod[i] : -1; }
};

// An item is one point on a GPU, and a run of packs on a CPU.
template <int Rank, class P>
struct SampleTexture {
  static constexpr int width = Lanes<P>::count;
  static constexpr int run = width > 1 ? 1024 : 1;
  TexturePoints in;
  float* out;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const TexturePoints own = in;  // which no store can change
    const std::int64_t end = min((item + 1) * run, own.size);
    for (std::int64_t i = item * run; i < end;) {
      const int texture = own.texture_of(i);
      const std::int64_t stop = min(end, (texture + 1) * own.per_texture);
      if constexpr (width > 1 && Rank == 2) {
        if (own.lod == nullptr && BilinearBlocks<P>::suit(own.layout)) {
          BilinearBlocks<P> blocks(own.layout, texture);
          constexpr int block = BilinearBlocks<P>::block;
          while (i + block <= stop && blocks.sample(reinterpret_cast<const Vec2*>(own.points) + i, out + i)) i += block;
        }
      }
      if constexpr (width > 1) {
        const int packs = own.lod == nullptr ? static_cast<int>(stop - i) / width : 0;
        own.layout.filter == Filter::linear ? sample_packs<Filter::linear>(own, texture, i, packs)
                                            : sample_packs<Filter::closest>(own, texture, i, packs);
        i += std::int64_t{packs} * width;
      }
      for (; i < stop; ++i) {
        sample_texture<Rank>(own.layout, texture, own.points + i * Rank, own.lod_of(i), own.layout.channels,
                             out + i * own.layout.channels);
      }
    }
  }

  // A pack is read a few packs after its texels were asked for, since random points miss the cache.
  template <Filter Kind>
  KOKKOS_FORCEINLINE_FUNCTION void sample_packs(const TexturePoints& own, int texture, std::int64_t i,
                                                int packs) const {
    constexpr int depth = 64 / width;
    Footprint<Rank, P, Kind> footprints[depth];
    std::uint32_t finite[depth];
    const int channels = own.layout.channels;
    const std::size_t first = own.layout.first_element(0, texture);
    for (std::int64_t k = 0; k < packs + depth; ++k) {
      auto& footprint = footprints[k % depth];
      for (int channel = 0; channel < channels && k >= depth; ++channel) {
        const P value =
            select(Lanes<P>::mask(finite[k % depth]), canonical(footprint.filter(own.layout, first + channel)), P(NAN));
        float* const to = out + (i + (k - depth) * width) * channels + channel;
        float lanes[width];
        store(Span<float>(channels == 1 ? to : lanes, width), 0, value);
        for (int lane = 0; lane < width && channels > 1; ++lane) to[std::int64_t{lane} * channels] = lanes[lane];
      }
      if (k >= packs) continue;
      prefetch(out + (i + k * width) * channels, 512);
      P point[Rank];
      finite[k % depth] = load_points(own.points + (i + k * width) * Rank, point);
      footprint.aim(own.layout, 0, point);
      footprint.prefetch_texels(own.layout, first);
    }
  }

  // Returns the lanes that are finite, and zeroes the others.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t load_points(const float* first, P (&point)[Rank]) {
    // The texels' misses starve the processor's own prefetcher.
    for (int k = 0; k < Rank * width; k += 16) prefetch(first, 2048 + k * sizeof(float));
    if constexpr (Rank == 2) {
      const auto pairs = Lanes<P>::load_pairs(reinterpret_cast<const Vec2*>(first));
      point[0] = pairs.x;
      point[1] = pairs.y;
    } else {
      for (int axis = 0; axis < Rank; ++axis)
        point[axis] = Lanes<P>::make([&](int lane) TRACKGEN_INLINE_LAMBDA { return first[lane * Rank + axis]; });
    }
    auto finite = lanes_before<P>(0, width);
    for (P& coordinate : point) {
      const P given = coordinate;
      coordinate = finite_or_zero(given);
      finite = finite && coordinate == given;
    }
    return lane_bits(finite);
  }
};

template <int Rank>
struct TextureAdjoint {
  TexturePoints in;
  const float* cotangents;
  float* to_points;
  float* to_lod;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const int channels = in.layout.channels;
    const float slope = texture_gradient<Rank>(in.layout, in.texture_of(i), in.points + i * Rank, in.lod_of(i),
                                               channels, cotangents + i * channels, to_points + i * Rank);
    if (to_lod != nullptr) to_lod[i] = slope;
  }
};

}  // namespace TRACKGEN_ISA

namespace {

TexturePoints checked_points(const Check& check, const TextureLayout& layout, const TextureSamples& samples) {
  check.usable({"the texture", samples.storage});
  check.usable({"points", samples.points});
  const auto size = static_cast<std::int64_t>(samples.points.size);
  if (size > 0 && (layout.count == 0 || size % layout.count != 0)) {
    check.fail("points has " + std::to_string(size) + " elements",
               "the same number for each of " + std::to_string(layout.count) + " textures");
  }
  check.exactly({"lod", samples.lod}, size);
  return {layout, address_as<const float>(samples.points), samples.lod.data, size, size / max(layout.count, 1)};
}

template <class Visit>
void visit_rank(int rank, Visit visit) {
  if (rank == 1) visit(std::integral_constant<int, 1>{});
  if (rank == 2) visit(std::integral_constant<int, 2>{});
  if (rank == 3) visit(std::integral_constant<int, 3>{});
}

}  // namespace

template <class ExecSpace>
void TextureKernels<ExecSpace>::update(const ExecSpace& exec, const Check& check, const TextureLayout& layout,
                                       const ArrayInfo& storage, const ArrayInfo& data, const EnvMask& mask) {
  check.usable({"the texture", storage});
  check.usable({"data", data});
  check.exactly({"mask", mask}, layout.count);
  check.apart({{"the texture", storage}}, {{"data", data}, {"mask", mask}});
  for (int level = data.given ? 0 : 1; level < layout.levels; ++level) {
    const auto pieces = static_cast<int>((layout.elements_at(level) - 1) / FillLevel::piece + 1);
    check.between("the number of pieces of work", std::int64_t{pieces} * layout.count, 0, INT_MAX);
    detail::each_env(exec, check.call(), pieces * layout.count,
                     FillLevel{layout, level, pieces, data.address, mask.selection});
  }
}

template <class ExecSpace>
void TextureKernels<ExecSpace>::sample(const ExecSpace& exec, const TextureLayout& layout,
                                       const TextureSamples& samples, const ArrayInfo& out) {
  const Call check(exec, "trackgen::ops::sample_texture");
  const TexturePoints in = checked_points(check, layout, samples);
  check.exactly({"out", out}, in.size);
  check.apart({{"out", out}}, {{"points", samples.points}, {"lod", samples.lod}, {"the texture", samples.storage}});
  visit_rank(samples.rank, [&](auto rank) {
    using Body = SampleTexture<decltype(rank)::value, std::conditional_t<runs_on_host<ExecSpace>, HostPack, float>>;
    detail::each_element(exec, check.call(), (in.size + Body::run - 1) / Body::run, Body{in, address_as<float>(out)});
  });
}

template <class ExecSpace>
void TextureKernels<ExecSpace>::adjoint(const ExecSpace& exec, const TextureLayout& layout,
                                        const TextureSamples& samples, const ArrayInfo& cotangents,
                                        const ArrayInfo& to_points, const ViewOf<float>& to_lod) {
  const Call check(exec, "trackgen::ops::sample_texture_adjoint");
  const TexturePoints in = checked_points(check, layout, samples);
  for (const Named& array : {Named{"cotangents", cotangents}, {"grad_points", to_points}, {"grad_lod", to_lod}})
    check.exactly(array, in.size);
  check.apart(
      {{"grad_points", to_points}, {"grad_lod", to_lod}},
      {{"points", samples.points}, {"lod", samples.lod}, {"cotangents", cotangents}, {"the texture", samples.storage}});
  visit_rank(samples.rank, [&](auto rank) {
    detail::each_element(exec, check.call(), in.size,
                         TextureAdjoint<decltype(rank)::value>{in, address_as<const float>(cotangents),
                                                               address_as<float>(to_points), to_lod.data});
  });
}

#define TRACKGEN_INSTANTIATE_TEXTURES(Space) template struct TextureKernels<Space>;
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_TEXTURES)

}  // namespace trackgen::detail
