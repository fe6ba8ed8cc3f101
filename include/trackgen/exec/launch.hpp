#pragma once

#include <trackgen/detail/exec/launch.hpp>

namespace trackgen {
inline namespace TRACKGEN_ISA {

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
  const detail::Call check(exec, "trackgen::for_each_env");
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
  const detail::Call check(exec, "trackgen::for_each_element");
  detail::check_options(check, options);
  if (options.scratch_bytes() != 0)
    check.fail("scratch_bytes is " + std::to_string(options.scratch_bytes()), "0: only an env has an arena");
  check.between("size", size, 0, INT64_MAX / 2);
  if (!options.grid_stride()) check.between("size without grid_stride", size, 0, INT_MAX);
  if (size > 0) detail::launch_elements(detail::mapped(exec), options, size, body);
}

}  // namespace TRACKGEN_ISA
}  // namespace trackgen
