#pragma once

// A GPU's warp on one CPU thread, so that WarpTeam's shuffles run without a GPU. Each lane is a fiber that runs alone
// from one barrier to the next, so a missing barrier changes the result every time.

#include <ucontext.h>

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <vector>

namespace trackgen::test {

class FiberWarp {
 public:
  static inline int lanes = 0;

  static int lane() { return running; }

  static void barrier() {
    const int mine = running;
    running = (running + 1) % lanes;
    swapcontext(&fibers[mine], &fibers[running]);
  }

  template <class T>
  static T read_lane(T value, int from) {
    static_assert(sizeof value <= sizeof(std::uint64_t));
    std::memcpy(&offered[running], &value, sizeof value);
    barrier();
    std::memcpy(&value, &offered[from & (lanes - 1)], sizeof value);
    barrier();
    return value;
  }

  // body() on each of `count` lanes, a power of two. All must pass the same barriers.
  static void run(int count, const std::function<void()>& body) {
    constexpr std::size_t stack_bytes = std::size_t{1} << 19U;
    const std::unique_ptr<char[]> stacks(new char[count * stack_bytes]);
    ucontext_t caller;
    lanes = count;
    work = &body;
    fibers.assign(count, {});
    offered.assign(count, 0);
    for (int k = 0; k < count; ++k)
      prepare(fibers[k], &stacks[k * stack_bytes], stack_bytes, k + 1 < count ? fibers[k + 1] : caller);
    running = 0;
    swapcontext(&caller, fibers.data());
  }

 private:
  static void prepare(ucontext_t& fiber, char* stack, std::size_t bytes, ucontext_t& successor) {
    getcontext(&fiber);
    fiber.uc_stack.ss_sp = stack;
    fiber.uc_stack.ss_size = bytes;
    fiber.uc_link = &successor;
    makecontext(&fiber, &do_work, 0);
  }

  static void do_work() {
    (*work)();
    ++running;
  }

  static inline int running = 0;
  static inline const std::function<void()>* work = nullptr;
  static inline std::vector<ucontext_t> fibers;
  static inline std::vector<std::uint64_t> offered;
};

}  // namespace trackgen::test
