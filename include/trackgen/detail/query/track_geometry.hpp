#pragma once

#include <trackgen/detail/env/row.hpp>
#include <trackgen/detail/track/track_rows.hpp>
#include <trackgen/query/pose.hpp>

namespace trackgen::detail {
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
template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> facing(P heading) {
  return direction(wrap_angle(heading));
}
template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> left_of(BasicVec2<P> ahead) {
  return {-ahead.y, ahead.x};
}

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

// Never 0, so that a record full of zeros is from no track.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t stamp_of(float length, std::int32_t seed, std::uint32_t fingerprint) {
  std::uint32_t bits = 0;
  memcpy(&bits, &length, sizeof bits);
  return (bits + static_cast<std::uint32_t>(seed) * 0x9E3779B9U + fingerprint) | 0x80000000U;
}

// For an env whose track has been found drivable already.
struct KnownSound {};

// The part of a TrackView that only the queries use. Apart from the constructors, it needs a track.
class TrackGeometry {
 public:
  TrackGeometry() = default;

  template <template <class> class Array>
  KOKKOS_FORCEINLINE_FUNCTION TrackGeometry(const TrackColumns<Array>& tracks, int env) {
    if (env < 0 || env >= tracks.num_envs || tracks.count[env] > tracks.stride) return;
    if (can_drive(tracks.status[env], tracks.count[env], tracks.length[env])) *this = {tracks, env, KnownSound{}};
  }

  template <template <class> class Array>
  KOKKOS_FORCEINLINE_FUNCTION TrackGeometry(const TrackColumns<Array>& tracks, int env, KnownSound /*tag*/)
      : center_(&tracks.center[tracks.first_point(env)]),
        left_(&tracks.left[tracks.first_point(env)]),
        right_(&tracks.right[tracks.first_point(env)]),
        arclength_(&tracks.arclength[tracks.first_point(env)]),
        curvature_(&tracks.curvature[tracks.first_point(env)]),
        elevation_(&tracks.elevation[tracks.first_point(env)]),
        banking_(&tracks.banking[tracks.first_point(env)]),
        channels_(tracks.num_channels > 0 ? &tracks.channels[tracks.first_point(env)] : nullptr),
        channel_pitch_(tracks.points()),
        count_(tracks.count[env]),
        length_(tracks.length[env]),
        longest_run_(tracks.longest_run[env]),
        least_half_width_(tracks.least_half_width[env]),
        num_channels_(tracks.num_channels),
        held_channels_(tracks.held_channels),
        has_heights_(tracks.has_heights(env)),
        crosses_(tracks.status[env] == TrackStatus::crossing || (has_heights_ && tracks.bridges[env] > 0)),
        twisted_((tracks.fingerprint[env] & twisted_bit) != 0) {
    stamp_ = stamp_of(length_, tracks.seed[env], tracks.fingerprint[env]);
  }

  // Of one TrackRef, without its channels. Unlike a batch, this does not need Kokkos to be started.
  template <class Record, class = decltype(Record::frame)>
  explicit TrackGeometry(const Record& track)
      : center_(track.center),
        left_(track.left),
        right_(track.right),
        arclength_(track.arclength),
        curvature_(track.curvature),
        elevation_(track.elevation),
        banking_(track.banking),
        count_(can_drive(track.status, track.count, track.length) ? track.count : 0),
        length_(track.length),
        has_heights_(track.has_heights()),
        crosses_(track.status == TrackStatus::crossing || (has_heights_ && track.bridges > 0)) {}

  using Polygon = Row<const Vec2>;
  KOKKOS_FORCEINLINE_FUNCTION Polygon center() const { return {center_, count_}; }
  KOKKOS_FORCEINLINE_FUNCTION Polygon left() const { return {left_, count_}; }
  KOKKOS_FORCEINLINE_FUNCTION Polygon right() const { return {right_, count_}; }
  KOKKOS_FORCEINLINE_FUNCTION int next(int i) const { return i + 1 < count_ ? i + 1 : 0; }
  KOKKOS_FORCEINLINE_FUNCTION int previous(int i) const { return (i > 0 ? i : count_) - 1; }

