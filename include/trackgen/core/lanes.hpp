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

}  // namespace trackgen::lanes
