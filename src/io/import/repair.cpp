#include <trackgen/detail/core/text.hpp>

#include "lap.hpp"
#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

// A step this much shorter than those beside it is rounding, and has no direction to lay borders by.
constexpr double negligible = 2e-3;

// A centimetre, or more on a wide road and less on a tiny one.
double longest_back_step(const Gate& gate) {
  const double width = gate.full_width();
  return width > 0 ? std::min(std::max(0.01, 0.005 * width), 0.25 * width) : 0.01;
}

enum class Flaw { none, repeat, back_step };

// Of the step from `from` to `to`. The road comes along `in`, and goes on along `out`.
Flaw flaw_of(Xy in, const Gate& from, const Gate& to, Xy out) {
  const Xy step = to.center - from.center;
  const double length = norm(step);
  if (length == 0) return Flaw::repeat;
  if (length > longest_back_step(from)) return Flaw::none;
  if (dot(step, in) < 0 && dot(step, out) <= 0) return Flaw::back_step;
  return length < negligible * std::min(norm(in), norm(out)) ? Flaw::repeat : Flaw::none;
}

// From gate i to the first gate in that direction that is clear of it, or to the eighth.
Xy way_from(const std::vector<Gate>& gates, int i, int direction) {
  Xy way{};
  const int most = std::min(8, count_of(gates) - 1);
  for (int k = 1; k <= most && norm(way) <= longest_back_step(gates[i]); ++k)
    way = around(gates, i + k * direction).center - gates[i].center;
  return way;
}

// Only a receiver gives one place two heights. Drone gates do too, but they are no road.
void require_same_height(const ImportCircuit& circuit, const Gate& dropped, const Gate& kept) {
  const double apart = std::abs(dropped.elevation - kept.elevation);
  if (circuit.frame.kind == TrackFrame::Kind::wgs84 || !(apart > kept.full_width() / 4)) return;
  circuit.refuse(dropped.row, "the point is " + metres(apart) + " straight " +
                                  (dropped.elevation > kept.elevation ? "above" : "below") + " that of " +
                                  circuit.place(kept.row) + ", and a road cannot lead there" + or_flatten);
}

void report(ImportCircuit& circuit, Flaw flaw, const Gate& dropped, const Gate& kept, const char* repeat) {
  require_same_height(circuit, dropped, kept);
  circuit.repair(dropped.center, [&] {
    const std::string what =
        flaw == Flaw::repeat ? repeat : "a back-step of " + metres(norm(dropped.center - kept.center));
    return circuit.place(dropped.row) + ": dropped " + what;
  });
}

// A file may end with its first few points again, or hold a second lap. Returns whether it does.
bool drop_overlap(ImportCircuit& circuit) {
  std::vector<Gate>& gates = circuit.gates;
  const auto same = [](const Gate& a, const Gate& b) { return a.center == b.center; };
  const std::size_t before = gates.size();
  while (true) {
    int again = count_of(gates) - 1;
    while (again > 0 && !same(gates[again], gates[0])) --again;
    if (again == 0 || !std::equal(gates.begin() + again, gates.end(), gates.begin(), same))
      return gates.size() < before;
    const int count = count_of(gates) - again;
    circuit.repair(gates[again].center, [&] {
      return circuit.place(gates[again].row) + ": dropped " +
             (count == 1 ? "the repeated closing point" : std::to_string(count) + " points that repeat the first ones");
    });
    for (int i = count - 1; i >= 0; --i) {
      require_same_height(circuit, gates[again + i], gates[i]);
      gates[i].keep_narrower_of(gates[again + i]);
    }
    gates.resize(again);
  }
}

void drop_flaws_within(ImportCircuit& circuit) {
  const std::vector<Gate>& gates = circuit.gates;
  std::vector<Gate> kept{gates[0]};
  kept.reserve(gates.size());
  for (int i = 1; i < count_of(gates); ++i) {
    const Xy back = kept.size() > 1 ? way_from(kept, count_of(kept) - 1, -1) : way_from(gates, 0, -1);
    if (const Flaw flaw = flaw_of(-1 * back, kept.back(), gates[i], way_from(gates, i, 1)); flaw != Flaw::none) {
      report(circuit, flaw, gates[i], kept.back(), "a repeated point");
      kept.back().keep_narrower_of(gates[i]);
    } else {
      kept.push_back(gates[i]);
    }
  }
  circuit.gates = std::move(kept);
}

// Returns whether there were any.
bool drop_flaws_at_end(ImportCircuit& circuit) {
  std::vector<Gate>& gates = circuit.gates;
  const std::size_t before = gates.size();
  while (gates.size() > 1) {
    const Flaw flaw =
        flaw_of(-1 * way_from(gates, count_of(gates) - 1, -1), gates.back(), gates[0], way_from(gates, 0, 1));
    if (flaw == Flaw::none) break;
    report(circuit, flaw, gates.back(), gates[0], "the repeated closing point");
    gates[0].keep_narrower_of(gates.back());
    gates.pop_back();
  }
  return gates.size() < before;
}

