#pragma once

#include <trackgen/pipeline/env_inputs.hpp>
#include <trackgen/pipeline/pipeline.hpp>

#include <memory>
#include <string>
#include <utility>

namespace trackgen {
namespace detail {

// The fused kernel for centerlines in memory, which the library compiles for each execution space.
template <class ExecSpace>
std::unique_ptr<TrackKernel<ExecSpace>> make_row_kernel(const ExecSpace& exec, const std::string& name,
                                                        const Settings& settings, int max_envs, EnvArrays inputs,
                                                        const CenterlineArrays& lines);

}  // namespace detail

/// A pipeline that takes each env's centerline from `lines`, and makes one attempt on it. max_envs is the
/// number of rows. The generator's settings have no effect, and seeds only serve the random settings.
template <class ExecSpace>
Pipeline<ExecSpace> make_external_pipeline(const ExecSpace& exec, const Settings& settings, const Centerlines& lines,
                                           const EnvInputs& inputs = {}) {
  const auto check = detail::Check::on<ExecSpace>("trackgen::make_external_pipeline");
  const detail::CenterlineArrays& arrays = lines;
  const int envs = check.rows({"points", arrays.points}, arrays.stride);
  detail::check_inputs(check, envs, inputs, arrays);
  if (std::holds_alternative<Interval>(settings.at("size_range").value))
    check.fail("size_range is set", "auto: your own centerlines keep their size");
  for (const std::string key : {"half_width_range", "width.left", "width.right"}) {
    if (arrays.right.given && std::holds_alternative<Interval>(settings.at(key).value))
      check.fail(key + " is set", "auto: the centerlines have their own half-widths");
  }
  return {detail::make_row_kernel(exec, "external", Settings(settings).set("max_attempts", 1), envs, inputs, arrays),
          envs, std::pair(lines, inputs)};
}

}  // namespace trackgen
