#pragma once

#include <trackgen/detail/gates/gate_rows.hpp>
#include <trackgen/detail/pipeline/track_choice.hpp>
#include <trackgen/detail/pipeline/varying.hpp>

#include <cstdint>

namespace trackgen::detail {

// What one call of a pipeline is to do.
struct TrackJob {
  TrackRows rows;
  TrackChoice choice{};
  int round = 0;                    // if positive, only this attempt is made, ...
  std::int32_t* pending = nullptr;  // ... and this is cleared for the envs that need no other
  GateRows gates{};                 // in place of `rows`
  ParameterTargets parameters{};

  KOKKOS_FORCEINLINE_FUNCTION int num_envs() const { return rows.num_envs + gates.num_envs; }
};

// Runs a pipeline's stages, and owns their working memory.
template <class ExecSpace>
class TrackKernel {
 public:
  virtual ~TrackKernel() = default;
  virtual void launch(const ExecSpace& exec, const TrackJob& job) = 0;
  // The raw centerlines, where the generator writes them to memory.
  virtual Kokkos::View<Vec2*, typename ExecSpace::memory_space> raw_rows() const { return {}; }
};

}  // namespace trackgen::detail
