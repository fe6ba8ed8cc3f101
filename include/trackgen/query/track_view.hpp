#pragma once

#include <trackgen/detail/query/track_geometry.hpp>

namespace trackgen {

/// An argument that takes a TrackBatch in any memory. It does not keep the batch alive.
struct BatchRef : detail::BatchInfo {
  template <class MemorySpace>
  BatchRef(const TrackBatch<MemorySpace>& batch) : BatchInfo() {
    rows = detail::TrackRows(batch);
    storage = detail::info_of(batch.center());
  }
};

inline namespace TRACKGEN_ISA {

/// One env's track, for the queries. It is a few pointers into the batch: make it inside your kernel.
/// Segment i runs from point i to the next.
class TrackView : public detail::TrackGeometry {
 public:
  using TrackGeometry::TrackGeometry;

  /// Without a track.
  TrackView() = default;

  template <class MemorySpace>
  KOKKOS_FORCEINLINE_FUNCTION TrackView(const TrackBatch<MemorySpace>& batch, int env)
      : TrackGeometry(detail::Access::inner(batch), env) {}

  /// Whether the env has a track that can be driven. Without one, every query gives a flagged result.
  KOKKOS_FORCEINLINE_FUNCTION bool ok() const { return count_ > 0; }
  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }
  KOKKOS_FORCEINLINE_FUNCTION float length() const { return length_; }
  /// Whether the road passes over itself.
  KOKKOS_FORCEINLINE_FUNCTION bool crosses() const { return crosses_; }
  /// False for a flat track.
  KOKKOS_FORCEINLINE_FUNCTION bool has_heights() const { return has_heights_; }
  /// Changes when the env gets another track.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t stamp() const { return stamp_; }
  KOKKOS_FORCEINLINE_FUNCTION int num_channels() const { return num_channels_; }

  /// At point i, for 0 <= i < count().
  KOKKOS_FORCEINLINE_FUNCTION Vec2 point(int i) const { return center().points[i]; }
  KOKKOS_FORCEINLINE_FUNCTION float curvature(int i) const { return Span<const float>(curvature_, count_)[i]; }
  KOKKOS_FORCEINLINE_FUNCTION float elevation(int i) const {
    return has_heights_ ? Span<const float>(elevation_, count_)[i] : 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION float banking(int i) const {
    return has_heights_ ? Span<const float>(banking_, count_)[i] : 0;
  }
  /// For 0 <= index < num_channels().
  KOKKOS_FORCEINLINE_FUNCTION float channel(int index, int i) const { return channel_row(index)[i]; }
  KOKKOS_FORCEINLINE_FUNCTION float left_width(int i) const { return detail::length(left().points[i] - point(i)); }
  KOKKOS_FORCEINLINE_FUNCTION float right_width(int i) const { return detail::length(right().points[i] - point(i)); }
  KOKKOS_FORCEINLINE_FUNCTION float left_elevation(int i) const {
    return elevation(i) + left_width(i) * detail::tangent_of(banking(i));
  }
  KOKKOS_FORCEINLINE_FUNCTION float right_elevation(int i) const {
    return elevation(i) - right_width(i) * detail::tangent_of(banking(i));
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
