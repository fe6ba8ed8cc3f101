#pragma once

// The greatest speeds along a finished line, for a car whose grip is an ellipse.

#include <trackgen/detail/line/closed_spline.hpp>
#include <trackgen/query/speed_profile.hpp>
#include <trackgen/query/surface.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

struct SpeedSample {
  float load;        // the curvature over the lateral limit
  float run;         // to the next
  float squares[2];  // of the speeds that the way here and the way on allow; at last, the first is the speed
  float lift;        // the squared speed that it takes to climb here from z = 0
};

class LineSpeeds {
 public:
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int most_samples(int knots) { return 4 * knots + 512; }

  // A span longer than `longest` is sampled between its knots too, as far as there is room.
  KOKKOS_INLINE_FUNCTION LineSpeeds(const TrackView& track, const ClosedSpline& line, SpeedLimits limits, float g,
                                    float longest, Span<SpeedSample> samples)
      : line_(line), limits_(limits), samples_(samples) {
    float total = 0;
    for (int k = 0; k < line.count(); ++k) total += line[k].span;
    per_part_ = 1 / max(longest, 1.2F * total / static_cast<float>(most_samples(line.count()) - line.count()));
    sample();
    if (track.has_heights()) tilt(track, g);
    // On a flat road nothing slows the slowest place further, so one lap each way from there is enough. The two overlap
    // their waits.
    const int steps = (track.has_heights() ? 2 : 1) * count_;
    for (int done = 1, ahead = slowest_, behind = slowest_; done < steps; ++done) {
      const int next = ahead + 1 < count_ ? ahead + 1 : 0;
      const int previous = (behind > 0 ? behind : count_) - 1;
      pass(0, samples[ahead], samples[next], samples[ahead].run, limits.acceleration);
      pass(1, samples[behind], samples[previous], samples[previous].run, limits.braking);
      ahead = next;
      behind = previous;
    }
    for (int i = 0; i < count_; ++i) {
      samples[i].squares[0] = sqrt(min(samples[i].squares[0], samples[i].squares[1]));
      stalls_ = stalls_ || samples[i].squares[0] == 0;
    }
  }

  // Whether the car cannot climb some hill, or hold itself on some descent.
  KOKKOS_FORCEINLINE_FUNCTION bool stalls() const { return stalls_; }

  // visit(k, the speed as a function of the share of span k). Returns the lap's time.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION float for_each_span(Visit visit) const {
    double time = 0;
    for (int k = 0, first = 0; k < line_.count(); first += parts_of(k++)) {
      const int parts = parts_of(k);
      for (int i = first; i < first + parts; ++i) time += 2 * samples_[i].run / (speed_at(i) + speed_at(i + 1));
      visit(k, [&](float t) TRACKGEN_INLINE_LAMBDA {
        const int part = min(static_cast<int>(t * static_cast<float>(parts)), parts - 1);
        const Station between{0, 0, t * static_cast<float>(parts) - static_cast<float>(part)};
        return min(between.mix(speed_at(first + part), speed_at(first + part + 1)), limits_.top_speed);
      });
    }
    return static_cast<float>(time);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int parts_of(int k) const { return 1 + static_cast<int>(line_[k].span * per_part_); }
  KOKKOS_FORCEINLINE_FUNCTION float speed_at(int i) const { return samples_[i < count_ ? i : 0].squares[0]; }

  KOKKOS_FORCEINLINE_FUNCTION void sample() {
    const float least_load = 1 / (limits_.top_speed * limits_.top_speed);
    const float per_lateral = 1 / limits_.lateral;
    float greatest_load = 0;
    for (int k = 0; k < line_.count(); ++k) {
      const int parts = parts_of(k);
      const float share = 1 / static_cast<float>(parts);
      for (int part = 0; part < parts; ++part) {
        const float t = static_cast<float>(part) * share;
        const float bend = line_.curvature_at(k, t);
        const float load = bend * per_lateral;
        const float square = 1 / max(abs(load), least_load);
        // An arc is longer than its chord.
        const float chord = parts == 1 ? line_[k].span : length(line_.way_at(k, t + share) - line_.way_at(k, t));
        const float turn = min(abs(bend) * chord, 1.0F);
        if (abs(load) > greatest_load) slowest_ = count_;
        greatest_load = max(greatest_load, abs(load));
        samples_[count_++] = {load, chord * (1 + turn * turn * (1.0F / 24)), {square, square}, 0};
      }
    }
  }

  // The share of the grip that a speed takes is then its square over the greatest that the place allows.
  TRACKGEN_OUT_OF_LINE void tilt(const TrackView& track, float g) const {
    const float top = limits_.top_speed * limits_.top_speed;
    for (int k = 0, index = 0; k < line_.count(); ++k) {
      const float end = k + 1 < line_.count() ? line_[k + 1].place : static_cast<float>(track.count());
      for (int part = 0, parts = parts_of(k); part < parts; ++part) {
        const float t = static_cast<float>(part) / static_cast<float>(parts);
        const float place = line_[k].place + t * (end - line_[k].place);
        const int i = min(static_cast<int>(place), track.count() - 1);
        const Vec2 point = line_[k].point + line_.way_at(k, t);
        const Incline incline = incline_at(track, place - static_cast<float>(i) < 0.5F ? i : track.next(i));
        SpeedSample& sample = samples_[index++];
        const float square = incline.squared_speed(sample.load * limits_.lateral, limits_.lateral, g, 1e4F * top);
        sample = {1 / max(square, 1e-20F),
                  sample.run * length(Vec2{1, incline.grade}),
                  {min(square, top), min(square, top)},
                  2 * g * height_on(track, piece_beside(track, point, i), point)};
      }
    }
  }

  // With all the grip that the bend leaves at the middle of the run.
  KOKKOS_FORCEINLINE_FUNCTION void pass(int way, const SpeedSample& from, SpeedSample& to, float run, float cap) const {
    const float square = from.squares[way];
    const float coasting = square - (to.lift - from.lift);
    if (to.squares[way] <= coasting) return;
    const float most = 2 * run * limits_.braking;
    const float load = abs(from.load + to.load) / 2;
    const float used = min(square * load, 1.0F);
    const float more = min(0.5F * most * load, 1e9F);
    const float scale = 1 + more * more;
    // (used + more * share)^2 + share^2 = 1
    const float share = (sqrt(scale - used * used) - used * more) * (1 / scale);
    to.squares[way] = max(min(to.squares[way], coasting + min(max(most * share, 0.0F), 2 * run * cap)), 0.0F);
  }

  const ClosedSpline& line_;
  SpeedLimits limits_;
  Span<SpeedSample> samples_;
  float per_part_ = 0;
  int count_ = 0;
  int slowest_ = 0;
  bool stalls_ = false;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
