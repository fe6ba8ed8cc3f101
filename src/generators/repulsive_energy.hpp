#pragma once

// The gradient of the energy that keeps a loop away from itself and from the obstacles. With unit tangents T from
// central differences, and weights w that are the mean of a point's two edges, the loop's own part is the sum of
//
//   w[i] w[j] |(x[j] - x[i]) x T[i]|^alpha / (|x[j] - x[i]|^2 + softening)^(beta / 2)
//
// over all ordered pairs. Neighbours count too: without them, a loop this coarse grows kinks.

#include "generators/repulsive_obstacles.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {
namespace repulsion {

inline constexpr float softening = 1e-5F;

// The obstacles' energy is this times the integral of their potential along the loop.
inline constexpr float obstacle_weight = 26;

// Only a loop that touches something comes near this. It keeps later squares finite.
inline constexpr float steepest = 1e10F;

struct Exponents {
  int alpha;
  int beta;
};

// Known to the compiler, which unrolls their powers.
struct UsualExponents {
  static constexpr int alpha = 3;
  static constexpr int beta = 6;
};

// The loop twice in a row, so that the points any number of steps ahead of a pack are plain loads.
struct TwoLaps {
  Loop points;
  Loop tangents;
  Span<float> weights;
};

// The derivatives of the loop's own energy by one point's position, weight and tangent's angle, each with
// the other two held fixed.
template <class P>
struct Partials {
  BasicVec2<P> by_position;
  P by_weight;
  P by_angle;
};

template <class P>
KOKKOS_FORCEINLINE_FUNCTION BasicVec2<P> turned_left(BasicVec2<P> v) {
  return {-v.y, v.x};
}

// Each point gathers both orders of its pairs, from the nearest ahead on: no sum depends on the lanes.
template <class P, class Powers>
KOKKOS_FORCEINLINE_FUNCTION Partials<P> partials(const TwoLaps& laps, int size, int i, Powers powers) {
  const auto point = laps.points.at<P>(i);
  const auto tangent = laps.tangents.at<P>(i);
  P energy = 0.0F;
  P own_slopes = 0.0F;
  BasicVec2<P> by_distance{0.0F, 0.0F};
  BasicVec2<P> levers{0.0F, 0.0F};
  BasicVec2<P> other_slopes{0.0F, 0.0F};
  TRACKGEN_GPU_UNROLL(2)
  for (int j = i + 1; j < i + size; ++j) {
    const auto apart = laps.points.at<P>(j) - point;
    const auto other_tangent = laps.tangents.at<P>(j);
    const P nearness = 1.0F / (squared_length(apart) + softening);
    const P strength = load<P>(laps.weights, j) * half_power(nearness, powers.beta);
    const P own_offset = cross(apart, tangent);
    const P other_offset = cross(apart, other_tangent);
    const P own_slope = strength * (own_offset * whole_power(abs(own_offset), powers.alpha - 2));
    const P other_slope = strength * (other_offset * whole_power(abs(other_offset), powers.alpha - 2));
    const P pair = own_slope * own_offset + other_slope * other_offset;
    energy = energy + pair;
    own_slopes = own_slopes + own_slope;
    by_distance = by_distance + (pair * nearness) * apart;
    levers = levers + own_slope * apart;
    other_slopes = other_slopes + other_slope * other_tangent;
  }
  const P alpha = load<P>(laps.weights, i) * static_cast<float>(powers.alpha);
  const P beta = load<P>(laps.weights, i) * static_cast<float>(powers.beta);
  return {beta * by_distance + alpha * turned_left(own_slopes * tangent + other_slopes), energy,
          alpha * dot(levers, tangent)};
}

constexpr std::size_t gradients_bytes(int size) {
  return 2 * loop_bytes(2 * size) + Arena::bytes(2 * size) + 2 * loop_bytes(size);
}

struct Gradients {
  Loop of_energy;
  Loop of_length;
};

// For a loop of whole packs, whose edges are `mean_edge` long on average. The results are not closed.
template <class Team>
KOKKOS_FUNCTION void find_gradients(const Team& team, Arena arena, Loop loop, float mean_edge, Exponents exponents,
                                    const Obstacles& obstacles, Gradients out) {
  using P = typename Team::Pack;
  const int n = loop.size;
  const TwoLaps laps{take_loop(arena, 2 * n), take_loop(arena, 2 * n), arena.take<float>(2 * n)};
  const Loop headings = take_loop(arena, n);
  const Loop by_weight_and_chord = take_loop(arena, n);
  const auto inverse = [](P distance) TRACKGEN_INLINE_LAMBDA { return 1.0F / max(distance, P(1e-6F)); };
  const auto chord = [&](int i) TRACKGEN_INLINE_LAMBDA { return loop.at<P>(i + 1) - loop.at<P>(i - 1); };

  fill_packs(team, headings, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const P edge = length(loop.edge<P>(i));
    const P weight = 0.5F * (length(loop.edge<P>(i - 1)) + edge);
    const auto tangent = inverse(length(chord(i))) * chord(i);
    for (int lap = 0; lap < 2; ++lap) {
      laps.points.set(i + lap * n, loop.at<P>(i));
      laps.tangents.set(i + lap * n, tangent);
      store(laps.weights, i + lap * n, weight);
    }
    return inverse(edge) * loop.edge<P>(i);
  });

  const auto sum_pairs = [&](auto powers) {
    fill_packs(team, by_weight_and_chord, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const Partials<P> own = partials<P>(laps, n, i, powers);
      out.of_energy.set(i, own.by_position + P(obstacle_weight * mean_edge) *
                                                 obstacles.gradient(loop.at<P>(i), powers.beta - powers.alpha));
      return BasicVec2<P>{own.by_weight, own.by_angle * inverse(length(chord(i)))};
    });
  };
  if (exponents.alpha == UsualExponents::alpha && exponents.beta == UsualExponents::beta) {
    sum_pairs(UsualExponents{});
  } else {
    sum_pairs(exponents);
  }

  // A point also turns its neighbours' tangents, and stretches the two edges that make up three weights.
  for_each_pack(team, n, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const auto before = by_weight_and_chord.at<P>(i - 1);
    const auto after = by_weight_and_chord.at<P>(i + 1);
    const P own = by_weight_and_chord.at<P>(i).x;
    const auto turning = turned_left(before.y * laps.tangents.at<P>(i + n - 1) - after.y * laps.tangents.at<P>(i + 1));
    const auto stretching = (before.x + own) * headings.at<P>(i - 1) - (own + after.x) * headings.at<P>(i);
    const auto sum = out.of_energy.at<P>(i) + turning + P(0.5F) * stretching;
    out.of_energy.set(i, BasicVec2<P>{clamp(sum.x, -steepest, steepest), clamp(sum.y, -steepest, steepest)});
    out.of_length.set(i, headings.at<P>(i - 1) - headings.at<P>(i));
  });
}

}  // namespace repulsion
}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