  // Whether some piece of the road is not convex, as only an imported one can be. A walk from piece to piece may then
  // miss a wall.
  KOKKOS_FORCEINLINE_FUNCTION bool is_twisted() const { return twisted_; }

  // Those near point i.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_borders(int i) const {
    for (std::size_t line = 0; line < 2; ++line) {
      prefetch(left_ + max(i - 4, 0), 64 * line);
      prefetch(right_ + max(i - 4, 0), 64 * line);
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_segment(int i) const { prefetch(arclength_ + i); }

  // Each is 0 if it is not known.
  KOKKOS_FORCEINLINE_FUNCTION float longest_run() const { return longest_run_; }
  KOKKOS_FORCEINLINE_FUNCTION float least_half_width() const { return least_half_width_; }

  // The arc lengths at the two ends of a segment.
  KOKKOS_FORCEINLINE_FUNCTION float start_of(int i) const { return Span<const float>(arclength_, count_)[i]; }
  KOKKOS_FORCEINLINE_FUNCTION float end_of(int i) const { return i + 1 < count_ ? start_of(i + 1) : length_; }

  // The same place, in [0, length).
  KOKKOS_FORCEINLINE_FUNCTION float wrap(float arclength) const {
    if (arclength >= 0 && arclength < length_) return arclength;
    const float rest = arclength - floor(arclength / length_) * length_;
    return rest >= 0 && rest < length_ ? rest : 0;
  }

  // From one wrapped arc length to another, the shorter way round.
  KOKKOS_FORCEINLINE_FUNCTION float way_between(float from, float to) const {
    const float change = to - from;
    return change < -length_ / 2 ? change + length_ : change > length_ / 2 ? change - length_ : change;
  }

  // For a wrapped arc length. Points are usually evenly spaced, which spares the search.
  KOKKOS_FORCEINLINE_FUNCTION int segment_at(float arclength) const {
    int low = 0;
    int high = count_ - 1;
    int i = min(static_cast<int>(arclength * (static_cast<float>(count_) / length_)), high);
    for (int tries = 0; low < high; ++tries) {
      const bool before = arclength < start_of(i);
      if (!before && arclength < end_of(i)) return i;
      before ? high = i - 1 : low = i + 1;
      i = tries < 2 ? (before ? high : low) : (low + high) / 2;
    }
    return max(high, 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION Station station(float arclength) const {
    const float s = wrap(arclength);
    const int i = segment_at(s);
    return {i, next(i), (s - start_of(i)) / max(end_of(i) - start_of(i), 1e-20F)};
  }

  KOKKOS_FORCEINLINE_FUNCTION Span<const float> channel_row(int index) const {
    return {channels_ + index * channel_pitch_, count_};
  }
  KOKKOS_FORCEINLINE_FUNCTION bool holds_channel(int index) const { return (held_channels_ >> index & 1) != 0; }

 protected:
  const Vec2* center_ = nullptr;
  const Vec2* left_ = nullptr;
  const Vec2* right_ = nullptr;
  const float* arclength_ = nullptr;
  const float* curvature_ = nullptr;
  const float* elevation_ = nullptr;
  const float* banking_ = nullptr;
  const float* channels_ = nullptr;
  std::size_t channel_pitch_ = 0;
  int count_ = 0;
  float length_ = 0;
  float longest_run_ = 0;
  float least_half_width_ = 0;
  std::uint32_t stamp_ = 0;
  std::uint16_t num_channels_ = 0;
  std::uint16_t held_channels_ = 0;
  bool has_heights_ = false;
  bool crosses_ = false;
  bool twisted_ = true;

 private:
  KOKKOS_FORCEINLINE_FUNCTION static bool can_drive(TrackStatus status, int count, float length) {
    return is_drivable(status) && count >= 3 && within(length, greatest_length) && length > 0;
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
