#pragma once

// A GPU cannot call a stage in another source file without relocatable device code. So the stages of a pipeline are
// either all inlined in one kernel, or each is a kernel of its own. An env runs on a warp.

#include <trackgen/detail/pipeline/recipe.hpp>
#include <trackgen/detail/pipeline/stages/bank_corners.hpp>
#include <trackgen/detail/pipeline/stages/check_road.hpp>
#include <trackgen/detail/pipeline/stages/friction.hpp>
#include <trackgen/detail/pipeline/stages/hills.hpp>
#include <trackgen/detail/pipeline/stages/lay_road.hpp>
#include <trackgen/detail/pipeline/stages/limit_heights.hpp>
#include <trackgen/detail/pipeline/stages/place_gates.hpp>
#include <trackgen/detail/pipeline/stages/random_width.hpp>
#include <trackgen/detail/pipeline/stages/springs.hpp>

#include <algorithm>

namespace trackgen::detail {

// Those of these stages that a recipe has, by value and in this order.
template <class... Stages>
struct Inlined {
  bool take(const AnyStage& /*any*/) { return false; }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Team& /*team*/, const VaryingParameters& /*varying*/, Arena /*scratch*/,
                                       DraftState& /*draft*/) const {}
};

template <class Stage, class... Later>
struct Inlined<Stage, Later...> {
  Stage stage;
  ParameterSet varied = 0;
  std::int8_t channel = -1;
  bool is_on = false;
  Inlined<Later...> later;

  // Returns whether the stage is one of these.
  bool take(const AnyStage& any) {
    if (*any.type != typeid(Stage)) return later.take(any);
    stage = any.as<Stage>();
    varied = any.varied;
    channel = static_cast<std::int8_t>(any.channel);
    return is_on = true;
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Team& team, const VaryingParameters& varying, Arena scratch,
                                       DraftState& draft) const {
    if (!draft.is_alive()) return;
    if (Stage::kind == StageKind::road || is_on)
      run_stage(as_varied(stage, varying, varied, draft.attempt), channel, team, scratch, draft);
    later.run(team, varying, scratch, draft);
  }
};

using BuiltinStages = Inlined<RandomWidth, Springs, LayRoad, CheckRoad, Hills, BankCorners, LimitHeights, Friction>;

inline namespace TRACKGEN_ISA {

// One env's whole way from its seed to its row, retries included.
template <class Generator, Stores What>
struct FusedStages {
  Generator generator;
  ParameterSet varied;  // of the generator
  std::conditional_t<What == Stores::gates, Inlined<PlaceGates>, BuiltinStages> stages{};
  Attempts attempts;

  // Returns false if the recipe has a stage that is not built in.
  bool take(const Recipe& recipe) {
    return std::all_of(recipe.stages.begin() + 1, recipe.stages.end(),
                       [&](const AnyStage& any) { return stages.take(any); });
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Arena kept, Arena scratch, int env) const {
    for (Attempt attempt = attempts.first(env);; attempt = attempts.after(attempt)) {
      DraftState draft = attempts.start(attempt, kept);
      // One branch round both lets the compiler see the curve's form, and leave out the code for the others.
      if (draft.is_alive()) {
        const VaryingParameters& varying = attempts.planner.varying;
        run_stage(as_varied(generator, varying, varied, attempt), -1, team, scratch, draft);
        stages.run(team, varying, scratch, draft);
      }
      if (attempts.template finish<What>(team, draft)) return;
    }
  }
};

// A block's warps start their envs together, so that they share the instructions that one of them has fetched.
template <class Stages, class Shape>
struct FusedOnWarps {
  Stages stages;
  Tickets tickets;
  Arenas arenas;

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Member& member) const {
    using Warp = typename Shape::Warp;
    const MemberTeam block(member);
    Arenas own = arenas;
    int warp = warp_of(member);
    if constexpr (Shape::shared_arenas) {
      own.first = static_cast<char*>(member.team_scratch(0).get_shmem(member.team_size() * own.bytes.both()));
      warp = member.team_rank();
    }
    // A block draws a run of envs, and deals the selected ones to its warps.
    const TrackJob& job = stages.attempts.job;
    const int envs = job.num_envs();
    const int run = max<int>(member.team_size(), job.choice.is_everything() ? 0 : envs / (4 * member.league_size()));
    for (int first = 0; (first = block.broadcast([&] { return tickets.draw(run); })) < envs;) {
      TRACKGEN_GPU_UNROLL(1)
      for (int env = first, dealt = 0; env < min(first + run, envs); ++env) {
        if (job.choice.has(env) && dealt++ % member.team_size() == member.team_rank())
          Warp::on_each_lane([&] { stages(WarpTeam<Warp>{}, own.kept(warp), own.scratch(warp), env); });
      }
    }
    block.single([&] { tickets.leave(member.league_size()); });
  }
};

