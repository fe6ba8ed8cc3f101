#pragma once

#include <trackgen/core/check.hpp>
#include <trackgen/exec/arena.hpp>
#include <trackgen/exec/kernel_options.hpp>
#include <trackgen/exec/team.hpp>

#include <algorithm>
#include <climits>
#include <cstdint>

namespace trackgen {
namespace detail {
inline namespace TRACKGEN_ISA {

inline constexpr int max_scratch_bytes = 32 * 1024;

// How an env is run: on one CPU thread with packs of type P, ...
template <class P>
struct ThreadPerEnv {
  using Pack = P;
  int most_threads = INT_MAX;
};

// ... or on a Kokkos team, of this size unless the options name one.
struct TeamPerEnv {
  using Pack = float;
  int team_size = 64;
};

template <class ExecSpace>
using DefaultMapping = std::conditional_t<runs_on_host<ExecSpace>, ThreadPerEnv<HostPack>, TeamPerEnv>;

// Stands in for an execution-space instance, to choose the mapping. Tests run the GPU's path on a CPU with it.
template <class ExecSpace, class Mapping>
struct Mapped {
  using execution_space = ExecSpace;
  using memory_space = typename ExecSpace::memory_space;
  ExecSpace exec;
  Mapping mapping;
};

template <class ExecSpace>
auto mapped(const ExecSpace& exec) {
  return Mapped<ExecSpace, DefaultMapping<ExecSpace>>{exec, {}};
}

template <class ExecSpace, class Mapping>
auto mapped(const Mapped<ExecSpace, Mapping>& where) {
  return where;
}

template <class Body, class P>
struct EnvOnThread {
  Body body;
  int scratch_bytes;

  KOKKOS_FUNCTION void operator()(int env) const {
    // On the stack, because Kokkos allocates a host's scratch on first use.
    alignas(Arena::alignment) char scratch[max_scratch_bytes];
    body(ThreadTeam<P>{}, Arena(scratch, scratch_bytes), env);
  }
};

template <class Body>
struct EnvsOnTeam {
  Body body;
  int scratch_bytes;
  int num_envs;

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Member& member) const {
    const Arena scratch(static_cast<char*>(member.team_scratch(0).get_shmem(scratch_bytes)), scratch_bytes);
    for (std::int64_t env = member.league_rank(); env < num_envs; env += member.league_size()) {
      body(MemberTeam<Member>(member), scratch, static_cast<int>(env));
      member.team_barrier();
    }
  }
};

template <class Body>
struct ElementsOnTeam {
  Body body;
  std::int64_t size;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const std::int64_t threads = member.team_size();
    for (std::int64_t i = member.league_rank() * threads + member.team_rank(); i < size;
         i += member.league_size() * threads)
      body(i);
  }
};

template <unsigned MaxThreads, unsigned MinBlocks>
void check_options(const Check& check, const KernelOptions<MaxThreads, MinBlocks>& options) {
  static_assert(MaxThreads == 0 || !TRACKGEN_HAS_REGISTER_CAP,
                "trackgen: launch bounds cannot be combined with this source file's MAX_REGISTERS");
  check.between("team_size", options.team_size(), 0, MaxThreads > 0 ? MaxThreads : 1024);
  check.between("max_blocks", options.max_blocks(), 0, INT_MAX);
  if (options.max_blocks() > 0 && !options.grid_stride())
    check.fail("max_blocks is " + std::to_string(options.max_blocks()), "0 without grid_stride");
}

// A team for each item, or a thread for each, as far as the cap on blocks allows.
template <class ExecSpace, unsigned MaxThreads, unsigned MinBlocks>
auto team_policy(const Mapped<ExecSpace, TeamPerEnv>& where, const KernelOptions<MaxThreads, MinBlocks>& options,
                 std::int64_t items, bool item_per_thread) {
  int chosen = where.mapping.team_size;
  while (MaxThreads > 0 && chosen > static_cast<int>(MaxThreads)) chosen /= 2;
  const int threads = options.team_size() > 0 ? options.team_size() : chosen;
  const std::int64_t teams = item_per_thread ? (items - 1) / threads + 1 : items;
  const auto league =
      static_cast<int>(std::min<std::int64_t>(teams, options.max_blocks() > 0 ? options.max_blocks() : INT_MAX));
  return Kokkos::TeamPolicy<ExecSpace, Kokkos::LaunchBounds<MaxThreads, MinBlocks>>(where.exec, league, threads);
}

template <class ExecSpace, class P, class Options, class Body>
void launch_envs(const Mapped<ExecSpace, ThreadPerEnv<P>>& where, const Options& options, int num_envs,
                 const Body& body) {
  Kokkos::RangePolicy<ExecSpace, Kokkos::IndexType<int>> policy(where.exec, 0, num_envs);
  policy.set_chunk_size(1);
  Kokkos::parallel_for(options.name(), policy, EnvOnThread<Body, P>{body, options.scratch_bytes()});
}

template <class ExecSpace, class Options, class Body>
void launch_envs(const Mapped<ExecSpace, TeamPerEnv>& where, const Options& options, int num_envs, const Body& body) {
  auto policy = team_policy(where, options, num_envs, false);
  policy.set_scratch_size(0, Kokkos::PerTeam(options.scratch_bytes()));
  Kokkos::parallel_for(options.name(), policy, EnvsOnTeam<Body>{body, options.scratch_bytes(), num_envs});
}

template <class ExecSpace, class Mapping, class Options, class Body>
void launch_elements(const Mapped<ExecSpace, Mapping>& where, const Options& options, std::int64_t size,
                     const Body& body) {
  if constexpr (std::is_same_v<Mapping, TeamPerEnv>) {
    if (options.team_size() > 0 || options.max_blocks() > 0 || !options.grid_stride()) {
      return Kokkos::parallel_for(options.name(), team_policy(where, options, size, true),
                                  ElementsOnTeam<Body>{body, size});
    }
  }
  using Policy = Kokkos::RangePolicy<ExecSpace, Kokkos::IndexType<std::int64_t>, typename Options::launch_bounds>;
  Kokkos::parallel_for(options.name(), Policy(where.exec, 0, size), body);
}

}  // namespace TRACKGEN_ISA
}  // namespace detail

