#pragma once

#include <trackgen/core/components.hpp>
#include <trackgen/detail/core/scalar_pack.hpp>

#include <cstdint>
#include <cstring>

namespace trackgen {

/// An IEEE 754 binary16 number, as its bits.
struct Half {
  std::uint16_t bits;
};

/// Exact.
KOKKOS_FORCEINLINE_FUNCTION float to_float(Half half) {
  const std::uint32_t magnitude = half.bits & 0x7FFFU;
  std::uint32_t bits = (magnitude << 13U) + (magnitude >= 0x7C00U ? 0x70000000U : 0x38000000U);
  if (magnitude < 0x400U) {
    const float subnormal = static_cast<float>(magnitude) * 0x1p-24F;
    memcpy(&bits, &subnormal, sizeof bits);
  }
  bits |= (half.bits & 0x8000U) << 16U;
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

namespace detail {

// value / 2^shift, to the nearest and ties to even.
KOKKOS_FORCEINLINE_FUNCTION std::int64_t shift_to_even(std::int64_t value, int shift) {
  return shift == 0 ? value : (value + (std::int64_t{1} << (shift - 1)) - 1 + ((value >> shift) & 1)) >> shift;
}

}  // namespace detail

/// To the nearest, ties to even.
KOKKOS_FORCEINLINE_FUNCTION Half to_half(float value) {
  std::uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  const std::int64_t magnitude = bits & 0x7FFFFFFFU;
  const auto exponent = static_cast<int>(magnitude >> 23);
  std::int64_t half = 0;
  if (exponent > 142) {
    half = magnitude > 0x7F800000 ? 0x7E00 : 0x7C00;
  } else if (exponent > 112) {
    half = detail::shift_to_even(magnitude - 0x38000000, 13);
  } else if (exponent > 100) {
    half = detail::shift_to_even((magnitude & 0x7FFFFF) | 0x800000, 126 - exponent);
  }
  return {static_cast<std::uint16_t>(half | ((bits >> 16U) & 0x8000U))};
}

/// What a texture stores for each channel.
enum class TexelType : std::uint8_t { float32, float16, uint8, int8, uint16, int16, uint32, int32 };

namespace detail {

template <class T>
constexpr TexelType texel_type_of() {
  static_assert(
      is_one_of<T, float, Half, std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t, std::int32_t>,
      "trackgen: a texture's elements must be float, Half, or integers of 8, 16 or 32 bits");
  constexpr int width = sizeof(T) == 1 ? 2 : sizeof(T) == 2 ? 4 : 6;
  if constexpr (std::is_integral_v<T>) {
    return static_cast<TexelType>(width + (std::is_signed_v<T> ? 1 : 0));
  } else {
    return std::is_same_v<T, float> ? TexelType::float32 : TexelType::float16;
  }
}

// visit(T{}) for the element type T.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void visit_texel_type(TexelType type, Visit visit) {
  switch (type) {
    case TexelType::float32: return visit(float{});
    case TexelType::float16: return visit(Half{});
    case TexelType::uint8: return visit(std::uint8_t{});
    case TexelType::int8: return visit(std::int8_t{});
    case TexelType::uint16: return visit(std::uint16_t{});
    case TexelType::int16: return visit(std::int16_t{});
    case TexelType::uint32: return visit(std::uint32_t{});
    default: return visit(std::int32_t{});
  }
}

KOKKOS_FORCEINLINE_FUNCTION int texel_bytes(TexelType type) {
  return type == TexelType::uint8 || type == TexelType::int8                                   ? 1
         : type == TexelType::float16 || type == TexelType::uint16 || type == TexelType::int16 ? 2
                                                                                               : 4;
}

inline namespace TRACKGEN_ISA {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION float decode(T raw) {
  if constexpr (std::is_same_v<T, Half>) {
    return to_float(raw);
  } else if constexpr (sizeof(T) == 4) {
    return static_cast<float>(raw);
  } else {
    constexpr int greatest = (1 << (8 * sizeof(T) - (std::is_signed_v<T> ? 1 : 0))) - 1;
    return max(static_cast<float>(raw) / static_cast<float>(greatest), -1.0F);
  }
}

}  // namespace TRACKGEN_ISA
}  // namespace detail
}  // namespace trackgen
