#pragma once

#include <trackgen/detail/core/math.hpp>

/// For code that is a template over a Real: a float, or on a CPU a SIMD pack of them. A Real also has + - * / and
/// comparisons, whose results have && || and !. Each lane is rounded as a float is.
namespace trackgen::lanes {

using detail::abs;
using detail::floor;
using detail::max;
using detail::min;
using detail::select;
using detail::sqrt;

/// (cos, sin) of an angle, as a BasicVec2<Real>.
using detail::direction;
/// atan2(v.y, v.x).
using detail::angle_of;

inline namespace TRACKGEN_ISA {

/// The widest Real of this source file, and its number of lanes. In a build with a GPU it is a float.
using Pack = detail::HostPack;
inline constexpr int count = detail::Lanes<Pack>::count;

/// From and to `count` floats.
KOKKOS_FORCEINLINE_FUNCTION Pack load(const float* from) { return detail::Lanes<Pack>::load(from); }
KOKKOS_FORCEINLINE_FUNCTION void store(float* to, Pack pack) { detail::store({to, count}, 0, pack); }

}  // namespace TRACKGEN_ISA

}  // namespace trackgen::lanes
