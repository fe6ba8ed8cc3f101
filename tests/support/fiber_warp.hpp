#pragma once

// A GPU's warp on one CPU thread, so that its kernels run without a GPU. Each lane is a fiber that runs alone from one
// barrier to the next. A missing barrier then changes the result in at least one of the orders.

#include <cstdint>
#include <cstring>
#include <functional>

namespace trackgen::test {

enum class LaneOrder { rising, falling, shuffled };

class FiberWarp {
 public:
  static constexpr int vector_length = 1;
  // For all threads. There are at most 64 lanes, and a power of two.
  static inline int lanes = 32;
  static inline LaneOrder order = LaneOrder::rising;

  // Aborts unless all lanes pass the same number of barriers.
  static void on_each_lane(const std::function<void()>& body);
  static void barrier();
  static int lane() { return running; }

  // Unlike a barrier, a GPU's shuffle does not order memory. That difference is not emulated.
  template <class T>
  static T read_lane(T value, int from) {
    static_assert(sizeof value <= sizeof(std::uint64_t));
    // Two sets take turns, so that a lane's next offer cannot overwrite one that is still to be read.
    std::uint64_t* const set = offered[++shuffles[running] % 2];
    std::memcpy(&set[running], &value, sizeof value);
    barrier();
    std::memcpy(&value, &set[from & (lanes - 1)], sizeof value);
    return value;
  }

 private:
  friend class Fibers;

  static inline thread_local int running = 0;
  static inline thread_local unsigned shuffles[64];
  static inline thread_local std::uint64_t offered[2][64];
};

// test() for each of these numbers of lanes, in each order.
void on_each_warp(std::initializer_list<int> lane_counts, const std::function<void()>& test);

}  // namespace trackgen::test
