#include <trackgen/detail/exec/launch.hpp>

#include "line/job.hpp"

namespace trackgen {

void detail::check_option(const Check& check, const LineOptions& options) {
  check.between("line.objective", static_cast<int>(options.objective), 0, 1);
  const auto within_range = [&](const char* name, float value, float least) {
    if (value != automatic) check.number(name, value, least, 1e9F);
  };
  within_range("line.margin", options.margin, 0);
  check.number("line.relative_margin", options.relative_margin, 0, 1);
  within_range("line.lateral", options.lateral, 1e-9F);
  within_range("line.acceleration", options.acceleration, 1e-9F);
  within_range("line.braking", options.braking, 1e-9F);
  within_range("line.top_speed", options.top_speed, 1e-9F);
}

const char* name(LineStatus status) {
  constexpr const char* names[] = {"no_track", "found",         "too_narrow", "too_sparse",
                                   "too_long", "not_converged", "too_steep"};
  return static_cast<std::size_t>(status) < std::size(names) ? names[static_cast<int>(status)] : "unknown";
}

const char* explain(LineStatus status) {
  switch (status) {
    case LineStatus::no_track: return "the road is not sound, or no line was sought for it";
    case LineStatus::found: return "the track has its line";
    case LineStatus::too_narrow: return "the road is too narrow for the margin; lower line.margin";
    case LineStatus::too_sparse:
      return "the points are too far apart for a curve through them to keep the margin; give the track a spacing of "
             "about half its half-width";
    case LineStatus::too_long:
      return "the lap has 65,536 points or more, and is longer than the limit of 7000 road widths";
    case LineStatus::too_steep:
      return "the car cannot climb a hill, or hold itself on a descent; raise line.acceleration or line.braking";
    case LineStatus::not_converged: return "the solver did not converge; smooth the road, or lower line.margin";
  }
  return "the cause is unknown";
}

template <class ExecSpace>
RacingLines<ExecSpace>::RacingLines(const ExecSpace& exec, const TrackBatch<memory_space>& tracks,
                                    const LineOptions& options)
    : tracks_(tracks), options_(options) {
  const detail::Call call(exec, "trackgen::RacingLines");
  detail::check_option(call, options);
  const auto label = [](const char* name) { return std::string("trackgen::RacingLines::") + name; };
  const std::size_t size = tracks.center().size();
  points_ = detail::filled_view<memory_space>(exec, label("points"), size, Vec2{NAN, NAN});
  speeds_ = detail::filled_view<memory_space>(exec, label("speeds"), size, NAN);
  results_ = detail::filled_view<memory_space>(exec, label("results"), tracks.num_envs(), LineResult{});
  counters_ = detail::filled_view<memory_space>(exec, label("counters"), 2, 0);

  // A GPU needs many threads to hide its waits.
  constexpr std::size_t budget = std::size_t{detail::runs_on_host<ExecSpace> ? 1 : 2} << 30U;
  const detail::LineWorkspace each = detail::line_workspace<ExecSpace>(tracks.stride());
  workers_ = std::min({detail::concurrency_of(exec), detail::divide_up(tracks.num_envs(), each.envs_at_once),
                       static_cast<int>(std::max<std::size_t>(budget / each.bytes, 1))});
  workspaces_ =
      View<char>(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label("workspaces")), workers_ * each.bytes);
}

template <class ExecSpace>
LinesRef RacingLines<ExecSpace>::ref() const {
  return {BatchRef(tracks_), {points_.data(), speeds_.data(), results_.data()}};
}

template <class ExecSpace>
void RacingLines<ExecSpace>::update(const ExecSpace& exec, const EnvMask& mask) const {
  const detail::Call check(exec, "trackgen::RacingLines::update");
  check.exactly({"mask", mask}, tracks_.num_envs());
  launch(exec, mask.selection);
}

template <class ExecSpace>
void RacingLines<ExecSpace>::launch(const ExecSpace& exec, detail::Selection mask) const {
  if (workers_ == 0) return;
  const LinesRef all = ref();
  detail::launch_lines(exec, "trackgen::RacingLines::update",
                       {all.rows, all.lines, options_, mask, workspaces_.data(), workspaces_.size() / workers_,
                        counters_.data(), workers_});
}

#define TRACKGEN_INSTANTIATE_LINES(Space) template class RacingLines<Space>;
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE_LINES)

}  // namespace trackgen
