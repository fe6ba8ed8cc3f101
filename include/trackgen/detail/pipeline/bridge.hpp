#pragma once

// Where a draft's road passes over itself, and how much room there is between its two levels.

#include <trackgen/detail/pipeline/draft_state.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

class Bridge {
 public:
  // The pass that is higher already becomes the upper one. A tie goes the same way in either direction of travel.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Bridge(const Team& team, const DraftState& state, Span<float> heights)
      : road_(state.road) {
    const float width = 2 * state.plan.half_width * state.plan.width.widest();
    const float step = road_.arc.even_step(road_.center.size);
    float places[2];
    find_crossing(1 + width / step, places);
    const float difference = value_at(heights, places[1]) - value_at(heights, places[0]);
    const bool by_chance = ((hash32(state.attempt.seed + 0x510E527FU) & 1) != 0) != road_.reversed;
    const bool is_later = abs(difference) > 0.02F * state.plan.half_width ? difference > 0 : by_chance;
    const float above = is_later ? places[1] : places[0];
    const float below = is_later ? places[0] : places[1];
    top_ = value_at(road_.arc.at, above);
    bottom_ = value_at(road_.arc.at, below);
    const auto upper = static_cast<int>(above);
    const auto lower = static_cast<int>(below);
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
      const auto way = s - bottom_;
      return select(way < 0.0F, way + lap, way);
    };
    const P past = past_lower(arclength);
    const float top = past_lower(top_);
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

  // At a point's index, with a fraction.
  KOKKOS_FORCEINLINE_FUNCTION float value_at(Span<float> row, float place) const {
    const int i = min(static_cast<int>(place), road_.center.size - 2);
    return row[i] + (place - static_cast<float>(i)) * (row[i + 1] - row[i]);
  }

  // Where the centerline crosses itself, by Newton's method from where a border does, in leaps of at most
  // this many points.
  KOKKOS_FORCEINLINE_FUNCTION void find_crossing(float farthest, float (&places)[2]) const {
    const auto last = static_cast<float>(road_.center.size - 1);
    for (int k = 0; k < 2; ++k) places[k] = static_cast<float>(road_.passes[k]);
    TRACKGEN_GPU_UNROLL(1)
    for (int round = 0; round < 6; ++round) {
      const int i = static_cast<int>(places[0]);
      const int j = static_cast<int>(places[1]);
      const Vec2 apart = road_.center.at(j) - road_.center.at(i);
      const float sine = cross(road_.center.edge(i), road_.center.edge(j));
      if (abs(sine) < 0.01F * squared_length(road_.center.edge(i))) return;
      places[0] =
          clamp(static_cast<float>(i) + clamp(cross(apart, road_.center.edge(j)) / sine, -farthest, farthest), 0, last);
      places[1] =
          clamp(static_cast<float>(j) + clamp(cross(apart, road_.center.edge(i)) / sine, -farthest, farthest), 0, last);
    }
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
  float top_ = 0;  // the arc lengths of the two passes
  float bottom_ = 0;
  Points upper_{};
  Points lower_{};
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
