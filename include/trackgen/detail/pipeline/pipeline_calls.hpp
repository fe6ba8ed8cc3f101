#pragma once

#include <trackgen/detail/core/call.hpp>
#include <trackgen/detail/pipeline/track_kernel.hpp>

#include <any>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace trackgen::detail {

// What Pipeline and GatePipeline share. Derived::fill(check, batch, job) checks the batch's shape, and aims the job at
// it.
template <class ExecSpace, class BatchType, class Derived>
class PipelineCalls {
 public:
  using execution_space = ExecSpace;
  using memory_space = typename ExecSpace::memory_space;
  using Batch = BatchType;
  /// One integer for each env of the batch.
  using PerEnv = Kokkos::View<const std::int32_t*, memory_space>;

  /// The most envs that a batch may have.
  int max_envs() const { return max_envs_; }

  /// Of the parameters that differ from env to env, whose values a batch gets too.
  const std::vector<std::string>& parameter_keys() const { return parameter_keys_; }

  /// Gives every env a new track or course.
  void generate(const ExecSpace& exec, const Batch& batch, SeedRange seeds) {
    launch(exec, Derived::generate_name, batch, {}, seeds);
  }
  void generate(const ExecSpace& exec, const Batch& batch, const PerEnv& seeds) {
    launch(exec, Derived::generate_name, batch, {}, seeds);
  }

  /// Gives a new track or course to each env that the mask selects, and leaves the others untouched.
  void regenerate(const ExecSpace& exec, const Batch& batch, const EnvMask& mask, SeedRange seeds) {
    launch(exec, Derived::regenerate_name, batch, mask, seeds);
  }
  void regenerate(const ExecSpace& exec, const Batch& batch, const EnvMask& mask, const PerEnv& seeds) {
    launch(exec, Derived::regenerate_name, batch, mask, seeds);
  }

 protected:
  friend struct Access;

  PipelineCalls(std::unique_ptr<TrackKernel<ExecSpace>> kernel, int max_envs, std::vector<std::string> parameter_keys,
                std::any inputs)
      : kernel_(std::move(kernel)),
        max_envs_(max_envs),
        parameter_keys_(std::move(parameter_keys)),
        inputs_(std::move(inputs)) {}
  auto& parts() const { return *kernel_; }

  // So that its parameters can be asked for before the first call.
  Batch with_keys(Batch batch) const {
    targets_in("trackgen: make_batch()", batch, parameter_keys_);
    return batch;
  }

  static void require(const Check& check, bool holds, const char* what, std::size_t got, const char* relation,
                      int wanted) {
    if (!holds) check.fail(std::string(what) + " is " + std::to_string(got), relation + std::to_string(wanted));
  }

 private:
  template <class Seeds>
  void launch(const ExecSpace& exec, const char* call, const Batch& batch, const EnvMask& mask, const Seeds& seeds) {
    const Call check(exec, call);
    const int envs = batch.num_envs();
    if (mask.given) require(check, mask.size == static_cast<std::size_t>(envs), "mask.size()", mask.size, "", envs);
    check.usable({"mask", mask});
    TrackJob job{{}, {mask.selection}};
    if constexpr (std::is_same_v<Seeds, SeedRange>) {
      job.choice.run = seeds;
    } else {
      require(check, seeds.size() == static_cast<std::size_t>(envs), "seeds.size()", seeds.size(), "", envs);
      job.choice.seeds = seeds.data();
    }
    if (envs == 0) return;
    require(check, envs <= max_envs_, "batch.num_envs()", envs, "at most ", max_envs_);
    static_cast<const Derived&>(*this).fill(check, batch, job);
    check.usable({"the batch", info_of(batch.length())});
    job.parameters = targets_in(call, batch, parameter_keys_);
    kernel_->launch(exec, job);
  }

  std::unique_ptr<TrackKernel<ExecSpace>> kernel_;
  int max_envs_;
  std::vector<std::string> parameter_keys_;
  std::any inputs_;  // keeps alive the Views that the kernel reads
};

}  // namespace trackgen::detail
