#include "overlaps.hpp"

#include <cstdint>

namespace trackgen::detail::exchange {
namespace {

using HalfCell = std::array<Xy, 3>;

// Both run counter-clockwise, unless the cell is folded.
std::array<HalfCell, 2> halves_of_cell(const std::vector<Gate>& gates, int i) {
  const auto [a, b] = gates[i].border;
  const auto [d, c] = around(gates, i + 1).border;
  if (cross(b - a, c - a) >= 0 && cross(c - a, d - a) >= 0) return {{{a, b, c}, {a, c, d}}};
  return {{{a, b, d}, {b, c, d}}};
}

bool lies_beyond_an_edge(const HalfCell& own, const HalfCell& other) {
  for (int k = 0; k < 3; ++k) {
    const auto is_beyond = [&](Xy point) { return cross(own[(k + 1) % 3] - own[k], point - own[k]) < 0; };
    if (std::all_of(other.begin(), other.end(), is_beyond)) return true;
  }
  return false;
}

bool cells_meet(const std::vector<Gate>& gates, int i, int j) {
  for (const HalfCell& own : halves_of_cell(gates, i)) {
    for (const HalfCell& other : halves_of_cell(gates, j)) {
      if (!lies_beyond_an_edge(own, other) && !lies_beyond_an_edge(other, own)) return true;
    }
  }
  return false;
}

// Consecutive cells in a box that is turned with the road. Upright boxes of short cells would meet many neighbours'.
struct CellRun {
  int begin;
  int end;
  Xy across{};
  XyBounds box{};  // seen along `across`
  int first_half = -1;

  int size() const { return end - begin; }

  bool shuts_out(const CellRun& other) const {
    XyBounds seen;
    for (const double x : {other.box.lo.x, other.box.hi.x}) {
      for (const double y : {other.box.lo.y, other.box.hi.y})
        seen.add(seen_along(across, x * other.across + y * to_left(other.across)));
    }
    const double doubt = 1e-12 * box.reach();
    return std::max({seen.lo.x - box.hi.x, box.lo.x - seen.hi.x, seen.lo.y - box.hi.y, box.lo.y - seen.hi.y}) > doubt;
  }
};

// The whole road comes first, and the two halves of a run stand together.
std::vector<CellRun> halve_into_runs(const std::vector<Gate>& gates) {
  constexpr int shortest_run = 8;
  std::vector<CellRun> runs{{0, count_of(gates)}};
  for (int k = 0; k < count_of(runs); ++k) {
    CellRun run = runs[k];
    const int middle = (run.begin + run.end) / 2;
    run.across = unit(gates[middle].border[left_side] - gates[middle].border[right_side]);
    for (int i = run.begin; i <= run.end; ++i) {
      for (const Xy point : around(gates, i).border) run.box.add(seen_along(run.across, point));
    }
    if (run.size() > shortest_run) {
      run.first_half = count_of(runs);
      runs.push_back({run.begin, middle});
      runs.push_back({middle, run.end});
    }
    runs[k] = run;
  }
  return runs;
}

}  // namespace

std::optional<int> find_folded_cell(const std::vector<Gate>& gates) {
  for (int i = 0; i < count_of(gates); ++i) {
    for (const auto& [a, b, c] : halves_of_cell(gates, i)) {
      if (cross(b - a, c - a) < 0) return i;
    }
    const Xy ahead = around(gates, i + 1).center - around(gates, i - 1).center;
    const auto aside = [&](int side) { return cross(ahead, gates[i].border[side] - gates[i].center); };
    if (aside(left_side) <= 0 || aside(right_side) >= 0) return i;
  }
  return std::nullopt;
}

bool for_each_overlap(const std::vector<Gate>& gates, const std::function<bool(int, int)>& visit) {
  const int count = count_of(gates);
  const std::vector<CellRun> runs = halve_into_runs(gates);
  std::vector<std::pair<int, int>> pending{{0, 0}};
  std::int64_t work_left = 1000000 + 10 * std::int64_t{count};
  while (!pending.empty() && --work_left > 0) {
    const auto [a, b] = pending.back();
    pending.pop_back();
    const CellRun& earlier = runs[a];
    const CellRun& later = runs[b];
    if (earlier.begin >= later.end || earlier.shuts_out(later) || later.shuts_out(earlier)) continue;
    if (earlier.first_half >= 0 && earlier.size() >= later.size()) {
      pending.insert(pending.end(), {{earlier.first_half, b}, {earlier.first_half + 1, b}});
    } else if (later.first_half >= 0) {
      pending.insert(pending.end(), {{a, later.first_half}, {a, later.first_half + 1}});
    } else {
      for (int i = earlier.begin; i < earlier.end; ++i) {
        for (int j = std::max(later.begin, i + 2); j < later.end && j - i < count - 1; ++j) {
          if (cells_meet(gates, i, j) && !visit(i, j)) return false;
        }
      }
    }
  }
  return pending.empty();
}

bool cells_cross(const std::vector<Gate>& gates, int i, int j) {
  // A tie is broken as if the higher cell had moved a little, in a direction that no road takes exactly.
  const Xy nudge = (gates[j].elevation >= gates[i].elevation ? 1.0 : -1.0) * Xy{1, half_turn};
  const auto straddles = [&](int own, int other, Xy moved) {
    const Xy along = around(gates, own + 1).center - gates[own].center;
    const auto is_left = [&](int k) {
      const double aside = cross(along, around(gates, k).center - gates[own].center);
      return (aside != 0 ? aside : cross(along, moved)) > 0;
    };
    return is_left(other) != is_left(other + 1);
  };
  return straddles(i, j, nudge) && straddles(j, i, -1.0 * nudge);
}

}  // namespace trackgen::detail::exchange
