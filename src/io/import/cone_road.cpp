#include "cone_order.hpp"
#include "lap.hpp"
#include "stages.hpp"

namespace trackgen::detail::exchange {
namespace {

// A curve through one side's cones. Between two it bends as the gentler of them does, and not at all if they
// disagree, so that arcs stay round and straights straight.
class ConeBorder {
 public:
  explicit ConeBorder(const std::vector<TrackCone>& cones)
      : points_(places_of(cones)), lap_(points_), bulges_(cones.size()) {
    for (int i = 0; i < size(); ++i) {
      const auto [low, high] = std::minmax({curvature_at(points_, i), curvature_at(points_, wrapped(i + 1, size()))});
      heights_.push_back(cones[i].height);
      bulges_[i] = std::clamp(std::clamp(0.0, low, high) * lap_.step(i) / 2, -0.6, 0.6);
    }
  }

  int size() const { return lap_.size(); }
  const Lap& lap() const { return lap_; }
  Xy point(int i) const { return around(points_, i); }

  Xy at(Lap::Spot spot) const {
    const double aside = bulges_[spot.edge] * spot.fraction * (1 - spot.fraction);
    return value_at(points_, spot) - aside * to_left(point(spot.edge + 1) - point(spot.edge));
  }
  double height_at(Lap::Spot spot) const { return value_at(heights_, spot); }

 private:
  std::vector<Xy> points_;
  Lap lap_;
  std::vector<double> bulges_;
  std::vector<double> heights_;
};

// Which points of the two borders face each other. A station is the sum of their arc lengths.
class Pairing {
 public:
  explicit Pairing(const ConeRows& rows)
      : rows_(rows),
        borders_{ConeBorder(rows[left_side]), ConeBorder(rows[right_side])},
        stations_(std::vector<double>{}) {
    const std::vector<Xy> pairs = facing_marks();
    std::vector<double> stations;
    double total_width = 0;
    first_ = pairs[0].x + pairs[0].y;
    for (const Xy pair : pairs) {
      stations.push_back(pair.x + pair.y - first_);
      leads_.push_back({pair.x - left_share() * (pair.x + pair.y), 0});
      total_width += gate_of(pair).full_width();
    }
    stations.push_back(length());
    stations_ = Lap(std::move(stations));
    // Averaging opens the fans in which many cones face one, and never lets two gates change order.
    const double width = total_width / count_of(pairs);
    leads_ = stations_.averaged(leads_, std::clamp(2 * width, length() / count_of(pairs), length()));
  }

  double length() const { return borders_[left_side].lap().length() + borders_[right_side].lap().length(); }

  Gate at(double station) const {
    const double left = left_share() * (station + first_) + value_at(leads_, stations_.locate(station)).x;
    return gate_of({left, station + first_ - left});
  }

 private:
  double left_share() const { return borders_[left_side].lap().length() / length(); }

  // For each triangle between the borders, the arc lengths of its tip and of the foot of that: left as x, right as y.
  std::vector<Xy> facing_marks() const {
    std::vector<Xy> pairs;
    std::array<int, 2> at{};
    const auto point = [&](int side, int ahead) { return borders_[side].point(at[side] + ahead); };
    const auto is_round = [&](int side) { return at[side] == borders_[side].size(); };
    const double first_width = norm(point(left_side, 0) - point(right_side, 0));
    while (!is_round(left_side) || !is_round(right_side)) {
      int side = is_round(left_side) ? right_side : left_side;
      if (!is_round(left_side) && !is_round(right_side)) {
        const Rung rung(point(left_side, 0), point(right_side, 0));
        // Round a sharp corner the next point is behind the rung, and would wait there for ever.
        const bool is_stuck = rung.half > first_width && std::max(rung.advance(point(left_side, 1)),
                                                                  rung.advance(point(right_side, 1))) == HUGE_VAL;
        const auto cost = [&](int each) {
          return std::pair(is_stuck ? 0 : rung.advance(point(each, 1)),
                           norm(point(each, 1) - (is_stuck ? point(1 - each, 0) : rung.middle)));
        };
        if (cost(right_side) < cost(left_side)) side = right_side;
      }
      const double base =
          borders_[side].lap().mark({at[side], foot(point(side, 0), point(side, 1), point(1 - side, 0))});
      const double tip = borders_[1 - side].lap().mark(at[1 - side]);
      pairs.push_back(side == left_side ? Xy{base, tip} : Xy{tip, base});
      ++at[side];
    }
    return pairs;
  }

