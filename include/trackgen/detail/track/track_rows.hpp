#pragma once

#include <trackgen/core/span.hpp>
#include <trackgen/detail/core/random.hpp>
#include <trackgen/track/track_batch.hpp>

#include <cstring>

namespace trackgen::detail {

template <class T>
using Pointer = T*;

// A batch as bare pointers, which keeps a kernel small and free of the memory space.
struct TrackRows : TrackColumns<Pointer> {
  TrackRows() = default;

  template <class MemorySpace>
  explicit TrackRows(const TrackBatch<MemorySpace>& batch) {
    const auto& views = Access::inner(batch);
    num_envs = views.num_envs;
    stride = views.stride;
    for_each_column([](auto /*column*/, auto*& pointer, const auto& view) { pointer = view.data(); }, *this, views);
    channels = views.channels.data();
    num_channels = views.num_channels;
    held_channels = views.held_channels;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Span<T> row(T* column, int env) const {
    return {column + first_point(env), stride};
  }

  KOKKOS_FORCEINLINE_FUNCTION float* channel(int index) const { return channels + index * points(); }

  // Call this once an env's points and count are written. Two tracks may share a seed and a length, and differ
  // in width or direction. A road is twisted if the piece between some two of its points is not convex.
  KOKKOS_FORCEINLINE_FUNCTION void take_fingerprint(int env, bool with_heights, bool twisted = false) const {
    std::uint32_t hash = 0;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < 8 && count[env] > 0; ++k) {
      std::uint32_t bits[2];
      const int i = count[env] * k / 8;
      memcpy(bits, &row(k % 2 == 0 ? left : right, env)[i], sizeof bits);
      hash = hash32(hash32(hash ^ bits[0]) ^ bits[1]);
      if (!with_heights) continue;
      memcpy(&bits[0], &row(elevation, env)[i], sizeof(float));
      memcpy(&bits[1], &row(banking, env)[i], sizeof(float));
      hash = hash32(hash32(hash ^ bits[0]) ^ bits[1]);
    }
    fingerprint[env] = (hash << 1U & ~heights_bit) | (with_heights ? heights_bit : 0U) | (twisted ? twisted_bit : 0U);
  }
};

struct BatchInfo {
  TrackRows rows;
  ArrayInfo storage;
};

}  // namespace trackgen::detail
