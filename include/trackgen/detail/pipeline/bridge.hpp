#pragma once

// Where a draft's road passes over itself, and how much room there is between its two levels.

#include <trackgen/detail/pipeline/draft_state.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

class Bridge {
 public:
  // The pass that is higher already becomes the upper one.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Bridge(const Team& team, const DraftState& state, Span<float> heights)
      : road_(state.road) {
    const float difference = heights[road_.passes[1]] - heights[road_.passes[0]];
    const bool is_later = difference != 0 ? difference > 0 : (hash32(state.attempt.seed + 0x510E527FU) & 1) != 0;
    const int upper = is_later ? road_.passes[1] : road_.passes[0];
    const int lower = is_later ? road_.passes[0] : road_.passes[1];
    const float width = 2 * state.plan.half_width * state.plan.width.widest();
    const float step = road_.arc.even_step(road_.center.size);
    upper_ = overlap(upper, lower, width * width + step * step);
    lower_ = overlap(lower, upper, width * width + step * step);
    team.barrier();
  }

  // From the highest corner of the cells below to the lowest of those above.
  template <class Team>
  KOKKOS_FUNCTION float headroom(const Team& team, Span<float> heights) const {
    const auto extreme = [&](auto op, Points points) TRACKGEN_INLINE_LAMBDA {
      return team.reduce(op, points.count, [&](int k) TRACKGEN_INLINE_LAMBDA {
        const int i = wrapped(points.first + k);
        const float tilt = tangent_of(road_.heights.y[i]);
        return decltype(op)::join(heights[i] + tilt * length(road_.borders.left.at(i) - road_.center.at(i)),
                                  heights[i] - tilt * length(road_.borders.right.at(i) - road_.center.at(i)));
      });
    };
    return extreme(Min{}, upper_) - extreme(Max{}, lower_);
  }

  // How far an arc length is from the nearer of the two passes: positive on the way up, and negative on the way down.
  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION P from_passes(P arclength) const {
    const float lap = road_.arc.perimeter;
    const auto past_lower = [&](auto s) TRACKGEN_INLINE_LAMBDA {
      const auto way = s - middle_of(lower_);
      return select(way < 0.0F, way + lap, way);
    };
    const P past = past_lower(arclength);
    const float top = past_lower(middle_of(upper_));
    return select(past < top, min(past, top - past), max(top - past, past - lap));
  }

 private:
  struct Points {
    int first;
    int count;
  };

  KOKKOS_FORCEINLINE_FUNCTION int wrapped(int i) const {
    return i < 0 ? i + road_.center.size : i < road_.center.size ? i : i - road_.center.size;
  }

  KOKKOS_FORCEINLINE_FUNCTION float middle_of(Points points) const {
    return road_.arc.at[wrapped(points.first + points.count / 2)];
  }

  // The points around `own`, up to the first on each side whose cut is too far from the other pass to touch it.
  KOKKOS_INLINE_FUNCTION Points overlap(int own, int other, float squared_reach) const {
    const auto steps = [&](int way) {
      int k = 1;
      TRACKGEN_GPU_UNROLL(1)
      for (int nearest = other; k < road_.center.size / 4; ++k) {
        const Vec2 point = road_.center.at(wrapped(own + way * k));
        const auto square_to = [&](int i) { return squared_length(road_.center.at(i) - point); };
        while (square_to(nearest + 1) < square_to(nearest)) nearest = wrapped(nearest + 1);
        while (square_to(nearest - 1) < square_to(nearest)) nearest = wrapped(nearest - 1);
        if (square_to(nearest) > squared_reach) break;
      }
      return k;
    };
    const int before = steps(-1);
    return {own - before, before + 1 + steps(1)};
  }

  const Road& road_;
  Points upper_{};
  Points lower_{};
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
