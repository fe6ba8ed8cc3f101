#pragma once

#include <trackgen/detail/pipeline/catalog.hpp>

#include "pipeline/given_rows.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

inline bool finish_on_cpu(const Attempts& attempts, const DraftState& draft) {
  return attempts.finish(ThreadTeam<HostPack>{}, draft);
}

// Compiles the built-in stages in the calling source file.
template <bool OnCpu, class Shape = LaunchShape<>>
Catalog compile_builtin_stages() {
  StageEntry width = entry_of<RandomWidth, OnCpu, Shape>();
  width.table = "width";
  StageEntry relax = entry_of<Springs, OnCpu, Shape>();
  relax.table = "relax";
  StageEntry friction = entry_of<Friction, OnCpu, Shape>();
  friction.own_switch = "range";
  Finish finish;
  if constexpr (OnCpu) {
    finish.call = &finish_on_cpu;
  } else {
    finish.launch = &launch_finish<Shape>;
  }
  StageEntry banking = entry_of<BankCorners, OnCpu, Shape>();
  banking.table = "banking";
  StageEntry limits = entry_of<LimitHeights, OnCpu, Shape>();
  banking.shares_params = limits.shares_params = true;
  std::vector<StageEntry> entries{
      width, relax, entry_of<LayRoad, OnCpu, Shape>(), entry_of<CheckRoad, OnCpu, Shape>(), banking, limits, friction};
  for (const char* profile : Hills::profiles) {
    StageEntry& hills = entries.emplace_back(entry_of<Hills, OnCpu, Shape>());
    hills.name = profile;
    hills.table = "elevation";
    hills.shares_params = true;
  }
  return {entries, entry_of<TakeRow, OnCpu, Shape>(), entry_of<TakeRowChannel, OnCpu, Shape>(),
          entry_of<PlaceGates, OnCpu, Shape>(), finish};
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
