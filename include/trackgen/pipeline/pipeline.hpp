#pragma once

#include <trackgen/detail/core/call.hpp>
#include <trackgen/detail/pipeline/track_kernel.hpp>

#include <any>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace trackgen {

/// Turns seeds into sound tracks. Make one with make_pipeline(), which takes all the memory it needs.
/// Its calls only enqueue work on the given instance: they do not allocate, fence or read back.
/// They share that memory, so calls that may overlap need a pipeline each.
///
/// A bad argument throws std::invalid_argument before anything is launched.
template <class ExecSpace = Kokkos::DefaultExecutionSpace>
class Pipeline {
 public:
  using execution_space = ExecSpace;
  using memory_space = typename ExecSpace::memory_space;
  using Batch = TrackBatch<memory_space>;
  /// One integer for each env of the batch.
  using PerEnv = Kokkos::View<const std::int32_t*, memory_space>;

  /// The most envs that a batch may have.
  int max_envs() const { return max_envs_; }
  /// The most points in a track, and so the least stride of a batch.
  int capacity() const { return capacity_; }
  /// The channels that its stages make, which a batch must have.
  const Channels& channels() const { return channels_; }

  /// Allocates a batch of max_envs() envs.
  Batch make_batch(const ExecSpace& exec) const { return Batch(exec, max_envs_, capacity_, channels_); }

  /// Gives every env a new track.
  void generate(const ExecSpace& exec, const Batch& batch, SeedRange seeds) {
    launch(exec, "trackgen::Pipeline::generate", batch, {}, seeds);
  }
  void generate(const ExecSpace& exec, const Batch& batch, const PerEnv& seeds) {
    launch(exec, "trackgen::Pipeline::generate", batch, {}, seeds);
  }

  /// Gives a new track to each env that the mask selects, and leaves the others untouched.
  void regenerate(const ExecSpace& exec, const Batch& batch, const EnvMask& mask, SeedRange seeds) {
    launch(exec, "trackgen::Pipeline::regenerate", batch, mask, seeds);
  }
  void regenerate(const ExecSpace& exec, const Batch& batch, const EnvMask& mask, const PerEnv& seeds) {
    launch(exec, "trackgen::Pipeline::regenerate", batch, mask, seeds);
  }

 private:
  friend struct detail::Access;

  Pipeline(std::unique_ptr<detail::TrackKernel<ExecSpace>> kernel, int max_envs, int capacity, Channels channels,
           std::any inputs)
      : kernel_(std::move(kernel)),
        max_envs_(max_envs),
        capacity_(capacity),
        channels_(std::move(channels)),
        inputs_(std::move(inputs)) {}
  auto& parts() const { return *kernel_; }

  template <class Seeds>
  void launch(const ExecSpace& exec, const char* call, const Batch& batch, const EnvMask& mask, const Seeds& seeds) {
    const detail::Call check(exec, call);
    const auto require = [&](bool holds, const char* what, std::size_t got, const char* relation, int wanted) {
      if (!holds) check.fail(std::string(what) + " is " + std::to_string(got), relation + std::to_string(wanted));
    };
    if (mask.given)
      require(mask.size == static_cast<std::size_t>(batch.num_envs()), "mask.size()", mask.size, "", batch.num_envs());
    check.usable({"mask", mask});
    detail::TrackJob job{detail::TrackRows(batch), {mask.selection}};
    if constexpr (std::is_same_v<Seeds, SeedRange>) {
      job.choice.run = seeds;
    } else {
      require(seeds.size() == static_cast<std::size_t>(batch.num_envs()), "seeds.size()", seeds.size(), "",
              batch.num_envs());
      job.choice.seeds = seeds.data();
    }
    if (batch.num_envs() == 0) return;
    require(batch.num_envs() <= max_envs_, "batch.num_envs()", batch.num_envs(), "at most ", max_envs_);
    require(batch.stride() >= capacity(), "batch.stride()", batch.stride(), "at least ", capacity());
    if (!batch.has_channels(channels_)) {
      check.fail("the batch has " + detail::describe(batch.channels()),
                 detail::describe(channels_) + "; make it with the pipeline's channels");
    }
    check.usable({"the batch", detail::info_of(batch.center())});
    kernel_->launch(exec, job);
  }

  std::unique_ptr<detail::TrackKernel<ExecSpace>> kernel_;
  int max_envs_;
  int capacity_;
  Channels channels_;
  std::any inputs_;  // keeps alive the Views that the kernel reads
};

}  // namespace trackgen
