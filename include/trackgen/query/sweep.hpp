#pragma once

// What a box meets on its way from one pose to another. Its centre moves in a straight line, and it turns evenly the
// shorter way round. It must be clear where it begins.

#include <trackgen/query/collision.hpp>
#include <trackgen/query/obstacles.hpp>

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

struct Move {
  Pose from;
  Box to;

  KOKKOS_FORCEINLINE_FUNCTION Vec2 way() const { return to.pose.position - from.position; }
  KOKKOS_FORCEINLINE_FUNCTION float turn() const { return wrap_angle(to.pose.heading - from.heading); }

  // No point of the box moves farther.
  KOKKOS_FORCEINLINE_FUNCTION float reach() const { return length(way()) + abs(turn()) * radius_of(to); }

  KOKKOS_FORCEINLINE_FUNCTION Box at(float t) const {
    return {{from.position + t * way(), wrap_angle(from.heading) + t * turn()}, to.length, to.width};
  }
};

KOKKOS_FORCEINLINE_FUNCTION bool is_usable(const Move& move) { return is_usable(move.from) && is_usable(move.to); }

// Whether the clearances at the two ends of a move leave no room for a contact in between.
KOKKOS_FORCEINLINE_FUNCTION bool is_surely_free(float before, float after, float reach) {
  return 0.5F * before + 0.5F * after > 0.55F * reach;
}

// Two shapes first touch where a corner of one enters the other. A move is cut into parts that turn so little that
// each corner's path is straight, to about a 200th of the part's length. touch(t0, t1) gives the share of one part
// after which that happens. Returns the share of the move.
template <class Touch>
KOKKOS_FORCEINLINE_FUNCTION float first_touch(float turn, Touch touch) {
  const float parts = 1 + floor(turn * 50);
  TRACKGEN_GPU_UNROLL(1)
  for (int k = 0; k < static_cast<int>(parts); ++k) {
    const auto part = static_cast<float>(k);
    if (const float t = touch(part / parts, (part + 1) / parts); t < never) return (part + t) / parts;
  }
  return never;
}

KOKKOS_FORCEINLINE_FUNCTION Contact gone_through(Contact touching, float t, float reach) {
  return {-max(max(1 - t, 1e-6F) * reach, FLT_MIN), touching.nearest, touching.normal};
}

// `segment` is that of the location where the move begins, or -1.
TRACKGEN_OUT_OF_LINE Contact sweep_walls(const TrackView& track, const Move& move, int segment) {
  using P = HostPack;
  const int piece = foothold(track, move.from, segment);
  Branch branch(track.left(), track.right(), max(piece, 0));
  if (piece == no_piece) branch.take_all();
  branch.cover(move.from.position, 1.01F * (length(move.way()) + radius_of(move.to)));
  Least<P> first;
  const float t = first_touch(abs(move.turn()), [&](float t0, float t1) TRACKGEN_INLINE_LAMBDA {
    const BoxFrame before(move.at(t0));
    const BoxFrame after(move.at(t1));
    branch.for_each_wall<P>([&](const SegmentPack<P>& walls, bool on_left) TRACKGEN_INLINE_LAMBDA {
      const auto start = before.local(walls.start);
      const auto end = before.local(walls.end);
      P time = time_into_box(before.half, start, after.local(walls.start) - start, P(1.0F));
      TRACKGEN_GPU_UNROLL(1)
      for (int k = 0; k < 4; ++k) {
        const auto corner = broadcast<P>(before.corner(k));
        time = min(time, time_through_wall(start - corner, end - corner, P(on_left ? -1.0F : 1.0F),
                                           broadcast<P>(before.corner_of(after, k)) - corner));
      }
      first.offer(select(Lanes<P>::mask(walls.fresh), time, P(never)),
                  border_numbers<P>(walls.first, track.count(), on_left));
    });
    return first.key();
  });
  if (t == never) return {FLT_MAX};
  const BorderSegment wall = branch.segment(first.index());
  return gone_through({0, contact_between(BoxFrame(move.at(t)), wall).nearest, inward(wall)}, t, move.reach());
}

TRACKGEN_OUT_OF_LINE Contact sweep_disc(const Move& move, Disc disc) {
  const float t = first_touch(abs(move.turn()), [&](float t0, float t1) TRACKGEN_INLINE_LAMBDA {
    const BoxFrame before(move.at(t0));
    const Vec2 from = before.local(disc.center);
    const Vec2 way = BoxFrame(move.at(t1)).local(disc.center) - from;
    float time = min(time_into_box(before.half + Vec2{disc.radius, 0}, from, way, 1.0F),
                     time_into_box(before.half + Vec2{0, disc.radius}, from, way, 1.0F));
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < 4; ++k) time = min(time, time_into_disc(disc.radius, from - before.corner(k), way, 1.0F));
    return time;
  });
  return t == never ? Contact{FLT_MAX} : gone_through(collide(move.at(t), disc), t, move.reach());
}

TRACKGEN_OUT_OF_LINE Contact sweep_box(const Move& move, const Move& other) {
  const float t = first_touch(abs(move.turn()) + abs(other.turn()), [&](float t0, float t1) TRACKGEN_INLINE_LAMBDA {
    const BoxFrame frames[2][2] = {{BoxFrame(move.at(t0)), BoxFrame(move.at(t1))},
                                   {BoxFrame(other.at(t0)), BoxFrame(other.at(t1))}};
    float time = never;
    for (int side = 0; side < 2; ++side) {
      const BoxFrame(&own)[2] = frames[side];
      const BoxFrame(&guest)[2] = frames[1 - side];
      // Equal boxes in line meet corner on corner, so the middles of the ends and sides are tried too.
      TRACKGEN_GPU_UNROLL(1)
      for (int k = 0; k < 8; ++k) {
        const auto point = [&](int when) TRACKGEN_INLINE_LAMBDA {
          return 0.5F * (own[when].corner_of(guest[when], k / 2) + own[when].corner_of(guest[when], (k + 1) / 2 % 4));
        };
        time = min(time, time_into_box(own[0].half, point(0), point(1) - point(0), 1.0F));
      }
    }
    return time;
  });
  if (t == never) return {FLT_MAX};
  const float turning = abs(move.turn()) * radius_of(move.to) + abs(other.turn()) * radius_of(other.to);
  return gone_through(collide(move.at(t), other.at(t)), t, length(move.way() - other.way()) + turning);
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

// Each gives the contact where the box first touches. Its clearance is minus the distance that the box then went on,
// or FLT_MAX if it touched nothing.

/// With the borders. The hint is the location of `from`.
KOKKOS_FORCEINLINE_FUNCTION Contact sweep(const TrackView& track, Pose from, Box box, const Location& hint = {}) {
  if (!track.ok() || !detail::is_usable(detail::Move{from, box})) return {};
  return detail::sweep_walls(track, {from, box}, detail::segment_of(hint, track));
}

/// With an obstacle.
KOKKOS_FORCEINLINE_FUNCTION Contact sweep(Pose from, Box box, Disc obstacle) {
  if (!detail::is_usable(detail::Move{from, box}) || !detail::is_usable(obstacle)) return {};
  return detail::sweep_disc({from, box}, obstacle);
}

/// With another box, which moves at the same time.
KOKKOS_FORCEINLINE_FUNCTION Contact sweep(Pose from, Box box, Pose other_from, Box other) {
  if (!detail::is_usable(detail::Move{from, box}) || !detail::is_usable(detail::Move{other_from, other})) return {};
  return detail::sweep_box({from, box}, {other_from, other});
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
