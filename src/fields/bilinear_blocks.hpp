#pragma once

// Bilinear samples of one float channel, on a CPU. Footprint is the plain form of the same. Where a point's four texels
// are inside the texture, the address modes do nothing, and the texels lie at fixed steps from the first.

#include <trackgen/detail/fields/texture_sampling.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

template <class P>
class BilinearBlocks {
 public:
  static constexpr int block = 64;

  static bool suit(const TextureLayout& layout) {
    return layout.filter == Filter::linear && layout.type == TexelType::float32 && layout.channels == 1 &&
           layout.size[0] > 1 && layout.size[1] > 1;
  }

  BilinearBlocks(const TextureLayout& layout, int texture) : layout_(layout), texture_(texture) {}

  // Does nothing, and returns false, if many of the points are at the edge or beyond.
  bool sample(const Vec2* points, float* out) {
    std::uint64_t outside = locate(points);
    if (count_set_bits(outside) > block / 8) return false;
    const float* const near = reinterpret_cast<const float*>(layout_.texels) + layout_.first_element(0, texture_);
    const float* const far = near + layout_.size[0];
    std::uint32_t offsets[block];
    for (int k = 0; k < block; ++k)
      offsets[k] = lows_[0][k] + lows_[1][k] * static_cast<std::uint32_t>(layout_.size[0]);
    for (const std::uint32_t offset : offsets) {
      prefetch(near + offset);
      prefetch(far + offset);
    }
    for (int k = 0; k < block; k += width) {
      const auto read = [&](const float* first) TRACKGEN_INLINE_LAMBDA {
        return Lanes<P>::make([&](int lane) TRACKGEN_INLINE_LAMBDA { return first[offsets[k + lane]]; });
      };
      const P corners[] = {read(near), read(near + 1), read(far), read(far + 1)};
      const P fractions[] = {Lanes<P>::load(fractions_[0] + k), Lanes<P>::load(fractions_[1] + k)};
      store(Span<float>(out, block), k, canonical(blend<2>(corners, fractions)));
    }
    for (; outside != 0; outside &= outside - 1) {
      const int k = lowest_set_bit(outside);
      sample_texture<2>(layout_, texture_, Components(points[k]).values, -1, 1, out + k);
    }
    return true;
  }

 private:
  static constexpr int width = Lanes<P>::count;

  // Returns the points whose texels are not all inside, and gives them some that are.
  std::uint64_t locate(const Vec2* points) {
    std::uint64_t outside = 0;
    for (int k = 0; k < block; k += width) {
      // The texels' misses starve the processor's own prefetcher.
      for (int ahead = 0; ahead < width; ahead += 8) prefetch(points + k + ahead, 2048);
      const auto pairs = Lanes<P>::load_pairs(points + k);
      const P given[] = {pairs.x, pairs.y};
      for (int axis = 0; axis < 2; ++axis) {
        const auto n = static_cast<float>(layout_.size[axis]);
        const P u = clamp(finite_or_zero(given[axis]), -1e25F, 1e25F);
        const P x = (layout_.normalized ? n : 1.0F) * u - 0.5F;
        const P low = clamp(floor(x), 0, n - 2);
        outside |= std::uint64_t{lane_bits(!(low == floor(x)))} << k;  // as a point that was not finite is, being at 0
        store(Span<float>(fractions_[axis], block), k, x - floor(x));
        store_truncated(Span<int>(lows_[axis], block), k, low);
      }
    }
    return outside;
  }

  TextureLayout layout_;
  int texture_;
  int lows_[2][block];
  float fractions_[2][block];
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