template <class Stages, class Shape>
class FusedKernel final : public TrackKernel<Gpu> {
 public:
  FusedKernel(const Gpu& exec, const Recipe& recipe, int max_envs, const Stages& stages)
      : label_(recipe.label + "::run"),
        workers_(exec, recipe.label, count_warps(exec, max_envs, recipe.bytes), recipe.bytes),
        stages_(stages) {}

  void launch(const Gpu& exec, const TrackJob& job) override {
    FusedOnWarps<Stages, Shape> kernel{stages_, workers_.tickets(), workers_.arenas()};
    kernel.stages.attempts.job = job;
    launch_warps<Shape>(exec, label_, workers_.count(), kernel, Shape::shared_arenas ? kernel.arenas.bytes.both() : 0);
  }

 private:
  static int count_warps(const Gpu& exec, int envs, ArenaSizes bytes) {
    return round_up(affordable_workers(std::min(envs, Shape::resident_warps(exec)), bytes),
                    Shape::warps_in_block(exec, bytes.both()));
  }

  std::string label_;
  Workers<Gpu> workers_;
  Stages stages_;
};

// Null if the recipe has a stage that is not built in.
template <class Generator, class Shape, Stores What = Stores::roads>
std::unique_ptr<TrackKernel<Gpu>> fuse(const Gpu& exec, const Recipe& recipe, int max_envs) {
  FusedStages<Generator, What> stages{
      recipe.stages[0].as<Generator>(), recipe.stages[0].varied, {}, {recipe.planner, {}}};
  return stages.take(recipe) ? std::make_unique<FusedKernel<decltype(stages), Shape>>(exec, recipe, max_envs, stages)
                             : nullptr;
}

// step(team, worker) for each worker of a wave.
template <class Step, class Warp>
struct WaveOnWarps {
  Step step;
  int size;

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Member& member) const {
    if (warp_of(member) < size) Warp::on_each_lane([&] { step(WarpTeam<Warp>{}, warp_of(member)); });
  }
};

template <class Shape, class Step>
void launch_wave(const Gpu& exec, const std::string& label, const Step& step) {
  launch_warps<Shape>(exec, label, step.wave.size, WaveOnWarps<Step, typename Shape::Warp>{step, step.wave.size});
}

template <class Stage>
struct StageOnDraft {
  Stage stage;
  int channel;
  VaryingParameters varying;
  ParameterSet varied;
  Wave wave;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, int worker) const {
    if (!wave.drafts[worker].is_alive()) return;
    DraftState draft = read_shared(team, wave.drafts[worker]);
    run_stage(as_varied(stage, varying, varied, draft.attempt), channel, team, wave.arenas.scratch(worker), draft);
    team.single([&] { wave.drafts[worker] = draft; });
  }
};

template <class Stage, class Shape>
void launch_stage(const Gpu& exec, const AnyStage& any, const Wave& wave) {
  launch_wave<Shape>(exec, any.label, StageOnDraft<Stage>{any.as<Stage>(), any.channel, any.varying, any.varied, wave});
}

// Stores each draft that is done, and starts the others again.
struct FinishRound {
  Attempts attempts;
  Wave wave;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, int worker) const {
    DraftState& shared = wave.drafts[worker];
    if (shared.attempt.number == 0) return;
    const DraftState draft = read_shared(team, shared);
    const bool is_done = attempts.finish(team, draft);
    team.single([&] {
      shared = is_done ? DraftState{} : attempts.start(attempts.after(draft.attempt), wave.arenas.kept(worker));
    });
  }
};

template <class Shape>
void launch_finish(const Gpu& exec, const std::string& label, const Attempts& attempts, const Wave& wave) {
  launch_wave<Shape>(exec, label, FinishRound{attempts, wave});
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
