#pragma once

#include <trackgen/detail/pipeline/gate_params.hpp>
#include <trackgen/pipeline/draft.hpp>

namespace trackgen::detail {

// Puts gates along the generator's loop, and proves that they can be flown. It takes the place of all stages of a road.
class PlaceGates {
 public:
  static constexpr const char* name = "gates";
  static constexpr StageKind kind = StageKind::road;
  using Params = GateParams;

  PlaceGates() = default;
  PlaceGates(const StageSetup& /*setup*/, const Params& params) : params_(params) { params.check(); }

  KOKKOS_FORCEINLINE_FUNCTION Params& live_params() { return params_; }
  std::size_t arena_bytes() const {
    return loop_bytes(samples_for(params_.most())) + walk_bytes + 2 * Arena::bytes(params_.most());
  }
  std::size_t kept_bytes(const StageSetup& /*setup*/) const {
    return Arena::bytes(floats_in<PlacedGate>(params_.most())) +
           Arena::bytes(floats_in<Vec3>(params_.most() * path_points_per_gate));
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena arena, Draft& draft) const {
    DraftState& state = Access::inner(draft);
    RandomStream random(hash32(draft.seed()), 6011, 83);
    const int count = params_.fewest() + random.pick(params_.most() - params_.fewest() + 1);
    const Span<PlacedGate> gates = take<PlacedGate>(state.arena, count);
    const Span<Vec3> path = take<Vec3>(state.arena, count * path_points_per_gate);
    const Loop loop = take_loop(arena, samples_for(count));
    state.curve.sample(team, arena, loop);
    fit_to_arena(team, loop);
    const bool reversed = state.plan.must_reverse(whole_turns(team, loop), draft.seed());
    const Span<int> places = arena.take<int>(count);
    const Span<int> stacked = arena.take<int>(count);

    // A count gets several layouts, or the small ones would crowd out the rest.
    TrackStatus verdict = TrackStatus::gates_clash;
    TRACKGEN_GPU_UNROLL(1)
    for (int layout = 0; layout < 4 && verdict != TrackStatus::valid; ++layout) {
      const std::uint32_t key = hash32(random.state() + layout);
      team.single([&] { choose_places(key, loop, reversed, places, stacked, gates, count); });
      team.for_each(count, [&](int i) { shape_gate(key, stacked, gates, count, i); });
      const auto faults = [&](auto is_fault) TRACKGEN_INLINE_LAMBDA {
        return team.reduce(Sum{}, count, [&](int i) TRACKGEN_INLINE_LAMBDA { return is_fault(i) ? 1 : 0; });
      };
      if (faults([&](int i) {
            return is_too_high(gates[i]) || fault_of(gates, count, i, params_.rules) != GateFault::none;
          }) > 0)
        continue;
      // Once a thread has found a leg blocked, it leaves the rest.
      bool is_blocked = false;
      const int blocked = faults([&](int i) {
        return is_blocked = is_blocked || !plan_leg<typename Team::Pack>(gates, count, i, params_.rules, 24, key, path);
      });
      verdict = blocked == 0 ? TrackStatus::valid : TrackStatus::path_blocked;
    }
    state.gates = {gates.run(0, count), path.run(0, count * path_points_per_gate), count, params_.rules.drone_radius};
    if (verdict != TrackStatus::valid) state.fail(verdict);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int samples_for(int gates) { return max(4 * gates, 32); }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int floats_in(int count) {
    return count * static_cast<int>(sizeof(T) / sizeof(float));
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static Span<T> take(Arena& arena, int count) {
    return {reinterpret_cast<T*>(arena.take<float>(floats_in<T>(count)).run(0, 0)), count};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_too_high(const Gate& gate) const { return gate.position.z > params_.altitude.hi; }

  // To four fifths of it, or less if the frames need that. A slender loop is widened by up to a half.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void fit_to_arena(const Team& team, Loop loop) const {
    using P = typename Team::Pack;
    const auto bound = [&](auto op) TRACKGEN_INLINE_LAMBDA {
      return Vec2{reduce_packs(team, op, loop.size, [&](int i) { return load<P>(loop.x, i); }),
                  reduce_packs(team, op, loop.size, [&](int i) { return load<P>(loop.y, i); })};
    };
    const Vec2 low = bound(Min{});
    const Vec2 size = bound(Max{}) - low;
    const float arena = params_.rules.arena;
    const float side = max(min(0.8F * arena, arena - (params_.width.hi + 2 * params_.bar)), 0.4F * arena);
    const float longer = max(max(size.x, size.y), 1e-20F);
    const Vec2 scale{side / max(size.x, longer / 1.5F), side / max(size.y, longer / 1.5F)};
    fill_packs(team, loop, [&](int i) TRACKGEN_INLINE_LAMBDA {
      const auto centered = loop.at<P>(i) - broadcast<P>(low + 0.5F * size);
      return BasicVec2<P>{scale.x * centered.x, scale.y * centered.y};
    });
  }

  // Gives the gates their centres and sizes. `stacked` gets 1 for the first of a pair, and -1 for the second.
  KOKKOS_FUNCTION void choose_places(std::uint32_t key, Loop loop, bool reversed, Span<int> places, Span<int> stacked,
                                     Span<PlacedGate> gates, int count) const {
    RandomStream random(key, 6011, 89);
    const int stations = count - params_.stacks;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < stations; ++k) {
      const int other = params_.order == Params::Order::shuffled ? random.pick(k + 1) : k;
      places[k] = k;
      places[k] = places[other];
      places[other] = k;
    }
    const float phase = random.uniform() + 1;
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0, i = 0, stacks = params_.stacks; k < stations; ++k) {
      const float share = (static_cast<float>(places[k]) + 0.3F * random.symmetric()) / static_cast<float>(stations);
      const float turns = phase + (reversed ? 1 - share : share);
      const float place = (turns - floor(turns)) * static_cast<float>(loop.size);
      const auto sample = static_cast<int>(place);
      const Vec2 plan = loop.at(sample) + (place - static_cast<float>(sample)) * loop.edge(sample);
      const bool is_stack = random.pick(stations - k) < stacks;
      stacks -= is_stack ? 1 : 0;
      for (int level = 0; level < (is_stack ? 2 : 1); ++level, ++i) {
        const Vec2 size{draw(random, params_.width), draw(random, params_.height)};
        const float z = draw(random, {true, lowest_for(size), params_.altitude.hi});
        gates[i] = {{{plan.x, plan.y, z}, {}, size, params_.bar, params_.depth}, {}, 0};
        stacked[i] = is_stack ? 1 - 2 * level : 0;
      }
      if (is_stack) stack(random, gates[i - 2], gates[i - 1]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static float draw(RandomStream& random, DrawRange range) {
    return max(min(random.between(range.lo, range.hi), range.hi), range.lo);
  }

  // How far a rectangle may reach below its centre, at any roll that is allowed, or as far as `room` lets it.
  KOKKOS_FORCEINLINE_FUNCTION float drop_of(Vec2 half, float room) const {
    const float rolled = min(half.y + params_.max_roll * half.x, length(half));
    return max(min(rolled, room), min(half.y, params_.max_roll > 0 ? half.x : half.y));
  }

  KOKKOS_FORCEINLINE_FUNCTION float lowest_for(Vec2 size) const {
    return max(params_.altitude.lo, drop_of(0.5F * size, params_.altitude.hi));
  }

  // As far apart as a half loop needs, if there is room for that.
  KOKKOS_FORCEINLINE_FUNCTION void stack(RandomStream& random, Gate& first, Gate& second) const {
    const bool dives = random.uniform() < 0.5F;
    Gate& upper = dives ? first : second;
    Gate& lower = dives ? second : first;
    // If that leaves too little room, the lower gate rolls less.
    const float lowest = min(lowest_for(lower.size), max(params_.altitude.hi - params_.rules.min_spacing,
                                                         max(params_.altitude.lo, lower.size.y / 2)));
    const float room = params_.altitude.hi - lowest;
    const Vec2 bars{params_.bar, params_.bar};
    const float frames = drop_of(0.5F * upper.size + bars, room / 2) + drop_of(0.5F * lower.size + bars, room / 2);
    const float gap = min(max(max(params_.rules.min_spacing, frames), 2.5F * params_.rules.min_radius), room);
    lower.position.z = draw(random, {true, lowest, params_.altitude.hi - gap});
    upper.position.z = draw(random, {true, min(lower.position.z + gap, params_.altitude.hi), params_.altitude.hi});
  }

  // A gate faces along the bisector of its legs. A stack is left the way it was entered, so it faces across that.
  KOKKOS_FORCEINLINE_FUNCTION void shape_gate(std::uint32_t key, Span<int> stacked, Span<PlacedGate> gates, int count,
                                              int i) const {
    const auto center = [&](int k) TRACKGEN_INLINE_LAMBDA {
      const Vec3 at = gates[k < 0 ? k + count : k < count ? k : k - count].position;
      return Vec3{at.x, at.y, params_.align == Params::Align::path && stacked[i] == 0 ? at.z : 0};
    };
    const Vec3 in = unit(center(i) - center(i - (stacked[i] < 0 ? 2 : 1)));
    const Vec3 out = unit(center(i + (stacked[i] > 0 ? 2 : 1)) - center(i));
    Vec3 forward = stacked[i] == 0 ? in + out : in - out;
    if (forward.x * forward.x + forward.y * forward.y < 1e-4F) forward = {in.y, -in.x, 0};
    if (stacked[i] < 0) forward = -1.0F * forward;
    PlacedGate& gate = gates[i];
    const Vec2 half = 0.5F * gate.size;
    const bool is_low = gate.position.z >= half.y && gate.position.z < length(half);
    const float roll = is_low ? min(params_.max_roll, (gate.position.z - half.y) / half.x) : params_.max_roll;
    gate.orientation = orientation_along(forward, roll * RandomStream(key, 6029, i).symmetric());
    gate.axes = axes_of(gate.orientation);
    gate.reach = length(outer_half(gate));
  }

  Params params_;
};

}  // namespace trackgen::detail
