#pragma once

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/env/loop.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Two values from 0 to 1 at each of a lap's evenly spaced points. Each eases from one random knot to the next.
class EasedKnots {
 public:
  static constexpr std::size_t bytes(int most_spans) { return loop_bytes(most_spans + 3); }

  // The lap is `spans` times the distance between knots.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION EasedKnots(const Team& team, Arena& arena, std::uint32_t seed, std::uint32_t salt,
                                         float spans, int points)
      : knots_(take_loop(arena, max(static_cast<int>(spans), 3))),
        knots_per_point_(static_cast<float>(knots_.size) / static_cast<float>(points)) {
    fill_points(team, knots_, [&](int k) TRACKGEN_INLINE_LAMBDA {
      RandomStream stream(seed, salt, k);
      const float first = stream.uniform();
      return Vec2{first, stream.uniform()};
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec2 at(int point) const {
    const float place = static_cast<float>(point) * knots_per_point_;
    const int k = static_cast<int>(place);
    const float u = place - static_cast<float>(k);
    return knots_.at(k) + (u * u * (3 - 2 * u)) * knots_.edge(k);
  }

 private:
  Loop knots_;
  float knots_per_point_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
