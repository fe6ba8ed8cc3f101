// The two-body example, on the default execution space. An item is a step of a live sample.

#include <two_body/two_body.hpp>

#include "benchmarks.hpp"

#include <numeric>

namespace trackgen::perf {
namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Columns = Kokkos::View<float* [4], Kokkos::LayoutLeft>;

// The control: the same step in SIMD on every sample, of which the dead keep their state.
struct MaskedStep {
  using P = detail::HostPack;
  static constexpr int width = detail::Lanes<P>::count;
  static constexpr int run = width > 1 ? 256 : 1;
  Columns state;
  float* alive;
  float* ages;

  KOKKOS_FUNCTION void operator()(int item) const {
    for (int i = item * run; i < (item + 1) * run; i += width) {
      const auto was_alive = detail::Lanes<P>::load(alive + i) > 0.0F;
      P before[4];
      P after[4];
      for (int c = 0; c < 4; ++c) after[c] = before[c] = detail::Lanes<P>::load(&state(i, c));
      const auto is_alive = two_body::Step()(after) && was_alive;
      for (int c = 0; c < 4; ++c)
        detail::store({&state(i, c), width}, 0, lanes::select(was_alive, after[c], before[c]));
      detail::store({ages + i, width}, 0, detail::Lanes<P>::load(ages + i) + detail::Lanes<P>::load(alive + i));
      detail::store({alive + i, width}, 0, lanes::select(is_alive, P(1.0F), P(0.0F)));
    }
  }
};

template <class View>
int total(const View& ages) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), ages);
  return static_cast<int>(std::accumulate(host.data(), host.data() + host.size(), 0.0));
}

void time_rollout(benchmark::State& bench, int samples, int steps, int per_run) {
  const two_body::State start = two_body::initial_state(samples);
  const two_body::State state("state", samples);
  const Rollout<> rollout(Space(), samples);
  time_call(bench, 0, [&](const Space& exec) {
    Kokkos::deep_copy(exec, state, start);
    rollout.restart(exec);
    for (int done = 0; done < steps; done += per_run) rollout.run(exec, packed(state, two_body::Step()), per_run);
  });
  count_items(bench, total(rollout.ages()));
}

// An item is a run.
void time_finished(benchmark::State& bench, int samples, Guard guard) {
  const two_body::State state = two_body::initial_state(samples);
  const Rollout<> rollout(Space(), samples);
  Kokkos::deep_copy(rollout.alive(), 0);
  Kokkos::deep_copy(rollout.live_count(), 0);
  constexpr int runs = 100;
  time_call(bench, runs, [&](const Space& exec) {
    for (int run = 0; run < runs; ++run) rollout.run(exec, packed(state, two_body::Step()), 1, guard);
  });
}

void time_control(benchmark::State& bench, int samples, int steps) {
  const two_body::State start = two_body::initial_state(samples);
  const Columns state("state", samples);
  const Kokkos::View<float*> alive("alive", samples);
  const Kokkos::View<float*> ages("ages", samples);
  time_call(bench, 0, [&](const Space& exec) {
    Kokkos::deep_copy(exec, state, start);
    Kokkos::deep_copy(exec, alive, 1);
    Kokkos::deep_copy(exec, ages, 0);
    for (int done = 0; done < steps; ++done)
      Kokkos::parallel_for(Kokkos::RangePolicy<Space>(exec, 0, samples / MaskedStep::run),
                           MaskedStep{state, alive.data(), ages.data()});
  });
  count_items(bench, total(ages));
}

}  // namespace

void add_rollouts() {
  add("finished/65536/guarded", [](benchmark::State& state) { time_finished(state, 65536, Guard::on); });
  add("finished/65536/unguarded", [](benchmark::State& state) { time_finished(state, 65536, Guard::off); });
  compare("finished/65536/guarded", "finished/65536/unguarded");
  for (const auto& size : {std::pair(1024, 400), {65536, 400}, {detail::runs_on_host<Space> ? 65536 : 1 << 20, 4000}}) {
    const int samples = size.first;
    const int steps = size.second;
    const std::string name = "two_body/" + std::to_string(samples) + 'x' + std::to_string(steps);
    add(name + "/fused", [=](benchmark::State& state) { time_rollout(state, samples, steps, steps); });
    add(name + "/stepwise", [=](benchmark::State& state) { time_rollout(state, samples, steps, 1); });
    add(name + "/control", [=](benchmark::State& state) { time_control(state, samples, steps); });
    compare(name + "/fused", name + "/control");
    compare(name + "/stepwise", name + "/control");
  }
}

}  // namespace trackgen::perf
