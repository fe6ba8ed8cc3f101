// A receiver's altitude is far worse than its position: it jumps, drifts and jitters. Sound heights pass unchanged.

#include "lap.hpp"
#include "point_tree.hpp"
#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

// The least-squares line through points.
class Trend {
 public:
  void add(double x, double y) {
    const Xy off = Xy{x, y} - mean_;
    mean_ = mean_ + (1.0 / ++count_) * off;
    xx_ += off.x * (x - mean_.x);
    xy_ += off.x * (y - mean_.y);
    yy_ += off.y * (y - mean_.y);
  }

  int count() const { return count_; }
  double at(double x) const { return mean_.y + slope() * (x - mean_.x); }
  double variance() const { return yy_ / std::max(count_, 1); }
  double variance_about_line() const { return (yy_ - slope() * xy_) / std::max(count_, 1); }

 private:
  double slope() const { return xx_ > 0 ? xy_ / xx_ : 0; }

  int count_ = 0;
  Xy mean_{};
  double xx_ = 0;
  double xy_ = 0;
  double yy_ = 0;
};

class LoggedProfile {
 public:
  explicit LoggedProfile(ImportCircuit& circuit)
      : circuit_(circuit), gates_(circuit.gates), lap_(circuit.centers()), width_(circuit.usual_width()) {}

  // Up to five points that leave by one cliff and come back by another.
  void drop_spikes() {
    const double least = least_cliff();
    for (int i = 0; i < size(); ++i) {
      if (!is_cliff(i, least)) continue;
      for (int count = 1; count <= 5; ++count) {
        const int back = wrapped(i + count, size());
        const double net = around(gates_, back + 1).elevation - gates_[i].elevation;
        if (!is_cliff(back, least) || std::abs(net) > std::abs(rise(i)) / 2) continue;
        const Gate& first = around(gates_, i + 1);
        circuit_.repair(first.center, [&] {
          return circuit_.place(first.row) + ": replaced " +
                 (count == 1 ? "a height" : std::to_string(count) + " heights") + " far off the others";
        });
        for (int k = 1; k <= count; ++k)
          gates_[wrapped(i + k, size())].elevation = gates_[i].elevation + net * run(i, k) / run(i, count + 1);
        break;
      }
    }
  }

  // The lap may end a little higher than it began, but not much.
  void require_no_cliff() const {
    const double least = least_cliff();
    for (int i = 0; i < size(); ++i) {
      if (!is_cliff(i, i + 1 < size() ? least : least + 0.03 * lap_.length())) continue;
      circuit_.refuse("the height jumps by " + metres(std::abs(rise(i))) + " from " + circuit_.place(gates_[i].row) +
                      " to " + circuit_.place(around(gates_, i + 1).row) + ", which are " + metres(lap_.step(i)) +
                      " apart" + or_flatten);
    }
  }

  // The standard deviation of the heights' noise, or 0 if a car would hardly feel it.
  double noise() const {
    double bumps = 0;
    double squares = 0;
    for (int i = 1; i + 2 < size(); ++i) {
      bumps += std::abs(surprise(i)) / step(i);
      squares += surprise(i) * surprise(i);
    }
    // A surprise has five times the variance of a height.
    return bumps > 0.01 * size() ? std::sqrt(squares / (5.0 * size())) : 0;
  }

  // The window that leaves of that noise a grade of about a hundredth.
  double window_for(double noise) const { return std::cbrt(5e4 * noise * noise * mean_step()); }

  // If the lap's ends miss each other by far more than the road does elsewhere, that is spread over the lap.
  void take_out_drift(double window) {
    // A long closing step is drawn, and not logged.
    if (lap_.step(size() - 1) > 3 * mean_step()) return;
    const auto reach = static_cast<int>(std::clamp(window / mean_step(), 2.0, size() / 8.0));
    Trend elsewhere;
    for (int i = reach - 1; i + reach < size(); i += 1 + size() / 200) elsewhere.add(0, mismatch(i, reach));
    const double drift = -mismatch(size() - 1, reach);
    if (std::abs(drift) <= std::max(4 * std::sqrt(elsewhere.variance()), 0.02 * mean_step())) return;
    // It grows with time, which the rows count.
    const int first_row = gates_[0].row;
    const double rows = 1 + std::abs(gates_.back().row - first_row);
    for (Gate& gate : gates_) gate.elevation -= drift * std::abs(gate.row - first_row) / rows;
    circuit_.has_rough_heights = true;
    circuit_.repairs.add([&] {
      return "the lap ends " + metres(std::abs(drift)) + (drift > 0 ? " higher" : " lower") +
             " than it began: spread that drift over the lap";
    });
  }

  void smooth(double window) {
    std::vector<Xy> heights(size());
    for (int i = 0; i < size(); ++i) heights[i].x = gates_[i].elevation;
    heights = lap_.smoothed(heights, window);
    for (int i = 0; i < size(); ++i) gates_[i].elevation = heights[i].x;
    circuit_.has_rough_heights = true;
  }

  double variance() const {
    Trend heights;
    for (const Gate& gate : gates_) heights.add(0, gate.elevation);
    return heights.variance();
  }

