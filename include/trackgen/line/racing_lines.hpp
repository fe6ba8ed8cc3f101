#pragma once

// The racing lines of a batch. See docs/racing-line.md.

#include <trackgen/core/mask.hpp>
#include <trackgen/line/line_view.hpp>

namespace trackgen {
namespace detail {

void check_option(const Check& check, const LineOptions& options);

}  // namespace detail

template <class ExecSpace>
class Course;

/// A line for each env of a batch, which it keeps alive. Copies share their data and their working memory, so update
/// them on one instance at a time.
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
class RacingLines {
 public:
  using memory_space = typename ExecSpace::memory_space;
  template <class T>
  using View = Kokkos::View<T*, memory_space>;

  RacingLines() = default;

  /// Takes all memory, and has no line yet. Bad options throw std::invalid_argument.
  RacingLines(const ExecSpace& exec, const TrackBatch<memory_space>& tracks, const LineOptions& options = {});

  /// Finds the lines of the tracks that the selected envs have now. It is one launch, and does not allocate or fence.
  void update(const ExecSpace& exec, const EnvMask& mask = {}) const;

  /// Laid out like the batch's points, and NaN where there is no line.
  View<const Vec2> points() const { return points_; }
  View<const float> speeds() const { return speeds_; }
  /// For each env.
  View<const LineResult> results() const { return results_; }

  const TrackBatch<memory_space>& tracks() const { return tracks_; }
  /// For LineView in your own kernels, and for the ops.
  LinesRef ref() const;

 private:
  friend class Course<ExecSpace>;

  void launch(const ExecSpace& exec, detail::Selection mask) const;

  TrackBatch<memory_space> tracks_;
  LineOptions options_;
  View<Vec2> points_;
  View<float> speeds_;
  View<LineResult> results_;
  View<char> workspaces_;
  View<int> counters_;
  int workers_ = 0;
};

namespace ops {

/// Each env has an equal run of the cars, as in the other queries.
template <class ExecSpace>
void locate_on_line(const ExecSpace& exec, const LinesRef& lines, const ViewOf<const Pose>& poses,
                    const ViewOf<const Location>& locations, const ViewOf<LineLocation>& out, const EnvMask& mask = {});

/// `out` has values_per_line_point * ahead.points values for each car.
template <class ExecSpace>
void look_along_line(const ExecSpace& exec, const LinesRef& lines, const ViewOf<const Pose>& poses,
                     const ViewOf<const Location>& locations, LookAhead ahead, const ViewOf<float>& out,
                     const EnvMask& mask = {});

}  // namespace ops
}  // namespace trackgen