  Gate gate_of(Xy marks) const {
    const Lap::Spot left = borders_[left_side].lap().locate(marks.x);
    const Lap::Spot right = borders_[right_side].lap().locate(marks.y);
    Gate gate;
    gate.border = {borders_[left_side].at(left), borders_[right_side].at(right)};
    gate.center = mix(gate.border[left_side], gate.border[right_side], 0.5);
    gate.width.fill(norm(gate.border[left_side] - gate.center));
    gate.rest_on(borders_[left_side].height_at(left), borders_[right_side].height_at(right));
    gate.row = rows_[left_side][left.edge].row;
    return gate;
  }

  const ConeRows& rows_;
  std::array<ConeBorder, 2> borders_;
  Lap stations_;
  double first_ = 0;
  std::vector<Xy> leads_;  // as x: how far the left border is ahead of its share of the station
};

Xy mean_of(const std::vector<Xy>& points) {
  Xy sum{};
  for (const Xy point : points) sum = sum + point;
  return (1.0 / std::max(count_of(points), 1)) * sum;
}

double nearest_station(const Pairing& pairing, int count, Xy point) {
  const double step = pairing.length() / count;
  std::pair best{HUGE_VAL, 0.0};
  Xy from = pairing.at(0).center;
  for (int k = 0; k < count; ++k) {
    const Xy to = pairing.at((k + 1) * step).center;
    const double fraction = foot(from, to, point);
    best = std::min(best, {norm(mix(from, to, fraction) - point), (k + fraction) * step});
    from = to;
  }
  return best.second;
}

// EPFL's start cones say which side they are on. Some of its files have the colours the other way round.
bool start_cones_overrule_colours(const ConeMap& cones, const Gate& start) {
  const auto& [left, right] = cones.sided_start_cones;
  return !left.empty() && !right.empty() &&
         dot(mean_of(left) - mean_of(right), start.border[left_side] - start.border[right_side]) < 0;
}

}  // namespace

void pave_cones(ImportCircuit& circuit, double max_gap) {
  circuit.says_start = true;
  // So that the borders pass close by every cone.
  pave_between(circuit, order_cones(circuit, max_gap), 4);
  require_even_width(circuit);
}

void pave_between(ImportCircuit& circuit, const ConeRows& rows, int gates_per_pair) {
  const Pairing pairing(rows);
  const ConeMap& cones = circuit.cones;
  const int cone_count = count_of(rows[left_side]) + count_of(rows[right_side]);
  const int count = std::max(std::clamp(gates_per_pair * cone_count / 2, 64, 100000), cone_count / 2);
  // FSDS starts a car at the origin.
  const auto [x, y] = circuit.frame.to_track({0, 0});
  const Xy start = !cones.cars.empty()         ? cones.cars[0]
                   : cones.start_cones.empty() ? Xy{x, y}
                                               : mean_of(cones.start_cones);
  const double first = nearest_station(pairing, count, start);
  const bool is_reversed =
      start_cones_overrule_colours(cones, pairing.at(nearest_station(pairing, count, mean_of(cones.start_cones))));
  if (is_reversed)
    circuit.notes.add([] { return "the start cones' left and right put blue on the right, and the lap follows them"; });

  circuit.gates.resize(count);
  for (int k = 0; k < count; ++k) {
    Gate& gate = circuit.gates[k];
    gate = pairing.at(first + (is_reversed ? -k : k) * pairing.length() / count);
    if (is_reversed) gate.swap_sides();
  }
  circuit.given = ImportCircuit::Given::borders;
  circuit.cones = {};
}

}  // namespace trackgen::detail::exchange
