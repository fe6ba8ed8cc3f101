#pragma once

#include <trackgen/core/random.hpp>
#include <trackgen/core/span.hpp>
#include <trackgen/track/track_batch.hpp>

#include <cstring>

namespace trackgen::detail {

// Whether the queries accept a track.
KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_drivable(TrackStatus status) {
  return status == TrackStatus::valid || status == TrackStatus::crossing;
}

// A batch as bare pointers, which keeps a kernel that writes it small and free of the memory space.
struct TrackRows {
  TrackRows() = default;

  template <class MemorySpace>
  KOKKOS_FORCEINLINE_FUNCTION explicit TrackRows(const TrackBatch<MemorySpace>& batch)
      : num_envs(batch.num_envs()),
        stride(batch.stride()),
        center(batch.center().data()),
        left(batch.left().data()),
        right(batch.right().data()),
        tangent(batch.tangent().data()),
        curvature(batch.curvature().data()),
        arclength(batch.arclength().data()),
        count(batch.count().data()),
        length(batch.length().data()),
        seed(batch.seed().data()),
        attempts(batch.attempts().data()),
        status(batch.status().data()),
        fingerprint(batch.fingerprint().data()) {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Span<T> row(T* channel, int env) const {
    return {channel + static_cast<std::size_t>(env) * stride, stride};
  }

  // Call this once an env's points and count are written. Two tracks may share a seed and a length, and differ
  // in width or direction.
  KOKKOS_FORCEINLINE_FUNCTION void take_fingerprint(int env) const {
    std::uint32_t hash = 0;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < 8 && count[env] > 0; ++k) {
      std::uint32_t bits[2];
      memcpy(bits, &row(k % 2 == 0 ? left : right, env)[count[env] * k / 8], sizeof bits);
      hash = hash32(hash32(hash ^ bits[0]) ^ bits[1]);
    }
    fingerprint[env] = hash;
  }

  int num_envs = 0;
  int stride = 0;
  Vec2* center = nullptr;
  Vec2* left = nullptr;
  Vec2* right = nullptr;
  Vec2* tangent = nullptr;
  float* curvature = nullptr;
  float* arclength = nullptr;
  std::int32_t* count = nullptr;
  float* length = nullptr;
  std::int32_t* seed = nullptr;
  std::int32_t* attempts = nullptr;
  TrackStatus* status = nullptr;
  std::uint32_t* fingerprint = nullptr;
};

}  // namespace trackgen::detail
