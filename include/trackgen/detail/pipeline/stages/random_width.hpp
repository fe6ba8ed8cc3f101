#pragma once

#include <trackgen/detail/env/eased_knots.hpp>
#include <trackgen/pipeline/draft.hpp>

namespace trackgen::detail {

// Each side eases from one random width to the next, and may widen in the corners.
class RandomWidth {
 public:
  static constexpr const char* name = "random";
  static constexpr StageKind kind = StageKind::width;

  struct Params {
    float corners = 0;
    float span = 20;

    void describe(const Parameters& p) {
      p.number("corners", corners, {0, 1}, "how much of that follows the corners, which widen, and not chance");
      p.number("span", span, {4, 1e4}, "distance from one random width to the next, in half-widths");
    }
  };

  RandomWidth() = default;
  RandomWidth(const StageSetup& setup, const Params& params)
      : params_(params), max_points_(setup.max_outline_points()) {}

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }
  std::size_t arena_bytes() const { return EasedKnots::bytes(max_points_) + 2 * loop_bytes(max_points_); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, Draft& draft) const {
    const Loop even = draft.outline(team);
    const EasedKnots knots(team, arena, draft.seed(), 0x2545F491U, draft.length() / draft.half_width() / params_.span,
                           even.size);
    const Loop corners = take_loop(arena, even.size);
    if (params_.corners > 0) mark_corners(team, arena, even, corners);
    draft.set_width(team, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const Vec2 drawn = knots.at(i);
      return params_.corners > 0 ? drawn + params_.corners * (corners.at(i) - drawn) : drawn;
    });
    // Any sample of a random width will do.
    Access::inner(draft).width.is_limit = false;
  }

 private:
  // Near 1 in the corners of an evenly spaced loop, and near 0 between them, in both coordinates.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void mark_corners(const Team& team, Arena arena, Loop even, Loop out) {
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

  Params params_;
  int max_points_ = 0;
};

}  // namespace trackgen::detail
