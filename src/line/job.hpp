#pragma once

#include <trackgen/line/racing_lines.hpp>

namespace trackgen::detail {

// One launch of the lines' kernel.
struct LineJob {
  TrackRows tracks;
  LineRows lines;
  LineOptions options;
  Selection mask;
  char* workspaces;
  std::size_t workspace_bytes;
  int* counters;  // two, which are 0 between launches
  int workers;
};

struct LineWorkspace {
  std::size_t bytes;
  int envs_at_once;
};

// What one worker needs and does, which goes by the kernel's SIMD width.
template <class ExecSpace>
LineWorkspace line_workspace(int stride);

template <class ExecSpace>
void launch_lines(const ExecSpace& exec, const char* label, const LineJob& job);

}  // namespace trackgen::detail
