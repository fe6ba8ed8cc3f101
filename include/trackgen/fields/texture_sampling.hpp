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

  KOKKOS_FORCEINLINE_FUNCTION Footprint(const TextureLayout& layout, int texture, int level, const P* point)
      : layout_(layout), first_(layout.first_element(level, texture)) {
    int step = layout.channels;
    for (int axis = 0; axis < Rank; step *= layout.size_at(level, axis++)) {
      const auto n = static_cast<float>(layout.size_at(level, axis));
      scales[axis] = layout.normalized ? n : n / static_cast<float>(layout.size[axis]);
      // Beyond this, a float has no fraction left.
      constexpr float far = 0x1p23F;
      const P x = clamp(scales[axis] * clamp(point[axis], -1e25F, 1e25F), -far, far) - (sides == 2 ? 0.5F : 0.0F);
      const P low = floor(x);
      fractions[axis] = x - low;
      for (int side = 0; side < sides; ++side) {
        const P wanted = low + static_cast<float>(side);
        const P read = address_texel(layout.address[axis], wanted, n);
        outside_[axis][side] = wanted - read;
        store_truncated(Span<int>(offsets_[axis][side], width), 0, read);
        for (int& offset : offsets_[axis][side]) offset *= step;
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void read(int channel, P* values) const {
    if (layout_.type == TexelType::float32) {
      const float* texels = reinterpret_cast<const float*>(layout_.texels) + first_ + channel;
      for (int corner = 0; corner < corners; ++corner)
        values[corner] = Lanes<P>::make([&](int lane) TRACKGEN_INLINE_LAMBDA { return texels[offset(corner, lane)]; });
    } else {
      float decoded[corners][width];
      visit_texel_type(layout_.type, [&](auto type) TRACKGEN_INLINE_LAMBDA {
        const auto* texels = reinterpret_cast<const decltype(type)*>(layout_.texels) + first_ + channel;
        for (int k = 0; k < corners * width; ++k) decoded[k / width][k % width] = decode(texels[offset(k / width, k % width)]);
      });
      for (int corner = 0; corner < corners; ++corner) values[corner] = Lanes<P>::load(decoded[corner]);
    }
    for (int axis = 0; axis < Rank; ++axis) {
      if (layout_.address[axis] != Address::border) continue;
      for (int corner = 0; corner < corners; ++corner)
        values[corner] = select(outside_[axis][corner >> axis & 1] == 0.0F, values[corner], P(0.0F));
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int offset(int corner, int lane) const {
    int sum = 0;
    for (int axis = 0; axis < Rank; ++axis) sum += offsets_[axis][corner >> axis & 1][lane];
    return sum;
  }

  const TextureLayout& layout_;
  std::size_t first_;
  int offsets_[Rank][sides][width];
  P outside_[Rank][sides];
};

template <Filter Kind, int Rank, class P, class Emit>
KOKKOS_FORCEINLINE_FUNCTION void filter_level(const TextureLayout& layout, int texture, int level, const P* point,
                                              int channels, Emit emit) {
  const Footprint<Rank, P, Kind> footprint(layout, texture, level, point);
  for (int channel = 0; channel < channels; ++channel) {
    P values[Footprint<Rank, P, Kind>::corners];
    footprint.read(channel, values);
    emit(channel, blend<Kind == Filter::linear ? Rank : 0>(values, footprint.fractions));
  }
}

// emit(channel, value) for a pack of finite points on one level.
template <int Rank, class P, class Emit>
KOKKOS_FORCEINLINE_FUNCTION void sample_level(const TextureLayout& layout, int texture, int level, const P* point,
                                              int channels, Emit emit) {
  if (layout.filter == Filter::linear) {
    filter_level<Filter::linear, Rank>(layout, texture, level, point, channels, emit);
  } else {
    filter_level<Filter::closest, Rank>(layout, texture, level, point, channels, emit);
  }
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
    sample_level<Rank>(layout, texture, mix.first + k, point, channels, [&](int channel, float value) TRACKGEN_INLINE_LAMBDA {
      out[channel] = canonical(k == 0 ? value : mix.weight(0) * out[channel] + mix.weight(1) * value);
    });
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
    const Footprint<Rank, float, Filter::linear> footprint(layout, texture, mix.first + k, point);
    for (int channel = 0; channel < channels; ++channel) {
      float values[1 << Rank];
      footprint.read(channel, values);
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
