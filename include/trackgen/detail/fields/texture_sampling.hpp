#pragma once

// Texture filtering, for one point or a pack of them.

#include <trackgen/fields/texture_layout.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The texel that the whole number i reads on an axis of n. For a border, that is any texel.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P address_texel(Address mode, P i, float n) {
  if (mode == Address::clamp || mode == Address::border) return clamp(i, 0, n - 1);
  const float period = mode == Address::wrap ? n : 2 * n;
  // The quotient may be off by one, and the rest is exact.
  P rest = i - floor(i * (1 / period)) * period;
  rest = select(rest < 0.0F, rest + period, select(rest >= period, rest - period, rest));
  return clamp(min(rest, mode == Address::wrap ? rest : (period - 1) - rest), 0, n - 1);
}

// The texels of one level that a pack of finite points reads, and their weights.
template <int Rank, class P, Filter Kind>
class Footprint {
  static constexpr int width = Lanes<P>::count;
  static constexpr int sides = Kind == Filter::linear ? 2 : 1;

 public:
  static constexpr int corners = Kind == Filter::linear ? 1 << Rank : 1;

  P fractions[Rank];
  float scales[Rank];  // texels for each unit of a coordinate

  KOKKOS_FORCEINLINE_FUNCTION void aim(const TextureLayout& layout, int level, const P* point) {
    int along[Rank][sides][width];
    int step = layout.channels;
    for (int axis = 0; axis < Rank; step *= layout.size_at(level, axis++)) {
      const auto n = static_cast<float>(layout.size_at(level, axis));
      scales[axis] = layout.normalized ? n : n / static_cast<float>(layout.size[axis]);
      // Beyond this, a float has no fraction left.
      constexpr float far = 0x1p23F;
      P u = clamp(point[axis], -1e25F, 1e25F);
      if (layout.normalized && (layout.address[axis] == Address::wrap || layout.address[axis] == Address::mirror))
        u = select(abs(u) * n < far, u, u - 2.0F * floor(0.5F * u));
      const P x = clamp(scales[axis] * u, -far, far) - (sides == 2 ? 0.5F : 0.0F);
      const P low = floor(x);
      fractions[axis] = x - low;
      for (int side = 0; side < sides; ++side) {
        const P wanted = low + static_cast<float>(side);
        const P read = address_texel(layout.address[axis], wanted, n);
        outside_[axis][side] = wanted - read;
        store_truncated(Span<int>(along[axis][side], width), 0, read);
        for (int& offset : along[axis][side]) offset *= step;
      }
    }
    for (int corner = 0; corner < corners; ++corner) {
      for (int lane = 0; lane < width; ++lane) {
        std::uint32_t sum = 0;
        for (int axis = 0; axis < Rank; ++axis) sum += along[axis][corner >> axis & 1][lane];
        offsets_[corner][lane] = sum;
      }
    }
  }

