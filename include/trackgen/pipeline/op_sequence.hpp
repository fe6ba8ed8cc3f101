#pragma once

#include <trackgen/detail/pipeline/fused_kernel.hpp>
#include <trackgen/exec/launch.hpp>
#include <trackgen/pipeline/external.hpp>

#include <algorithm>
#include <memory>
#include <string>

namespace trackgen {

/// What a generator that is made of ops gets in each round. Each View covers max_envs envs.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
struct Round {
  Kokkos::View<const std::int32_t*, MemorySpace> seeds;
  Kokkos::View<const std::int32_t*, MemorySpace> active;  ///< positive for the envs that need a centerline
  Kokkos::View<Vec2*, MemorySpace> out;                   ///< rows of num_points points, for the active envs
};

namespace detail {

struct RoundParams {
  int rounds = 4;

  void describe(const Parameters& p) {
    p.number("rounds", rounds, {1, 64}, "attempts for each track; every round is launched, needed or not");
  }
};

inline namespace TRACKGEN_ISA {

struct StartRound {
  TrackJob job;
  std::int32_t* seeds;
  std::int32_t* active;
  bool first;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto env = static_cast<int>(item);
    if (!first) {
      seeds[env] = static_cast<std::int32_t>(static_cast<std::uint32_t>(seeds[env]) + retry_seed_step);
      return;
    }
    const bool in_batch = env < job.rows.num_envs;
    seeds[env] = in_batch ? static_cast<std::int32_t>(job.seed_of(env)) : 0;
    active[env] = in_batch && (job.mask == nullptr || job.mask[env] > 0) ? 1 : 0;
  }
};

// A generator that launches its own kernels cannot be retried inside ours, and asking the device whether
// any env is left would need a fence. So a fixed number of rounds is launched, each masked to what is left.
template <class ExecSpace, class Generator>
class OpSequenceKernel final : public TrackKernel<ExecSpace> {
  using MemorySpace = typename ExecSpace::memory_space;

 public:
  OpSequenceKernel(const ExecSpace& exec, const Settings& settings, int max_envs, const EnvArrays& inputs)
      : shape_(load_parameters<ShapeParams>(settings, "")),
        generator_(exec, shape_, own_parameters<Generator>(settings), max_envs),
        rounds_(std::min(load_parameters<RoundParams>(settings, table_of<Generator>()).rounds,
                         load_parameters<RoadParams>(settings, "").max_attempts)),
        start_(std::string("trackgen::generate::") + Generator::name + "::round"),
        seeds_(filled_view<MemorySpace>(exec, start_.name() + "::seeds", max_envs, std::int32_t{0})),
        active_(filled_view<MemorySpace>(exec, start_.name() + "::active", max_envs, std::int32_t{0})),
        raw_(filled_view<MemorySpace>(exec, start_.name() + "::out",
                                      static_cast<std::size_t>(max_envs) * shape_.num_points, Vec2{NAN, NAN})) {
    CenterlineArrays lines;
    lines.points = raw_;
    lines.stride = shape_.num_points;
    lines.max_length = generator_.length_limit();
    finish_ = make_row_kernel(exec, Generator::name, Settings(settings).set("max_attempts", rounds_), max_envs, inputs,
                              lines);
  }

  int capacity() const override { return finish_->capacity(); }
  Kokkos::View<Vec2*, MemorySpace> raw_rows() const override { return raw_; }

  void launch(const ExecSpace& exec, const TrackJob& job) override {
    for (int round = 1; round <= rounds_; ++round) {
      for_each_element(exec, start_, static_cast<std::int64_t>(seeds_.size()),
                       StartRound{job, seeds_.data(), active_.data(), round == 1});
      generator_(exec, Round<MemorySpace>{seeds_, active_, raw_});
      finish_->launch(exec, {job.rows, active_.data(), seeds_.data(), 0, round, active_.data()});
    }
  }

 private:
  ShapeParams shape_;
  Generator generator_;
  int rounds_;
  KernelOptions<> start_;
  Kokkos::View<std::int32_t*, MemorySpace> seeds_;
  Kokkos::View<std::int32_t*, MemorySpace> active_;
  Kokkos::View<Vec2*, MemorySpace> raw_;
  std::unique_ptr<TrackKernel<ExecSpace>> finish_;
};

}  // namespace TRACKGEN_ISA
}  // namespace detail
}  // namespace trackgen
