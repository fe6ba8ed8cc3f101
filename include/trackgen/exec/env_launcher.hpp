#pragma once

#include <trackgen/exec/launch.hpp>

#include <algorithm>

#include <cstdint>
#include <string>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// The envs that are still to do. Workers draw from it, because envs differ in cost by their retries.
struct EnvQueue {
  int* size;
  int* drawn;
  int* envs;  // null: all envs, in order

  KOKKOS_FORCEINLINE_FUNCTION int draw(int n) const { return Kokkos::atomic_fetch_add(drawn, n); }
  KOKKOS_FORCEINLINE_FUNCTION int env(int ticket) const { return envs != nullptr ? envs[ticket] : ticket; }
};

struct ResetQueue {
  EnvQueue queue;
  int size;

  KOKKOS_FUNCTION void operator()(std::int64_t /*only*/) const {
    *queue.size = size;
    *queue.drawn = 0;
  }
};

struct EnqueueSelected {
  static constexpr int envs_per_item = 16;
  EnvQueue queue;
  const std::int32_t* mask;
  int num_envs;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const int first = static_cast<int>(item) * envs_per_item;
    const int end = min(first + envs_per_item, num_envs);
    int selected = 0;
    for (int e = first; e < end; ++e) selected += mask[e] > 0 ? 1 : 0;
    if (selected == 0) return;
    int slot = Kokkos::atomic_fetch_add(queue.size, selected);
    for (int e = first; e < end; ++e) {
      if (mask[e] > 0) queue.envs[slot++] = e;
    }
  }
};

template <class Body>
struct Worker {
  Body body;
  EnvQueue queue;
  char* arenas;
  std::size_t arena_bytes;
  int workers;
  int longest_run;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Arena scratch, int worker) const {
    const Arena arena(arenas + worker * arena_bytes, arena_bytes, scratch);
    const int size = *queue.size;
    // Long runs keep neighbouring envs' cache lines on one core. They shorten so that workers end together.
    for (int run = 1, first = 0; (first = team.broadcast([&] { return queue.draw(run); })) < size;) {
      for (int ticket = first; ticket < min(first + run, size); ++ticket) body(team, arena, queue.env(ticket));
      run = max(1, min(longest_run, (size - first) / (8 * workers)));
    }
  }
};

// Runs body(team, arena, env) for all envs, or for those in a mask. It owns all the memory that
// this needs, so a launch neither allocates nor fences, and one launcher serves one stream at a time.
template <class ExecSpace, class Mapping = DefaultMapping<ExecSpace>>
class EnvLauncher {
 public:
  EnvLauncher(const ExecSpace& exec, const std::string& label, int max_envs, std::size_t arena_bytes, Mapping mapping)
      : mapping_(mapping),
        arena_bytes_((arena_bytes + Arena::alignment - 1) / Arena::alignment * Arena::alignment),
        workers_(std::clamp(max_envs, 1, most_workers(exec, mapping))),
        reset_(label + "::reset"),
        select_(label + "::select"),
        run_(KernelOptions<>(label + "::run").scratch_bytes(on_teams ? 16 * 1024 : 0)),
        queue_(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label + "::queue"), max_envs + 2),
        arenas_(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label + "::arenas"), workers_ * arena_bytes_) {}

  // A null mask selects every env; otherwise those where it is positive.
  template <class Body>
  void launch(const ExecSpace& exec, int num_envs, const std::int32_t* mask, const Body& body) const {
    // CUDA may copy a larger functor through constant memory, with a hidden wait.
    static_assert(sizeof(Worker<Body>) <= 448, "a generator must be small: keep large tables in Views");
    const EnvQueue queue{queue_.data(), queue_.data() + 1, mask != nullptr ? queue_.data() + 2 : nullptr};
    for_each_element(exec, reset_, 1, ResetQueue{queue, mask != nullptr ? 0 : num_envs});
    if (mask != nullptr) {
      for_each_element(exec, select_, divide_up(num_envs, EnqueueSelected::envs_per_item),
                       EnqueueSelected{queue, mask, num_envs});
    }
    for_each_env(Mapped<ExecSpace, Mapping>{exec, mapping_}, run_, workers_,
                 Worker<Body>{body, queue, arenas_.data(), arena_bytes_, workers_, on_teams ? 1 : 16});
  }

 private:
  static constexpr bool on_teams = std::is_same_v<Mapping, TeamPerEnv>;

  template <class P>
  int most_workers(const ExecSpace& exec, ThreadPerEnv<P> mapping) const {
    return std::min<int>(exec.concurrency(), mapping.most_threads);
  }

  int most_workers(const ExecSpace& exec, TeamPerEnv mapping) const {
    constexpr std::size_t arena_budget = std::size_t{512} << 20U;
    const std::size_t teams = exec.concurrency() / mapping.team_size;
    return std::max(1, static_cast<int>(std::min(teams, arena_budget / arena_bytes_)));
  }

  Mapping mapping_;
  std::size_t arena_bytes_;
  int workers_;
  KernelOptions<> reset_;
  KernelOptions<> select_;
  KernelOptions<> run_;
  Kokkos::View<int*, typename ExecSpace::memory_space> queue_;
  Kokkos::View<char*, typename ExecSpace::memory_space> arenas_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