  // The variance of the other laps' heights about this one's, beyond a steady drift, if they are long enough to tell.
  std::optional<double> variance_between_laps(const std::vector<Gate>& log) const {
    PointTree tree(circuit_.centers());
    const auto [first, last] = std::minmax(gates_.front().row, gates_.back().row);
    const int every = 1 + count_of(log) / 5000;
    std::vector<Xy> misses;
    for (int k = 1; k + 1 < count_of(log); k += every) {
      if ((log[k].row >= first && log[k].row <= last) || std::isnan(log[k].elevation)) continue;
      const Xy ahead = unit(log[k + 1].center - log[k - 1].center);
      const auto runs_along = [&](int i) { return dot(ahead, unit(way(i))) > 0.7; };
      int i = tree.nearest(log[k].center, runs_along, std::max(width_ / 2, mean_step()));
      if (i < 0) continue;
      if (dot(log[k].center - gates_[i].center, way(i)) < 0) i = wrapped(i - 1, size());
      const double fraction = foot(gates_[i].center, around(gates_, i + 1).center, log[k].center);
      misses.push_back({static_cast<double>(k), log[k].elevation - gates_[i].elevation - fraction * rise(i)});
    }
    if (every * count_of(misses) < size() / 2) return std::nullopt;
    return variance_without_spikes(misses);
  }

  double length() const { return lap_.length(); }
  double mean_step() const { return lap_.length() / size(); }

 private:
  int size() const { return lap_.size(); }
  Xy way(int i) const { return around(gates_, i + 1).center - gates_[i].center; }
  double step(int i) const { return std::max(lap_.step(i), 1e-9); }
  double run(int i, int steps) const {
    double length = 0;
    for (int k = 0; k < steps; ++k) length += step(wrapped(i + k, size()));
    return length;
  }
  double rise(int i) const { return around(gates_, i + 1).elevation - gates_[i].elevation; }
  bool is_cliff(int i, double least) const { return std::abs(rise(i)) > lap_.step(i) + least; }

  // How much more a step rises than the grades before and after it suggest. It is 0 on any parabola.
  double surprise(int i) const {
    const double share = (step(i - 1) + step(i)) / (step(i - 1) + 2 * step(i) + step(i + 1));
    return rise(i) - step(i) * ((1 - share) * rise(i - 1) / step(i - 1) + share * rise(i + 1) / step(i + 1));
  }

  // By how much a step must rise more than it advances, to be neither a steep road nor noise.
  double least_cliff() const {
    std::vector<double> rises(size());
    for (int i = 0; i < size(); ++i) rises[i] = std::abs(rise(i));
    return std::max(width_ / 2, 6 * quantile(rises, 0.5));
  }

  // In the middle of step i, the line through the points after it less that through the points before it.
  double mismatch(int i, int reach) const {
    Trend before;
    Trend after;
    const int next = wrapped(i + 1, size());
    for (int k = 0; k < reach; ++k) {
      before.add(lap_.mark(i - k) - lap_.mark(i), gates_[i - k].elevation);
      after.add(lap_.mark(next + k) - lap_.mark(next), gates_[next + k].elevation);
    }
    return after.at(-lap_.step(i) / 2) - before.at(lap_.step(i) / 2);
  }

  // Of y, about a line in x.
  static double variance_without_spikes(const std::vector<Xy>& points) {
    std::vector<double> values(points.size());
    std::transform(points.begin(), points.end(), values.begin(), [](Xy point) { return point.y; });
    const double low = quantile(values, 0.1);
    const double high = quantile(values, 0.9);
    Trend trend;
    for (const Xy point : points) {
      if (point.y >= low - (high - low) && point.y <= high + (high - low)) trend.add(point.x, point.y);
    }
    return trend.variance_about_line();
  }

  ImportCircuit& circuit_;
  std::vector<Gate>& gates_;
  Lap lap_;
  double width_;
};

void give_up_heights(ImportCircuit& circuit, const std::string& cause) {
  circuit.notes.add([&] { return "the road is left flat, since " + cause; });
  drop_heights(circuit);
}

}  // namespace

void mend_logged_heights(ImportCircuit& circuit, const std::vector<Gate>& log) {
  // Too few to tell noise from hills.
  if (count_of(circuit.gates) < 20) return;
  LoggedProfile profile(circuit);
  profile.drop_spikes();
  profile.require_no_cliff();
  const double noise = profile.noise();
  const double window = profile.window_for(noise);
  profile.take_out_drift(window);
  // Points that are further apart than the window are a drawing of the hills.
  if (window > 1.5 * profile.mean_step()) {
    const double used = std::min(window, profile.length() / 4);
    profile.smooth(used);
    if (window > used || profile.variance() < 4 * noise * noise * profile.mean_step() / window)
      return give_up_heights(circuit, "its heights jitter by " + metres(noise) + ", and show no hills beyond that");
    circuit.repairs.add(
        [&] { return "smoothed the heights over " + metres(window) + ", since they jitter by " + metres(noise); });
  }
  const std::optional<double> between_laps = circuit.is_log ? profile.variance_between_laps(log) : std::nullopt;
  if (!between_laps) {
    if (!circuit.has_rough_heights) return;
    return circuit.notes.add([] {
      return std::string("with no second lap to compare, hills of a few metres may be a receiver's error") + or_flatten;
    });
  }
  const double doubt = std::sqrt(std::max(*between_laps - noise * noise, 0.0));
  if (doubt < 0.02 * circuit.usual_width()) return;
  const std::string differ = "the heights differ from lap to lap by about " + metres(doubt);
  if (2 * doubt * doubt > profile.variance())
    return give_up_heights(circuit, differ + ", and show no hills beyond that");
  circuit.notes.add([&] { return differ + ", so they are no truer than that"; });
}

}  // namespace trackgen::detail::exchange
