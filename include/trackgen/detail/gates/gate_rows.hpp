#pragma once

#include <trackgen/detail/gates/geometry.hpp>
#include <trackgen/detail/track/track_rows.hpp>

namespace trackgen::detail {

// A batch as bare pointers, as TrackRows is.
struct GateRows : GateColumns<Pointer> {
  GateRows() = default;

  template <class MemorySpace>
  explicit GateRows(const GateBatch<MemorySpace>& batch) {
    const auto& views = Access::inner(batch);
    num_envs = views.num_envs;
    max_gates = views.max_gates;
    path_stride = views.path_stride;
    for_each_column([](auto /*column*/, auto*& pointer, const auto& view) { pointer = view.data(); }, *this, views);
  }

  KOKKOS_FORCEINLINE_FUNCTION Gate gate(int env, int i) const {
    const std::size_t k = first_row(Group::gates, env) + i;
    return {position[k], orientation[k], size[k], frame[k].x, frame[k].y};
  }

  // Call this once an env's gates, its path and their counts are written. Returns the path's length.
  KOKKOS_FORCEINLINE_FUNCTION float derive(int env) const {
    std::uint32_t hash = 0;
    float square = 0;
    TRACKGEN_GPU_UNROLL(1)
    for (int i = 0; i < count[env]; ++i) {
      const Gate own = gate(env, i);
      std::uint32_t bits[3];
      memcpy(bits, &own.position, sizeof bits);
      hash = hash32(hash + bits[0] + 3 * bits[1] + 5 * bits[2]);
      square = max(square, dot(outer_half(own), outer_half(own)));
    }
    fingerprint[env] = hash;
    reach[env] = sqrt(square);
    const int points = path_count[env];
    const Vec3* const at = path + first_row(Group::path, env);
    float* const way = arclength + first_row(Group::path, env);
    double sum = 0;
    TRACKGEN_GPU_UNROLL(1)
    for (int i = 0; i < points; ++i) {
      way[i] = static_cast<float>(sum);
      sum += detail::length(at[i + 1 < points ? i + 1 : 0] - at[i]);
    }
    return static_cast<float>(sum);
  }
};

struct GateBatchInfo {
  GateRows rows;
  ArrayInfo storage;
};

}  // namespace trackgen::detail
