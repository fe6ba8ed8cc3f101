// The two ways to run a recipe. They give the same bytes.

#include "pipeline/runners.hpp"

#include <trackgen/detail/exec/launch.hpp>
#include <trackgen/detail/pipeline/gpu_kernels.hpp>

#include <atomic>

namespace trackgen::detail {
namespace {

// One kernel takes each env through all its attempts, so its data stays in cache. FusedKernel is this on a GPU.
template <class ExecSpace>
class CallingRunner final : public TrackKernel<ExecSpace> {
 public:
  CallingRunner(const ExecSpace& exec, const Recipe& recipe, int max_envs)
      : recipe_(recipe),
        label_(recipe.label + "::run"),
        workers_(exec, recipe.label, std::clamp<int>(max_envs, 1, concurrency_of(exec)),
                 {recipe.bytes.kept + Arena::bytes(recipe.stages[0].head_start_floats), recipe.bytes.scratch}) {}

  void launch(const ExecSpace& exec, const TrackJob& job) override {
    std::atomic<int> next_env{0};
    const Worker worker{&recipe_, {recipe_.planner, job}, &next_env, workers_.arenas(), workers_.count()};
    each_element(exec, label_.c_str(), workers_.count(), worker);
  }

 private:
  struct Worker {
    const Recipe* recipe;
    Attempts attempts;
    std::atomic<int>* next_env;
    Arenas arenas;
    int workers;

    void operator()(std::int64_t item) const {
      const auto worker = static_cast<int>(item);
      const TrackChoice& choice = attempts.job.choice;
      const int envs = attempts.job.num_envs();
      const AnyStage& generator = recipe->stages[0];
      Arena kept = arenas.kept(worker);
      const Span<float> ahead = kept.take<float>(generator.head_start_floats);
      const int longest = choice.is_everything() || generator.head_start_floats > 0 ? head_start_envs : 1;
      // Long runs keep neighbouring envs' cache lines on one core. They shorten so that workers end together.
      for (int first = *next_env; first < envs;) {
        const int run = workers == 1 ? longest : std::clamp((envs - first) / (4 * workers), 1, longest);
        int start = first;
        while (start < envs && !choice.has(start)) ++start;
        const int end = min(start + run, envs);
        if (!next_env->compare_exchange_weak(first, end)) continue;
        int chosen[head_start_envs];
        int count = 0;
        for (int env = start; env < end; ++env) {
          if (choice.has(env)) chosen[count++] = env;
        }
        const bool is_ahead = generator.head_start_floats > 0 && count > 2;
        if (is_ahead) {
          std::uint32_t seeds[head_start_envs];
          for (int k = 0; k < head_start_envs; ++k) seeds[k] = attempts.first(chosen[min(k, count - 1)]).seed;
          generator.start_ahead(generator, arenas.scratch(worker), seeds, ahead);
        }
        for (int k = 0; k < count; ++k)
          recipe->make_on_cpu(attempts, kept, arenas.scratch(worker), chosen[k], {ahead, is_ahead ? k : -1});
        first = *next_env;
      }
    }
  };

  Recipe recipe_;
  std::string label_;
  Workers<ExecSpace> workers_;
};

// The selected envs, without gaps, so that waves are full.
struct EnvQueue {
  int* size;
  int* envs;
};

struct EmptyQueue {
  EnvQueue queue;

  KOKKOS_FUNCTION void operator()(std::int64_t /*only*/) const { *queue.size = 0; }
};

struct EnqueueSelected {
  static constexpr int envs_per_item = 16;
  EnvQueue queue;
  TrackChoice choice;
  int num_envs;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const int first = static_cast<int>(item) * envs_per_item;
    const int end = min(first + envs_per_item, num_envs);
    int selected = 0;
    for (int env = first; env < end; ++env) selected += choice.has(env) ? 1 : 0;
    if (selected == 0) return;
    int slot = Kokkos::atomic_fetch_add(queue.size, selected);
    for (int env = first; env < end; ++env) {
      if (choice.has(env)) queue.envs[slot++] = env;
    }
  }
};

struct StartWave {
  Attempts attempts;
  EnvQueue queue;
  Wave wave;
  int first_ticket;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto worker = static_cast<int>(item);
    const int ticket = first_ticket + worker;
    wave.drafts[worker] = ticket < *queue.size
                              ? attempts.start(attempts.first(queue.envs[ticket]), wave.arenas.kept(worker))
                              : DraftState{};
  }
};

// A CPU runs in rounds to check a stage. One that reads what it has not written then gives other bytes than it does in
// one kernel, as it would on a GPU.
void scribble(Arena arena, std::size_t bytes) {
  const auto words = static_cast<int>(bytes / sizeof(float));
  std::fill_n(arena.take<float>(words).run(0, words), words, 0.123F);
}

