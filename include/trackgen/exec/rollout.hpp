#pragma once

// A batch whose samples end at different times. See docs/rollouts.md.

#include <trackgen/core/lanes.hpp>
#include <trackgen/detail/exec/rollout_kernel.hpp>

namespace trackgen {

/// Whether a live count of 0 skips a run.
enum class Guard : bool { off, on };

inline namespace TRACKGEN_ISA {

/// A step for Rollout::run that uses a CPU's SIMD lanes. `state` is a View<float*[N]>, and step(Real (&state)[N])
/// is a template that advances one row and returns whether it is still alive; see trackgen::lanes.
template <class State, class Step>
auto packed(const State& state, const Step& step) {
  using Type = typename State::data_type;
  static_assert(std::is_same_v<std::remove_extent_t<Type>, float*> && std::extent_v<Type> > 0,
                "trackgen::packed: the state must be a Kokkos::View<float*[N]>");
  return detail::PackedStep<State, Step>{state, step};
}

}  // namespace TRACKGEN_ISA

/// Each sample's alive flag and age, and the count of the live ones, all on the device. After construction nothing
/// allocates, fences or reads back. Copies share their data, and serve one instance at a time.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class Rollout {
 public:
  using Integers = Kokkos::View<std::int32_t*, MemorySpace>;

  Rollout() = default;

  /// All alive, at age 0. The size is at most 2^30.
  template <class ExecSpace>
  Rollout(const ExecSpace& exec, int size) {
    const detail::Call check(exec, "trackgen::Rollout");
    check.between("size", size, 0, 1 << 30);
    alive_ = filled(exec, "alive", size, 1);
    ages_ = filled(exec, "ages", size, 0);
    live_count_ = filled(exec, "live_count", 1, size);
    control_ = filled(exec, "control", 2, 0);
  }

  KOKKOS_FUNCTION int size() const { return static_cast<int>(alive_.size()); }
  /// 1 or 0. If you change flags yourself, change the count to match.
  KOKKOS_FUNCTION const Integers& alive() const { return alive_; }
  /// The steps taken, with the one that ended the sample. It is up to date between runs.
  KOKKOS_FUNCTION const Integers& ages() const { return ages_; }
  /// Of one element.
  KOKKOS_FUNCTION const Integers& live_count() const { return live_count_; }

  /// Advances each live sample until it ends, by at most `steps` steps. `step` comes from packed(), or else
  /// step(int sample) advances one and returns whether it is still alive. Within a run, samples are at different
  /// steps, so they must not read each other.
  template <class ExecSpace, class Step>
  void run(const ExecSpace& exec, const Step& step, int steps = 1, Guard guard = Guard::on) const {
    const detail::Call check(exec, "trackgen::Rollout::run");
    check.usable({"the rollout", detail::info_of(alive_)});
    check.between("steps", steps, 0, INT_MAX);
    check_state(check, step);
    if (steps == 0 || size() == 0) return;
    constexpr bool on_host = detail::runs_on_host<ExecSpace>;
    // A CPU's earlier kernels have ended, so it can read the count, and need wake no thread.
    if (on_host && guard == Guard::on && *live_count_.data() <= 0) return;
    const int workers = std::min(size(), detail::concurrency_of(exec));
    const int run = on_host ? std::clamp(size() / (16 * workers), 1, 256) : 1;
    detail::each_element(exec, check.call(), 1, detail::OpenRollout{arrays(), guard == Guard::on, workers * run});
    using Policy = Kokkos::RangePolicy<ExecSpace, Kokkos::IndexType<std::int64_t>, detail::ByArgument>;
    Kokkos::parallel_for(detail::label_of(check.call()), Policy(exec, 0, workers, Kokkos::ChunkSize(1)),
                         detail::RolloutWorker<Step>{step, arrays(), steps, run, workers * run});
  }

  /// Brings samples back to life at age 0: all of them, or those whose mask is positive.
  template <class ExecSpace>
  void restart(const ExecSpace& exec, const EnvMask& mask = {}) const {
    const detail::Call check(exec, "trackgen::Rollout::restart");
    check.usable({"the rollout", detail::info_of(alive_)});
    check.exactly({"mask", mask}, size());
    detail::each_element(exec, check.call(), size(), detail::RestartSample{arrays(), mask.selection});
  }

 private:
  template <class ExecSpace>
  static Integers filled(const ExecSpace& exec, const std::string& name, int size, std::int32_t value) {
    return detail::filled_view<MemorySpace>(exec, "trackgen::Rollout::" + name, size, value);
  }

  template <class Step>
  void check_state(const detail::Check& /*check*/, const Step& /*step*/) const {}

  template <class State, class Step>
  void check_state(const detail::Check& check, const detail::PackedStep<State, Step>& step) const {
    detail::ArrayInfo rows = detail::info_of(step.state);
    rows.size = step.state.extent(0);
    rows.contiguous = true;  // any layout will do
    check.exactly({"state", rows}, size());
  }

  detail::RolloutArrays arrays() const {
    return {alive_.data(), ages_.data(), live_count_.data(), control_.data(), control_.data() + 1, size()};
  }

  Integers alive_;
  Integers ages_;
  Integers live_count_;
  Integers control_;
};

}  // namespace trackgen
