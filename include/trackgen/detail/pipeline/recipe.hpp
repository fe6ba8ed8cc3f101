#pragma once

// A pipeline as a list of stages whose types are erased, so that each is compiled once.

#include <trackgen/detail/exec/warp_launch.hpp>
#include <trackgen/detail/pipeline/attempts.hpp>
#include <trackgen/detail/pipeline/workers.hpp>
#include <trackgen/pipeline/stage.hpp>

#include <memory>
#include <string>
#include <typeinfo>
#include <vector>

namespace trackgen::detail {

// The drafts that are under way between the kernels of the runner in rounds, one for each worker.
struct Wave {
  DraftState* drafts;
  Arenas arenas;
  int size;
};

struct Recipe;

struct AnyStage {
  std::string label;
  const std::type_info* type = nullptr;
  std::shared_ptr<const void> object;
  bool is_builtin = false;
  std::size_t kept_bytes = 0;
  std::size_t scratch_bytes = 0;
  int channel = -1;         // of a channel stage
  double length_limit = 0;  // of a generator
  ParameterSet varied = 0;  // its own among ...
  VaryingParameters varying{};

  // A CPU calls it, ...
  void (*call)(const AnyStage& stage, Arena scratch, DraftState& draft) = nullptr;
  // ... and a GPU launches its kernel. A generator there also has one with the built-in stages inlined.
  void (*launch)(const Gpu& exec, const AnyStage& stage, const Wave& wave) = nullptr;
  std::unique_ptr<TrackKernel<Gpu>> (*fuse)(const Gpu& exec, const Recipe& recipe, int max_envs) = nullptr;
  // The same for gate courses. To spare the compiler, only the default generator has it.
  decltype(fuse) fuse_gates = nullptr;

  // See head_start.hpp. There is none if it has no floats.
  int head_start_floats = 0;
  void (*start_ahead)(const AnyStage& stage, Arena scratch, const std::uint32_t* seeds, Span<float> out) = nullptr;

  template <class Stage>
  const Stage& as() const {
    return *static_cast<const Stage*>(object.get());
  }
};

// Attempts::finish, as a stage is: to be called for one draft, or launched for a wave.
struct Finish {
  bool (*call)(const Attempts& attempts, const DraftState& draft) = nullptr;
  void (*launch)(const Gpu& exec, const std::string& label, const Attempts& attempts, const Wave& wave) = nullptr;
};

struct Recipe {
  std::string label;
  RoadPlanner planner;
  std::vector<AnyStage> stages;  // the first is the generator
  Finish finish;
  Channels channels;
  ArenaSizes bytes;
  std::vector<std::string> parameter_keys{};  // of planner.varying
  int max_gates = 0;                          // if it makes gate courses

  // One env's whole way from its seed to its row, retries included.
  void make_on_cpu(const Attempts& attempts, Arena kept, Arena scratch, int env, HeadStart head_start = {}) const;
};

}  // namespace trackgen::detail
