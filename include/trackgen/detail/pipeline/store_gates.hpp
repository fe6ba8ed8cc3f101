#pragma once

#include <trackgen/detail/gates/gate_rows.hpp>
#include <trackgen/detail/pipeline/draft_state.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// Writes an attempt into its env's row. One that has failed leaves no gates there.
template <class Team>
KOKKOS_FUNCTION void store_gates(const Team& team, const DraftState& draft, const GateRows& rows) {
  const GateDraft& made = draft.gates;
  const int env = draft.attempt.env;
  const int count = draft.is_alive() ? made.count : 0;
  const int points = count * path_points_per_gate;
  // Past the longer of the old and the new course, the rows are NaN already.
  team.for_each(max(count, rows.count[env]), [&](int i) TRACKGEN_INLINE_LAMBDA {
    const Gate gate =
        i < count ? Gate(made.gates[i]) : Gate{{NAN, NAN, NAN}, {NAN, NAN, NAN, NAN}, {NAN, NAN}, NAN, NAN};
    const std::size_t k = rows.first_row(Group::gates, env) + i;
    rows.position[k] = gate.position;
    rows.orientation[k] = gate.orientation;
    rows.size[k] = gate.size;
    rows.frame[k] = {gate.bar, gate.depth};
  });
  team.for_each(max(points, rows.path_count[env]), [&](int i) TRACKGEN_INLINE_LAMBDA {
    const std::size_t k = rows.first_row(Group::path, env) + i;
    rows.path[k] = i < points ? made.path[i] : Vec3{NAN, NAN, NAN};
    rows.arclength[k] = NAN;
  });
  team.single([&] {
    rows.count[env] = count;
    rows.path_count[env] = points;
    rows.length[env] = rows.derive(env);
    rows.seed[env] = static_cast<std::int32_t>(draft.attempt.seed);
    rows.attempts[env] = draft.attempt.number;
    rows.status[env] = draft.status;
    rows.drone_radius[env] = made.drone_radius;
  });
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
