#pragma once

#include <trackgen/exec/launch.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// A worker keeps its samples in lanes. These two say how one is loaded, stepped and stored, and step() returns the
// lanes that have ended.

// The user's step has its own state in memory.
template <class Step>
struct IndexLanes {
  static constexpr int count = 1;
  const Step& user;
  int sample = 0;

  KOKKOS_FORCEINLINE_FUNCTION void load(int /*lane*/, int index) { sample = index; }
  KOKKOS_FORCEINLINE_FUNCTION void store(int /*lane*/, int /*index*/) const {}
  KOKKOS_FORCEINLINE_FUNCTION void copy(int /*from*/, int /*to*/) const {}
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t step() const { return user(sample) ? 0 : 1; }
};

template <class State, class Step>
struct PackedStep {
  State state;
  Step step;
};

// Several packs at once, since one step is usually a long chain of dependent operations.
template <class Packed>
struct StateLanes {
  using P = HostPack;
  static constexpr int width = Lanes<P>::count;
  static constexpr int count = width > 1 ? 4 * width : 1;
  static constexpr int components = std::extent_v<typename decltype(Packed::state)::data_type>;
  const Packed& user;
  float values[components][count] = {};

  KOKKOS_FORCEINLINE_FUNCTION void load(int lane, int index) {
    for (int c = 0; c < components; ++c) values[c][lane] = user.state(index, c);
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(int lane, int index) const {
    for (int c = 0; c < components; ++c) user.state(index, c) = values[c][lane];
  }
  KOKKOS_FORCEINLINE_FUNCTION void copy(int from, int to) {
    for (int c = 0; c < components; ++c) values[c][to] = values[c][from];
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t step() {
    std::uint64_t ended = 0;
    for (int first = 0; first < count; first += width) {
      P state[components];
      for (int c = 0; c < components; ++c) state[c] = Lanes<P>::load(values[c] + first);
      ended |= std::uint64_t{lane_bits(!user.step(state))} << first;
      for (int c = 0; c < components; ++c) detail::store(Span<float>(values[c], count), first, state[c]);
    }
    return ended;
  }
};

template <class Step>
struct LanesOf {
  using type = IndexLanes<Step>;
};
template <class State, class Step>
struct LanesOf<PackedStep<State, Step>> {
  using type = StateLanes<PackedStep<State, Step>>;
};

struct RolloutArrays {
  std::int32_t* alive;
  std::int32_t* ages;
  std::int32_t* live_count;
  std::int32_t* cursor;   // the first sample that no worker has drawn
  std::int32_t* is_open;  // 0 if the guard skips this run
  int size;
};

// The guard. It is a launch of its own, so that all workers see one count.
struct OpenRollout {
  RolloutArrays arrays;
  bool guarded;
  int dealt;

  KOKKOS_FUNCTION void operator()(std::int64_t /*only*/) const {
    *arrays.is_open = guarded && *arrays.live_count <= 0 ? 0 : 1;
    *arrays.cursor = dealt;
  }
};

struct RestartSample {
  RolloutArrays arrays;
  Selection mask;

  KOKKOS_FUNCTION void operator()(std::int64_t sample) const {
    if (!mask.has(sample)) return;
    if (mask.is_everything() && sample == 0) *arrays.live_count = arrays.size;
    if (!mask.is_everything() && arrays.alive[sample] == 0) Kokkos::atomic_add(arrays.live_count, 1);
    arrays.alive[sample] = 1;
    arrays.ages[sample] = 0;
  }
};

// When a sample ends, or has had its steps, the next live one takes its lane. So the survivors stay compact, in a
// CPU's packs as in a GPU's warps.
template <class Step>
class RolloutWorker {
  using Group = typename LanesOf<Step>::type;
  static constexpr int lanes = Group::count;

 public:
  Step step;
  RolloutArrays arrays;
  int steps;
  int run;    // how many samples to draw at once
  int dealt;  // Each worker has a first run without drawing, and these end here.

  KOKKOS_FUNCTION void operator()(std::int64_t worker) const {
    if (*arrays.is_open == 0) return;
    Group group{step};
    int samples[lanes];
    std::int64_t started[lanes];
    std::uint64_t busy = 0;
    std::uint64_t vacant = ~std::uint64_t{0} >> (64 - lanes);
    std::int64_t now = 0;
    std::int64_t first_due = steps;  // no lane has had its steps earlier
    int next = static_cast<int>(worker) * run;
    int end = next + run;
    int ended_samples = 0;
    for (;;) {
      for (int lane = 0; vacant != 0 && draw(next, end); vacant &= vacant - 1) {
        lane = lanes > 1 ? lowest_set_bit(vacant) : 0;
        samples[lane] = next;
        started[lane] = now;
        group.load(lane, next++);
        busy |= std::uint64_t{1} << lane;
      }
      if (busy == 0) break;
      // An idle lane shadows a busy one, because an ended state may not be fit to compute on.
      for (; lanes > 1 && vacant != 0; vacant &= vacant - 1) group.copy(lowest_set_bit(busy), lowest_set_bit(vacant));

      const std::uint64_t ended = group.step();
      vacant = ended;
      if (++now == first_due) {
        first_due = now + steps;
        for (int lane = 0; lane < lanes; ++lane) {
          const bool due = (busy >> lane & 1U) == 0 || started[lane] + steps == now;
          vacant |= due ? std::uint64_t{1} << lane : 0;
          if (!due) first_due = min(first_due, started[lane] + steps);
        }
      }
      for (std::uint64_t leaving = vacant & busy; leaving != 0; leaving &= leaving - 1) {
        const int lane = lanes > 1 ? lowest_set_bit(leaving) : 0;
        group.store(lane, samples[lane]);
        arrays.ages[samples[lane]] =
            static_cast<int>(min<std::int64_t>(arrays.ages[samples[lane]] + (now - started[lane]), INT32_MAX));
        if ((ended >> lane & 1U) == 0) continue;
        arrays.alive[samples[lane]] = 0;
        ++ended_samples;
      }
      busy &= ~vacant;
    }
    if (ended_samples > 0) Kokkos::atomic_add(arrays.live_count, -ended_samples);
  }

 private:
  // Moves `next` to a live sample of this worker's, if any is left.
  KOKKOS_FORCEINLINE_FUNCTION bool draw(int& next, int& end) const {
    for (;;) {
      while (next < end && arrays.alive[next] == 0) ++next;
      if (next < end || end == arrays.size || dealt == arrays.size) return next < end;
      next = min(Kokkos::atomic_fetch_add(arrays.cursor, run), arrays.size);
      end = min(next + run, arrays.size);
    }
  }
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
