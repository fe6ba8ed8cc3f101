#pragma once

#include <trackgen/pipeline/env_inputs.hpp>
#include <trackgen/pipeline/pipeline.hpp>
#include <trackgen/pipeline/settings.hpp>

#include <string>
#include <vector>

namespace trackgen {

/// Every setting of the pipeline and the built-in generators, at its default.
Settings default_settings();

std::vector<std::string> preset_names();

/// The same two for gate courses.
Settings gate_settings();
std::vector<std::string> gate_preset_names();

/// Sets a named group of values, of tracks or of gate courses as the settings are. Throws std::invalid_argument for an
/// unknown name.
void apply_preset(Settings& settings, const std::string& name);

/// A pipeline for batches of up to `max_envs` envs, on any execution space that Kokkos was built with.
/// Throws std::invalid_argument if the settings contradict each other or pass a limit.
template <class ExecSpace>
Pipeline<ExecSpace> make_pipeline(const ExecSpace& exec, const Settings& settings, int max_envs,
                                  const EnvInputs& inputs = {});

/// A pipeline that takes each env's centerline from `lines`, and makes one attempt on it. max_envs is the
/// number of rows. The generator's settings have no effect, and seeds only serve the random settings.
template <class ExecSpace>
Pipeline<ExecSpace> make_external_pipeline(const ExecSpace& exec, const Settings& settings, const Centerlines& lines,
                                           const EnvInputs& inputs = {});

/// A pipeline for gate courses, from settings that began as gate_settings().
template <class ExecSpace>
GatePipeline<ExecSpace> make_gate_pipeline(const ExecSpace& exec, const Settings& settings, int max_envs,
                                           const EnvInputs& inputs = {});

/// How the library was built.
struct BuildInfo {
  std::string version;
  std::string kokkos_version;
  std::vector<std::string> back_ends;
  std::string simd;    ///< the host's instruction set
  int simd_lanes = 1;  ///< floats per instruction on the host
};

BuildInfo build_info();

}  // namespace trackgen
