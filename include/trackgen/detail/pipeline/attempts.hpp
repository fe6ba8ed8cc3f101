#pragma once

#include <trackgen/detail/env/extent.hpp>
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
    const float size = clamp_size(planner.size.of(attempt.env, attempt.seed, 59));
    const float half_width = planner.half_width.of(attempt.env, attempt.seed, 0x80000043U);
    const bool in_bounds =
        is_finite(size) && is_finite(half_width) && planner.size.allows(size) && planner.half_width.allows(half_width);
    return {attempt, in_bounds ? TrackStatus::valid : TrackStatus::out_of_bounds, arena,
            planner.plan(in_bounds ? size : 1, in_bounds ? half_width : 1)};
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
    if (one_attempt) team.single([&] { job.pending[draft.attempt.env] = 0; });
    return true;
  }
};

}  // namespace trackgen::detail