inline namespace TRACKGEN_ISA {

/// Hands out a kernel's working arrays: `arena.take<float>(n)` uses `Arena::bytes(n)` of it.
using Arena = detail::Arena;

/// What works on one env in this execution space: one CPU thread, or a GPU's block.
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
using Team = std::conditional_t<detail::runs_on_host<ExecSpace>, detail::ThreadTeam<detail::HostPack>,
                                detail::MemberTeam<typename Kokkos::TeamPolicy<ExecSpace>::member_type>>;

/// The operations of Team::reduce.
using Sum = detail::Sum;
using Min = detail::Min;
using Max = detail::Max;

/// Enqueues body(team, arena, env) for env in [0, num_envs). Invalid options throw std::invalid_argument.
template <class ExecSpace, unsigned MaxThreads, unsigned MinBlocks, class Body>
void for_each_env(const ExecSpace& exec, const KernelOptions<MaxThreads, MinBlocks>& options, int num_envs,
                  const Body& body) {
  const detail::Check check("trackgen::for_each_env");
  detail::check_options(check, options);
  check.between("scratch_bytes", options.scratch_bytes(), 0, detail::max_scratch_bytes);
  // CUDA's team scan needs it.
  if ((options.team_size() & (options.team_size() - 1)) != 0)
    check.fail("team_size is " + std::to_string(options.team_size()), "a power of two");
  check.between("num_envs", num_envs, 0, INT_MAX);
  if (num_envs > 0) detail::launch_envs(detail::mapped(exec), options, num_envs, body);
}

/// Enqueues body(i) for the std::int64_t i in [0, size). Invalid options throw std::invalid_argument.
template <class ExecSpace, unsigned MaxThreads, unsigned MinBlocks, class Body>
void for_each_element(const ExecSpace& exec, const KernelOptions<MaxThreads, MinBlocks>& options, std::int64_t size,
                      const Body& body) {
  const detail::Check check("trackgen::for_each_element");
  detail::check_options(check, options);
  if (options.scratch_bytes() != 0)
    check.fail("scratch_bytes is " + std::to_string(options.scratch_bytes()), "0: only an env has an arena");
  check.between("size", size, 0, INT64_MAX / 2);
  if (size > 0) detail::launch_elements(detail::mapped(exec), options, size, body);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
