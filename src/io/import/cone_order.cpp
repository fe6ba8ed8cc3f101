// The Delaunay triangles that have cones of both colours form a strip, which is the road. Walking it orders both
// borders with no threshold, even beside another stretch, because borders that face each other across the grass
// have the same colour.

#include "cone_order.hpp"

#include "lap.hpp"
#include "point_tree.hpp"

#include <optional>

namespace trackgen::detail::exchange {
namespace {

// Cones nearer to each other than this many road widths may be one cone, mapped twice.
constexpr double twin_distance = 0.1;

void report_repeat(ImportCircuit& circuit, const TrackCone& cone) {
  circuit.repair(cone.at, [&] { return circuit.place(cone.row) + ": dropped a repeated cone"; });
}

// Sorted, so that the order of the file does not matter.
std::vector<TrackCone> distinct_cones(ImportCircuit& circuit, int side) {
  std::vector<TrackCone> cones = circuit.cones.sides[side];
  std::stable_sort(cones.begin(), cones.end(), [](const TrackCone& a, const TrackCone& b) { return a.at < b.at; });
  std::vector<TrackCone> kept;
  for (const TrackCone& cone : cones) {
    if (kept.empty() || kept.back().at != cone.at) {
      kept.push_back(cone);
    } else {
      report_repeat(circuit, cone);
    }
  }
  if (kept.size() < 3) {
    circuit.refuse("it has " + std::to_string(kept.size()) + ' ' + colour_of(side) +
                   " cones, and a border needs at least 3");
  }
  return kept;
}

class StripWalk {
 public:
  using Pair = std::array<int, 2>;  // a blue cone and a yellow one
  using Sides = std::array<std::vector<int>, 2>;

  struct Strip {
    Sides sides;
    bool is_closed = false;
    double width = 0;  // the mean of its rungs

    std::size_t size() const { return sides[left_side].size() + sides[right_side].size(); }
  };

  StripWalk(const std::vector<Xy>& points, int blues) : points_(points), blues_(blues), tree_(points) {}

  // Stray cones make strips of their own, so several starts are tried.
  Strip longest() {
    Strip best;
    for (int k = 0; k < 16 && 2 * best.size() <= points_.size() && !is_worn_out(); ++k) {
      Strip strip = walk_from(facing_pair(k * blues_ / 16));
      if (strip.size() > best.size()) best = std::move(strip);
    }
    return best;
  }

  // A road takes a small part of this. Cones that all lie on one circle would take quadratic time.
  bool is_worn_out() const { return tree_.work() > 400 * std::int64_t{count_of(points_)} + 1000000; }

 private:
  int side_of(int cone) const { return cone < blues_ ? left_side : right_side; }

  // Two cones that are each other's nearest of the other colour, which makes them a Delaunay edge.
  Pair facing_pair(int blue) {
    const auto across = [&](int cone) {
      return tree_.nearest(points_[cone], [&](int other) { return side_of(other) != side_of(cone); });
    };
    Pair pair{blue, across(blue)};
    const auto length = [&](Pair each) { return norm(points_[each[0]] - points_[each[1]]); };
    while (!is_worn_out()) {
      const int nearer = across(pair[right_side]);
      const Pair next{nearer, across(nearer)};
      if (length(next) >= length(pair)) break;
      pair = next;
    }
    return pair;
  }

  int next_cone(const Rung& rung) {
    std::pair best{HUGE_VAL, -1};
    Xy centre{};
    double squared_radius = HUGE_VAL;
    const auto may_hold = [&](const XyBounds& box) {
      const Xy foremost{rung.ahead.x > 0 ? box.hi.x : box.lo.x, rung.ahead.y > 0 ? box.hi.y : box.lo.y};
      return box.squared_distance(centre) <= squared_radius && dot(foremost - rung.middle, rung.ahead) > 0;
    };
    tree_.search(rung.middle, may_hold, [&](Xy point, int index) {
      if (dot(point - centre, point - centre) > squared_radius) return;
      const double advance = rung.advance(point);
      if (advance >= best.first) return;
      best = {advance, index};
      centre = rung.middle + advance * rung.ahead;
      squared_radius = advance * advance + rung.half * rung.half;
    });
    return best.second;
  }

