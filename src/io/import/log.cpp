// A line that was recorded from a car: it stands, jumps, and goes round more than once.

#include <trackgen/detail/core/text.hpp>

#include "lap.hpp"
#include "point_tree.hpp"
#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

// The line at even steps, with no step back to its start.
class EvenTrace {
 public:
  EvenTrace(const std::vector<Xy>& points, const Lap& lap, double width) : width_(width) {
    const double length = lap.mark(lap.size() - 1);
    const int steps = static_cast<int>(std::clamp(2 * length / width, 4.0, 20.0 * lap.size()));
    step_ = length / steps;
    for (int k = 0; k < steps; ++k) points_.push_back(value_at(points, lap.locate(k * step_)));
    points_.push_back(points.back());
    least_lap_ = static_cast<int>(std::min(6 * width / step_, 1e9)) + 2;
  }

  int size() const { return count_of(points_); }

  // The points that the line comes by again, the same way and for longer than a crossing takes.
  std::vector<int> retraced() const {
    PointTree tree(points_);
    std::vector<int> found;
    std::vector<int> run;
    int again = -1;
    for (int i = 0; i < size(); ++i) {
      const int later = tree.work() < 200 * std::int64_t{size()} ? next_pass(tree, i) : -1;
      if (later >= 0) {
        again = later;
        run.push_back(i);
        continue;
      }
      const bool is_long = count_of(run) > std::max(least_lap_, (again - i) / 20);
      const bool overshoots_start = !run.empty() && run[0] == 0 && again >= size() - 2;
      if (is_long || overshoots_start) found.insert(found.end(), run.begin(), run.end());
      run.clear();
    }
    return found;
  }

  // How far along the line it passes this point of itself, each time.
  std::vector<double> passes(int gate) const {
    std::vector<double> marks;
    const Xy ahead = heading(gate);
    for (int i = 0; i + 1 < size(); ++i) {
      const Xy from = seen_along(ahead, points_[i] - points_[gate]);
      const Xy to = seen_along(ahead, points_[i + 1] - points_[gate]);
      if (from.x > 0 || to.x <= 0 || !runs_along(i, gate)) continue;
      const double fraction = from.x / (from.x - to.x);
      const double mark = (i + fraction) * step_;
      if (std::abs(mix(from, to, fraction).y) < width_ && (marks.empty() || mark - marks.back() > least_lap_ * step_))
        marks.push_back(mark);
    }
    return marks;
  }

  // The share of the line outside a stretch that keeps away from it, and the share of that stretch likewise.
  std::pair<double, double> shares_apart(double from, double to) const {
    std::array<std::vector<Xy>, 2> parts;
    for (int i = 0; i < size(); ++i) parts[i * step_ >= from && i * step_ <= to ? 1 : 0].push_back(points_[i]);
    const auto share = [&](int part) {
      if (parts[part].empty() || parts[1 - part].empty()) return 0.0;
      PointTree other(parts[1 - part]);
      const int every = 1 + count_of(parts[part]) / 500;
      int apart = 0;
      for (int i = 0; i < count_of(parts[part]); i += every)
        apart += other.distance(parts[part][i]) > std::max(0.6 * width_, step_) ? every : 0;
      return apart / static_cast<double>(part == 0 ? size() : count_of(parts[part]));
    };
    return {share(0), share(1)};
  }

 private:
  Xy heading(int i) const { return unit(points_[std::min(i + 1, size() - 1)] - points_[std::max(i - 1, 0)]); }
  bool runs_along(int i, int other) const { return dot(heading(i), heading(other)) > 0.7; }

  int next_pass(PointTree& tree, int i) const {
    return tree.nearest(
        points_[i], [&](int j) { return j > i + least_lap_ && runs_along(i, j); }, std::max(width_, step_));
  }

  double width_;
  double step_;
  int least_lap_;
  std::vector<Xy> points_;
};

struct LoggedLap {
  double from;
  double to;
  int first;
  int end;
  double longest_step = 0;
};

// The quickest of those that have no dropout, and keep to where the others went. So it is none through the pits.
LoggedLap cleanest_lap(const Lap& lap, const EvenTrace& trace, const std::vector<double>& passes) {
  constexpr std::size_t most_laps_compared = 20;
  std::vector<LoggedLap> laps;
  double usual_step = HUGE_VAL;
  for (std::size_t k = 0; k + 1 < passes.size() && k < most_laps_compared; ++k) {
    const Lap::Spot from = lap.locate(passes[k]);
    const Lap::Spot to = lap.locate(passes[k + 1]);
    // No point is so near the first that the step between them has no direction.
    LoggedLap one{passes[k], passes[k + 1], from.edge + (from.fraction > 0 ? 1 : 0), to.edge + 1};
    if (from.fraction == 0 && to.fraction < 0.3) --one.end;
    for (int i = from.edge; i <= to.edge; ++i) one.longest_step = std::max(one.longest_step, lap.step(i));
    usual_step = std::min(usual_step, one.longest_step);
    laps.push_back(one);
  }
  std::vector<std::tuple<bool, int, int>> ranks;
  for (const LoggedLap& one : laps) {
    const double strayed = laps.size() > 1 ? trace.shares_apart(one.from, one.to).second : 0;
    ranks.emplace_back(one.longest_step > 1.9 * usual_step, static_cast<int>(50 * strayed), one.end - one.first);
  }
  return laps[std::min_element(ranks.begin(), ranks.end()) - ranks.begin()];
}

