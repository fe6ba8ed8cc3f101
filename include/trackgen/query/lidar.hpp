#pragma once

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

// By how much a ray may seem to miss a vertex. Fused multiply-adds can make two segments disagree about its side.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P blur_of(BasicVec2<P> vertex) {
  return 1.5e-7F * (abs(vertex.x) + abs(vertex.y));
}

// The nearer of `nearest` and where a ray from the origin meets a segment.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P hit(BasicVec2<P> ray, Vec2 start, Vec2 end, P nearest) {
  const auto a = seen_along(ray, broadcast<P>(start));
  const auto b = seen_along(ray, broadcast<P>(end));
  const P distance = a.x + min(abs(a.y), abs(a.y - b.y)) / max(abs(a.y - b.y), P(1e-30F)) * (b.x - a.x);
  const auto misses = (a.y > blur_of(start) && b.y > blur_of(end)) || (a.y < -blur_of(start) && b.y < -blur_of(end));
  return select(misses || distance < 0.0F, nearest, min(distance + 0.0F, nearest));
}

// Some rays of one car's lidar, and their ranges. Each thing meets only the rays within its angle.
template <class P>
class Fan {
  static constexpr int width = Lanes<P>::count;

 public:
  // The rays [first, end), with their ranges in out[0, end - first). `directions` is optional; see table_size().
  KOKKOS_FORCEINLINE_FUNCTION Fan(const BoxFrame& car, Lidar lidar, int first, int end, float* out,
                                  const float* directions = nullptr)
      : car_(car),
        lidar_(lidar),
        first_(first),
        count_(end - first),
        ranges_(out, end - first),
        directions_(directions),
        per_radian_(1 / lidar.step()),
        middle_(0.5F * static_cast<float>(lidar.rays - 1) - static_cast<float>(first)),
        reach_(1.001F * min(lidar.range, 4 * greatest_length)) {}

  // A table has this many x of the rays' directions, and then as many y.
  KOKKOS_FORCEINLINE_FUNCTION static int table_size(Lidar lidar) { return lidar.rays + max_lanes; }

  // `segment` is that of the car's location, or -1.
  TRACKGEN_OUT_OF_LINE void scan(const TrackView& track, Pose pose, int segment) const {
    const Fan own = *this;  // which no store can change
    for (int k = 0; k < own.count_; k += width) store_before(own.ranges_, k, own.count_, P(own.lidar_.range));
    // From a wall itself, rounding decides whether a ray stays on the road.
    const int piece = foothold(track, pose, segment, 1e-5F);
    Branch branch(track.left(), track.right(), max(piece, 0));
    if (piece == no_piece) {
      branch.take_all();
    } else {
      // How far a pack looks past the end of the view depends on its width, and could be as far as the other branch.
      const float least_cosine = track.crosses() ? -2 : direction(lidar_.field_of_view / 2).x - 1e-4F;
      branch.see<P>({car_.center, car_.ahead, least_cosine, reach_});
    }
    branch.for_each_wall<P>([&](const SegmentPack<P>& walls, bool /*on_left*/)
                                TRACKGEN_INLINE_LAMBDA { own.meet(walls); });
  }

  // Stops the rays at a Disc or a Box.
  template <class Shape>
  KOKKOS_FORCEINLINE_FUNCTION void stop_at(Shape shape) const {
    if (!is_usable(shape)) return;
    const Disc around = disc_around(shape);
    const float farthest = reach_ + 1.01F * around.radius;
    if (squared_length(around.center - car_.center) <= farthest * farthest) meet(shape, around);
  }

 private:
  static constexpr float slack = 1e-5F;  // in radians

