#pragma once

#include <trackgen/detail/env/contacts.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Relaxation opens a loop's tight corners and narrow gaps, while keeping its length and outline. It is
// a Jacobi iteration with momentum on a coarse polygon, from which a SmoothCurve makes the centerline.
//
// Lengths here are in units of the design radius: the half-width plus its margin. The values come from
// a numerical search for the fewest sweeps that keep the generators' shape statistics.
namespace relaxation {

inline constexpr float spacing = 1.04F;

// The forces aim beyond what is enough, because they fade as they near their aim.
inline constexpr float aimed_radius = 1.76F;
inline constexpr float enough_radius = 1.28F;
inline constexpr float aimed_gap = 2.7F;
inline constexpr float enough_gap = 2.34F;

inline constexpr float stretch_gain = 0.33F;
inline constexpr float bend_gain = 0.35F;
inline constexpr float bend_limit = 0.075F;
inline constexpr float gap_gain = 0.18F;
inline constexpr float gap_saturation = 0.6F;
inline constexpr float momentum = 0.3F;

inline constexpr int band = 2;  // points this few steps apart are left to the bending force
inline constexpr int sweeps_per_search = 8;

// The design radius at a point, the mean of two points', and the length that edge i should keep.
struct EvenScale {
  float widest;
  float edge;

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION float radius(int /*i*/) const {
    return widest;
  }
  template <class P, class Pick>
  KOKKOS_FORCEINLINE_FUNCTION float between(int /*i*/, Pick /*other*/) const {
    return widest;
  }
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION float rest(int /*i*/) const {
    return edge;
  }
};

// The same where the width varies.
struct LocalScale {
  Loop radii;  // as x
  float edge;  // in radii
  float widest;

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION P radius(int i) const {
    return load<P>(radii.x, i);
  }
  template <class P, class Pick>
  KOKKOS_FORCEINLINE_FUNCTION P between(int i, Pick other) const {
    return 0.5F * (radius<P>(i) + other(radii.x));
  }
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION P rest(int i) const {
    return (0.5F * edge) * (radius<P>(i) + radius<P>(i + 1));
  }
};

template <class P>
struct Force {
  BasicVec2<P> move;
  P excess;  // 1 - (value / aim)^2, positive where the aim is not met
};

// Pulls a corner that is too tight towards its neighbours, which lie at a and b from it.
template <class P, class Real>
KOKKOS_FORCEINLINE_FUNCTION Force<P> bend(BasicVec2<P> a, BasicVec2<P> b, Real radius) {
  // The corner's radius is about |a|^2 / |a + b|, which unlike a circle's stays small in a needle.
  const BasicVec2<P> inward = a + b;
  const P allowed = (squared_length(a) + squared_length(b)) * (0.5F / radius);
  const P excess = 1.0F - allowed * allowed / max(squared_length(inward), P(1e-6F * radius * radius));
  return {clamp(bend_gain * excess, 0, bend_limit) * inward, excess};
}

// By which share of itself an edge pulls towards its rest length, without a square root.
template <class P, class Real>
KOKKOS_FORCEINLINE_FUNCTION P tension(BasicVec2<P> edge, Real rest) {
  const P squared = squared_length(edge);
  return stretch_gain * (squared - rest * rest) / (squared + rest * rest);
}

// Pushes the pack at i away from other stretches of the loop.
template <class P, class Scale>
KOKKOS_FORCEINLINE_FUNCTION Force<P> separate(Loop loop, int i, const Contacts<P>& contacts, const Scale& scale) {
  const auto gap = aimed_gap * scale.template radius<P>(i);
  const auto points = loop.at<P>(i);
  BasicVec2<P> push{0.0F, 0.0F};
  P total = 0.0F;
  P deepest = 0.0F;
  contacts.for_each(i, [&](auto other, auto lanes) TRACKGEN_INLINE_LAMBDA {
    const auto away = points - BasicVec2<P>{other(loop.x), other(loop.y)};
    const auto apart = aimed_gap * scale.template between<P>(i, other);
    const P depth = select(lanes, max(apart * apart - squared_length(away), P(0.0F)), P(0.0F));
    push = push + depth * away;
    total = total + depth;
    deepest = max(deepest, depth);
  });
  return {(gap_gain / (gap * gap + gap_saturation * total)) * push, deepest * (1.0F / (gap * gap))};
}

KOKKOS_FORCEINLINE_FUNCTION constexpr float tolerated_excess(float enough, float aim) {
  return 1 - (enough / aim) * (enough / aim);
}

// Overwrites `older`, the loop one sweep before `now`, with the loop one sweep after it. Returns
// whether `now` was good enough.
template <class Team, class Scale>
KOKKOS_FORCEINLINE_FUNCTION bool sweep(const Team& team, Loop now, Loop older,
                                       const Contacts<typename Team::Pack>& contacts, Scale scale) {
  using P = typename Team::Pack;
  constexpr int width = Lanes<P>::count;
  const auto bend_at = [&](int i) TRACKGEN_INLINE_LAMBDA {
    return bend(now.at<P>(i - 1) - now.at<P>(i), now.edge<P>(i), aimed_radius * scale.template radius<P>(i));
  };
  const auto tension_of = [&](int i)
                              TRACKGEN_INLINE_LAMBDA { return tension(now.edge<P>(i), scale.template rest<P>(i)); };
  // A pack works out each corner and each edge once, and hands them on to the next.
  [[maybe_unused]] BasicVec2<P> earlier_bends{};
  [[maybe_unused]] P earlier_tensions{};
  if constexpr (width > 1) {
    const auto first_bends = bend_at(-1).move;
    earlier_bends = lagged<width - 2>(first_bends, first_bends);
    earlier_tensions = tension(now.edge(-1), scale.template rest<float>(-1));
  }
  const float worst = reduce_packs(team, Max{}, now.size, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const auto point = now.at<P>(i);
    const Force<P> next_corner = bend_at(i + 1);
    const P next_tension = tension_of(i);
    BasicVec2<P> last_bend;
    BasicVec2<P> own_bend;
    P last_tension;
    if constexpr (width > 1) {
      last_bend = lagged<2>(earlier_bends, next_corner.move);
      own_bend = lagged<1>(earlier_bends, next_corner.move);
      last_tension = lagged<1>(earlier_tensions, next_tension);
      earlier_bends = next_corner.move;
      earlier_tensions = next_tension;
    } else {
      last_bend = bend_at(i - 1).move;
      own_bend = bend_at(i).move;
      last_tension = tension_of(i - 1);
    }
    // A corner pushes each neighbour out as far as it moves in, so that it opens and does not shrink.
    const auto local = (own_bend - (last_bend + next_corner.move)) +
                       (last_tension * (now.at<P>(i - 1) - point) + next_tension * now.edge<P>(i));
    const Force<P> gap = separate(now, i, contacts, scale);
    older.set(i, point + (local + P(momentum) * (point - older.at<P>(i)) + gap.move));
    return max(next_corner.excess - tolerated_excess(enough_radius, aimed_radius),
               gap.excess - tolerated_excess(enough_gap, aimed_gap));
  });
  close(team, older);
  return worst < 0;
}

}  // namespace relaxation

