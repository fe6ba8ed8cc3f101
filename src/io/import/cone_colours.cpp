// A cone of the wrong colour stands in the other border, and so pulls its own across the road.

#include "cone_order.hpp"
#include "point_tree.hpp"

namespace trackgen::detail::exchange {
namespace {

// From each cone of one border to the other border.
std::vector<double> widths_at(const std::vector<TrackCone>& own, const std::vector<TrackCone>& other) {
  const std::vector<Xy> points = places_of(other);
  PointTree tree(points);
  std::vector<double> widths;
  for (const TrackCone& cone : own) {
    const int nearest = tree.nearest(cone.at, [](int /*index*/) { return true; });
    const auto to_edge = [&](int step) {
      return distance_to(points[nearest], around(points, nearest + step), cone.at);
    };
    widths.push_back(std::min(to_edge(-1), to_edge(1)));
  }
  return widths;
}

// The width at each cone, as a share of that at the cones around it.
std::vector<double> shares_of_width(const std::vector<double>& widths) {
  const int count = count_of(widths);
  const int reach = std::min(4, count / 2);
  std::vector<double> shares;
  for (int i = 0; i < count; ++i) {
    std::vector<double> near;
    for (int k = -reach; k <= reach; ++k) near.push_back(around(widths, i + k));
    shares.push_back(widths[i] / std::max(quantile(near, 0.63), 1e-30));
  }
  return shares;
}

}  // namespace

std::vector<Xy> cones_among_other_colour(const ConeRows& sides) {
  std::multimap<double, Xy> found;
  for (const int side : {left_side, right_side}) {
    const std::vector<Xy> other = places_of(sides[1 - side]);
    PointTree tree(other);
    for (const TrackCone& cone : sides[side]) {
      if (tree.work() > 200 * std::int64_t{count_of(other)}) break;
      const Xy first = other[tree.nearest(cone.at, [](int /*index*/) { return true; })];
      const auto is_opposite = [&](int k) { return dot(unit(other[k] - cone.at), unit(first - cone.at)) < -0.5; };
      const int second = tree.nearest(cone.at, is_opposite, 2 * norm(first - cone.at));
      if (second >= 0) found.emplace(dot(unit(other[second] - cone.at), unit(first - cone.at)), cone.at);
    }
  }
  std::vector<Xy> places;
  for (const auto& [cosine, place] : found) places.push_back(place);
  return places;
}

ConeChanges find_dents(const ConeRows& rows) {
  ConeChanges belongs_across;
  for (const int side : {left_side, right_side}) {
    const std::vector<TrackCone>& own = rows[side];
    const std::vector<Xy> other = places_of(rows[1 - side]);
    const std::vector<double> shares = shares_of_width(widths_at(own, rows[1 - side]));
    PointTree tree(other);
    for (int i = 0; i < count_of(own); ++i) {
      if (shares[i] > 0.55) continue;
      // The other border's cones beside it are near the dent too, but theirs goes on straight.
      const Xy before = around(own, i - 1).at;
      const Xy after = around(own, i + 1).at;
      const int nearest = tree.nearest(own[i].at, [](int /*index*/) { return true; });
      const double dent = distance_to(before, after, own[i].at);
      const double others = distance_to(around(other, nearest - 1), around(other, nearest + 1), other[nearest]);
      if (dent > others) belongs_across[own[i].at] = shares[i] < 0.35;
    }
  }
  return belongs_across;
}

void require_even_width(const ImportCircuit& circuit) {
  if (circuit.repaired.empty()) return;
  PointTree repairs(circuit.repaired);
  std::vector<double> widths;
  for (const Gate& gate : circuit.gates) widths.push_back(gate.full_width());
  const double narrow = quantile(widths, 0.1);
  const double wide = quantile(widths, 0.9);
  for (const Gate& gate : circuit.gates) {
    const double width = gate.full_width();
    if ((width > 0.6 * narrow && width < 1.8 * wide) || repairs.distance(gate.center) > 5 * wide) continue;
    circuit.refuse(gate.row, "the road is " + metres(width) + " wide at " + circuit.coordinates(gate.center) +
                                 ", and " + metres(quantile(widths, 0.5)) +
                                 " elsewhere; some cones there have the wrong colour, or are missing");
  }
}

void change_cones(ImportCircuit& circuit, const ConeChanges& belongs_across) {
  ConeRows mended;
  for (const int side : {left_side, right_side}) {
    for (const TrackCone& cone : circuit.cones.sides[side]) {
      const auto found = belongs_across.find(cone.at);
      if (found == belongs_across.end()) {
        mended[side].push_back(cone);
        continue;
      }
      if (found->second) mended[1 - side].push_back(cone);
      circuit.repair(cone.at, [&] {
        return circuit.place(cone.row) + ": " +
               (found->second ? std::string("took a ") + colour_of(side) + " cone as " + colour_of(1 - side) +
                                    ", since it stands in that border"
                              : std::string("dropped a ") + colour_of(side) + " cone that stands on the road");
      });
    }
  }
  circuit.cones.sides = std::move(mended);
}

}  // namespace trackgen::detail::exchange
