#pragma once

#include <trackgen/detail/compat/lean_launch.hpp>
#include <trackgen/detail/compat/team_scratch.hpp>
#include <trackgen/detail/core/call.hpp>
#include <trackgen/detail/exec/team.hpp>
#include <trackgen/exec/arena.hpp>
#include <trackgen/exec/kernel_options.hpp>

#include <algorithm>
#include <climits>
#include <cstdint>

namespace trackgen::detail {

// Does the items [first, end) of a launch.
using HostWork = void (*)(const void* body, std::int64_t first, std::int64_t end);

// Gives each thread an equal run of the items. The work is compiled once, whatever spaces the host has.
template <class ExecSpace>
void run_on_host(const ExecSpace& exec, const char* label, std::int64_t size, HostWork work, const void* body);

inline namespace TRACKGEN_ISA {

inline constexpr int max_scratch_bytes = 32 * 1024;

// How an env is run: on one CPU thread, ...
struct ThreadPerEnv {};

// ... or on a Kokkos team, of this size unless the options name one.
struct TeamPerEnv {
  int team_size = 64;
};

template <class ExecSpace>
using DefaultMapping = std::conditional_t<runs_on_host<ExecSpace>, ThreadPerEnv, TeamPerEnv>;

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

template <class Body>
struct EnvOnThread {
  Body body;
  int scratch_bytes;

  KOKKOS_FUNCTION void operator()(int env) const {
    // On the stack, because Kokkos allocates a host's scratch on first use.
    alignas(Arena::alignment) char scratch[max_scratch_bytes];
    body(ThreadTeam<HostPack>{}, Arena(scratch, scratch_bytes), env);
  }
};

// Without `Strides`, there is a team for each env.
template <class Body, bool Strides>
struct EnvsOnTeam {
  Body body;
  int scratch_bytes;
  int num_envs;

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Member& member) const {
    const Arena scratch(static_cast<char*>(member.team_scratch(0).get_shmem(scratch_bytes)), scratch_bytes);
    for (std::int64_t env = member.league_rank(); !Strides || env < num_envs; env += member.league_size()) {
      body(MemberTeam<Member>(member), scratch, static_cast<int>(env));
      member.team_barrier();
      if constexpr (!Strides) return;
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
  return Kokkos::TeamPolicy<ExecSpace, Kokkos::LaunchBounds<MaxThreads, MinBlocks>, ByArgument>(where.exec, league,
                                                                                                threads);
}

template <class ExecSpace, class Options, class Body>
void launch_envs(const Mapped<ExecSpace, ThreadPerEnv>& where, const Options& options, int num_envs, const Body& body) {
  const Kokkos::RangePolicy<ExecSpace, Kokkos::IndexType<int>> policy(where.exec, 0, num_envs, Kokkos::ChunkSize(1));
  Kokkos::parallel_for(options.name(), policy, EnvOnThread<Body>{body, options.scratch_bytes()});
}

template <class ExecSpace, class Options, class Body>
void launch_envs(const Mapped<ExecSpace, TeamPerEnv>& where, const Options& options, int num_envs, const Body& body) {
  auto policy = team_policy(where, options, num_envs, false);
  policy.set_scratch_size(0, Kokkos::PerTeam(options.scratch_bytes()));
  if (options.max_blocks() > 0) {
    Kokkos::parallel_for(options.name(), policy, EnvsOnTeam<Body, true>{body, options.scratch_bytes(), num_envs});
  } else {
    Kokkos::parallel_for(options.name(), policy, EnvsOnTeam<Body, false>{body, options.scratch_bytes(), num_envs});
  }
}

template <class ExecSpace, class Mapping, unsigned MaxThreads, unsigned MinBlocks, class Body>
void launch_elements(const Mapped<ExecSpace, Mapping>& where, const KernelOptions<MaxThreads, MinBlocks>& options,
                     std::int64_t size, const Body& body) {
  if constexpr (std::is_same_v<Mapping, TeamPerEnv>) {
    if (!options.grid_stride()) {
      const auto grid = team_policy(where, options, size, true);
      return launch_lean<MaxThreads, MinBlocks>(where.exec, options.name(), grid.league_size(), grid.team_size(),
                                                ElementOnThread<Body>{body, size});
    }
    if (options.team_size() > 0 || options.max_blocks() > 0) {
      return Kokkos::parallel_for(options.name(), team_policy(where, options, size, true),
                                  ElementsOnTeam<Body>{body, size});
    }
  }
  using Policy = Kokkos::RangePolicy<ExecSpace, Kokkos::IndexType<std::int64_t>,
                                     Kokkos::LaunchBounds<MaxThreads, MinBlocks>, ByArgument>;
  Kokkos::parallel_for(options.name(), Policy(where.exec, 0, size), body);
}

template <class Body, class Index>
void do_items(const void* erased, std::int64_t first, std::int64_t end) {
  const Body body = *static_cast<const Body*>(erased);  // a copy, which no store can change
  for (auto i = static_cast<Index>(first); i < end; ++i) body(i);
}

// for_each_env and for_each_element for the library's own kernels, whose bodies hold no Views.

template <class Where, class Body>
void each_env(const Where& where, const char* label, int num_envs, const Body& body, int scratch_bytes = 0) {
  if (num_envs == 0) return;
  const auto on = mapped(where);
  if constexpr (std::is_same_v<decltype(on.mapping), ThreadPerEnv>) {
    const EnvOnThread<Body> on_thread{body, scratch_bytes};
    run_on_host(on.exec, label, num_envs, &do_items<EnvOnThread<Body>, int>, &on_thread);
  } else {
    Kokkos::TeamPolicy<typename Where::execution_space, ByArgument> policy(on.exec, num_envs, on.mapping.team_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes));
    Kokkos::parallel_for(label_of(label), policy, EnvsOnTeam<Body, false>{body, scratch_bytes, num_envs});
  }
}

template <class Where, class Body>
void each_element(const Where& where, const char* label, std::int64_t size, const Body& body) {
  using ExecSpace = typename Where::execution_space;
  if (size == 0) return;
  if constexpr (runs_on_host<ExecSpace>) {
    run_on_host(mapped(where).exec, label, size, &do_items<Body, std::int64_t>, &body);
  } else {
    using Policy = Kokkos::RangePolicy<ExecSpace, Kokkos::IndexType<std::int64_t>, ByArgument>;
    Kokkos::parallel_for(label_of(label), Policy(where, 0, size), body);
  }
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
