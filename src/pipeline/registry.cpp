#include <trackgen/pipeline/builtin.hpp>
#include <trackgen/pipeline/registry.hpp>

#include "pipeline/idle_settings.hpp"
#include "pipeline/op_sequence.hpp"

namespace trackgen {
namespace {

using detail::Access;

template <class ExecSpace>
Pipeline<ExecSpace> pipeline_of(std::unique_ptr<detail::TrackKernel<ExecSpace>> kernel, const detail::Recipe& recipe,
                                int max_envs, std::any inputs) {
  return Access::make<Pipeline<ExecSpace>>(std::move(kernel), max_envs, recipe.planner.rules.capacity, recipe.channels,
                                           recipe.parameter_keys, std::move(inputs));
}

void require_road_settings(const detail::Check& check, const Settings& settings) {
  if (detail::has_gate_settings(settings))
    check.fail("the settings are those of gate courses", "ones that began as default_settings()");
}

}  // namespace

template <class ExecSpace>
Registry<ExecSpace>::Registry() : catalog_(detail::builtin_stages<on_cpu>()) {}

template <class ExecSpace>
auto Registry<ExecSpace>::make_kernel(const ExecSpace& exec, const Settings& settings, int max_envs,
                                      const detail::EnvArrays& inputs, Runner runner) const
    -> std::pair<std::unique_ptr<detail::TrackKernel<ExecSpace>>, detail::Recipe> {
  const std::string& name = catalog_.generator(settings).name;
  if (ops_.count(name) == 0) {
    const detail::Recipe recipe = catalog_.recipe(name, settings, inputs, nullptr);
    return {detail::make_runner(exec, recipe, max_envs, runner), recipe};
  }
  auto sequence = std::make_unique<detail::OpSequence<ExecSpace>>(exec, name, ops_.at(name)(exec, settings, max_envs),
                                                                  settings, inputs, max_envs);
  const detail::Recipe recipe = sequence->recipe(catalog_, settings, inputs);
  sequence->run_with(detail::make_runner(exec, recipe, max_envs, runner));
  return {std::move(sequence), recipe};
}

template <class ExecSpace>
Pipeline<ExecSpace> Registry<ExecSpace>::make_pipeline(const ExecSpace& exec, const Settings& settings, int max_envs,
                                                       const EnvInputs& inputs, Runner runner) const {
  const detail::Call check(exec, "trackgen::make_pipeline");
  detail::check_inputs(check, max_envs, Access::parts(inputs));
  require_road_settings(check, settings);
  catalog_.generator(settings);
  const Settings bounded = detail::with_bounds(settings, Access::parts(inputs));
  detail::refuse_idle_settings(bounded);
  auto [kernel, recipe] = make_kernel(exec, bounded, max_envs, Access::parts(inputs), runner);
  return pipeline_of(std::move(kernel), recipe, max_envs, inputs);
}

template <class ExecSpace>
GatePipeline<ExecSpace> Registry<ExecSpace>::make_gate_pipeline(const ExecSpace& exec, const Settings& settings,
                                                                int max_envs, const EnvInputs& inputs,
                                                                Runner runner) const {
  const detail::Call check(exec, "trackgen::make_gate_pipeline");
  detail::check_inputs(check, max_envs, Access::parts(inputs));
  if (!detail::has_gate_settings(settings))
    check.fail("the settings are those of tracks", "ones that began as gate_settings()");
  const Settings bounded = detail::with_bounds(settings, Access::parts(inputs));
  detail::refuse_idle_settings(bounded);
  auto [kernel, recipe] =
      make_kernel(exec, detail::with_shared_settings(bounded), max_envs, Access::parts(inputs), runner);
  return Access::make<GatePipeline<ExecSpace>>(std::move(kernel), max_envs, recipe.max_gates, recipe.parameter_keys,
                                               inputs);
}

template <class ExecSpace>
Pipeline<ExecSpace> Registry<ExecSpace>::make_external_pipeline(const ExecSpace& exec, const Settings& settings,
                                                                const Centerlines& lines, const EnvInputs& inputs,
                                                                Runner runner) const {
  const detail::Call check(exec, "trackgen::make_external_pipeline");
  const detail::CenterlineArrays& rows = Access::parts(lines);
  const int envs = check.rows({"points", rows.points}, rows.stride);
  detail::check_inputs(check, envs, Access::parts(inputs), rows);
  require_road_settings(check, settings);
  if (std::holds_alternative<Interval>(settings.at("size_range").value))
    check.fail("size_range is set", "auto: your own centerlines keep their size");
  for (const std::string key : {"half_width_range", "width.left", "width.right"}) {
    if (rows.right.given && std::holds_alternative<Interval>(settings.at(key).value))
      check.fail(key + " is set", "auto: the centerlines have their own half-widths");
  }
  const detail::Recipe recipe =
      catalog_.recipe("external", detail::with_bounds(settings, Access::parts(inputs)).set("max_attempts", 1),
                      Access::parts(inputs), &rows);
  return pipeline_of(detail::make_runner(exec, recipe, envs, runner), recipe, envs, std::pair(lines, inputs));
}

template <class ExecSpace>
Registry<ExecSpace> builtin_generators() {
  return Access::make<Registry<ExecSpace>>(detail::builtin_catalog<detail::runs_on_host<ExecSpace>>());
}

Settings default_settings() { return detail::builtin_catalog<true>().default_settings(); }

template <class ExecSpace>
Pipeline<ExecSpace> make_pipeline(const ExecSpace& exec, const Settings& settings, int max_envs,
                                  const EnvInputs& inputs) {
  return builtin_generators<ExecSpace>().make_pipeline(exec, settings, max_envs, inputs);
}

template <class ExecSpace>
Pipeline<ExecSpace> make_external_pipeline(const ExecSpace& exec, const Settings& settings, const Centerlines& lines,
                                           const EnvInputs& inputs) {
  return Registry<ExecSpace>().make_external_pipeline(exec, settings, lines, inputs);
}

Settings gate_settings() { return detail::builtin_catalog<true>().gate_settings(); }

template <class ExecSpace>
GatePipeline<ExecSpace> make_gate_pipeline(const ExecSpace& exec, const Settings& settings, int max_envs,
                                           const EnvInputs& inputs) {
  return builtin_generators<ExecSpace>().make_gate_pipeline(exec, settings, max_envs, inputs);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define TRACKGEN_INSTANTIATE_REGISTRY(Space)                                                             \
  template class Registry<Space>;                                                                        \
  template Registry<Space> builtin_generators();                                                         \
  template Pipeline<Space> make_pipeline(const Space&, const Settings&, int, const EnvInputs&);          \
  template GatePipeline<Space> make_gate_pipeline(const Space&, const Settings&, int, const EnvInputs&); \
  template Pipeline<Space> make_external_pipeline(const Space&, const Settings&, const Centerlines&, const EnvInputs&);
// NOLINTEND(bugprone-macro-parentheses)
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_REGISTRY)

}  // namespace trackgen
