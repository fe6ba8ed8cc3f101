#pragma once

#include <trackgen/detail/pipeline/catalog.hpp>

#include "pipeline/given_rows.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline bool finish_on_cpu(const Attempts& attempts, const DraftState& draft) {
  return attempts.finish(ThreadTeam<HostPack>{}, draft);
}

// Compiles the built-in stages in the calling source file.
template <bool OnCpu>
Catalog compile_builtin_stages() {
  StageEntry width = entry_of<RandomWidth, OnCpu>();
  width.table = "width";
  StageEntry relax = entry_of<Springs, OnCpu>();
  relax.table = "relax";
  StageEntry friction = entry_of<Friction, OnCpu>();
  friction.own_switch = "range";
  return {{width, relax, entry_of<LayRoad, OnCpu>(), entry_of<CheckRoad, OnCpu>(), friction},
          entry_of<TakeRow, OnCpu>(),
          entry_of<TakeRowChannel, OnCpu>(),
          &finish_on_cpu};
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
