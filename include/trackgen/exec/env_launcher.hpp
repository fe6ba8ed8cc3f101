#pragma once

#include <trackgen/exec/arena.hpp>
#include <trackgen/exec/team.hpp>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <string>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

// How an env is run: on one CPU thread with packs of type P, ...
template <class P>
struct ThreadPerEnv {
  using Pack = P;
  int most_threads = INT_MAX;
};

// ... or on a Kokkos team.
struct TeamPerEnv {
  using Pack = float;
  int team_size = 64;
  int scratch_bytes = 16 * 1024;
};

template <class ExecSpace>
using DefaultMapping = std::conditional_t<runs_on_host<ExecSpace>, ThreadPerEnv<HostPack>, TeamPerEnv>;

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

  KOKKOS_FUNCTION void operator()(int /*only*/) const {
    *queue.size = size;
    *queue.drawn = 0;
  }
};

struct EnqueueSelected {
  static constexpr int envs_per_item = 16;
  EnvQueue queue;
  const std::int32_t* mask;
  int num_envs;

  KOKKOS_FUNCTION void operator()(int item) const {
    const int first = item * envs_per_item;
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
struct Workers {
  Body body;
  EnvQueue queue;
  char* arenas;
  std::size_t arena_bytes;
  int count;

  KOKKOS_FORCEINLINE_FUNCTION char* arena_of(int worker) const { return arenas + worker * arena_bytes; }
};

template <class Body, class P>
struct ThreadWorker {
  Workers<Body> workers;

  KOKKOS_FUNCTION void operator()(int worker) const {
    const Arena arena(workers.arena_of(worker), workers.arena_bytes);
    const int size = *workers.queue.size;
    // Long runs keep neighbouring envs' cache lines on one core. They shorten so that workers end together.
    for (int run = 1, first = 0; (first = workers.queue.draw(run)) < size;) {
      for (int ticket = first; ticket < min(first + run, size); ++ticket) {
        workers.body(ThreadTeam<P>{}, arena, workers.queue.env(ticket));
      }
      run = max(1, min(16, (size - first) / (8 * workers.count)));
    }
  }
};

template <class Body>
struct TeamWorker {
  Workers<Body> workers;
  int scratch_bytes;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const Arena arena(workers.arena_of(member.league_rank()), workers.arena_bytes,
                      static_cast<char*>(member.team_scratch(0).get_shmem(scratch_bytes)), scratch_bytes);
    const MemberTeam<Member> team(member);
    for (;;) {
      int ticket = 0;
      Kokkos::single(
          Kokkos::PerTeam(member), [&](int& drawn) { drawn = workers.queue.draw(1); }, ticket);
      team.barrier();
      if (ticket >= *workers.queue.size) return;
      workers.body(team, arena, workers.queue.env(ticket));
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
        arena_bytes_(arena_bytes),
        workers_(std::clamp(max_envs, 1, most_workers(exec, mapping))),
        reset_label_(label + "::reset"),
        select_label_(label + "::select"),
        run_label_(label + "::run"),
        queue_(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label + "::queue"), max_envs + 2),
        arenas_(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label + "::arenas"), workers_ * arena_bytes) {}

  // A null mask selects every env; otherwise those where it is positive.
  template <class Body>
  void launch(const ExecSpace& exec, int num_envs, const std::int32_t* mask, const Body& body) const {
    // CUDA may copy a larger functor through constant memory, with a hidden wait.
    static_assert(sizeof(Workers<Body>) <= 384);
    const EnvQueue queue{queue_.data(), queue_.data() + 1, mask != nullptr ? queue_.data() + 2 : nullptr};
    Kokkos::parallel_for(reset_label_, range(exec, 1), ResetQueue{queue, mask != nullptr ? 0 : num_envs});
    if (mask != nullptr) {
      Kokkos::parallel_for(select_label_, range(exec, divide_up(num_envs, EnqueueSelected::envs_per_item)),
                           EnqueueSelected{queue, mask, num_envs});
    }
    run(exec, mapping_, Workers<Body>{body, queue, arenas_.data(), arena_bytes_, workers_});
  }

 private:
  static Kokkos::RangePolicy<ExecSpace> range(const ExecSpace& exec, int n) {
    return Kokkos::RangePolicy<ExecSpace>(exec, 0, n);
  }

  template <class P>
  int most_workers(const ExecSpace& exec, ThreadPerEnv<P> mapping) const {
    return std::min<int>(exec.concurrency(), mapping.most_threads);
  }

  int most_workers(const ExecSpace& exec, TeamPerEnv mapping) const {
    constexpr std::size_t arena_budget = std::size_t{512} << 20U;
    const std::size_t teams = exec.concurrency() / mapping.team_size;
    return std::max(1, static_cast<int>(std::min(teams, arena_budget / arena_bytes_)));
  }

  template <class Body, class P>
  void run(const ExecSpace& exec, ThreadPerEnv<P> /*mapping*/, const Workers<Body>& workers) const {
    auto policy = range(exec, workers_);
    policy.set_chunk_size(1);
    Kokkos::parallel_for(run_label_, policy, ThreadWorker<Body, P>{workers});
  }

  template <class Body>
  void run(const ExecSpace& exec, TeamPerEnv mapping, const Workers<Body>& workers) const {
    Kokkos::TeamPolicy<ExecSpace> policy(exec, workers_, mapping.team_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(mapping.scratch_bytes));
    Kokkos::parallel_for(run_label_, policy, TeamWorker<Body>{workers, mapping.scratch_bytes});
  }

  Mapping mapping_;
  std::size_t arena_bytes_;
  int workers_;
  std::string reset_label_;
  std::string select_label_;
  std::string run_label_;
  Kokkos::View<int*, typename ExecSpace::memory_space> queue_;
  Kokkos::View<char*, typename ExecSpace::memory_space> arenas_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
