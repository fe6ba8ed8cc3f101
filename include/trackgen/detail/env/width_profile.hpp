#pragma once

#include <trackgen/detail/core/random.hpp>
#include <trackgen/detail/env/smooth_curve.hpp>

namespace trackgen::detail {

// How a road's two half-widths vary along the lap. Lengths are multiples of the track's half-width.
struct WidthProfile {
  Vec2 least{1, 1};  // left as x, and right as y
  Vec2 greatest{1, 1};
  float corners = 0;
  float span = 20;

  KOKKOS_FUNCTION bool is_set() const { return least.x != 1 || least.y != 1 || greatest.x != 1 || greatest.y != 1; }

  // The bounds of the wider side, which is the local half-width that relaxation and thickness go by.
  KOKKOS_FUNCTION float narrowest() const { return least.x > least.y ? least.x : least.y; }
  KOKKOS_FUNCTION float widest() const { return greatest.x > greatest.y ? greatest.x : greatest.y; }
};

inline namespace TRACKGEN_ISA {

constexpr std::size_t draw_width_shares_bytes(int size) { return 2 * loop_bytes(size + 3); }

// Near 1 in the corners of an evenly spaced loop, and near 0 between them, in both coordinates.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION void mark_corners(const Team& team, Arena arena, Loop even, Loop out) {
  using P = typename Team::Pack;
  // Halfway is twice the bend of a circle of the same length, whatever the size of the loop.
  const float halfway = 2 * two_pi / static_cast<float>(even.size);
  fill_packs(team, out, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const P bend = squared_length(unit(even.edge<P>(i)) - unit(even.edge<P>(i - 1))) + 1e-12F;
    const P share = bend / (bend + halfway * halfway);
    return BasicVec2<P>{share, share};
  });
  const Loop other = take_loop(arena, even.size);
  TRACKGEN_GPU_UNROLL(1)
  for (int pass = 0; pass < 16; ++pass) blur(team, pass % 2 == 0 ? out : other, 0.3F, pass % 2 == 0 ? other : out);
}

// For each point of an evenly spaced loop and each side, a share from 0 to 1 of the way from the least half-width to
// the greatest. It eases from one random value to the next. The lap is `half_widths` long.
template <class Team>
KOKKOS_FUNCTION void draw_width_shares(const Team& team, Arena arena, WidthProfile profile, std::uint32_t seed,
                                       Loop even, float half_widths, Loop shares) {
  const Loop knots = take_loop(arena, max(static_cast<int>(half_widths / profile.span), 3));
  fill_points(team, knots, [&](int k) TRACKGEN_INLINE_LAMBDA {
    RandomStream stream(seed, 0x2545F491U, k);
    const float left = stream.uniform();
    return Vec2{left, stream.uniform()};
  });
  if (profile.corners > 0) mark_corners(team, arena, even, shares);
  const float knots_per_point = static_cast<float>(knots.size) / static_cast<float>(shares.size);
  fill_points(team, shares, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const float place = static_cast<float>(i) * knots_per_point;
    const int k = static_cast<int>(place);
    const float u = place - static_cast<float>(k);
    const Vec2 drawn = knots.at(k) + (u * u * (3 - 2 * u)) * knots.edge(k);
    return profile.corners > 0 ? drawn + profile.corners * (shares.at(i) - drawn) : drawn;
  });
}

// Turns shares into half-widths, in place. `reversed` is for a loop that will be driven the other way.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION void widths_from_shares(const Team& team, WidthProfile profile, float half_width,
                                                    bool reversed, Loop shares) {
  using P = typename Team::Pack;
  const auto sides = [&](Vec2 v) TRACKGEN_INLINE_LAMBDA { return half_width * (reversed ? Vec2{v.y, v.x} : v); };
  const Vec2 least = sides(profile.least);
  const Vec2 range = sides(profile.greatest) - least;
  fill_packs(team, shares, [&](int i) TRACKGEN_INLINE_LAMBDA {
    const auto share = shares.at<P>(i);
    return BasicVec2<P>{least.x + range.x * share.x, least.y + range.y * share.y};
  });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