  // Neighbours along x mostly share a cache line.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_texels(const TextureLayout& layout, std::size_t first) const {
    const std::size_t bytes = texel_bytes(layout.type);
    for (int corner = 0; corner < corners; corner += 2) {
      for (const std::uint32_t offset : offsets_[corner]) prefetch(layout.texels + (first + offset) * bytes);
    }
  }

  // `first` is the element at which the texture's level and the channel begin.
  KOKKOS_FORCEINLINE_FUNCTION void read(const TextureLayout& layout, std::size_t first, P* values) const {
    if (layout.type == TexelType::float32) {
      const float* texels = reinterpret_cast<const float*>(layout.texels) + first;
      for (int corner = 0; corner < corners; ++corner)
        values[corner] =
            Lanes<P>::make([&](int lane) TRACKGEN_INLINE_LAMBDA { return texels[offsets_[corner][lane]]; });
    } else {
      float decoded[corners][width];
      visit_texel_type(layout.type, [&](auto type) TRACKGEN_INLINE_LAMBDA {
        const auto* texels = reinterpret_cast<const decltype(type)*>(layout.texels) + first;
        for (int k = 0; k < corners * width; ++k)
          decoded[k / width][k % width] = decode(texels[offsets_[k / width][k % width]]);
      });
      for (int corner = 0; corner < corners; ++corner) values[corner] = Lanes<P>::load(decoded[corner]);
    }
    for (int axis = 0; axis < Rank; ++axis) {
      if (layout.address[axis] != Address::border) continue;
      for (int corner = 0; corner < corners; ++corner)
        values[corner] = select(outside_[axis][corner >> axis & 1] == 0.0F, values[corner], P(0.0F));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION P filter(const TextureLayout& layout, std::size_t first) const {
    P values[corners];
    read(layout, first, values);
    return blend < Kind == Filter::linear ? Rank : 0 > (values, fractions);
  }

 private:
  std::uint32_t offsets_[corners][width];
  P outside_[Rank][sides];
};

// emit(channel, value) for a finite point on one level.
template <Filter Kind, int Rank, class Emit>
KOKKOS_FORCEINLINE_FUNCTION void filter_level(const TextureLayout& layout, int texture, int level, const float* point,
                                              int channels, Emit emit) {
  Footprint<Rank, float, Kind> footprint;
  footprint.aim(layout, level, point);
  const std::size_t first = layout.first_element(level, texture);
  for (int channel = 0; channel < channels; ++channel) emit(channel, footprint.filter(layout, first + channel));
}

// The one or two levels that a lod reads.
struct LevelMix {
  int first = 0;
  int count = 1;
  float fraction = 0;  // the second one's weight

  // A second level of weight 0 matters only to the derivative.
  KOKKOS_FORCEINLINE_FUNCTION LevelMix(const TextureLayout& layout, float lod, bool for_slope) {
    const auto last = static_cast<float>(layout.levels - 1);
    const float level = clamp(lod, 0, last);
    first = static_cast<int>(level);
    if (layout.mip_filter == Filter::closest) {
      first += level - static_cast<float>(first) >= 0.5F ? 1 : 0;
    } else {
      fraction = level - static_cast<float>(first);
      count = fraction > 0 || (for_slope && lod >= 0 && lod < last) ? 2 : 1;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION float weight(int k) const { return k == 0 ? 1 - fraction : fraction; }
};

template <int Rank>
KOKKOS_FORCEINLINE_FUNCTION bool can_sample(const TextureLayout& layout, int texture, const float* point, float lod) {
  bool can = texture >= 0 && texture < layout.count && is_finite(lod);
  for (int axis = 0; axis < Rank; ++axis) can = can && is_finite(point[axis]);
  return can;
}

template <int Rank>
KOKKOS_FORCEINLINE_FUNCTION void sample_texture(const TextureLayout& layout, int texture, const float* point, float lod,
                                                int channels, float* out) {
  for (int channel = 0; channel < channels; ++channel) out[channel] = NAN;
  if (!can_sample<Rank>(layout, texture, point, lod)) return;
  const LevelMix mix(layout, lod, false);
  TRACKGEN_GPU_UNROLL(1)
  for (int k = 0; k < mix.count; ++k) {
    const auto emit = [&](int channel, float value) TRACKGEN_INLINE_LAMBDA {
      out[channel] = canonical(k == 0 ? value : mix.weight(0) * out[channel] + mix.weight(1) * value);
    };
    if (layout.filter == Filter::linear) {
      filter_level<Filter::linear, Rank>(layout, texture, mix.first + k, point, channels, emit);
    } else {
      filter_level<Filter::closest, Rank>(layout, texture, mix.first + k, point, channels, emit);
    }
  }
}

// The gradient of dot(cotangent, sample). Returns its part for the lod.
template <int Rank>
KOKKOS_FORCEINLINE_FUNCTION float texture_gradient(const TextureLayout& layout, int texture, const float* point,
                                                   float lod, int channels, const float* cotangent, float* to_point) {
  const bool can = can_sample<Rank>(layout, texture, point, lod);
  for (int axis = 0; axis < Rank; ++axis) to_point[axis] = can ? 0 : NAN;
  if (!can) return NAN;
  const LevelMix mix(layout, lod, true);
  float to_lod = 0;
  TRACKGEN_GPU_UNROLL(1)
  for (int k = 0; k < mix.count; ++k) {
    const auto add_to_lod = [&](int channel, float value) TRACKGEN_INLINE_LAMBDA {
      if (mix.count == 2) to_lod += (k == 0 ? -value : value) * cotangent[channel];
    };
    if (layout.filter == Filter::closest) {
      filter_level<Filter::closest, Rank>(layout, texture, mix.first + k, point, channels, add_to_lod);
      continue;
    }
    Footprint<Rank, float, Filter::linear> footprint;
    footprint.aim(layout, mix.first + k, point);
    for (int channel = 0; channel < channels; ++channel) {
      float values[1 << Rank];
      footprint.read(layout, layout.first_element(mix.first + k, texture) + channel, values);
      add_to_lod(channel, blend<Rank>(values, footprint.fractions));
      for (int axis = 0; axis < Rank && mix.weight(k) > 0; ++axis) {
        const float slope = footprint.scales[axis] * blend<Rank>(values, footprint.fractions, axis);
        to_point[axis] = canonical(to_point[axis] + mix.weight(k) * cotangent[channel] * slope);
      }
    }
  }
  return canonical(to_lod);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
