#pragma once

#include <trackgen/env/row.hpp>
#include <trackgen/track/track_rows.hpp>

namespace trackgen {

struct Pose {
  Vec2 position;
  float heading = 0;  ///< in radians, anticlockwise from +x
};

namespace detail {

// A TrackBatch in any memory, as an op's argument. It owns nothing.
struct Tracks {
  TrackRows rows;
  ArrayInfo storage;

  template <class MemorySpace>
  Tracks(const TrackBatch<MemorySpace>& batch) : rows(batch), storage(info_of(batch.center())) {}
};

inline namespace TRACKGEN_ISA {

// Within these, a product of four lengths is finite, and an angle has some digits left.
inline constexpr float greatest_length = 1e8F;
inline constexpr float greatest_angle = 1e6F;

// |x| <= limit. False for a NaN, without a floating-point exception.
KOKKOS_FORCEINLINE_FUNCTION bool within(float x, float limit) {
  std::uint32_t bits[2];
  memcpy(&bits[0], &x, sizeof x);
  memcpy(&bits[1], &limit, sizeof limit);
  return (bits[0] & 0x7FFFFFFFU) <= bits[1];
}

KOKKOS_FORCEINLINE_FUNCTION bool is_usable(Vec2 point) {
  return within(point.x, greatest_length) && within(point.y, greatest_length);
}
KOKKOS_FORCEINLINE_FUNCTION bool is_usable(Pose pose) {
  return is_usable(pose.position) && within(pose.heading, greatest_angle);
}
KOKKOS_FORCEINLINE_FUNCTION bool is_size(float size) { return within(size, greatest_length) && size >= 0; }

// The unit vector along a heading.
KOKKOS_FORCEINLINE_FUNCTION Vec2 facing(float heading) { return direction(wrap_angle(heading)); }
KOKKOS_FORCEINLINE_FUNCTION Vec2 left_of(Vec2 ahead) { return {-ahead.y, ahead.x}; }

// A place on the centerline.
struct Station {
  int segment;
  int next;
  float fraction;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T mix(T at_segment, T at_next) const {
    return at_segment + fraction * (at_next - at_segment);
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// One env's track, for the queries. It is a few pointers into the batch: make it inside your kernel.
/// Segment i runs from point i to the next.
class TrackView {
 public:
  /// Without a track.
  TrackView() = default;

  template <class MemorySpace>
  KOKKOS_FORCEINLINE_FUNCTION TrackView(const TrackBatch<MemorySpace>& batch, int env)
      : TrackView(detail::TrackRows(batch), env) {}

  KOKKOS_FORCEINLINE_FUNCTION TrackView(const detail::TrackRows& rows, int env) {
    if (env < 0 || env >= rows.num_envs || !detail::is_drivable(rows.status[env])) return;
    const int count = rows.count[env];
    const float length = rows.length[env];
    if (count < 3 || count > rows.stride || !detail::within(length, detail::greatest_length) || length <= 0) return;
    *this = of_sound(rows, env);
  }

  /// Whether the env has a track that can be driven. Without one, every query gives a flagged result.
  KOKKOS_FORCEINLINE_FUNCTION bool ok() const { return count_ > 0; }
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }
  KOKKOS_FORCEINLINE_FUNCTION float length() const { return length_; }
  /// Whether the road passes over itself.
  KOKKOS_FORCEINLINE_FUNCTION bool crosses() const { return crosses_; }
  /// Changes when the env gets another track.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t stamp() const { return stamp_; }

  /// At point i, for 0 <= i < count().
  KOKKOS_FORCEINLINE_FUNCTION Vec2 point(int i) const { return center().points[i]; }
  KOKKOS_FORCEINLINE_FUNCTION float curvature(int i) const { return detail::Span<const float>(curvature_, count_)[i]; }
  KOKKOS_FORCEINLINE_FUNCTION float left_width(int i) const { return detail::length(left().points[i] - point(i)); }
  KOKKOS_FORCEINLINE_FUNCTION float right_width(int i) const { return detail::length(right().points[i] - point(i)); }

  // The rest is for the library's own use, and needs ok().
  KOKKOS_FORCEINLINE_FUNCTION static TrackView of_sound(const detail::TrackRows& rows, int env) {
    const std::size_t first = static_cast<std::size_t>(env) * rows.stride;
    TrackView track;
    track.center_ = rows.center + first;
    track.left_ = rows.left + first;
    track.right_ = rows.right + first;
    track.arclength_ = rows.arclength + first;
    track.curvature_ = rows.curvature + first;
    track.count_ = rows.count[env];
    track.length_ = rows.length[env];
    track.crosses_ = rows.status[env] == TrackStatus::crossing;
    memcpy(&track.stamp_, &rows.length[env], sizeof(float));
    track.stamp_ += static_cast<std::uint32_t>(rows.seed[env]) * 0x9E3779B9U + rows.fingerprint[env];
    return track;
  }

  using Polygon = detail::Row<const Vec2>;
  KOKKOS_FORCEINLINE_FUNCTION Polygon center() const { return {center_, count_}; }
  KOKKOS_FORCEINLINE_FUNCTION Polygon left() const { return {left_, count_}; }
  KOKKOS_FORCEINLINE_FUNCTION Polygon right() const { return {right_, count_}; }
  KOKKOS_FORCEINLINE_FUNCTION int next(int i) const { return i + 1 < count_ ? i + 1 : 0; }
  KOKKOS_FORCEINLINE_FUNCTION int previous(int i) const { return (i > 0 ? i : count_) - 1; }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_segment(int i) const { detail::prefetch(arclength_ + i); }

  // The arc lengths at the two ends of a segment.
  KOKKOS_FORCEINLINE_FUNCTION float start_of(int i) const { return detail::Span<const float>(arclength_, count_)[i]; }
  KOKKOS_FORCEINLINE_FUNCTION float end_of(int i) const { return i + 1 < count_ ? start_of(i + 1) : length_; }

  // The same place, in [0, length).
  KOKKOS_FORCEINLINE_FUNCTION float wrap(float arclength) const {
    if (arclength >= 0 && arclength < length_) return arclength;
    const float rest = arclength - detail::floor(arclength / length_) * length_;
    return rest >= 0 && rest < length_ ? rest : 0;
  }

  // For a wrapped arc length. Points are usually evenly spaced, which spares the search.
  KOKKOS_FORCEINLINE_FUNCTION int segment_at(float arclength) const {
    int low = 0;
    int high = count_ - 1;
    int i = detail::min(static_cast<int>(arclength * (static_cast<float>(count_) / length_)), high);
    for (int tries = 0; low < high; ++tries) {
      const bool before = arclength < start_of(i);
      if (!before && arclength < end_of(i)) return i;
      before ? high = i - 1 : low = i + 1;
      i = tries < 2 ? (before ? high : low) : (low + high) / 2;
    }
    return detail::max(high, 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION detail::Station station(float arclength) const {
    const float s = wrap(arclength);
    const int i = segment_at(s);
    return {i, next(i), (s - start_of(i)) / detail::max(end_of(i) - start_of(i), 1e-20F)};
  }

 private:
  const Vec2* center_ = nullptr;
  const Vec2* left_ = nullptr;
  const Vec2* right_ = nullptr;
  const float* arclength_ = nullptr;
  const float* curvature_ = nullptr;
  int count_ = 0;
  float length_ = 0;
  std::uint32_t stamp_ = 0;
  bool crosses_ = false;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
