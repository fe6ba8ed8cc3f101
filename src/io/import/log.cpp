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
  int passes;  // of its start, by the whole line
  double longest_step = 0;

  double length() const { return to - from; }
};

// From each of some places that the line passes again to the next time that it does.
std::vector<LoggedLap> laps_in(const Lap& lap, const EvenTrace& trace) {
  constexpr std::size_t most_from_one_place = 20;
  const std::vector<int> retraced = trace.retraced();
  std::vector<LoggedLap> laps;
  for (std::size_t place = 0; place < retraced.size(); place += 1 + retraced.size() / 16) {
    const std::vector<double> passes = trace.passes(retraced[place]);
    for (std::size_t k = 0; k + 1 < passes.size() && k < most_from_one_place; ++k) {
      const Lap::Spot from = lap.locate(passes[k]);
      const Lap::Spot to = lap.locate(passes[k + 1]);
      // No point is so near the first that the step between them has no direction.
      LoggedLap one{passes[k], passes[k + 1], from.edge + (from.fraction > 0 ? 1 : 0), to.edge + 1, count_of(passes)};
      if (from.fraction == 0 && to.fraction < 0.3) --one.end;
      for (int i = from.edge; i <= to.edge; ++i) one.longest_step = std::max(one.longest_step, lap.step(i));
      if (one.end - one.first >= least_points) laps.push_back(one);
    }
  }
  return laps;
}

// Drops those whose measure is more than `factor` times the least.
template <class Measure>
void keep_least(std::vector<LoggedLap>& laps, double factor, Measure measure) {
  std::vector<double> measures(laps.size());
  std::transform(laps.begin(), laps.end(), measures.begin(), measure);
  const double limit = factor * *std::min_element(measures.begin(), measures.end());
  std::vector<LoggedLap> kept;
  for (std::size_t k = 0; k < laps.size(); ++k) {
    if (measures[k] <= limit) kept.push_back(laps[k]);
  }
  laps = std::move(kept);
}

// One of the quickest that have no dropout, and keep to where the others went. So it is none through the pits.
template <class Seam>
LoggedLap cleanest_of(std::vector<LoggedLap> laps, const std::vector<Gate>& gates, const EvenTrace& trace, Seam seam) {
  std::vector<double> lengths(laps.size());
  std::transform(laps.begin(), laps.end(), lengths.begin(), [](const LoggedLap& one) { return one.length(); });
  // From a place in the pit lane, the next pass may be laps later.
  const double usual = quantile(lengths, 0.4);
  keep_least(laps, 1, [&](const LoggedLap& one) { return std::max(std::abs(one.length() / usual - 1), 0.1); });
  keep_least(laps, 1.9, [](const LoggedLap& one) { return one.longest_step; });
  // Rows count the time, with that of a standstill.
  keep_least(laps, 1.05, [&](const LoggedLap& one) { return std::abs(gates[one.end - 1].row - gates[one.first].row); });
  // A lap that begins where the pit lane merges does not end where it began.
  keep_least(laps, 4, seam);
  keep_least(laps, 1, [](const LoggedLap& one) { return 1.0 / one.passes; });
  laps.resize(std::min<std::size_t>(laps.size(), 20));
  keep_least(laps, 1, [&](const LoggedLap& one) {
    return one.passes > 2 ? std::floor(50 * trace.shares_apart(one.from, one.to).second) : 0;
  });
  keep_least(laps, 1.5, seam);
  return laps[0];
}

// The car comes back a little to one side. The end of the lap leans over to meet its start.
void close_seam(std::vector<Gate>& gates, const Lap& lap, const LoggedLap& chosen, Xy offset) {
  const double reach = std::min(30 * norm(offset), chosen.length() / 2);
  for (int i = chosen.end - 1; i >= chosen.first && lap.mark(i) > chosen.to - reach; --i) {
    const Xy shift = (1 + std::cos(half_turn * (chosen.to - lap.mark(i)) / reach)) / 2 * offset;
    gates[i].center = gates[i].center + shift;
    for (Xy& point : gates[i].border) point = point + shift;
  }
}

// How many points from `first` on are far from a line that goes on evenly without them. A drawn line may have sharp
// corners, so only a receiver's is given no doubt.
int glitch_at(const ImportCircuit& circuit, int first, double width) {
  constexpr int longest = 5;
  const auto way = [&](int from, int to) {
    return norm(around(circuit.gates, first + to).center - around(circuit.gates, first + from).center);
  };
  const double jump = way(-1, 0);
  for (int count = 1; count <= longest && first + count <= count_of(circuit.gates) && jump > width; ++count) {
    const double usual = std::max(way(-2, -1), way(count, count + 1));
    const double least = (circuit.frame.kind == TrackFrame::Kind::wgs84 ? 3 : 6) * usual;
    const double skipped = way(-1, count);
    if (skipped < (count + 2) * usual && std::min(jump, way(count - 1, count)) > std::max({least, skipped, width}))
      return count;
  }
  return 0;
}

}  // namespace

void drop_glitches(ImportCircuit& circuit, double width) {
  const std::vector<Gate>& gates = circuit.gates;
  std::vector<Gate> kept;
  for (int i = 0, end = 0; i < count_of(gates); i = end) {
    if (const int count = gates.size() >= 20 ? glitch_at(circuit, i, width) : 0; count > 0) {
      circuit.repair(gates[i].center, [&] {
        return circuit.place(gates[i].row) + ": dropped " +
               (count == 1 ? "a point" : std::to_string(count) + " points") + " far off the line";
      });
      end = i + count;
      continue;
    }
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
  const std::vector<LoggedLap> found = laps_in(lap, trace);
  if (found.empty()) return false;
  const auto seam = [&](const LoggedLap& one) {
    return value_at(points, lap.locate(one.from)) - value_at(points, lap.locate(one.to));
  };
  const LoggedLap chosen =
      cleanest_of(found, gates, trace, [&](const LoggedLap& one) { return std::max(norm(seam(one)), 0.05 * width); });
  // A closed line that shares a stretch with itself is another layout, and no log.
  const bool ends_at_start = lap.step(lap.size() - 1) < width;
  if (ends_at_start && chosen.passes == 2 && trace.shares_apart(chosen.from, chosen.to).first > 0.25) return false;

  circuit.repair(gates[chosen.first].center, [&] {
    const double laps = lap.mark(lap.size() - 1) / chosen.length();
    return "the line is " + shortest(std::round(100 * laps) / 100) + " laps long: kept one, from " +
           circuit.place(gates[chosen.first].row) + " to " + circuit.place(gates[chosen.end - 1].row) +
           ", and cut the other " + std::to_string(lap.size() - (chosen.end - chosen.first)) + " points";
  });
  close_seam(gates, lap, chosen, seam(chosen));
  gates = std::vector(gates.begin() + chosen.first, gates.begin() + chosen.end);
  return true;
}

}  // namespace trackgen::detail::exchange
