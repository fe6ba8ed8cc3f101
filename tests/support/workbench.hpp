#pragma once

// What a test needs to call per-env functions directly.

#include <trackgen/detail/env/loop.hpp>

#include "random_loop.hpp"
#include "traps.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

namespace trackgen::test {

using namespace detail;

// A GPU's team promises no order. This one takes each loop in a new one.
class ShuffledTeam {
 public:
  using Pack = float;

  template <class Body>
  void for_each(int n, Body body) const {
    std::vector<int> order(n);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random_);
    for (const int i : order) body(i);
  }

  template <class Op, class Term>
  auto reduce(Op /*op*/, int n, Term term) const {
    auto result = Op::template identity<decltype(term(0))>();
    for_each(n, [&](int i) { result = Op::join(result, term(i)); });
    return Op::join_lanes(result);
  }

  template <class Term, class Emit>
  void scan(int n, Term term, Emit emit) const {
    std::vector<decltype(term(0))> sums(n);
    for_each(n, [&](int i) { sums[i] = term(i); });
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    for_each(n, [&](int i) { emit(i, sums[i]); });
  }

  template <class Body>
  void single(Body body) const {
    body();
  }

  template <class Body>
  auto broadcast(Body body) const {
    return body();
  }

  void barrier() const {}

 private:
  mutable std::minstd_rand random_{1};
};

template <class Test>
void on_each_team(Test test) {
  test(ThreadTeam<HostPack>{});
  test(ShuffledTeam{});
}

// An arena of signalling NaNs, with traps on: computing on a value that was never written is fatal.
class Workbench {
 public:
  explicit Workbench(std::size_t bytes = std::size_t{1} << 19U)
      : memory_(bytes / sizeof(float), std::numeric_limits<float>::signaling_NaN()),
        arena_(reinterpret_cast<char*>(memory_.data()), bytes) {}

  Arena& arena() { return arena_; }
  Loop loop(int size) { return take_loop(arena_, size); }

  Loop loop(const Polyline& points) {
    const Loop result = loop(static_cast<int>(points.size()));
    fill_points(ThreadTeam<float>{}, result, [&](int i) { return points[i]; });
    return result;
  }

 private:
  std::vector<float> memory_;
  Arena arena_;
  FloatingPointTraps traps_;
};

inline Polyline points_of(Loop loop) {
  Polyline points(loop.size);
  for (int i = 0; i < loop.size; ++i) points[i] = loop.at(i);
  return points;
}

// Sizes on both sides of every pack and block boundary.
inline constexpr int awkward_sizes[] = {3, 4, 5, 8, 15, 16, 17, 18, 31, 32, 33, 47, 100, 255, 256, 257, 530};

}  // namespace trackgen::test