  Strip walk_from(Pair start) {
    Strip strip;
    double total_width = 0;
    for (const int way : {0, 1}) {
      Pair pair = start;
      while (!strip.is_closed && strip.size() < 3 * points_.size() && !is_worn_out()) {
        const Rung rung(points_[pair[way]], points_[pair[1 - way]]);
        const int cone = next_cone(rung);
        if (cone < 0) break;
        total_width += 2 * rung.half;
        pair[side_of(cone)] = cone;
        strip.sides[side_of(cone)].push_back(cone);
        strip.is_closed = pair == start;
      }
      // The way back goes on from the start, so that an open strip's cones end up in one order.
      for (const int side : {left_side, right_side}) {
        if (strip.is_closed || way == 1) break;
        std::reverse(strip.sides[side].begin(), strip.sides[side].end());
        strip.sides[side].push_back(start[side]);
      }
    }
    strip.width = total_width / static_cast<double>(std::max<std::size_t>(strip.size(), 1));
    return strip;
  }

  const std::vector<Xy>& points_;
  int blues_;
  PointTree tree_;
};

// A cone of another stretch can show through a wide gap in a border. Each stays where it is least out of the way.
std::vector<int> each_once(const std::vector<int>& walked, const std::vector<Xy>& points) {
  std::vector<std::pair<double, int>> best(points.size(), {HUGE_VAL, -1});
  for (int k = 0; k < count_of(walked); ++k) {
    const Xy before = points[around(walked, k - 1)];
    const Xy after = points[around(walked, k + 1)];
    const Xy here = points[walked[k]];
    best[walked[k]] = std::min(best[walked[k]], {norm(here - before) + norm(after - here) - norm(after - before), k});
  }
  std::vector<int> kept;
  for (int k = 0; k < count_of(walked); ++k) {
    if (best[walked[k]].second == k) kept.push_back(walked[k]);
  }
  return kept;
}

// The strip misses a cone in a sharp outer corner, or behind its twin. Those that are beside the border join it.
std::vector<TrackCone> with_missed(const std::vector<TrackCone>& border, std::vector<TrackCone>& missed, double width) {
  if (missed.empty()) return border;
  const std::vector<Xy> points = places_of(border);
  PointTree tree(points);
  std::vector<std::pair<double, TrackCone>> placed;
  placed.reserve(border.size() + missed.size());
  for (int i = 0; i < count_of(border); ++i) placed.emplace_back(i, border[i]);
  const auto joins = [&](const TrackCone& cone) {
    if (tree.work() > 100 * static_cast<std::int64_t>(border.size() + missed.size())) return false;
    const int nearest = tree.nearest(cone.at, [](int) { return true; });
    std::pair best{HUGE_VAL, 0.0};
    for (const int edge : {wrapped(nearest - 1, count_of(points)), nearest}) {
      const Xy next = around(points, edge + 1);
      const double fraction = foot(points[edge], next, cone.at);
      const double aside = norm(mix(points[edge], next, fraction) - cone.at);
      if (aside <= std::clamp(0.4 * norm(next - points[edge]), twin_distance * width, 0.4 * width))
        best = std::min(best, {aside, edge + fraction});
    }
    if (best.first < HUGE_VAL) placed.emplace_back(best.second, cone);
    return best.first < HUGE_VAL;
  };
  missed.erase(std::remove_if(missed.begin(), missed.end(), joins), missed.end());
  std::stable_sort(placed.begin(), placed.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<TrackCone> all(placed.size());
  std::transform(placed.begin(), placed.end(), all.begin(), [](const auto& each) { return each.second; });
  return all;
}

std::vector<TrackCone> without_twins(ImportCircuit& circuit, const std::vector<TrackCone>& border, double width) {
  const Lap lap(places_of(border));
  std::vector<TrackCone> kept;
  for (int i = 0; i < lap.size(); ++i) {
    const auto step = [&](int k) { return lap.step(wrapped(i + k, lap.size())); };
    if (lap.size() > 3 && step(-1) < twin_distance * std::min(width, std::max(step(-2), step(0)))) {
      report_repeat(circuit, border[i]);
    } else {
      kept.push_back(border[i]);
    }
  }
  return kept.size() >= 3 ? kept : border;
}

std::string open_road(const ImportCircuit& circuit, const TrackCone& from, const TrackCone& to) {
  return "the road is open: there is a gap of " + metres(norm(to.at - from.at)) + " between the cones of " +
         circuit.place(from.row) + " and " + circuit.place(to.row);
}

std::pair<int, int> longest_step(const StripWalk::Sides& sides, const std::vector<Xy>& points) {
  std::pair<double, std::pair<int, int>> longest{-1, {}};
  for (const std::vector<int>& side : sides) {
    for (int k = 0; k < count_of(side); ++k) {
      const int next = around(side, k + 1);
      longest = std::max(longest, {norm(points[next] - points[side[k]]), {side[k], next}});
    }
  }
  return longest.second;
}

// A step that is long for the border, and longer than is allowed anyway, or -1.
int find_gap(const std::vector<TrackCone>& border, double allowed) {
  const Lap lap(places_of(border));
  std::vector<double> steps(lap.size());
  for (int i = 0; i < lap.size(); ++i) steps[i] = lap.step(i);
  const auto longest = std::max_element(steps.begin(), steps.end());
  return *longest > std::max(4 * quantile(steps, 0.9), allowed) ? static_cast<int>(longest - steps.begin()) : -1;
}

// Returns the cause if the cones make no loop.
std::optional<std::string> order_by_geometry(ImportCircuit& circuit, ConeRows& rows, double max_gap) {
  std::vector<TrackCone> cones = distinct_cones(circuit, left_side);
  const int blues = count_of(cones);
  for (const TrackCone& cone : distinct_cones(circuit, right_side)) cones.push_back(cone);
  const std::vector<Xy> points = places_of(cones);
  StripWalk walk(points, blues);
  const StripWalk::Strip strip = walk.longest();
  const std::string no_loop = "the blue and the yellow cones do not line one closed road";
  if (walk.is_worn_out() || strip.sides[left_side].empty() || strip.sides[right_side].empty()) return no_loop;
  if (!strip.is_closed) {
    const auto [from, to] = longest_step(strip.sides, points);
    return open_road(circuit, cones[from], cones[to]) +
           "; or else cones there have the wrong colour, or it crosses itself and each colour must be in driving order";
  }

  for (const int side : {left_side, right_side}) {
    std::vector<bool> is_walked(cones.size());
    for (const int cone : each_once(strip.sides[side], points)) {
      rows[side].push_back(cones[cone]);
      is_walked[cone] = true;
    }
    std::vector<TrackCone> missed;
    for (int cone = 0; cone < count_of(cones); ++cone) {
      if (!is_walked[cone] && (cone < blues) == (side == left_side)) missed.push_back(cones[cone]);
    }
    rows[side] = with_missed(rows[side], missed, strip.width);
    if (rows[side].size() < 3) return no_loop;
    if (missed.size() > 2 + rows[side].size() / 10) {
      return no_loop + ": " + std::to_string(missed.size()) + ' ' + colour_of(side) +
             " cones are off it, such as that of " + circuit.place(missed[0].row);
    }
    for (const TrackCone& cone : missed)
      circuit.repair(cone.at, [&] {
        return circuit.place(cone.row) + ": dropped a " + colour_of(side) + " cone that is off the border";
      });
    rows[side] = without_twins(circuit, rows[side], strip.width);
    if (const int gap = find_gap(rows[side], std::max(2 * strip.width, max_gap)); gap >= 0)
      return open_road(circuit, rows[side][gap], around(rows[side], gap + 1)) +
             "; if the border is straight there, raise --set max_gap=METRES";
  }
  return std::nullopt;
}

// Where a road crosses itself the colours mix, and only the order of the file can tell its branches apart.
bool order_as_listed(ConeRows& rows, double max_gap) {
  for (std::vector<TrackCone>& border : rows) {
    const auto same = [](const TrackCone& a, const TrackCone& b) { return a.at == b.at; };
    border.erase(std::unique(border.begin(), border.end(), same), border.end());
    if (same(border.front(), border.back())) border.pop_back();
  }
  face_first_cones(rows);
  const Rung first(rows[left_side][0].at, rows[right_side][0].at);
  std::array<double, 2> lengths{};
  for (const int side : {left_side, right_side}) {
    std::vector<TrackCone>& border = rows[side];
    if (find_gap(border, max_gap) >= 0) return false;
    const std::vector<Xy> points = places_of(border);
    for (int i = 0; i < count_of(points); ++i) {
      if (dot(points[i] - around(points, i - 1), around(points, i + 1) - points[i]) < 0) return false;
    }
    lengths[side] = Lap(points).length();
    if (dot(points[1] - points.back(), first.ahead) < 0) std::reverse(border.begin() + 1, border.end());
  }
  // The two borders of one road differ by its width times its turning.
  return std::abs(lengths[0] - lengths[1]) < 0.1 * lengths[0] + 4 * half_turn * first.half;
}

// A cone of the wrong colour in an outer border leads the strip off the road. Returns whether one such is found.
bool recolour_one(ImportCircuit& circuit, double max_gap) {
  const ConeRows& sides = circuit.cones.sides;
  if (std::min(sides[left_side].size(), sides[right_side].size()) < 8) return false;
  std::vector<Xy> suspects = cones_among_other_colour(sides);
  suspects.resize(std::min(suspects.size(), 40000 / (sides[left_side].size() + sides[right_side].size())));
  for (const Xy suspect : suspects) {
    ImportCircuit trial = circuit;
    change_cones(trial, {{suspect, true}});
    if (ConeRows rows; order_by_geometry(trial, rows, max_gap)) continue;
    change_cones(circuit, {{suspect, true}});
    return true;
  }
  return false;
}

}  // namespace

std::vector<Xy> places_of(const std::vector<TrackCone>& cones) {
  std::vector<Xy> points(cones.size());
  std::transform(cones.begin(), cones.end(), points.begin(), [](const TrackCone& cone) { return cone.at; });
  return points;
}

void face_first_cones(ConeRows& rows) {
  const auto distance = [&](const TrackCone& cone) { return norm(cone.at - rows[left_side][0].at); };
  std::vector<TrackCone>& right = rows[right_side];
  std::rotate(right.begin(),
              std::min_element(right.begin(), right.end(),
                               [&](const auto& a, const auto& b) { return distance(a) < distance(b); }),
              right.end());
}

ConeRows order_cones(ImportCircuit& circuit, double max_gap) {
  std::optional<std::string> first_failure;
  for (int tries = 0; tries < 8; ++tries) {
    // What a try drops counts only if its order is kept.
    ImportCircuit trial = circuit;
    ConeRows rows;
    if (const std::optional<std::string> failure = order_by_geometry(trial, rows, max_gap)) {
      rows = circuit.cones.sides;
      if (order_as_listed(rows, max_gap)) {
        circuit.notes.add(
            [] { return "the cones are taken in the order of the file, because their places alone give no loop"; });
        return rows;
      }
      if (tries == 0) first_failure = failure;
      if (!recolour_one(circuit, max_gap)) circuit.refuse(first_failure.value_or(*failure));
    } else if (const ConeChanges dents = find_dents(rows); !dents.empty()) {
      change_cones(circuit, dents);
    } else {
      circuit = std::move(trial);
      // The strip ends with the two cones that it started from.
      for (std::vector<TrackCone>& border : rows) std::rotate(border.begin(), border.end() - 1, border.end());
      return rows;
    }
  }
  circuit.refuse(first_failure.value_or("cones of the wrong colour pinch the road at " +
                                        circuit.coordinates(circuit.repaired.back())));
}

}  // namespace trackgen::detail::exchange
