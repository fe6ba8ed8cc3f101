#pragma once

#include <trackgen/detail/pipeline/pipeline_calls.hpp>

namespace trackgen {

/// Turns seeds into sound tracks, with generate() and regenerate(). Make one with make_pipeline(), which takes all the
/// memory it needs. Its calls only enqueue work on the given instance: they do not allocate, fence or read back. They
/// share that memory, so calls that may overlap need a pipeline each.
///
/// A bad argument throws std::invalid_argument before anything is launched.
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
class Pipeline
    : public detail::PipelineCalls<ExecSpace, TrackBatch<typename ExecSpace::memory_space>, Pipeline<ExecSpace>> {
 public:
  using Batch = TrackBatch<typename ExecSpace::memory_space>;

  /// The most points in a track, and so the least stride of a batch.
  int capacity() const { return capacity_; }
  /// The channels that its stages make, which a batch must have.
  const Channels& channels() const { return channels_; }

  /// Allocates a batch of max_envs() envs.
  Batch make_batch(const ExecSpace& exec) const {
    return this->with_keys({exec, this->max_envs(), capacity_, channels_});
  }

 private:
  using Calls = detail::PipelineCalls<ExecSpace, Batch, Pipeline>;
  friend Calls;
  friend struct detail::Access;
  static constexpr const char* generate_name = "trackgen::Pipeline::generate";
  static constexpr const char* regenerate_name = "trackgen::Pipeline::regenerate";

  Pipeline(std::unique_ptr<detail::TrackKernel<ExecSpace>> kernel, int max_envs, int capacity, Channels channels,
           std::vector<std::string> parameter_keys = {}, std::any inputs = {})
      : Calls(std::move(kernel), max_envs, std::move(parameter_keys), std::move(inputs)),
        capacity_(capacity),
        channels_(std::move(channels)) {}

  void fill(const detail::Check& check, const Batch& batch, detail::TrackJob& job) const {
    Calls::require(check, batch.stride() >= capacity_, "batch.stride()", batch.stride(), "at least ", capacity_);
    if (!batch.has_channels(channels_)) {
      check.fail("the batch has " + detail::describe(batch.channels()),
                 detail::describe(channels_) + "; make it with the pipeline's channels");
    }
    job.rows = detail::TrackRows(batch);
  }

  int capacity_;
  Channels channels_;
};

/// The same for gate courses. Make one with make_gate_pipeline().
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
class GatePipeline
    : public detail::PipelineCalls<ExecSpace, GateBatch<typename ExecSpace::memory_space>, GatePipeline<ExecSpace>> {
 public:
  using Batch = GateBatch<typename ExecSpace::memory_space>;

  /// The most gates in a course.
  int max_gates() const { return max_gates_; }

  /// Allocates a batch of max_envs() envs.
  Batch make_batch(const ExecSpace& exec) const {
    return this->with_keys({exec, this->max_envs(), max_gates_, max_gates_ * path_points_per_gate});
  }

 private:
  using Calls = detail::PipelineCalls<ExecSpace, Batch, GatePipeline>;
  friend Calls;
  friend struct detail::Access;
  static constexpr const char* generate_name = "trackgen::GatePipeline::generate";
  static constexpr const char* regenerate_name = "trackgen::GatePipeline::regenerate";

  GatePipeline(std::unique_ptr<detail::TrackKernel<ExecSpace>> kernel, int max_envs, int max_gates,
               std::vector<std::string> parameter_keys, std::any inputs)
      : Calls(std::move(kernel), max_envs, std::move(parameter_keys), std::move(inputs)), max_gates_(max_gates) {}

  void fill(const detail::Check& check, const Batch& batch, detail::TrackJob& job) const {
    const int points = max_gates_ * path_points_per_gate;
    Calls::require(check, batch.max_gates() >= max_gates_, "batch.max_gates()", batch.max_gates(), "at least ",
                   max_gates_);
    Calls::require(check, batch.path_stride() >= points, "batch.path_stride()", batch.path_stride(), "at least ",
                   points);
    job.gates = detail::GateRows(batch);
  }

  int max_gates_;
};

}  // namespace trackgen
