#pragma once

#include <trackgen/detail/query/branch.hpp>
#include <trackgen/query/localize.hpp>
#include <trackgen/query/shapes.hpp>

namespace trackgen {

/// Rays at even angles, from the right end of the field of view to its left end. A single ray points ahead.
struct Lidar {
  std::int32_t rays = 1080;
  float field_of_view = 4.71238898F;  ///< in radians, above 0 and at most 2 pi
  float range = 30;                   ///< what a ray reads if it meets nothing nearer

  /// From the heading.
  template <class P = float>
  KOKKOS_FORCEINLINE_FUNCTION P angle(P ray) const {
    return (ray - 0.5F * static_cast<float>(rays - 1)) * step();
  }
  KOKKOS_FORCEINLINE_FUNCTION float step() const {
    return field_of_view / static_cast<float>(detail::max(rays - 1, 1));
  }
};

namespace detail {
inline namespace TRACKGEN_ISA {

// The nearer of `nearest` and where a ray from the origin meets a segment. Two segments compute the side of their
// shared vertex alike, so no ray passes between them.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P hit(BasicVec2<P> ray, Vec2 start, Vec2 end, P nearest) {
  const auto a = seen_along(ray, broadcast<P>(start));
  const auto b = seen_along(ray, broadcast<P>(end));
  const P distance = a.x + min(abs(a.y), abs(a.y - b.y)) / max(abs(a.y - b.y), P(1e-30F)) * (b.x - a.x);
  return select(min(a.y, b.y) <= 0.0F && max(a.y, b.y) >= 0.0F && distance >= 0.0F, min(distance + 0.0F, nearest),
                nearest);
}

// What a car can see of a road that passes over itself. Without a hint, it is on the branch that it faces along.
// Off the road it is on none, and sees every wall.
KOKKOS_INLINE_FUNCTION Branch branch_in_sight(const TrackView& track, Pose pose, const Location& hint) {
  Branch found;
  float best = -2;
  for_each_branch(track.left(), track.right(), pose.position, is_hint_for(hint, track) ? hint.segment : -1, [&](int i) {
    Branch branch(track.left(), track.right(), i);
    branch.reach_around(pose.position, 0);
    const float along = dot(facing(pose.heading), unit(track.center().edge(i)));
    if (along <= best || !branch.encloses(pose.position)) return;
    best = along;
    found = {track.left(), track.right(), i};
  });
  if (!found.is_empty()) found.see_from(pose.position);
  return found;
}

// Casts the rays [first, end) into out[0, end - first). Each segment meets only the rays within its angle.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION void cast_rays(const TrackView& track, Pose pose, Lidar lidar, int first, int end,
                                           float* out, const Location& hint) {
  constexpr int width = Lanes<P>::count;
  const int count = end - first;
  const Span<float> ranges(out, count);
  const bool usable = track.ok() && is_usable(pose);
  for (int k = 0; k < count; ++k) ranges[k] = usable ? lidar.range : NAN;
  if (!usable) return;

  const Branch branch = track.crosses() ? branch_in_sight(track, pose, hint) : Branch();
  const BoxFrame car(Box{pose, 0, 0});
  const float per_radian = 1 / lidar.step();
  const float ahead = 0.5F * static_cast<float>(lidar.rays - 1) - static_cast<float>(first);
  const float reach = 1.001F * min(lidar.range, 4 * greatest_length);
  for_each_border_segment<P>(track, [&](const SegmentPack<P>& pack, int /*number*/) TRACKGEN_INLINE_LAMBDA {
    const auto a = car.local(pack.start);
    const auto b = car.local(pack.end);
    const P square = squared_distance_to_segment(P(-1.0F) * a, b - a);
    std::uint32_t lanes = lane_bits(square <= reach * reach + 1e-6F * squared_length(a)) & pack.fresh;
    if (lanes != 0 && !branch.is_empty()) lanes &= branch.segments_from(pack.first, width);
    if (lanes == 0) return;
    const P from = angle_of(a);
    const P sweep = wrap_angle(angle_of(b) - from);
    // The angles of a segment that nearly meets the origin mean little.
    const auto all_around = square <= 1e-8F * squared_length(b - a) + 1e-24F;
    constexpr float slack = 1e-5F;
    float values[6][width];
    const P packs[] = {a.x,
                       a.y,
                       b.x,
                       b.y,
                       select(all_around, P(-4.0F), from + min(sweep, P(0.0F)) - slack),
                       select(all_around, P(4.0F), from + max(sweep, P(0.0F)) + slack)};
    for (int k = 0; k < 6; ++k) store(Span<float>(values[k], width), 0, packs[k]);

    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = lowest_set_bit(lanes);
      const float low = values[4][lane];
      const float high = values[5][lane];
      // A segment behind the car may show at both ends of the fan.
      for (int turns = high > pi - slack ? -1 : 0; turns <= (low < slack - pi ? 1 : 0); ++turns) {
        const auto ray_at = [&](float angle) TRACKGEN_INLINE_LAMBDA {
          return static_cast<int>(clamp((angle + static_cast<float>(turns) * two_pi) * per_radian + ahead + 1, 0,
                                        static_cast<float>(count)));
        };
        const int stop = ray_at(high);
        for (int k = max(ray_at(low) - 1, 0) / width * width; k < stop; k += width) {
          const auto ray = direction(lidar.angle(lane_index<P>(first + k)));
          store_before(ranges, k, count,
                       hit(ray, {values[0][lane], values[1][lane]}, {values[2][lane], values[3][lane]},
                           load_before<P>(ranges, k, count)));
        }
      }
    }
  });
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Writes each ray's distance to the first border that it meets. They are all NaN for a flagged car.
/// Where a road passes over itself, the car's location says which branch it is on.
KOKKOS_FORCEINLINE_FUNCTION void scan(const TrackView& track, Pose pose, Lidar lidar, float* ranges,
                                      const Location& hint = {}) {
  detail::cast_rays<detail::HostPack>(track, pose, lidar, 0, lidar.rays, ranges, hint);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
