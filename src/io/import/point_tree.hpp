#pragma once

#include "io/xy.hpp"

#include <cstdint>
#include <utility>

namespace trackgen::detail::exchange {

// A k-d tree, for finding the point with the least of some score.
class PointTree {
 public:
  explicit PointTree(const std::vector<Xy>& points) {
    for (int i = 0; i < count_of(points); ++i) points_.emplace_back(points[i], i);
    build(1, 0, count_of(points));
  }

  // Calls visit(point, index) for the points in each box that may_hold(box), those near `start` first.
  template <class MayHold, class Visit>
  void search(Xy start, MayHold may_hold, Visit visit) {
    search(1, 0, count_of(points_), start, may_hold, visit);
  }

  // Of the points whose index is_wanted, or -1.
  template <class IsWanted>
  int nearest(Xy to, IsWanted is_wanted, double within = HUGE_VAL) {
    return closest(to, is_wanted, within).second;
  }

  double distance(Xy to) {
    return std::sqrt(closest(
                         to, [](int /*index*/) { return true; }, HUGE_VAL)
                         .first);
  }

  // How many boxes all searches have opened.
  std::int64_t work() const { return work_; }

 private:
  static constexpr int leaf_size = 8;

  template <class IsWanted>
  std::pair<double, int> closest(Xy to, IsWanted is_wanted, double within) {
    std::pair best{within * within, -1};
    search(
        to, [&](const XyBounds& box) { return box.squared_distance(to) < best.first; },
        [&](Xy point, int index) {
          if (is_wanted(index)) best = std::min(best, {dot(point - to, point - to), index});
        });
    return best;
  }

  // NOLINTNEXTLINE(misc-no-recursion): each level halves the range
  void build(std::size_t node, int begin, int end) {
    XyBounds box;
    for (int i = begin; i < end; ++i) box.add(points_[i].first);
    boxes_.resize(std::max(boxes_.size(), node + 1));
    boxes_[node] = box;
    if (end - begin <= leaf_size) return;
    const auto axis = box.hi.x - box.lo.x > box.hi.y - box.lo.y ? &Xy::x : &Xy::y;
    const int middle = (begin + end) / 2;
    std::nth_element(points_.begin() + begin, points_.begin() + middle, points_.begin() + end,
                     [=](const auto& a, const auto& b) { return a.first.*axis < b.first.*axis; });
    build(2 * node, begin, middle);
    build(2 * node + 1, middle, end);
  }

  template <class MayHold, class Visit>
  // NOLINTNEXTLINE(misc-no-recursion): as above
  void search(std::size_t node, int begin, int end, Xy start, MayHold& may_hold, Visit& visit) {
    if (!may_hold(boxes_[node])) return;
    ++work_;
    if (end - begin <= leaf_size) {
      for (int i = begin; i < end; ++i) visit(points_[i].first, points_[i].second);
      return;
    }
    const int middle = (begin + end) / 2;
    const bool low_first = boxes_[2 * node].squared_distance(start) <= boxes_[2 * node + 1].squared_distance(start);
    if (low_first) search(2 * node, begin, middle, start, may_hold, visit);
    search(2 * node + 1, middle, end, start, may_hold, visit);
    if (!low_first) search(2 * node, begin, middle, start, may_hold, visit);
  }

  std::vector<std::pair<Xy, int>> points_;
  std::vector<XyBounds> boxes_;
  std::int64_t work_ = 0;
};

}  // namespace trackgen::detail::exchange
