#pragma once

// Where a course may draw its tracks from, other than one pipeline.

#include <trackgen/pipeline/pipeline.hpp>

#include <vector>

namespace trackgen {

/// A batch in any memory, such as one of real circuits. A course takes a copy, and refuses it if a track cannot be
/// driven.
template <class MemorySpace>
struct TrackPool {
  TrackBatch<MemorySpace> tracks;
};

template <class MemorySpace>
TrackPool(TrackBatch<MemorySpace>) -> TrackPool<MemorySpace>;

/// Pipelines for the same number of envs and the same channels. Each episode's is drawn in proportion to their weights.
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
class PipelineMix {
 public:
  PipelineMix() = default;
  PipelineMix(PipelineMix&&) noexcept = default;
  PipelineMix& operator=(PipelineMix&&) noexcept = default;

  /// Throws std::invalid_argument if the pipeline does not go with the others, or the weight is not positive.
  PipelineMix& add(Pipeline<ExecSpace> pipeline, float weight = 1) {
    const detail::Check check("trackgen::PipelineMix::add");
    check.number("weight", weight, 1e-6F, 1e6F);
    if (!pipelines_.empty()) {
      const Pipeline<ExecSpace>& first = pipelines_[0];
      if (pipeline.max_envs() != first.max_envs())
        check.fail("the pipeline has " + std::to_string(pipeline.max_envs()) + " envs",
                   std::to_string(first.max_envs()));
      if (pipeline.channels() != first.channels())
        check.fail("the pipeline has " + detail::describe(pipeline.channels()), detail::describe(first.channels()));
    }
    pipelines_.push_back(std::move(pipeline));
    weights_.push_back(weight);
    return *this;
  }

 private:
  template <class>
  friend class Course;

  std::vector<Pipeline<ExecSpace>> pipelines_;
  std::vector<double> weights_;
};

}  // namespace trackgen