  // The first ray at or after an angle, with a little to spare for rounding, and the one after the last at or before
  // it.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Real first_from(Real angle) const {
    return floor(clamp(angle * per_radian_ + (middle_ + 0.98F), 0, static_cast<float>(count_)));
  }
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Real end_at(Real angle) const {
    return floor(clamp(angle * per_radian_ + (middle_ + 1.02F), 0, static_cast<float>(count_)));
  }

  // range = shorten(ray, range) for at least the rays [begin, end).
  template <class Shorten>
  KOKKOS_FORCEINLINE_FUNCTION void for_rays(int begin, int end, Shorten shorten) const {
    for (int k = begin & -width; k < end; k += width) {
      const auto ray = directions_ != nullptr
                           ? BasicVec2<P>{Lanes<P>::load(directions_ + first_ + k),
                                          Lanes<P>::load(directions_ + table_size(lidar_) + first_ + k)}
                           : direction(lidar_.angle(lane_index<P>(first_ + k)));
      store_before(ranges_, k, count_, shorten(ray, load_before<P>(ranges_, k, count_)));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void meet(const SegmentPack<P>& walls) const {
    const auto a = car_.local(walls.start);
    const auto b = car_.local(walls.end);
    const P at_least = max(max(min(a.x, b.x), -max(a.x, b.x)), max(min(a.y, b.y), -max(a.y, b.y)));
    std::uint32_t near = lane_bits(at_least <= reach_) & walls.fresh;
    if (near == 0) return;
    const P from = angle_of(a);
    const P sweep = wrap_angle(angle_of(b) - from);
    // The angles of a segment that nearly meets the origin mean little.
    const auto all_around = abs(sweep) > 3.14F || min(blur_of(a), blur_of(b)) <= 1e-5F * max(blur_of(a), blur_of(b));
    P low = select(all_around, P(-4.0F), from + min(sweep, P(0.0F)) - slack);
    P high = select(all_around, P(4.0F), from + max(sweep, P(0.0F)) + slack);
    float ends[4][width];
    const P packs[] = {a.x, a.y, b.x, b.y};
    for (int k = 0; k < 4; ++k) store({ends[k], width}, 0, packs[k]);
    TRACKGEN_GPU_UNROLL(1)
    for (int turn = 0; turn < 2 && near != 0; ++turn) {
      const P begin = first_from(low);
      const P end = end_at(high);
      int rays[2][width];
      store_truncated({rays[0], width}, 0, begin);
      store_truncated({rays[1], width}, 0, end);
      for (std::uint32_t lanes = near & lane_bits(begin < end); lanes != 0; lanes &= lanes - 1) {
        const int k = lowest_set_bit(lanes);
        const Vec2 start{ends[0][k], ends[1][k]};
        const Vec2 stop{ends[2][k], ends[3][k]};
        for_rays(rays[0][k], rays[1][k],
                 [&](BasicVec2<P> ray, P range) TRACKGEN_INLINE_LAMBDA { return hit(ray, start, stop, range); });
      }
      // A segment behind the car may show at both ends of the fan.
      near &= lane_bits(high > pi - slack || low < slack - pi);
      const P around = select(high > pi - slack, P(-two_pi), P(two_pi));
      low = low + around;
      high = high + around;
    }
  }

  template <class Shape>
  TRACKGEN_OUT_OF_LINE void meet(Shape shape, Disc around) const {
    const Vec2 center = car_.local(around.center);
    const float tangent = sqrt(max(squared_length(center) - 1.01F * around.radius * around.radius, 0.0F));
    const float spread = tangent > 0 ? angle_of(Vec2{tangent, around.radius}) + slack : 2 * two_pi;
    const float middle = angle_of(center);
    Vec2 ahead{1, 0};
    if constexpr (std::is_same_v<Shape, Box>) ahead = seen_along(car_.ahead, facing(shape.pose.heading));
    const auto eye = broadcast<P>(seen_along(ahead, -1.0F * center));
    TRACKGEN_GPU_UNROLL(1)
    for (int turn = 0; turn < 2; ++turn) {
      const float angle = turn == 0 ? middle : middle > 0 ? middle - two_pi : middle + two_pi;
      const auto begin = static_cast<int>(first_from(angle - spread));
      const auto end = static_cast<int>(end_at(angle + spread));
      if (begin >= end) continue;
      for_rays(begin, end, [&](BasicVec2<P> ray, P range) TRACKGEN_INLINE_LAMBDA {
        if constexpr (std::is_same_v<Shape, Box>) {
          return min(
              time_into_box({shape.length / 2, shape.width / 2}, eye, seen_along(broadcast<P>(ahead), ray), range),
              range);
        } else {
          return min(time_into_disc(shape.radius, eye, ray, range), range);
        }
      });
    }
  }

  BoxFrame car_;
  Lidar lidar_;
  int first_;
  int count_;
  Span<float> ranges_;
  const float* directions_;
  float per_radian_;
  float middle_;  // the ray that points ahead
  float reach_;
};

// Casts the rays [first, end) into out[0, end - first).
KOKKOS_FORCEINLINE_FUNCTION void cast_rays(const TrackView& track, Pose pose, Lidar lidar, int first, int end,
                                           float* out, const Location& hint) {
  if (track.ok() && is_usable(pose)) {
    Fan<HostPack>(BoxFrame(Box{pose, 0, 0}), lidar, first, end, out).scan(track, pose, segment_of(hint, track));
  } else {
    for (int k = 0; k < end - first; ++k) out[k] = NAN;
  }
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Writes each ray's distance to the first border that it meets. They are all NaN for a flagged car.
/// The car's location saves a search, and where a road passes over itself it says which branch the car is on.
KOKKOS_FORCEINLINE_FUNCTION void scan(const TrackView& track, Pose pose, Lidar lidar, float* ranges,
                                      const Location& hint = {}) {
  detail::cast_rays(track, pose, lidar, 0, lidar.rays, ranges, hint);
}

/// Shortens the ranges of a scan whose rays meet a Disc or a Box. From inside it, they are 0.
template <class Shape>
KOKKOS_FORCEINLINE_FUNCTION void occlude(Pose pose, Lidar lidar, Shape shape, float* ranges) {
  if (!detail::is_usable(pose) || !detail::is_finite(ranges[0])) return;
  detail::Fan<detail::HostPack>(detail::BoxFrame(Box{pose, 0, 0}), lidar, 0, lidar.rays, ranges).stop_at(shape);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
