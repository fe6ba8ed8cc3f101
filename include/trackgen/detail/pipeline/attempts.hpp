#pragma once

#include <trackgen/detail/pipeline/store_gates.hpp>
#include <trackgen/detail/pipeline/store_road.hpp>
#include <trackgen/detail/pipeline/track_kernel.hpp>

namespace trackgen::detail {

// What a kernel may have to store. A fused one leaves out the code for the other.
enum class Stores : std::uint8_t { either, roads, gates };

// The rule for retries, which both runners follow: start(), the stages, and finish(), until that returns true.
struct Attempts {
  RoadPlanner planner;
  TrackJob job;

  KOKKOS_FORCEINLINE_FUNCTION Attempt nth(int env, int number) const {
    return {env, job.choice.seed_of(env, number), number};
  }
  KOKKOS_FORCEINLINE_FUNCTION Attempt first(int env) const { return nth(env, max(job.round, 1)); }
  KOKKOS_FORCEINLINE_FUNCTION Attempt after(Attempt attempt) const { return nth(attempt.env, attempt.number + 1); }

  KOKKOS_FORCEINLINE_FUNCTION DraftState start(Attempt attempt, Arena arena) const {
    const auto value = [&](const EnvParameter& source) { return source.of(attempt.env, attempt.seed); };
    TRACKGEN_GPU_UNROLL(1)
    for (int k = 0; k < planner.varying.count; ++k) {
      const EnvParameter source = planner.varying.sources[k];
      if (!source.allows(value(source))) return {attempt, TrackStatus::out_of_bounds, arena, planner.plan(1, 1, 0)};
    }
    return {attempt, TrackStatus::valid, arena,
            planner.plan(value(planner.size), value(planner.half_width), value(planner.relax_margin))};
  }

  // Stores the attempt if it is the env's last. Returns whether this job is done with the env.
  template <Stores What = Stores::either, class Team>
  KOKKOS_FORCEINLINE_FUNCTION bool finish(const Team& team, const DraftState& draft) const {
    // Retrying a loop that is over capacity would let the capacity choose a seed's track.
    const bool is_last = draft.status == TrackStatus::valid || draft.status == TrackStatus::over_capacity ||
                         draft.status == TrackStatus::out_of_bounds ||
                         draft.attempt.number == planner.rules.max_attempts;
    const bool one_attempt = job.round > 0;
    if (!is_last) return one_attempt;
    const bool of_gates = What == Stores::gates || (What == Stores::either && job.gates.num_envs > 0);
    if constexpr (What != Stores::roads) {
      if (of_gates) store_gates(team, draft, job.gates);
    }
    if constexpr (What != Stores::gates) {
      if (!of_gates) store_road(team, draft, job.rows);
    }
    store_parameters(team, draft.attempt);
    if (one_attempt) team.single([&] { job.pending[draft.attempt.env] = 0; });
    return true;
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void store_parameters(const Team& team, Attempt attempt) const {
    const ParameterRows rows = job.parameters.rows;
    team.for_each(rows.count, [&](int slot) TRACKGEN_INLINE_LAMBDA {
      const int k = job.parameters.source_of[slot];
      rows.slot(slot)[attempt.env] = k >= 0 ? planner.varying.sources[k].of(attempt.env, attempt.seed) : NAN;
    });
  }
};

}  // namespace trackgen::detail
