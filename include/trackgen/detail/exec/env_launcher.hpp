#pragma once

#include <trackgen/detail/exec/warp_team.hpp>
#include <trackgen/exec/launch.hpp>

#include <algorithm>
#include <cstdint>
#include <string>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// An env on each warp of a block.
struct WarpPerEnv {
  using Pack = float;
  static constexpr int most_threads = 256;
  int warps = 4;
};

// How the fused kernel runs on each architecture; docs/architecture.md has the reasons.
template <class ExecSpace>
using QueueMapping = std::conditional_t<runs_on_host<ExecSpace>, ThreadPerEnv, WarpPerEnv>;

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
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team, Arena /*scratch*/, int worker) const {
    const Arena arena(arenas + worker * arena_bytes, arena_bytes);
    const int size = *queue.size;
    // Long runs keep neighbouring envs' cache lines on one core. They shorten so that workers end together.
    for (int run = 1, first = 0; (first = team.broadcast([&] { return queue.draw(run); })) < size;) {
      for (int ticket = first; ticket < min(first + run, size); ++ticket) body(team, arena, queue.env(ticket));
      run = max(1, min(longest_run, (size - first) / (8 * workers)));
    }
  }
};

// A block's warps start their envs together, so that they share the instructions that one of them has fetched.
template <class Body>
struct WarpWorkers {
  Body body;
  EnvQueue queue;
  char* arenas;
  std::size_t arena_bytes;

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Member& member) const {
    const int warps = member.team_size();
    const Arena arena(arenas + (member.league_rank() * warps + member.team_rank()) * arena_bytes, arena_bytes);
    const MemberTeam block(member);
    for (int first = 0; (first = block.broadcast([&] { return queue.draw(warps); })) < *queue.size;) {
      if (first + member.team_rank() < *queue.size) body(WarpTeam{}, arena, queue.env(first + member.team_rank()));
    }
  }
};

// Runs body(team, arena, env) for all envs, or for those in a mask. It owns all the memory that
// this needs, so a launch neither allocates nor fences, and one launcher serves one stream at a time.
template <class ExecSpace, class Mapping = QueueMapping<ExecSpace>>
class EnvLauncher {
 public:
  EnvLauncher(const ExecSpace& exec, const std::string& label, int max_envs, std::size_t arena_bytes, Mapping mapping)
      : mapping_(mapping),
        arena_bytes_((arena_bytes + Arena::alignment - 1) / Arena::alignment * Arena::alignment),
        workers_(count_workers(exec, std::max(max_envs, 1), mapping)),
        reset_(label + "::reset"),
        select_(label + "::select"),
        run_(label + "::run"),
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
    if constexpr (std::is_same_v<Mapping, WarpPerEnv>) {
      // Without both bounds, a compiler spills registers so that more threads fit.
      using Bounds = Kokkos::LaunchBounds<WarpPerEnv::most_threads, 1>;
      const int lanes = runs_on_host<ExecSpace> ? 1 : warp_size;
      Kokkos::parallel_for(
          run_.name(), Kokkos::TeamPolicy<ExecSpace, Bounds>(exec, workers_ / mapping_.warps, mapping_.warps, lanes),
          WarpWorkers<Body>{body, queue, arenas_.data(), arena_bytes_});
    } else {
      for_each_env(Mapped<ExecSpace, Mapping>{exec, mapping_}, run_, workers_,
                   Worker<Body>{body, queue, arenas_.data(), arena_bytes_, workers_, on_teams ? 1 : 16});
    }
  }

 private:
  static constexpr bool on_teams = std::is_same_v<Mapping, TeamPerEnv>;

  int count_workers(const ExecSpace& exec, int envs, ThreadPerEnv) const {
    return std::min({envs, static_cast<int>(exec.concurrency())});
  }

  int count_workers(const ExecSpace& exec, int envs, TeamPerEnv mapping) const {
    return within_budget(std::min(envs, exec.concurrency() / mapping.team_size));
  }

  // The kernel's registers leave room for a quarter of a GPU's threads at most.
  int count_workers(const ExecSpace& exec, int envs, WarpPerEnv mapping) const {
    return round_up(within_budget(std::min(envs, exec.concurrency() / (4 * warp_size))), mapping.warps);
  }

  int within_budget(int workers) const {
    constexpr std::size_t arena_budget = std::size_t{512} << 20U;
    return std::max(1, static_cast<int>(std::min<std::size_t>(workers, arena_budget / arena_bytes_)));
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