// Whether the step from the last point to the first is one like the others.
bool closes_by_itself(const ImportCircuit& circuit) {
  const std::vector<Xy> points = circuit.centers();
  const Lap lap(points);
  const int last = lap.size() - 1;
  const double gap = lap.step(last);
  const auto turn_at = [&](int i) {
    return std::abs(turn(points[i] - around(points, i - 1), around(points, i + 1) - points[i]));
  };
  std::vector<double> steps(last);
  for (int i = 0; i < last; ++i) steps[i] = lap.step(i);
  if (gap > 0.45 * lap.length()) return false;
  if (gap <= 2.5 * quantile(steps, 0.5)) return true;

  // A straight may have no inner points. Then the road leads into it and out of it.
  double sharpest = half_turn / 12;
  for (int i = 1; i < last && !circuit.repeats_first_point; ++i) sharpest = std::max(sharpest, 1.1 * turn_at(i));
  return gap <= 1.5 * quantile(steps, 1) && std::max(turn_at(0), turn_at(last)) <= sharpest;
}

// How far the road may stray from a long step, if it goes on as it came at both ends. Where a bend ends in a straight,
// its last corner turns half as much as the others.
double doubt_about_step(const std::vector<double>& turns, int i, double length, double noise) {
  const auto kink = [&](int corner, int beside) {
    const double expected = 0.6 * around(turns, beside);
    const double seen = around(turns, corner);
    return std::max(std::abs(seen - std::clamp(seen, std::min(expected, 0.0), std::max(expected, 0.0))) - noise, 0.0);
  };
  return (kink(i, i - 1) + kink(i + 1, i + 2)) * length / 7;
}

// A drawn line has few points on its straights, and sharp corners. A survey or a log has even steps.
void require_all_rows(ImportCircuit& circuit, double max_gap) {
  if (count_of(circuit.gates) < 20) return;
  const std::vector<Xy> points = circuit.centers();
  const Lap lap(points);
  const auto step = [&](int i) { return lap.step(wrapped(i, lap.size())); };
  int even = 0;
  for (int i = 0; i < lap.size(); ++i) even += std::abs(step(i) - step(i + 1)) < 0.25 * step(i) ? 1 : 0;
  if (even < 0.8 * lap.size()) return;
  std::vector<double> turns(points.size());
  std::vector<double> jitters(points.size());
  for (int i = 0; i < lap.size(); ++i)
    turns[i] = turn(points[i] - around(points, i - 1), around(points, i + 1) - points[i]);
  for (int i = 0; i < lap.size(); ++i)
    jitters[i] = std::abs(around(turns, i - 1) - 2 * turns[i] + around(turns, i + 1));
  const double noise = quantile(jitters, 0.5);
  const double width = circuit.usual_width();
  for (int i = 0; i < lap.size(); ++i) {
    const double usual = std::max(std::min(step(i - 1), step(i - 2)), std::min(step(i + 1), step(i + 2)));
    if (step(i) <= 2.5 * usual || step(i) <= max_gap) continue;
    const std::string what = circuit.place(around(circuit.gates, i + 1).row) + ": a step of " + metres(step(i)) +
                             ", where those beside it are " + metres(usual);
    if (doubt_about_step(turns, i, step(i), noise) > 0.05 * width) {
      circuit.refuse(
          what + ", cuts a bend, so rows are missing. Restore them, or if the road is straight there, --set max_gap=" +
          shortest(std::ceil(step(i))));
    }
    if (step(i) > 10 * usual)
      circuit.notes.add([&] { return what + ", is taken as a straight, which the road leads into"; });
  }
}

}  // namespace

void repair_loop(ImportCircuit& circuit, double max_gap) {
  const double width = circuit.usual_width();
  const std::vector<Gate> as_read = circuit.has_heights ? circuit.gates : std::vector<Gate>();
  const bool is_line_alone =
      circuit.given != ImportCircuit::Given::widths && circuit.given != ImportCircuit::Given::borders;
  if (is_line_alone) drop_glitches(circuit, width);
  bool is_closed = drop_overlap(circuit);
  drop_flaws_within(circuit);
  is_closed = drop_flaws_at_end(circuit) || is_closed;
  const bool is_cut = cut_lap(circuit, width);
  if (is_cut) drop_flaws_at_end(circuit);
  circuit.is_log = is_cut;
  circuit.is_recorded = is_line_alone && (is_cut || circuit.frame.kind == TrackFrame::Kind::wgs84);
  const std::vector<Gate>& gates = circuit.gates;
  if (count_of(gates) < least_points) return;

  if (!is_closed && !is_cut) {
    const double gap = norm(gates.back().center - gates[0].center);
    const std::string ends = " from " + circuit.place(gates.back().row) + " back to " + circuit.place(gates[0].row);
    if (max_gap > 0 ? gap > max_gap : !closes_by_itself(circuit)) {
      circuit.refuse("the road is open: there is a gap of " + metres(gap) + ends +
                     ", and a track must be a loop. Only if a straight closes it, raise --set max_gap=METRES");
    }
    if (circuit.repeats_first_point || max_gap > 0)
      circuit.notes.add([&] { return "closed a gap of " + metres(gap) + ends; });
  }
  require_all_rows(circuit, max_gap);
  settle_heights(circuit, as_read);
}

}  // namespace trackgen::detail::exchange
