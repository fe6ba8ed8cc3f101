#pragma once

// The road in three dimensions. See docs/heights.md.

#include <trackgen/core/vec3.hpp>
#include <trackgen/query/localize.hpp>

namespace trackgen {

/// The road at some x and y. By default it is flagged.
struct Surface {
  float height = NAN;
  Vec3 normal{NAN, NAN, NAN};  ///< of length 1, and upward

  KOKKOS_FORCEINLINE_FUNCTION bool ok() const { return detail::is_finite(height); }
};

namespace detail {
inline namespace TRACKGEN_ISA {

// The bilinear patch over a piece of road. Its u runs from one cut to the next, and its v from right to left.
class RoadCell {
 public:
  KOKKOS_FORCEINLINE_FUNCTION RoadCell(const TrackView& track, int piece) {
    const int next = track.next(piece);
    const auto corner = [](Vec2 plan, float z) TRACKGEN_INLINE_LAMBDA { return Vec3{plan.x, plan.y, z}; };
    const Vec3 right_end = corner(track.right().points[next], track.right_elevation(next));
    origin_ = corner(track.right().points[piece], track.right_elevation(piece));
    along_ = right_end - origin_;
    across_ = corner(track.left().points[piece], track.left_elevation(piece)) - origin_;
    twist_ = (corner(track.left().points[next], track.left_elevation(next)) - right_end) - across_;
  }

  // Beside the road, the cross-sections go on straight.
  KOKKOS_FORCEINLINE_FUNCTION Surface at(Vec2 point) const {
    // The cross-section through the point, as the root of a quadratic at which that falls.
    const Vec2 offset = point - plan(origin_);
    const float constant = cross(offset, plan(across_));
    const float linear = cross(plan(along_), plan(across_)) - cross(offset, plan(twist_));
    const float divisor = linear + sqrt(max(linear * linear + 4 * cross(plan(along_), plan(twist_)) * constant, 0.0F));
    const float u = constant > 0 ? 2 * constant / max(divisor, 2 * constant) : 0;
    const Vec3 across = across_ + u * twist_;
    const float v = dot(offset - u * plan(along_), plan(across)) * inverse_square(plan(across));

    // Inside a bend the cross-sections meet, and there the patch has no normal.
    Vec3 along = along_ + v * twist_;
    if (const Vec3 middle = along_ + 0.5F * twist_;
        cross(plan(along), plan(across)) < 0.01F * cross(plan(middle), plan(across)))
      along = middle;
    Vec3 up = cross(along, across);
    up.z = max(up.z, 1e-18F);
    return {origin_.z + (u * along_.z + v * across.z), (1 / sqrt(dot(up, up))) * up};
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static Vec2 plan(Vec3 v) { return {v.x, v.y}; }

  Vec3 origin_{};
  Vec3 along_{};
  Vec3 across_{};
  Vec3 twist_{};
};

// The piece that is abreast of a point near this segment, or failing that the segment's own.
KOKKOS_FORCEINLINE_FUNCTION int piece_beside(const TrackView& track, Vec2 point, int segment) {
  const int piece = piece_abreast(track, point, segment);
  const int apart = max(piece - segment, segment - piece);
  if (piece == no_piece) return segment;
  // From where the cuts meet, the walk may have gone a long way.
  return min(apart, track.count() - apart) <= 1 || is_between_walls(track, piece, point) ? piece : segment;
}

TRACKGEN_OUT_OF_LINE float height_on(const TrackView& track, int piece, Vec2 point) {
  return RoadCell(track, piece).at(point).height;
}

// Of the pieces that hold the point, the one whose height is nearest to z and less than `within` from it.
TRACKGEN_OUT_OF_LINE int piece_nearest_in_height(const TrackView& track, Vec2 point, double z, double within) {
  int found = no_piece;
  for_each_branch(track.left(), track.right(), point, no_piece, [&](int piece) {
    const double above = height_on(track, piece, point) - z;
    if (max(above, -above) >= within) return;
    within = max(above, -above);
    found = piece;
  });
  return found;
}

// Whether a car has stayed on its hint's stretch. After a leap, a search may come to either level of a bridge.
KOKKOS_FORCEINLINE_FUNCTION bool has_stayed(const TrackView& track, const Location& hint, const Location& at) {
  return belongs(hint, track) && abs(track.way_between(hint.arclength, at.arclength)) <=
                                     2 * (track.left_width(at.segment) + track.right_width(at.segment));
}

// For a point that is not on the road near its hint.
TRACKGEN_OUT_OF_LINE int find_piece(const TrackView& track, Vec2 point, const Location& hint) {
  const Location at = localize(track, {point, 0}, hint);
  const int piece = piece_beside(track, point, at.segment);
  if (track.crosses() ? has_stayed(track, hint, at) : is_between_walls(track, piece, point)) return piece;
  const int lowest = piece_nearest_in_height(track, point, -2 * greatest_length, DBL_MAX);
  return lowest != no_piece ? lowest : piece;
}

// `at` is the location that the plan alone gives.
TRACKGEN_OUT_OF_LINE Location choose_level(const TrackView& track, Pose pose, float z, const Location& hint,
                                           Location at) {
  const int own = piece_beside(track, pose.position, at.segment);
  double within = DBL_MAX;
  if (has_stayed(track, hint, at)) {
    if (is_between_walls(track, own, pose.position)) return at;
    within = abs(height_on(track, own, pose.position) - z);
  }
  const int piece = piece_nearest_in_height(track, pose.position, z, within);
  if (piece == no_piece || piece == own) return at;
  at = descend(track, pose, piece);
  if (!has_stayed(track, hint, at)) note_shortcut(track, pose, hint, at);
  return at;
}

KOKKOS_FORCEINLINE_FUNCTION bool has_levels(const TrackView& track) { return track.has_heights() && track.crosses(); }

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// The road at a point, such as a wheel's. Off the road, the nearest cell is extended. The location of the wheel's car
/// saves a search, and on a bridge it says which level is meant. Without it, that is the lower one.
KOKKOS_FORCEINLINE_FUNCTION Surface surface(const TrackView& track, Vec2 point, const Location& hint = {}) {
  if (!track.ok() || !detail::is_usable(point)) return {};
  if (!track.has_heights()) return {0, {0, 0, 1}};
  int piece = detail::is_hint_for(hint, track) ? detail::piece_under(track, point, hint.segment) : detail::no_piece;
  if (piece == detail::no_piece) piece = detail::find_piece(track, point, hint);
  return detail::RoadCell(track, piece).at(point);
}

/// localize() for a car at the height z. Where the road passes over itself, it takes the level that is nearest to z,
/// unless the car is still on the road of a hint nearby. A z that is NaN says nothing.
template <class Real, std::enable_if_t<std::is_arithmetic_v<Real>, int> = 0>
KOKKOS_FORCEINLINE_FUNCTION Location localize(const TrackView& track, Pose pose, Real z, const Location& hint = {}) {
  const Location at = localize(track, pose, hint);
  if (!at.ok() || !detail::has_levels(track) || !detail::within(static_cast<float>(z), detail::greatest_length))
    return at;
  return detail::choose_level(track, pose, static_cast<float>(z), hint, at);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
