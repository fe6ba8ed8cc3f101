#pragma once

#include <trackgen/detail/pipeline/catalog.hpp>
#include <trackgen/detail/pipeline/stages/draw_points.hpp>
#include <trackgen/pipeline/pipeline.hpp>
#include <trackgen/pipeline/round.hpp>

#include <map>
#include <memory>
#include <string>
#include <utility>

namespace trackgen {

/// How a pipeline runs its stages. Both ways give the same bytes.
enum class Runner : std::uint8_t {
  fastest,  ///< one kernel that retries, wherever that can be had
  rounds,   ///< a kernel for each stage and attempt, which is how a GPU runs a stage of yours
};

/// Generators and stages by name, for one execution space. It starts with the built-in stages and no generator. Each
/// `add` compiles your code in the calling source file, and throws std::invalid_argument for a bad or repeated name.
/// See docs/writing-a-generator.md and docs/stages.md.
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
class Registry {
 public:
  Registry();

  /// Adds a generator that is a device functor. The first generator added is the default.
  template <class Generator>
  Registry& add() {
    catalog_.add("trackgen::Registry::add", detail::entry_of<detail::DrawPoints<Generator>, on_cpu>());
    return *this;
  }

  /// Adds a generator that is a sequence of ops. It gets one more parameter, `rounds`.
  template <class Generator>
  Registry& add_ops() {
    const auto declare = [](Settings& settings, const std::string& prefix) {
      detail::declare_parameters<typename Generator::Params>(settings, prefix, detail::per_env_fields<Generator>());
      detail::declare_parameters<detail::RoundParams>(settings, prefix);
    };
    catalog_.add("trackgen::Registry::add_ops", {Generator::name, StageKind::generator, declare, nullptr});
    ops_[Generator::name] = [](const ExecSpace& exec, const Settings& settings, int max_envs) -> Ops {
      return std::make_unique<detail::OpsOf<ExecSpace, Generator>>(exec, settings, max_envs);
    };
    return *this;
  }

  /// Adds a stage. Channel stages, and then check stages, run in the order in which they were added.
  template <class Stage>
  Registry& add_stage() {
    static_assert(
        Stage::kind != StageKind::generator && Stage::kind != StageKind::road && Stage::kind != StageKind::limits,
        "trackgen: a stage's kind must be width, relax, elevation, banking, channel or check");
    catalog_.add("trackgen::Registry::add_stage", detail::entry_of<Stage, on_cpu>());
    return *this;
  }

  /// The shared settings and those of every generator and stage here, at their defaults.
  Settings default_settings() const { return catalog_.default_settings(); }

  /// Like trackgen::make_pipeline, for settings that began as this registry's default_settings().
  Pipeline<ExecSpace> make_pipeline(const ExecSpace& exec, const Settings& settings, int max_envs,
                                    const EnvInputs& inputs = {}, Runner runner = Runner::fastest) const;

  /// The same for trackgen::make_external_pipeline.
  Pipeline<ExecSpace> make_external_pipeline(const ExecSpace& exec, const Settings& settings, const Centerlines& lines,
                                             const EnvInputs& inputs = {}, Runner runner = Runner::fastest) const;

  /// The settings of gate courses from the generators here, at their defaults.
  Settings gate_settings() const { return catalog_.gate_settings(); }

  /// Like trackgen::make_gate_pipeline, for settings that began as this registry's gate_settings().
  GatePipeline<ExecSpace> make_gate_pipeline(const ExecSpace& exec, const Settings& settings, int max_envs,
                                             const EnvInputs& inputs = {}, Runner runner = Runner::fastest) const;

 private:
  friend struct detail::Access;
  using Ops = std::unique_ptr<detail::AnyOps<ExecSpace>>;
  static constexpr bool on_cpu = detail::runs_on_host<ExecSpace>;

  explicit Registry(detail::Catalog catalog) : catalog_(std::move(catalog)) {}
  const auto& parts() const { return catalog_; }

  // A runner for the generator that the settings choose, and its recipe.
  std::pair<std::unique_ptr<detail::TrackKernel<ExecSpace>>, detail::Recipe> make_kernel(
      const ExecSpace& exec, const Settings& settings, int max_envs, const detail::EnvArrays& inputs,
      Runner runner) const;

  detail::Catalog catalog_;
  std::map<std::string, Ops (*)(const ExecSpace&, const Settings&, int)> ops_;
};

/// A registry of the built-in generators and stages, to add yours to. They are compiled in the library.
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
Registry<ExecSpace> builtin_generators();

}  // namespace trackgen
