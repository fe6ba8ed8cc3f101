#pragma once

#include <trackgen/detail/pipeline/gpu_kernels.hpp>

#include <string>
#include <vector>

namespace trackgen::detail {

// A stage that a registry can make.
struct StageEntry {
  std::string name;
  StageKind kind;
  void (*declare)(Settings& settings, const std::string& prefix);
  // Null for a generator that is a sequence of ops.
  AnyStage (*make)(const StageSetup& setup, const std::string& prefix);
  Interpolation interpolation = Interpolation::linear;
  std::string table = name;  // of its parameters
  std::string own_switch{};  // a parameter that turns it on by being set, in place of `enable`
  bool is_builtin = false;
  bool shares_params = false;  // with other stages, so they are declared apart, and their keys are whole

  std::string prefix() const { return table + '.'; }
};

// The stages of a registry, and how settings choose among them.
class Catalog {
 public:
  // `rows` stands in for the generator where the centerlines are in memory, and `row_channel` copies one of their
  // channels. `gates` is all that follows the generator in a gate course.
  Catalog(std::vector<StageEntry> builtin, StageEntry rows, StageEntry row_channel, StageEntry gates, Finish finish);

  void add(const char* call, StageEntry entry);
  Settings default_settings() const;
  Settings gate_settings() const;

  // These throw std::invalid_argument if the settings choose a stage that is not here.
  const StageEntry& generator(const Settings& settings) const;
  std::vector<const StageEntry*> stages_after_generator(const Settings& settings) const;

  // `lines` is null unless the centerlines are in memory. Settings with gates give a recipe for gate courses.
  Recipe recipe(const std::string& name, const Settings& settings, const EnvArrays& inputs,
                const CenterlineArrays* lines) const;

 private:
  Recipe gate_recipe(const std::string& name, const Settings& settings, const EnvArrays& inputs,
                     const CenterlineArrays* lines) const;
  std::vector<std::string> names(StageKind kind) const;
  const StageEntry& chosen(StageKind kind, const Settings& settings) const;

  std::vector<StageEntry> entries_;
  StageEntry rows_;
  StageEntry row_channel_;
  StageEntry gates_;
  Finish finish_;
};

// The built-in stages, as the library compiled them, without and with its generators.
template <bool OnCpu>
Catalog builtin_stages();
template <bool OnCpu>
Catalog builtin_catalog();

template <class Stage, class = void>
inline constexpr Interpolation interpolation_of = Interpolation::linear;
template <class Stage>
inline constexpr Interpolation interpolation_of<Stage, std::void_t<decltype(Stage::interpolation)>> =
    Stage::interpolation;

// A built-in stage may take from the draft's arena itself.
template <class Stage, class = void>
inline constexpr bool says_kept_bytes = false;
template <class Stage>
inline constexpr bool says_kept_bytes<Stage, std::void_t<decltype(&Stage::kept_bytes)>> = true;

template <class Stage>
inline constexpr bool is_fused_with_gates = false;

// Whether they are of gate courses, and not of tracks.
bool has_gate_settings(const Settings& settings);

// Those, with the defaults of the settings that generators share and gate courses do not have.
Settings with_shared_settings(Settings settings);

inline namespace TRACKGEN_ISA {

template <class Stage>
void call_stage(const AnyStage& any, Arena scratch, DraftState& draft) {
  if (!draft.is_alive()) return;
  run_stage(as_varied(any.as<Stage>(), any.varying, any.varied, draft.attempt), any.channel, ThreadTeam<HostPack>{},
            scratch, draft);
}

template <class Stage>
void start_ahead(const AnyStage& any, Arena scratch, const std::uint32_t* seeds, Span<float> out) {
  any.as<Stage>().generator().start_ahead(ThreadTeam<HostPack>{}, scratch, seeds, out);
}

template <class Stage>
std::vector<RealField> live_fields([[maybe_unused]] const std::string& prefix) {
  if constexpr (is_live<Stage>) {
    return real_fields<typename Stage::Params>(prefix);
  } else {
    return {};
  }
}

template <class Stage>
void declare_stage(Settings& settings, const std::string& prefix) {
  declare_parameters<typename Stage::Params>(settings, prefix, live_fields<Stage>(prefix));
}

template <class Stage, bool OnCpu, class Shape>
AnyStage make_stage(const StageSetup& setup, const std::string& prefix) {
  using Params = typename Stage::Params;
  const SetupData& data = Access::parts(setup);
  AnyStage any;
  any.type = &typeid(Stage);
  any.varied = data.variations.claim(live_fields<Stage>(prefix));
  any.varying = data.variations.table();
  const auto make_room_for = [&](const Params& params) {
    any.object = std::shared_ptr<const void>(new Stage(setup, params));
    const auto& stage = any.as<Stage>();
    any.scratch_bytes = std::max<std::size_t>(any.scratch_bytes, stage.arena_bytes());
    if constexpr (says_kept_bytes<Stage>) {
      any.kept_bytes = std::max(any.kept_bytes, stage.kept_bytes(setup));
    } else {
      any.kept_bytes = draft_bytes(Stage::kind, setup);
    }
    if constexpr (Stage::kind == StageKind::generator)
      any.length_limit = std::max(stage.length_limit(), any.length_limit);
  };
  const auto params = load_parameters<Params>(data.settings, prefix);
  if constexpr (is_live<Stage>) {
    any.varying.for_each_corner(any.varied, params, make_room_for);
  } else {
    make_room_for(params);
  }
  if constexpr (OnCpu) {
    any.call = &call_stage<Stage>;
    if constexpr (starts_ahead<Stage> && Lanes<HostPack>::count > 1) {
      any.head_start_floats = any.varied == 0 ? any.as<Stage>().head_start_floats() : 0;
      any.start_ahead = &start_ahead<Stage>;
    }
  } else {
    any.launch = &launch_stage<Stage, Shape>;
    if constexpr (Stage::kind == StageKind::generator) any.fuse = &fuse<Stage, Shape>;
    if constexpr (is_fused_with_gates<Stage>) any.fuse_gates = &fuse<Stage, Shape, Stores::gates>;
  }
  return any;
}

// Compiles the stage in the calling source file.
template <class Stage, bool OnCpu, class Shape = LaunchShape<>>
StageEntry entry_of() {
  static_assert(
      !TRACKGEN_HAS_FAST_MATH || sizeof(Stage) == 0,
      "trackgen: the source file of a generator or a stage must not use fast maths, which breaks the validity checks");
  return {Stage::name, Stage::kind, &declare_stage<Stage>, &make_stage<Stage, OnCpu, Shape>, interpolation_of<Stage>};
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
