#pragma once

// The values that fields hold, as runs of scalars.

#include <trackgen/core/vec2.hpp>
#include <trackgen/core/vec3.hpp>
#include <trackgen/detail/compat/kokkos.hpp>

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace trackgen {

struct Vec4 {
  float x, y, z, w;
};

struct Vec3d {
  double x, y, z;
};

struct Vec4d {
  double x, y, z, w;
};

struct Vec3i {
  std::int32_t x, y, z;
};

namespace detail {

template <class T, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<T, Choices> || ...);

template <class T>
using ScalarOf = std::conditional_t<is_one_of<T, Vec2, Vec3, Vec4>, float,
                                    std::conditional_t<is_one_of<T, Vec3d, Vec4d>, double, T>>;

template <class T>
struct Components {
  static constexpr int count = sizeof(T) / sizeof(ScalarOf<T>);  // NOLINT(bugprone-sizeof-expression): may be 1

  ScalarOf<T> values[count] = {};

  Components() = default;
  KOKKOS_FORCEINLINE_FUNCTION explicit Components(const T& whole) { memcpy(values, &whole, sizeof whole); }

  KOKKOS_FORCEINLINE_FUNCTION T whole() const {
    T result;
    memcpy(&result, values, sizeof result);
    return result;
  }
};

}  // namespace detail
}  // namespace trackgen
