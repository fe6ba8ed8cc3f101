#pragma once

#include <trackgen/fields/filter.hpp>
#include <trackgen/fields/texel.hpp>

#include <cstddef>
#include <cstdint>

namespace trackgen {

/// What an index outside an axis reads.
enum class Address : std::uint8_t { clamp, wrap, mirror, border };

namespace detail {

// Positions are floats, which must hold a mirror's period and a half texel exactly.
inline constexpr int max_texture_axis = 1 << 22;

// Textures of one shape in one allocation: level 0 of each, then level 1 of each, and so on.
struct TextureLayout {
  unsigned char* texels = nullptr;
  int count = 0;
  int size[3] = {1, 1, 1};
  std::uint8_t levels = 1;
  std::uint8_t channels = 1;
  TexelType type = TexelType::float32;
  Filter filter = Filter::linear;
  Filter mip_filter = Filter::linear;
  bool normalized = true;
  Address address[3] = {};

  KOKKOS_FORCEINLINE_FUNCTION int size_at(int level, int axis) const {
    return size[axis] >> level > 0 ? size[axis] >> level : 1;
  }

  // Of one texture.
  KOKKOS_FORCEINLINE_FUNCTION std::size_t elements_at(int level) const {
    return std::size_t{channels} * size_at(level, 0) * size_at(level, 1) * size_at(level, 2);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::size_t first_element(int level, int texture) const {
    std::size_t before = 0;
    for (int finer = 0; finer < level; ++finer) before += elements_at(finer);
    return before * count + elements_at(level) * texture;
  }
};

}  // namespace detail
}  // namespace trackgen
