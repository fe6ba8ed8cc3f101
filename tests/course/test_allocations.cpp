#include "courses.hpp"
#include "races.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<int> heap_allocations;

}  // namespace

// These replace the standard ones in the whole program.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++heap_allocations;
  return std::malloc(bytes > 0 ? bytes : 1);
}
void* operator new(std::size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

TEST_CASE("a simulator's loop does not call operator new") {
  using namespace trackgen;
  using namespace trackgen::test;
#if defined(KOKKOS_ENABLE_OPENMP) && defined(KOKKOS_ENABLE_DEPRECATED_CODE_4) && KOKKOS_VERSION < 40300
  SKIP("this Kokkos calls it for every range policy");
#endif
  const Host exec;
  const int at_first = heap_allocations;
  Course<Host> course(exec, default_settings().set("friction.range", Interval{0.5, 1}), envs,
                      everything().distance_field(16, 16));
  const Kokkos::View<int*, Kokkos::HostSpace> mask("mask", envs);
  mask(1) = 1;
  course.generate(exec);
  Course<Host> race(exec, kart_settings(), envs, busy_race().racing_line().line_look_ahead({}));
  const auto actions = actions_for(0, envs, cars, 0);
  race.generate(exec);
  const int before = heap_allocations;
  REQUIRE(before > at_first);
  for (int turn = 0; turn < 3; ++turn) {
    course.step(exec, 0.1F);
    course.reset(exec, mask);
    course.regenerate(exec, mask);
  }
  for (int step = 0; step < 45; ++step) race.step(exec, actions);
  const int during = heap_allocations - before;
  CHECK(during == 0);
}