// The car comes back a little to one side. The end of the lap leans over to meet its start.
void close_seam(std::vector<Gate>& gates, const Lap& lap, const LoggedLap& chosen, Xy offset) {
  const double reach = std::min(30 * norm(offset), (chosen.to - chosen.from) / 2);
  for (int i = chosen.end - 1; i >= chosen.first && lap.mark(i) > chosen.to - reach; --i) {
    const Xy shift = (1 + std::cos(half_turn * (chosen.to - lap.mark(i)) / reach)) / 2 * offset;
    gates[i].center = gates[i].center + shift;
    for (Xy& point : gates[i].border) point = point + shift;
  }
}

// One point that is far from a line that goes on evenly without it.
bool is_spike(const std::vector<Gate>& gates, int i, double width) {
  const auto way = [&](int from, int to) {
    return norm(around(gates, i + to).center - around(gates, i + from).center);
  };
  const double usual = std::max(way(-2, -1), way(1, 2));
  return way(-1, 1) < 3 * usual && std::min(way(-1, 0), way(0, 1)) > std::max(3 * usual, width);
}

}  // namespace

void drop_glitches(ImportCircuit& circuit, double width) {
  const std::vector<Gate>& gates = circuit.gates;
  const bool is_from_satellites = circuit.frame.kind == TrackFrame::Kind::wgs84 && gates.size() >= 20;
  std::vector<Gate> kept;
  for (int i = 0, end = 0; i < count_of(gates); i = end) {
    int reversals = 0;
    for (end = i + 1; end < count_of(gates) && norm(gates[end].center - gates[i].center) < width / 3; ++end) {
      const Xy before = gates[end - 1].center - gates[std::max(end - 2, i)].center;
      reversals += dot(before, gates[end].center - gates[end - 1].center) < 0 ? 1 : 0;
    }
    if (reversals >= 3) {
      kept.push_back(gates[i]);
      circuit.repair(gates[i].center, [&] {
        return circuit.place(gates[i + 1].row) + ": dropped " + std::to_string(end - i - 1) + " points of a standstill";
      });
    } else if (is_from_satellites && end == i + 1 && is_spike(gates, i, width)) {
      circuit.repair(gates[i].center,
                     [&] { return circuit.place(gates[i].row) + ": dropped a point far off the line"; });
    } else {
      kept.insert(kept.end(), gates.begin() + i, gates.begin() + end);
    }
  }
  circuit.gates = std::move(kept);
}

bool cut_lap(ImportCircuit& circuit, double width) {
  std::vector<Gate>& gates = circuit.gates;
  const std::vector<Xy> points = circuit.centers();
  const Lap lap(points);
  if (lap.size() < 2 * least_points || width <= 0 || lap.length() < 6 * width) return false;
  const EvenTrace trace(points, lap, width);
  const std::vector<int> retraced = trace.retraced();
  std::vector<double> passes;
  const auto seam = [&](double from, double to) {
    return value_at(points, lap.locate(from)) - value_at(points, lap.locate(to));
  };
  double least_seam = 0;
  // A place in the pit lane is passed less often than one on the road, and one where the two merge less closely.
  for (std::size_t k = 0; k < retraced.size(); k += 1 + retraced.size() / 16) {
    std::vector<double> here = trace.passes(retraced[k]);
    if (here.size() < std::max<std::size_t>(passes.size(), 2)) continue;
    const double apart = std::max(norm(seam(here[0], here.back())), 0.05 * width);
    if (here.size() == passes.size() && apart > 0.7 * least_seam) continue;
    least_seam = apart;
    passes = std::move(here);
  }
  if (passes.size() < 2) return false;
  const LoggedLap chosen = cleanest_lap(lap, trace, passes);
  // A closed line that shares a stretch with itself is another layout, and no log.
  const bool ends_at_start = lap.step(lap.size() - 1) < width;
  if (chosen.end - chosen.first < least_points ||
      (ends_at_start && passes.size() == 2 && trace.shares_apart(chosen.from, chosen.to).first > 0.25))
    return false;

  circuit.repair(gates[chosen.first].center, [&] {
    const double laps = lap.mark(lap.size() - 1) / (chosen.to - chosen.from);
    return "the line is " + shortest(std::round(100 * laps) / 100) + " laps long: kept one, from " +
           circuit.place(gates[chosen.first].row) + " to " + circuit.place(gates[chosen.end - 1].row) +
           ", and cut the other " + std::to_string(lap.size() - (chosen.end - chosen.first)) + " points";
  });
  close_seam(gates, lap, chosen, seam(chosen.from, chosen.to));
  gates = std::vector(gates.begin() + chosen.first, gates.begin() + chosen.end);
  return true;
}

}  // namespace trackgen::detail::exchange
