#include "two_body.hpp"

#include <iostream>
#include <utility>

namespace {

template <class View>
auto read(const View& view) {
  const auto host = Kokkos::create_mirror(view);
  Kokkos::deep_copy(host, view);
  return std::vector(host.data(), host.data() + host.span());
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int samples = 1024;
  constexpr int steps = 400;
  const two_body::Step physics;
  const two_body::State state = two_body::initial_state(samples);
  const Kokkos::Timer timer;

  const trackgen::Rollout<> rollout(exec, samples);
  const auto step = trackgen::packed(state, physics);
  rollout.run(exec, step, steps);

  exec.fence();
  const double seconds = timer.seconds();
  const std::vector<int> ages = read(rollout.ages());
  std::cout << std::boolalpha << "back end: " << Kokkos::DefaultExecutionSpace::name() << '\n'
            << samples << " samples, " << steps << " steps of " << physics.dt << ", alive between the radii "
            << physics.r_collide << " and " << physics.r_escape << '\n'
            << "alive at the end: " << read(rollout.live_count())[0] << '\n'
            << "ages, in 10 bins over [0, " << *std::max_element(ages.begin(), ages.end()) << "]: ";
  const char* separator = "[";
  for (const int bin : two_body::histogram(ages.data(), samples)) std::cout << std::exchange(separator, ", ") << bin;

  // With the flags forced on, only the count holds the step back.
  const std::vector<float> at_end = read(state);
  Kokkos::deep_copy(rollout.alive(), 1);
  rollout.run(exec, step);
  std::cout << "]\na replay changes nothing: " << (read(state) == at_end && read(rollout.live_count())[0] == 0) << '\n';
  Kokkos::deep_copy(rollout.live_count(), samples);
  rollout.run(exec, step);
  std::cout << "with the count restored, the step runs: " << (read(state) != at_end) << '\n'
            << "time for each step: " << 1e6 * seconds / steps << " us\n";
}
