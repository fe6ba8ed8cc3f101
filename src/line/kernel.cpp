// A worker is one thread. It draws envs until it has one for each of its lanes, and solves them together.

#include <trackgen/detail/exec/launch.hpp>
#include <trackgen/detail/exec/tickets.hpp>
#include <trackgen/detail/line/line_solver.hpp>

#include "line/job.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

template <class ExecSpace>
using LinePack = std::conditional_t<runs_on_host<ExecSpace>, HostPack, float>;

template <class P>
struct FindLines {
  static constexpr int lanes = Lanes<P>::count;
  LineJob job;

  KOKKOS_FUNCTION void operator()(std::int64_t worker) const {
    const Tickets tickets{job.counters, job.counters + 1};
    LineLap laps[lanes];
    int envs[lanes] = {};
    for (int next = 0, end = 0, held = lanes; held == lanes;) {
      for (held = 0; held < lanes;) {
        if (next == end) end = (next = tickets.draw(lanes)) + lanes;
        if (next >= job.tracks.num_envs) break;
        const int env = envs[held] = next++;
        if (!job.mask.has(env)) continue;
        const std::size_t first = job.tracks.first_point(env);
        laps[held] = LineLap({job.tracks, env}, job.options, job.lines.points + first, job.lines.speeds + first);
        laps[held].is_worth_solving() ? static_cast<void>(++held) : keep(laps[held], env);
      }
      if (held == 0) break;
      LineSolver<P>(job.workspaces + worker * job.workspace_bytes, job.tracks.stride)
          .solve(laps, held, job.options.objective);
      for (int lane = 0; lane < held; ++lane) keep(laps[lane], envs[lane]);
    }
    tickets.leave(job.workers);
  }

  KOKKOS_FORCEINLINE_FUNCTION void keep(const LineLap& lap, int env) const {
    lap.pad(job.tracks.stride);
    job.lines.results[env] = lap.result;
  }
};

}  // namespace TRACKGEN_ISA

template <class ExecSpace>
LineWorkspace line_workspace(int stride) {
  using Solver = LineSolver<LinePack<ExecSpace>>;
  return {Solver::bytes_for(stride), Solver::lanes};
}

template <class ExecSpace>
void launch_lines(const ExecSpace& exec, const char* label, const LineJob& job) {
  each_element(exec, label, job.workers, FindLines<LinePack<ExecSpace>>{job});
}

#define TRACKGEN_INSTANTIATE_LINE_KERNEL(Space)      \
  template LineWorkspace line_workspace<Space>(int); \
  template void launch_lines(const Space&, const char*, const LineJob&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_LINE_KERNEL)

}  // namespace trackgen::detail
