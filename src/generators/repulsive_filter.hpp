#pragma once

#include "generators/repulsive_energy.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {
namespace repulsion {

// The circulant matrix that smooths a gradient, so that long stretches move as readily as single points.
// Its spectrum is 1 / ((2 - 2 cos(2 pi k / size))^order + damping), and 0 for k = 0, which removes the mean.
class SobolevFilter {
 public:
  static constexpr float damping = 1e-3F;

  static constexpr std::size_t bytes(int most_points) {
    return Arena::bytes(2 * most_points) + Arena::bytes(most_points);
  }

  KOKKOS_FORCEINLINE_FUNCTION SobolevFilter(Arena& arena, int most_points)
      : taps_(arena.take<float>(2 * most_points)) {}

  // For loops of `size` points, in whole packs.
  template <class Team>
  KOKKOS_FUNCTION void prepare(const Team& team, Arena arena, int size, float order) const {
    using P = typename Team::Pack;
    const float step = two_pi / static_cast<float>(size);
    const Span<float> spectrum = arena.take<float>(size / 2);  // from k = 1
    for_each_pack(team, size / 2, [&](int k) TRACKGEN_INLINE_LAMBDA {
      const P chord = 2.0F * direction(lane_index<P>(k + 1) * (0.5F * step)).y;
      store(spectrum, k, 1.0F / (power(chord * chord, order) + damping));
    });
    for_each_pack(team, size, [&](int i) TRACKGEN_INLINE_LAMBDA {
      P sum = 0.0F;
      TRACKGEN_GPU_UNROLL(1)
      for (int k = 1; k <= size / 2; ++k) {
        const float modes = 2 * k < size ? 2 : 1;
        sum = sum + (modes * spectrum[k - 1]) * direction((lane_index<P>(i) * static_cast<float>(k)) * step).x;
      }
      for (int lap = 0; lap < 2; ++lap) store(taps_, i + lap * size, sum / static_cast<float>(size));
    });
  }

  // Not KokkosBatched's Gemm: that keeps its sums in memory, and takes five times as long with AVX-512.
  template <class Team>
  KOKKOS_FUNCTION void apply(const Team& team, Gradients in, Gradients out) const {
    using P = typename Team::Pack;
    const int n = in.of_energy.size;
    for_each_pack(team, n, [&](int i) TRACKGEN_INLINE_LAMBDA {
      BasicVec2<P> of_energy{0.0F, 0.0F};
      BasicVec2<P> of_length{0.0F, 0.0F};
      TRACKGEN_GPU_UNROLL(2)
      for (int j = 0; j < n; ++j) {
        const P tap = load<P>(taps_, i + n - j);
        of_energy = of_energy + tap * broadcast<P>(in.of_energy.at(j));
        of_length = of_length + tap * broadcast<P>(in.of_length.at(j));
      }
      out.of_energy.set(i, of_energy);
      out.of_length.set(i, of_length);
    });
  }

 private:
  Span<float> taps_;  // the first column, twice in a row
};

}  // namespace repulsion
}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
