#pragma once

#include <trackgen/detail/exec/warp_team.hpp>

#include <algorithm>
#include <string>

namespace trackgen::detail {

// Where a build has a GPU, it is the default space. Without one, tests run the GPU's kernels here.
using Gpu = Kokkos::DefaultExecutionSpace;

// How a GPU runs envs, each on one `Warp`. perf/launch_shapes.cpp times others against the default.
template <class AnyWarp = MachineWarp<>, int MaxRegisters = 0, bool SharedArenas = false>
struct LaunchShape {
  using Warp = AnyWarp;
  // An NVIDIA multiprocessor has 65536 registers. Without both bounds, a compiler spills some so that more threads fit.
  using Bounds =
      std::conditional_t<MaxRegisters == 0, Kokkos::LaunchBounds<256, 1>,
                         Kokkos::LaunchBounds<block_threads, 65536 / (block_threads * std::max(MaxRegisters, 1))>>;
  // Whether the arenas are in a block's shared memory.
  static constexpr bool shared_arenas = SharedArenas;

  static int warps_in_block(const Gpu& exec, std::size_t bytes_of_warp = 0) {
    constexpr std::size_t shared_bytes = std::size_t{47} * 1024;  // Kokkos allows 48 KiB, and takes some itself.
    const int most = runs_on_host<Gpu> ? std::min<int>(4, concurrency_of(exec)) : block_threads / Warp::vector_length;
    return SharedArenas && bytes_of_warp > 0 ? std::clamp(static_cast<int>(shared_bytes / bytes_of_warp), 1, most)
                                             : most;
  }

  // As many as the registers leave room for. Uncapped kernels have at least 128, which is a quarter of a GPU's threads.
  static int resident_warps(const Gpu& exec) {
    const int registers = MaxRegisters;
    const std::int64_t threads = std::int64_t{concurrency_of(exec)} * 32 / (registers > 0 ? registers : 128);
    return static_cast<int>(threads / Warp::vector_length);
  }
};

// body(member) is called for `warps` warps, rounded up to whole blocks. Each warp gets `shared_bytes` of its own.
template <class Shape, class Body>
void launch_warps(const Gpu& exec, const std::string& label, int warps, const Body& body,
                  std::size_t shared_bytes = 0) {
  static_assert(sizeof(Body) <= max_functor_bytes,
                "trackgen: a generator or a stage must be small: keep large tables in Views");
  const int block = Shape::warps_in_block(exec, shared_bytes);
  Kokkos::TeamPolicy<Gpu, typename Shape::Bounds, ByArgument> policy(exec, divide_up(warps, block), block,
                                                                     Shape::Warp::vector_length);
  if (shared_bytes > 0) policy.set_scratch_size(0, Kokkos::PerTeam(block * shared_bytes));
  Kokkos::parallel_for(label, policy, body);
}

template <class Member>
KOKKOS_FORCEINLINE_FUNCTION int warp_of(const Member& member) {
  return member.league_rank() * member.team_size() + member.team_rank();
}

}  // namespace trackgen::detail