template <class P>
constexpr std::size_t relax_bytes(int size) {
  return loop_bytes(size) + Contacts<P>::bytes(size) + edge_index_bytes(size);
}

// The result is `loop` or lies in the caller's arena. It is a best effort, for the caller to check.
template <class Team, class Scale>
KOKKOS_FUNCTION Loop relax(const Team& team, Arena& arena, Loop loop, Scale scale, int most_sweeps) {
  using P = typename Team::Pack;
  Loop other = take_loop(arena, loop.size);
  fill_packs(team, other, [&](int i) TRACKGEN_INLINE_LAMBDA { return loop.at<P>(i); });
  Arena rest_of_arena = arena;
  const Contacts<P> contacts(rest_of_arena, loop.size);
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    if (sweep % relaxation::sweeps_per_search == 0) {
      contacts.find(team, rest_of_arena, loop, relaxation::band, relaxation::aimed_gap * scale.widest,
                    [&](int i, auto pick)
                        TRACKGEN_INLINE_LAMBDA { return relaxation::aimed_gap * scale.template between<P>(i, pick); });
    }
    if (relaxation::sweep(team, loop, other, contacts, scale)) break;
    const Loop swept = other;
    other = loop;
    loop = swept;
  }
  return loop;
}

// For one width, and edges that should keep the length `rest`.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION Loop relax(const Team& team, Arena& arena, Loop loop, float design_radius, float rest,
                                       int most_sweeps) {
  return relax(team, arena, loop, relaxation::EvenScale{design_radius, rest}, most_sweeps);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
