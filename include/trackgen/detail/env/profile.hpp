#pragma once

// A value at each point or step of a loop, and how it is brought within limits without a retry.

#include <trackgen/detail/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Lowers each row as little as it can, so that from element i to the next it changes by at most gaps[i], all round the
// loop. `gaps` has a halo. Each way through each row is a chain of dependent steps, so they all go at once.
template <int Rows>
KOKKOS_FORCEINLINE_FUNCTION void lower_envelopes(const Span<float> (&rows)[Rows], Span<float> gaps, int size) {
  float ahead[Rows];
  float behind[Rows];
  for (int r = 0; r < Rows; ++r) ahead[r] = behind[r] = 1e30F;
  const auto step = [&](int i) TRACKGEN_INLINE_LAMBDA {
    const int j = size - 1 - i;
    const float gap_ahead = gaps[i];
    const float gap_behind = gaps[j - 1];
    bool lowers = false;
    for (int r = 0; r < Rows; ++r) {
      lowers = lowers || ahead[r] < rows[r][i] || behind[r] < rows[r][j];
      ahead[r] = (rows[r][i] = min(ahead[r], rows[r][i])) + gap_ahead;
      behind[r] = (rows[r][j] = min(behind[r], rows[r][j])) + gap_behind;
    }
    return lowers;
  };
  TRACKGEN_GPU_UNROLL(1)
  for (int i = 0; i < size; ++i) step(i);
  TRACKGEN_GPU_UNROLL(1)
  for (int i = 0; i < size && step(i);) ++i;
}

// Scales down the climbs or the descents, whichever sum is greater, until they cancel.
template <class Team>
KOKKOS_FUNCTION void balance(const Team& team, FixedPoint fixed, Span<float> rises, int size) {
  using P = typename Team::Pack;
  const auto sum = [&](auto term) TRACKGEN_INLINE_LAMBDA {
    return team.reduce(Sum{}, size, [&](int i) TRACKGEN_INLINE_LAMBDA { return fixed.encode(term(rises[i])); });
  };
  const std::int64_t both = sum([](float rise) { return abs(rise); });
  const std::int64_t net = sum([](float rise) { return rise; });
  if (net == 0) return;
  const auto share =
      static_cast<float>(static_cast<double>(both - max(net, -net)) / static_cast<double>(both + max(net, -net)));
  for_each_pack(team, size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const P rise = load<P>(rises, i);
    store(rises, i, select(net > 0 ? rise > 0.0F : rise < 0.0F, share * rise, rise));
  });
}

// emit(i, the sum of the rises before point i, less `drift` for each).
template <class Team, class Emit>
KOKKOS_FORCEINLINE_FUNCTION void sum_rises(const Team& team, FixedPoint fixed, Span<float> rises, int size,
                                           std::int64_t drift, Emit emit) {
  team.scan(
      size, [&](int i) TRACKGEN_INLINE_LAMBDA { return fixed.encode(rises[i]) - drift; },
      [&](int i, std::int64_t sum) TRACKGEN_INLINE_LAMBDA { emit(i + 1 < size ? i + 1 : 0, sum); });
}

// Heights from balanced rises, of which the lowest is 0. What rounding leaves of a gap is spread over the lap, and each
// height is rounded only once, so that its differences keep their limits at any spacing.
template <class Team>
KOKKOS_FUNCTION void integrate_rises(const Team& team, FixedPoint fixed, Span<float> rises, int size,
                                     Span<float> heights) {
  using P = typename Team::Pack;
  const std::int64_t drift =
      team.reduce(Sum{}, size, [&](int i) TRACKGEN_INLINE_LAMBDA { return fixed.encode(rises[i]); }) / size;
  sum_rises(team, fixed, rises, size, drift,
            [&](int i, std::int64_t sum) TRACKGEN_INLINE_LAMBDA { heights[i] = fixed.decode(sum); });
  const float lowest = reduce_packs(team, Min{}, size, [&](int i) { return load_before<P>(heights, i, size); });
  const std::int64_t datum = fixed.encode(lowest);
  sum_rises(team, fixed, rises, size, drift, [&](int i, std::int64_t sum) TRACKGEN_INLINE_LAMBDA {
    heights[i] = heights[i] == lowest ? 0 : fixed.decode(sum - datum);
  });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
