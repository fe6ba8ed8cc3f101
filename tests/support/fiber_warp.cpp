// swapcontext makes a system call, so it only starts a fiber. The fortified longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include "fiber_warp.hpp"

#include <catch2/catch_test_macros.hpp>

#include <ucontext.h>

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

namespace trackgen::test {

class Fibers {
 public:
  void run(const std::function<void()>& body) {
    body_ = &body;
    ended_ = 0;
    turns_.resize(FiberWarp::lanes);
    std::iota(turns_.begin(), turns_.end(), 0);
    if (FiberWarp::order == LaneOrder::falling) std::reverse(turns_.begin(), turns_.end());
    std::fill_n(FiberWarp::shuffles, most_lanes, 0);
    while (ended_ == 0) {
      if (FiberWarp::order == LaneOrder::shuffled) std::shuffle(turns_.begin(), turns_.end(), random_);
      for (const int lane : turns_) resume(lane);
    }
    if (ended_ == FiberWarp::lanes) return;
    std::fputs("some lanes of a warp ended while others wait at a barrier\n", stderr);
    std::abort();
  }

  void pause() {
    if (_setjmp(places_[FiberWarp::running]) == 0) _longjmp(scheduler_, 1);
  }

  static Fibers& of_this_thread() {
    thread_local Fibers fibers;
    return fibers;
  }

 private:
  static constexpr int most_lanes = 64;
  static constexpr std::size_t stack_bytes = std::size_t{1} << 19U;

  [[gnu::noinline]] void resume(int lane) {
    FiberWarp::running = lane;
    if (_setjmp(scheduler_) != 0) return;
    if (stacks_[lane]) _longjmp(places_[lane], 1);
    stacks_[lane].reset(new char[stack_bytes]);
    ucontext_t fiber;
    getcontext(&fiber);
    fiber.uc_stack = {};
    fiber.uc_stack.ss_sp = stacks_[lane].get();
    fiber.uc_stack.ss_size = stack_bytes;
    fiber.uc_link = nullptr;
    makecontext(&fiber, &serve, 0);
    setcontext(&fiber);
  }

  static void serve() {
    for (Fibers& fibers = of_this_thread();; fibers.pause()) {
      (*fibers.body_)();
      ++fibers.ended_;
    }
  }

  const std::function<void()>* body_ = nullptr;
  int ended_ = 0;
  std::vector<int> turns_;
  std::minstd_rand random_;
  std::jmp_buf scheduler_;
  std::jmp_buf places_[most_lanes];
  std::unique_ptr<char[]> stacks_[most_lanes];
};

void FiberWarp::on_each_lane(const std::function<void()>& body) { Fibers::of_this_thread().run(body); }

void FiberWarp::barrier() { Fibers::of_this_thread().pause(); }

void on_each_warp(std::initializer_list<int> lane_counts, const std::function<void()>& test) {
  for (const int lanes : lane_counts) {
    for (const LaneOrder order : {LaneOrder::rising, LaneOrder::falling, LaneOrder::shuffled}) {
      CAPTURE(lanes, order);
      FiberWarp::lanes = lanes;
      FiberWarp::order = order;
      test();
    }
  }
}

}  // namespace trackgen::test
