#pragma once

#include <trackgen/query/track_view.hpp>

namespace trackgen {

enum class BorderSide : std::int32_t { left, right };

/// Both are positive.
struct MarkSpacing {
  float gap = 0.2F;          ///< along a straight border; any bend shortens it
  float tolerance = 0.004F;  ///< how far the border may stray from the line between two marks
};

/// A place for a cone. The straight piece of wall to the next mark begins there.
struct BorderMark {
  Vec2 position;
  float heading;  ///< of that piece, in radians
  float length;   ///< in plan view
  float z;        ///< of the border at `position`
};

/// Counting stops here.
inline constexpr int most_border_marks = 1 << 20;

namespace detail {
inline namespace TRACKGEN_ISA {

struct BorderPlace {
  int segment = 0;
  float into = 0;  // from the segment's start
  float gap = 0;   // along the border, from the mark before
};

// A stretch of length g whose headings span an angle a stays within g a / 4 of its chord. This is the g for which
// (g / gap)^2 + g a / (4 tolerance) = 1: both limits hold, and the gap closes gradually as a bend tightens.
KOKKOS_FORCEINLINE_FUNCTION float longest_gap(MarkSpacing spacing, float angle) {
  const float bend = angle * spacing.gap / (8 * spacing.tolerance);
  return spacing.gap / (bend + sqrt(bend * bend + 1));
}

// The farthest place for the mark after `from`, at most `limit` on. `way` is 1, or -1 to walk backwards from point 0.
KOKKOS_INLINE_FUNCTION BorderPlace next_mark(Row<const Vec2> border, int way, BorderPlace from, MarkSpacing spacing,
                                             float limit) {
  BorderPlace at{from.segment, from.into, 0};
  Vec2 ahead{0, 0};
  float least = 0;
  float most = 0;
  for (; at.segment < border.size; ++at.segment, at.into = 0) {
    const Vec2 edge = border.at(way * (at.segment + 1)) - border.at(way * at.segment);
    const float rest = length(edge) - at.into;
    if (rest <= 0) continue;
    if (at.gap == 0) ahead = edge;
    const float heading = angle_of(seen_along(ahead, edge));
    least = min(least, heading);
    most = max(most, heading);
    const float room = max(min(longest_gap(spacing, most - least), limit) - at.gap, 0.0F);
    if (room < rest) return {at.segment, at.into + room, at.gap + room};
    at.gap += rest;
  }
  return at;
}

struct LevelBorder {
  KOKKOS_FORCEINLINE_FUNCTION float operator()(int /*i*/) const { return 0; }
};

// mark_border, for any closed polygon of usable points, whose point i is at z_of(i).
template <class Heights = LevelBorder>
KOKKOS_INLINE_FUNCTION int mark_polygon(Row<const Vec2> border, MarkSpacing spacing, BorderMark* marks, int capacity,
                                        Heights z_of = {}) {
  double rest = 0;
  for (int i = 0; i < border.size; ++i) rest += length(border.edge(i));
  const auto third = static_cast<float>(rest / 3);
  const float closing = next_mark(border, -1, {}, spacing, third).gap;

  int count = 0;
  Vec2 position = border.at(0);
  float z = z_of(0);
  const auto mark_and_go_to = [&](Vec2 next) TRACKGEN_INLINE_LAMBDA {
    if (count < capacity) marks[count] = {position, angle_of(next - position), length(next - position), z};
    ++count;
    position = next;
  };
  for (BorderPlace at; rest > closing && count < most_border_marks - 1;) {
    const BorderPlace farthest = next_mark(border, 1, at, spacing, third);
    const bool is_last = rest - farthest.gap <= closing;
    // The last two gaps share what is left, so that neither is a sliver.
    const float share = max(static_cast<float>(rest / 2), static_cast<float>(rest - closing));
    at = is_last && share < farthest.gap ? next_mark(border, 1, at, spacing, share) : farthest;
    rest = is_last ? 0 : rest - at.gap;
    mark_and_go_to(border.at(at.segment) + at.into * unit(border.edge(at.segment)));
    const int i = at.segment % border.size;
    z = z_of(i) + at.into / max(length(border.edge(i)), 1e-20F) * (z_of((i + 1) % border.size) - z_of(i));
  }
  mark_and_go_to(border.at(0));
  return count;
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Places marks along one border, from the start line on, and returns how many the lap needs. Only the first
/// `capacity` of them are written. Without a track, it returns 0.
KOKKOS_INLINE_FUNCTION int mark_border(const TrackView& track, BorderSide side, MarkSpacing spacing, BorderMark* marks,
                                       int capacity) {
  if (!track.ok()) return 0;
  const bool on_left = side == BorderSide::left;
  return detail::mark_polygon(on_left ? track.left() : track.right(), spacing, marks, capacity,
                              [&](int i) { return on_left ? track.left_elevation(i) : track.right_elevation(i); });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