// Each stage is a kernel. Envs go through in waves, each as large as the drafts' memory allows. Asking the device
// whether any env is left would need a fence, so a round is launched for every attempt, and those that are not needed
// do nothing.
template <class ExecSpace>
class RoundsRunner final : public TrackKernel<ExecSpace> {
 public:
  RoundsRunner(const ExecSpace& exec, const Recipe& recipe, int max_envs)
      : recipe_(recipe),
        start_label_(recipe.label + "::start"),
        finish_label_(recipe.label + "::finish"),
        workers_(exec, recipe.label, wave_size(exec, max_envs, recipe.bytes), recipe.bytes),
        queue_(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, recipe.label + "::queue"), max_envs + 1),
        drafts_(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, recipe.label + "::drafts"), workers_.count()) {}

  void launch(const ExecSpace& exec, const TrackJob& job) override {
    const EnvQueue queue{queue_.data(), queue_.data() + 1};
    each_element(exec, start_label_.c_str(), 1, EmptyQueue{queue});
    each_element(exec, start_label_.c_str(), divide_up(job.num_envs(), EnqueueSelected::envs_per_item),
                 EnqueueSelected{queue, job.choice, job.num_envs()});
    const Attempts attempts{recipe_.planner, job};
    const int envs = std::max(job.num_envs(), 1);
    const int rounds = job.round > 0 ? 1 : recipe_.planner.rules.max_attempts;
    for (int first = 0; first < envs; first += workers_.count()) {
      const Wave wave{drafts_.data(), workers_.arenas(), std::min(workers_.count(), envs - first)};
      each_element(exec, start_label_.c_str(), wave.size, StartWave{attempts, queue, wave, first});
      for (int round = 0; round < rounds; ++round) {
        for (const AnyStage& stage : recipe_.stages) run(exec, stage, wave);
        finish(exec, {attempts, wave});
      }
    }
  }

 private:
  static int wave_size(const ExecSpace& exec, int envs, ArenaSizes bytes) {
    return affordable_workers(runs_on_host<ExecSpace> ? std::min<int>(envs, 32 * concurrency_of(exec)) : envs, bytes);
  }

  static void run(const ExecSpace& exec, const AnyStage& stage, const Wave& wave) {
    if constexpr (std::is_same_v<ExecSpace, Gpu>) {
      if (stage.launch != nullptr) return stage.launch(exec, stage, wave);
    }
    if constexpr (runs_on_host<ExecSpace>) {
      each_element(exec, stage.label.c_str(), wave.size, [&](std::int64_t worker) {
        const Arena scratch = wave.arenas.scratch(static_cast<int>(worker));
        if (!stage.is_builtin) scribble(scratch, stage.scratch_bytes);
        stage.call(stage, scratch, wave.drafts[worker]);
      });
    }
  }

  void finish(const ExecSpace& exec, const FinishRound& step) const {
    if constexpr (std::is_same_v<ExecSpace, Gpu>) {
      if (recipe_.finish.launch != nullptr) return recipe_.finish.launch(exec, finish_label_, step.attempts, step.wave);
    }
    if constexpr (runs_on_host<ExecSpace>) {
      each_element(exec, finish_label_.c_str(), step.wave.size,
                   [&](std::int64_t worker) { step(ThreadTeam<float>{}, static_cast<int>(worker)); });
    }
  }

  Recipe recipe_;
  std::string start_label_;
  std::string finish_label_;
  Workers<ExecSpace> workers_;
  Kokkos::View<int*, typename ExecSpace::memory_space> queue_;
  Kokkos::View<DraftState*, typename ExecSpace::memory_space> drafts_;
};

template <class ExecSpace>
std::unique_ptr<TrackKernel<ExecSpace>> in_one_kernel(const ExecSpace& exec, const Recipe& recipe, int max_envs) {
  if constexpr (std::is_same_v<ExecSpace, Gpu>) {
    const AnyStage& generator = recipe.stages[0];
    if (const auto fuse = recipe.max_gates > 0 ? generator.fuse_gates : generator.fuse)
      return fuse(exec, recipe, max_envs);
  }
  if constexpr (runs_on_host<ExecSpace>) {
    const auto can_call = [](const AnyStage& stage) { return stage.call != nullptr; };
    if (std::all_of(recipe.stages.begin(), recipe.stages.end(), can_call))
      return std::make_unique<CallingRunner<ExecSpace>>(exec, recipe, max_envs);
  }
  return nullptr;
}

}  // namespace

void Recipe::make_on_cpu(const Attempts& attempts, Arena kept, Arena scratch, int env, HeadStart head_start) const {
  for (Attempt attempt = attempts.first(env);; attempt = attempts.after(attempt)) {
    DraftState draft = attempts.start(attempt, kept);
    draft.head_start = std::exchange(head_start, {});
    for (const AnyStage& stage : stages) stage.call(stage, scratch, draft);
    if (finish.call(attempts, draft)) return;
  }
}

template <class ExecSpace>
std::unique_ptr<TrackKernel<ExecSpace>> make_runner(const ExecSpace& exec, const Recipe& recipe, int max_envs,
                                                    Runner runner) {
  prepare_for_teams(exec);
  auto kernel = runner == Runner::fastest ? in_one_kernel(exec, recipe, max_envs) : nullptr;
  if (!kernel) kernel = std::make_unique<RoundsRunner<ExecSpace>>(exec, recipe, max_envs);
  // Without an env, this only makes Kokkos set up whatever the launches need.
  TrackJob nothing;
  nothing.round = 1;
  kernel->launch(exec, nothing);
  return kernel;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define TRACKGEN_INSTANTIATE_RUNNERS(Space) \
  template std::unique_ptr<TrackKernel<Space>> make_runner(const Space&, const Recipe&, int, Runner);
// NOLINTEND(bugprone-macro-parentheses)
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_RUNNERS)

}  // namespace trackgen::detail
