#pragma once

#include <trackgen/pipeline/registry.hpp>

#include <string>

namespace trackgen {

/// What check_generator found.
struct GeneratorReport {
  bool deterministic = true;    ///< a seed gives the same bytes again, in another env and in another pipeline
  bool respects_masks = true;   ///< a masked call makes the selected tracks, and writes no other env's centerline
  bool allocation_free = true;  ///< generating allocates no Kokkos memory
  int tracks = 0;
  int valid = 0;         ///< how many of them were sound
  std::string problems;  ///< a line for each failure

  bool passed() const { return deterministic && respects_masks && allocation_free && valid > 0; }
};

/// What check_stage found.
struct StageReport : GeneratorReport {
  bool runners_agree = true;  ///< Runner::fastest and Runner::rounds give the same bytes

  bool passed() const { return GeneratorReport::passed() && runners_agree; }
};

/// Runs the generator that `settings` chooses on 64 envs, a few times over. For tests: it allocates and fences.
template <class ExecSpace>
GeneratorReport check_generator(const ExecSpace& exec, const Registry<ExecSpace>& registry, const Settings& settings);

/// The same for the stages of yours that `settings` choose or enable. It throws std::invalid_argument if there is none.
template <class ExecSpace>
StageReport check_stage(const ExecSpace& exec, const Registry<ExecSpace>& registry, const Settings& settings);

}  // namespace trackgen
