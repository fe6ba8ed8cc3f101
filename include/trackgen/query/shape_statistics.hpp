#pragma once

#include <trackgen/detail/query/sampled_spline.hpp>

namespace trackgen {

/// A track's shape, whatever its scale. A straight has a radius above a tenth of the lap. All are NaN without a track.
struct ShapeStatistics {
  float compactness = NAN;                 ///< 4 pi area / length^2, which is 1 for a circle
  float length_over_width = NAN;           ///< by the mean width from border to border
  float straight_share = NAN;              ///< of the lap
  float dead_straight_share = NAN;         ///< with a radius above half the lap
  float longest_straight_share = NAN;      ///< of the lap
  float corners = NAN;                     ///< bends between straights that turn by 20 degrees or more
  float total_turning = NAN;               ///< left and right together, in whole turns
  float tightest_radius_over_width = NAN;  ///< of the centerline
};

namespace detail {
inline namespace TRACKGEN_ISA {

inline constexpr int shape_samples = 2000;

// Counts straights and corners, from the turn at each sample of a lap.
class BendTally {
 public:
  KOKKOS_FORCEINLINE_FUNCTION void add(float turn) {
    const float bend = abs(turn) * shape_samples;  // curvature times the lap's length
    const int side = bend < 10 ? 0 : turn > 0 ? 1 : -1;
    if (side != run_.side && run_.samples > 0) {
      if (first_.samples == 0) {
        first_ = run_;
      } else {
        count(run_);
      }
      run_ = {};
    }
    run_ = {side, run_.samples + 1, run_.turn + turn};
    dead_ += bend < 2 ? 1 : 0;
    turning_ += abs(turn);
    sharpest_ = max(sharpest_, bend);
  }

  KOKKOS_FORCEINLINE_FUNCTION ShapeStatistics finish(float compactness, float length_over_width) {
    if (first_.side == run_.side) {
      count({run_.side, first_.samples + run_.samples, first_.turn + run_.turn});
    } else {
      count(first_);
      count(run_);
    }
    const auto share = [](int samples) { return static_cast<float>(samples) / shape_samples; };
    return {compactness,
            length_over_width,
            share(straight_),
            share(dead_),
            share(longest_),
            static_cast<float>(corners_),
            static_cast<float>(turning_) / two_pi,
            length_over_width / max(sharpest_, 1e-6F)};
  }

 private:
  struct Run {
    int side = 0;
    int samples = 0;
    float turn = 0;
  };

  KOKKOS_FORCEINLINE_FUNCTION void count(Run run) {
    if (run.side == 0) {
      straight_ += run.samples;
      longest_ = max(longest_, run.samples);
    } else if (abs(run.turn) >= pi / 9) {
      ++corners_;
    }
  }

  Run first_;  // counted last, since the lap's end may continue it
  Run run_;
  int straight_ = 0;
  int dead_ = 0;
  int longest_ = 0;
  int corners_ = 0;
  double turning_ = 0;
  float sharpest_ = 0;
};

template <class P>
KOKKOS_FUNCTION ShapeStatistics measure_shape(const TrackView& track) {
  constexpr int block = 80;
  constexpr int lead = 16;  // the smoothing takes eight turns on each side
  static_assert(shape_samples % block == 0 && block % max_lanes == 0 && lead % max_lanes == 0);
  // A Gaussian with a deviation of two samples.
  const float weights[lead / 2 + 1] = {0.199474648F, 0.176035759F,   0.120987490F,    0.0647599366F, 0.0269959580F,
                                       0.00876430F,  0.00221596317F, 0.000436349021F, 6.69162896e-5F};
  float memory[3][lead + block + 1];
  const Span<float> x(memory[0], lead + block + 1);
  const Span<float> y(memory[1], lead + block + 1);
  const Span<float> turns(memory[2], lead + block);

  SampledSpline spline(track, shape_samples);
  const float per_lap = 1 / spline.length();
  BendTally tally;
  Vec2 last = per_lap * spline.step();
  Vec2 position{0, 0};
  double area = 0;
  for (int done = -lead; done < shape_samples; done += done < 0 ? lead : block) {
    const int count = done < 0 ? lead : block;
    for (int k = 0; k <= count; ++k) {
      if (k > 0) last = per_lap * spline.step();
      x[k] = last.x;
      y[k] = last.y;
      if (k == 0 || done < 0) continue;
      area += cross(position, last);
      position = position + last;
    }
    const auto step = [&](int k) TRACKGEN_INLINE_LAMBDA { return BasicVec2<P>{load<P>(x, k), load<P>(y, k)}; };
    for (int k = 0; k < count; k += Lanes<P>::count)
      store(turns, k + (done < 0 ? 0 : lead), angle_of(seen_along(step(k), step(k + 1))));
    if (done < 0) continue;
    for (int k = 0; k < block; k += Lanes<P>::count) {
      P sum = weights[0] * load<P>(turns, k + lead / 2);
      for (int apart = 1; apart <= lead / 2; ++apart)
        sum = sum + weights[apart] * (load<P>(turns, k + lead / 2 - apart) + load<P>(turns, k + lead / 2 + apart));
      store(x, k, sum);
    }
    for (int k = 0; k < block; ++k) tally.add(x[k]);
    for (int k = 0; k < lead; ++k) turns[k] = turns[block + k];
  }

  double twice_paved = 0;
  for (int i = 0; i < track.count(); ++i)
    twice_paved += double{road_width(track, i)} * (run_of(track, track.previous(i)) + run_of(track, i));
  return tally.finish(two_pi * abs(static_cast<float>(area)),
                      spline.length() / max(static_cast<float>(twice_paved / (2 * track.length())), 1e-20F));
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Measured at 2000 even samples of the cubic spline through the centerline, with the turns slightly smoothed.
KOKKOS_FORCEINLINE_FUNCTION ShapeStatistics shape_statistics(const TrackView& track) {
  return track.ok() ? detail::measure_shape<detail::HostPack>(track) : ShapeStatistics{};
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
