// The sweep of Shamos and Hoey: the first two edges to meet are neighbours on the sweep line before they do.

#include "sweep.hpp"

#include <cstdint>
#include <set>

namespace trackgen::detail::exchange {
namespace {

// 1 if c is to the left of the line ab, -1 if to the right, and 0 if rounding could account for it.
int side_of(Xy a, Xy b, Xy c) {
  const double plus = (b.x - a.x) * (c.y - a.y);
  const double minus = (b.y - a.y) * (c.x - a.x);
  const double doubt = 1e-15 * (std::abs(plus) + std::abs(minus));
  return plus - minus > doubt ? 1 : minus - plus > doubt ? -1 : 0;
}

struct SweptEdge {
  Xy first;  // in the order of the sweep: by x, then y
  Xy last;
  int id;
};

// An edge that follows on from another takes its place on the line.
struct LineEntry {
  mutable SweptEdge edge;
};

struct IsBelow {
  bool operator()(const LineEntry& lower, const LineEntry& upper) const {
    const auto side = [](const SweptEdge& older, const SweptEdge& newer) {
      const int start = side_of(older.first, older.last, newer.first);
      return start != 0 ? start : side_of(older.first, older.last, newer.last);
    };
    return lower.edge.first < upper.edge.first ? side(lower.edge, upper.edge) > 0 : side(upper.edge, lower.edge) < 0;
  }
};

class Sweep {
 public:
  explicit Sweep(const std::vector<std::vector<Xy>>& loops) {
    std::size_t total = 0;
    for (const std::vector<Xy>& loop : loops) total += loop.size();
    corners_.reserve(total);
    for (int k = 0; k < count_of(loops); ++k) add_loop(loops[k], k);
    states_.resize(corners_.size(), State::waiting);
    entries_.resize(corners_.size());
  }

  std::vector<Meeting> run() {
    std::vector<std::pair<Xy, int>> events(corners_.size());
    for (int id = 0; id < count_of(corners_); ++id) events[id] = {corners_[id].at, id};
    // A merge sort, because a loop's long runs are a bad case for std::sort's pivots.
    std::stable_sort(events.begin(), events.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (std::size_t k = 0; k < events.size(); ++k) {
      const int id = events[k].second;
      if (k > 0 && events[k].first == events[k - 1].first) {
        pass_again(events[k - 1].second, id);
      } else {
        pass(id);
      }
    }
    return std::move(meetings_);
  }

 private:
  enum class State : std::uint8_t { waiting, on_line, done };
  using Line = std::multiset<LineEntry, IsBelow>;

  // An edge has the number of the corner that it leaves.
  struct Corner {
    Xy at{};
    LoopEdge edge;
    int previous;
    int next;
  };

  void add_loop(const std::vector<Xy>& loop, int number) {
    const int first = count_of(corners_);
    for (int i = 0; i < count_of(loop); ++i) {
      const int id = count_of(corners_);
      if (loop[i] != around(loop, i + 1)) corners_.push_back({loop[i], {number, i}, id - 1, id + 1});
    }
    if (count_of(corners_) == first) {
      meetings_.push_back({LoopEdge{number, 0}, LoopEdge{number, 0}});
      return;
    }
    corners_[first].previous = count_of(corners_) - 1;
    corners_.back().next = first;
  }

  SweptEdge edge(int id) const {
    const auto [first, last] = std::minmax(corners_[id].at, corners_[corners_[id].next].at);
    return {first, last, id};
  }

  bool meet(const SweptEdge& a, const SweptEdge& b) const {
    if (std::max(a.first.y, a.last.y) < std::min(b.first.y, b.last.y) ||
        std::max(b.first.y, b.last.y) < std::min(a.first.y, a.last.y)) {
      return false;
    }
    const int first = side_of(a.first, a.last, b.first);
    const int last = side_of(a.first, a.last, b.last);
    if (corners_[a.id].next == b.id || corners_[b.id].next == a.id)
      return first == 0 && last == 0 && (a.first == b.first || a.last == b.last);
    return first * last <= 0 && side_of(b.first, b.last, a.first) * side_of(b.first, b.last, a.last) <= 0;
  }

  Line::iterator erase(Line::iterator entry) {
    states_[entry->edge.id] = State::done;
    return line_.erase(entry);
  }

  // Tests an entry against the one below it, and then those that become neighbours.
  void test_below(Line::iterator upper) {
    while (upper != line_.end() && upper != line_.begin()) {
      const auto lower = std::prev(upper);
      if (!meet(lower->edge, upper->edge)) return;
      meetings_.push_back({corners_[lower->edge.id].edge, corners_[upper->edge.id].edge});
      erase(lower);
      upper = erase(upper);
    }
  }

  void admit(int id, Line::iterator entry) {
    entries_[id] = entry;
    states_[id] = State::on_line;
    test_below(entry);
    if (states_[id] == State::on_line) test_below(std::next(entry));
  }

  void retire(int id) {
    if (states_[id] == State::on_line) test_below(erase(entries_[id]));
    states_[id] = State::done;
  }

  void pass(int corner) {
    std::array<SweptEdge, 2> edges{edge(corners_[corner].previous), edge(corner)};
    const auto ends = [&](const SweptEdge& each) { return each.last == corners_[corner].at; };
    if (!ends(edges[0])) std::swap(edges[0], edges[1]);
    if (ends(edges[0]) && !ends(edges[1]) && states_[edges[0].id] == State::on_line &&
        states_[edges[1].id] == State::waiting) {
      const auto entry = entries_[edges[0].id];
      states_[edges[0].id] = State::done;
      entry->edge = edges[1];
      admit(edges[1].id, entry);
      return;
    }
    for (const SweptEdge& each : edges) {
      if (ends(each)) {
        retire(each.id);
      } else if (states_[each.id] == State::waiting) {
        admit(each.id, line_.insert({each}));
      }
    }
  }

  // Two corners at one point.
  void pass_again(int earlier, int corner) {
    for (const int id : {corner, corners_[corner].previous}) {
      meetings_.push_back({corners_[earlier].edge, corners_[id].edge});
      retire(id);
    }
  }

  std::vector<Corner> corners_;
  std::vector<State> states_;
  std::vector<Line::iterator> entries_;
  Line line_;
  std::vector<Meeting> meetings_;
};

}  // namespace

std::vector<Meeting> find_meetings(const std::vector<std::vector<Xy>>& loops) { return Sweep(loops).run(); }

}  // namespace trackgen::detail::exchange
