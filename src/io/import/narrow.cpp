#include "stages.hpp"
#include "survey.hpp"

namespace trackgen::detail::exchange {
namespace {

// How much of the room for a border it takes.
constexpr double share_of_room = 0.9;
// How fast the road gets back to its width, per metre along it.
constexpr double taper = 0.25;

// Greatest widths for each side of each gate.
class WidthLimits {
 public:
  WidthLimits(const std::vector<Gate>& gates, const Lap& lap) : gates_(gates), lap_(lap) {
    limits_.fill(std::vector<double>(gates.size(), HUGE_VAL));
    walked_.fill(std::vector<bool>(gates.size()));
  }

  // A border folds past the point where two neighbouring gates meet.
  void stop_short_of_folds() {
    for (int i = 0; i < lap_.size(); ++i) {
      const int next = wrapped(i + 1, lap_.size());
      const Xy step = gates_[next].center - gates_[i].center;
      for (const int side : {left_side, right_side}) {
        const double slant = cross(spoke(side, i), spoke(side, next));
        if (slant == 0) continue;
        const double here = cross(step, spoke(side, next)) / slant;
        const double there = cross(step, spoke(side, i)) / slant;
        if (here <= 0 || there <= 0) continue;
        limit(side, i, share_of_room * here);
        limit(side, next, share_of_room * there);
      }
    }
  }

  void part(const Meeting& meeting) {
    for (const int k : {0, 1}) {
      const auto [side, edge] = meeting[k];
      if (side == center_loop) continue;
      for (const int end : {0, 1}) {
        const int i = wrapped(edge + end, lap_.size());
        limit(side, i, share_of_room * gates_[i].width[side]);
        share_room(side, i, end == 0 ? -1 : 1, meeting[1 - k].index);
      }
    }
  }

  void apply(std::vector<Gate>& gates) {
    const int count = lap_.size();
    for (const int side : {left_side, right_side}) {
      std::vector<double>& limits = limits_[side];
      for (int k = 0; k < 2 * count; ++k) {
        const int ahead = k % count;
        limit(side, wrapped(ahead + 1, count), limits[ahead] + taper * lap_.step(ahead));
        const int behind = count - 1 - ahead;
        limit(side, behind, around(limits, behind + 1) + taper * lap_.step(behind));
      }
      for (int i = 0; i < count; ++i) {
        if (limits[i] == HUGE_VAL) continue;
        gates[i].border[side] = as_stored(gates[i].center + limits[i] * spoke(side, i));
        gates[i].width[side] = limits[i];
      }
    }
  }

 private:
  Xy spoke(int side, int i) const { return unit(gates_[i].border[side] - gates_[i].center); }

  void limit(int side, int i, double width) {
    if (width < gates_[i].width[side]) limits_[side][i] = std::min(limits_[side][i], width);
  }

  Xy way_to_edge(Xy point, int edge) const {
    const Xy from = gates_[edge].center;
    const Xy to = around(gates_, edge + 1).center;
    return mix(from, to, foot(from, to, point)) - point;
  }

  // Where two stretches overlap for long, their borders meet only at the ends. So this follows both from there.
  void share_room(int side, int i, int direction, int facing) {
    for (i = wrapped(i + direction, lap_.size()); !walked_[side][i]; i = wrapped(i + direction, lap_.size())) {
      walked_[side][i] = true;
      const auto distance = [&](int edge) { return norm(way_to_edge(gates_[i].center, wrapped(edge, lap_.size()))); };
      for (const int way : {1, -1}) {
        for (int k = 0; k < 64 && distance(facing + way) < distance(facing); ++k)
          facing = wrapped(facing + way, lap_.size());
      }
      const Xy across = way_to_edge(gates_[i].center, facing);
      const bool faces_left = cross(across, around(gates_, facing + 1).center - gates_[facing].center) > 0;
      const double both = gates_[i].width[side] + gates_[facing].width[faces_left ? left_side : right_side];
      if (dot(unit(across), spoke(side, i)) < 0.7 || both <= norm(across)) return;
      limit(side, i, share_of_room * norm(across) * gates_[i].width[side] / both);
    }
  }

  const std::vector<Gate>& gates_;
  const Lap& lap_;
  std::array<std::vector<double>, 2> limits_;
  std::array<std::vector<bool>, 2> walked_;
};

void report(ImportCircuit& narrowed, const std::vector<Gate>& before) {
  const std::vector<Gate>& gates = narrowed.gates;
  for (const int side : {left_side, right_side}) {
    for (int first = 0; first < count_of(gates); ++first) {
      int end = first;
      double least = HUGE_VAL;
      for (; end < count_of(gates) && gates[end].width[side] < before[end].width[side]; ++end)
        least = std::min(least, gates[end].width[side]);
      if (end == first) continue;
      narrowed.repair(gates[(first + end) / 2].center, [&] {
        return narrowed.place(gates[first].row) + " to " + narrowed.place(gates[end - 1].row) + ": narrowed the " +
               (side == left_side ? "left" : "right") + " side to " + metres(least) + " at the least";
      });
      first = end;
    }
  }
}

}  // namespace

void narrow_road(ImportCircuit& circuit) {
  ImportCircuit narrowed = circuit;
  const int rounds = std::clamp(8000000 / count_of(circuit.gates), 8, 60);
  for (int round = 0; round < rounds; ++round) {
    const RoadSurvey survey(narrowed);
    if (is_drivable(survey.status())) {
      judge_road(narrowed);
      report(narrowed, circuit.gates);
      circuit = std::move(narrowed);
      return;
    }
    if (survey.is_tangled() || (round > 0 && survey.faults().empty())) break;
    WidthLimits limits(narrowed.gates, survey.lap());
    // Mending the folds ends most meetings, so the others wait for the next round.
    if (round == 0) {
      limits.stop_short_of_folds();
    } else {
      for (const Meeting& meeting : survey.faults()) limits.part(meeting);
    }
    limits.apply(narrowed.gates);
  }
}

}  // namespace trackgen::detail::exchange
