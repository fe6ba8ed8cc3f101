// An OpenDRIVE 1.4 road that is its own successor. Its reference line passes through each point of the centerline.

#include <trackgen/detail/core/text.hpp>

#include "formats.hpp"
#include "io/xml.hpp"
#include "names.hpp"

#include <algorithm>
#include <functional>

namespace trackgen::detail::exchange {
namespace {

// The sum turns -0 into 0.
std::string xml_number(double value) { return shortest(value + 0.0); }

// Of the curve b p + c p^2 + d p^3, for p from 0 to 1, by Gauss's three-point rule on equal parts.
double length_of_cubic(Xy b, Xy c, Xy d) {
  constexpr int parts = 8;
  const auto speed = [&](double p) { return norm(b + p * (2 * c + 3 * p * d)); };
  const double aside = std::sqrt(0.15) / parts;
  double sum = 0;
  for (int k = 0; k < parts; ++k) {
    const double middle = (k + 0.5) / parts;
    sum += 5 * speed(middle - aside) + 8 * speed(middle) + 5 * speed(middle + aside);
  }
  return sum / (18 * parts);
}

// How far from a point the curve is back on the segment, if it sets off at `angle` to it. On the way it strays by
// 4/27 of reach times angle, and its least radius is reach / (4 angle). So this keeps it within 1 % of the width,
// unless the lanes need more room to turn.
double reach(double angle, double width) {
  const double close = width * std::min(2.0, 0.01 * 27 / (4 * std::max(angle, 1e-9)));
  return std::max(close, 2.5 * width * angle);
}

// From a point of the centerline to the next. One cubic across a long segment would bulge, so its middle is a line.
struct Leg {
  Xy along;
  double span;
  double leaving = 0;  // the curved lengths at its two ends
  double arriving = 0;

  Leg(const ExportCircuit& circuit, std::size_t i)
      : along(unit(circuit.center(circuit.next(i)) - circuit.center(i))),
        span(norm(circuit.center(circuit.next(i)) - circuit.center(i))) {
    const auto reach_at = [&](std::size_t k) {
      const double width = std::max(circuit.gates[k].full_width(), circuit.narrow_width);
      return std::min(reach(std::abs(turn(along, circuit.tangent(k))), width), span / 2);
    };
    leaving = reach_at(i);
    arriving = reach_at(circuit.next(i));
  }

  bool is_one_cubic() const { return leaving + arriving > 0.9 * span; }
};

// The track's own tangents lean towards the longer segment, which keeps that one straight. But the curvature then
// jumps at each point. Between short and even segments, these are a cubic spline's, for which it hardly does.
std::vector<Xy> headings_of(const ExportCircuit& circuit, const std::vector<Leg>& legs) {
  const std::size_t size = circuit.size();
  std::vector<double> turns(size);
  std::vector<double> turned(size);  // the part of a point's turn that lies before it
  for (std::size_t i = 0; i < size; ++i) {
    turns[i] = turn(legs[circuit.previous(i)].along, legs[i].along);
    turned[i] = turn(legs[circuit.previous(i)].along, circuit.tangent(i));
  }
  // Each sweep at least halves the error.
  for (int sweep = 0; sweep < 16; ++sweep) {
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t h = circuit.previous(i);
      const double before = legs[h].span;
      const double after = legs[i].span;
      if (!legs[h].is_one_cubic() || !legs[i].is_one_cubic() || before > 2 * after || after > 2 * before) continue;
      // A cubic whose ends make the small angles a and b with its chord has the curvature (4 a - 2 b) / chord at a.
      turned[i] =
          (before * (2 * turns[i] - turned[circuit.next(i)]) + after * (turns[h] - turned[h])) / (2 * (before + after));
    }
  }
  std::vector<Xy> headings(size);
  for (std::size_t i = 0; i < size; ++i) {
    const Xy before = legs[circuit.previous(i)].along;
    headings[i] = std::cos(turned[i]) * before + std::sin(turned[i]) * to_left(before);
  }
  return headings;
}

// Writes its pieces into the element that it is given.
class PlanView {
 public:
  PlanView(const ExportCircuit& circuit, pugi::xml_node element) : element_(element), shift_(circuit.shift) {
    std::vector<Leg> legs;
    for (std::size_t i = 0; i < circuit.size(); ++i) legs.emplace_back(circuit, i);
    const std::vector<Xy> headings = headings_of(circuit, legs);
    for (std::size_t i = 0; i < circuit.size(); ++i) {
      add_leg(legs[i], circuit.center(i), headings[i], circuit.center(circuit.next(i)), headings[circuit.next(i)]);
      stations_.push_back(length_);
    }
  }

  double length() const { return length_; }
  // The arc length at each point, and at the first again.
  const std::vector<double>& stations() const { return stations_; }

 private:
  void add_leg(const Leg& leg, Xy from, Xy heading, Xy to, Xy end_heading) {
    if (leg.is_one_cubic()) return add_cubic(from, heading, to, end_heading);
    add_cubic(from, heading, from + leg.leaving * leg.along, leg.along);
    add_element(add_piece(from + leg.leaving * leg.along, leg.along, leg.span - leg.leaving - leg.arriving), "line");
    add_cubic(to - leg.arriving * leg.along, leg.along, to, end_heading);
  }

  // Hermite's, as seen from its start, at the speed that best follows an arc of a circle.
  void add_cubic(Xy from, Xy heading, Xy to, Xy end_heading) {
    const Xy end = seen_along(heading, to - from);
    const Xy last = seen_along(heading, end_heading);
    const double speed = norm(end) / std::pow(std::cos(angle_of(last) / 4), 2);
    const Xy b{speed, 0};
    const Xy c = 3 * end - 2 * b - speed * last;
    const Xy d = end - b - c;
    add_element(add_piece(from, heading, length_of_cubic(b, c, d)), "paramPoly3",
                {{"aU", "0"},
                 {"bU", xml_number(b.x)},
                 {"cU", xml_number(c.x)},
                 {"dU", xml_number(d.x)},
                 {"aV", "0"},
                 {"bV", "0"},
                 {"cV", xml_number(c.y)},
                 {"dV", xml_number(d.y)},
                 {"pRange", "normalized"}});
  }

  // Returns the element that takes its shape.
  pugi::xml_node add_piece(Xy from, Xy heading, double length) {
    const Xy start = from + shift_;
    const double station = std::exchange(length_, length_ + length);
    return add_element(element_, "geometry",
                       {{"s", xml_number(station)},
                        {"x", xml_number(start.x)},
                        {"y", xml_number(start.y)},
                        {"hdg", xml_number(angle_of(heading))},
                        {"length", xml_number(length)}});
  }

  pugi::xml_node element_;
  Xy shift_;
  double length_ = 0;
  std::vector<double> stations_{0.0};
};

using WidthAt = std::function<double(std::size_t)>;

// The points from `first` up to `end`.
struct Stretch {
  std::size_t first;
  std::size_t end;
};

// Linear from point to point, or one record if the width is constant but for rounding.
void add_widths(pugi::xml_node parent, const ExportCircuit& circuit, const PlanView& plan, Stretch stretch,
                const WidthAt& width, const char* record, const char* station) {
  bool varies = false;
  for (std::size_t i = 0; i < circuit.size(); ++i) varies |= std::abs(width(i) - width(0)) > 2e-5 * circuit.mean_width;
  for (std::size_t i = stretch.first; i < (varies ? stretch.end : stretch.first + 1); ++i) {
    const double run = plan.stations()[i + 1] - plan.stations()[i];
    const double slope = varies && run > 0 ? (width(circuit.next(i)) - width(i)) / run : 0;
    add_element(parent, record,
                {{station, xml_number(plan.stations()[i] - plan.stations()[stretch.first])},
                 {"a", xml_number(width(varies ? i : 0))},
                 {"b", xml_number(slope)},
                 {"c", "0"},
                 {"d", "0"}});
  }
}

// A cubic from each point to the next. The slope is continuous, unless that would take the cubic more than `leeway`
// from its chord.
void add_profile(pugi::xml_node parent, const char* record, const ExportCircuit& circuit, const PlanView& plan,
                 double GateLevel::*value, double leeway) {
  const auto run = [&](std::size_t i) { return plan.stations()[i + 1] - plan.stations()[i]; };
  const auto rise = [&](std::size_t i) { return circuit.levels[circuit.next(i)].*value - circuit.levels[i].*value; };
  for (std::size_t i = 0; i < circuit.size(); ++i) {
    if (run(i) == 0) continue;
    const double chord = rise(i) / run(i);
    // The slope at one end, less the chord's.
    const auto bend_towards = [&](std::size_t neighbour) {
      const double slope = (rise(i) + rise(neighbour)) / (run(i) + run(neighbour));
      return std::clamp(slope - chord, -4 * leeway / run(i), 4 * leeway / run(i));
    };
    const double leaving = bend_towards(circuit.previous(i));
    const double arriving = bend_towards(circuit.next(i));
    add_element(parent, record,
                {{"s", xml_number(plan.stations()[i])},
                 {"a", xml_number(circuit.levels[i].*value)},
                 {"b", xml_number(chord + leaving)},
                 {"c", xml_number(-(2 * leaving + arriving) / run(i))},
                 {"d", xml_number((leaving + arriving) / (run(i) * run(i)))}});
  }
}

void add_road_mark(pugi::xml_node lane, const char* type, double width) {
  add_element(
      lane, "roadMark",
      {{"sOffset", "0"}, {"type", type}, {"weight", "standard"}, {"color", "standard"}, {"width", xml_number(width)}});
}

void add_lanes(pugi::xml_node road, const ExportCircuit& circuit, const PlanView& plan, bool one_way) {
  // A lane is measured along its banked surface.
  const auto sloping = [&](int side, std::size_t i) {
    return circuit.width(side, i) / std::cos(circuit.levels[i].bank);
  };
  const WidthAt left = [&](std::size_t i) { return sloping(left_side, i); };
  const WidthAt right = [&](std::size_t i) { return sloping(right_side, i) + (one_way ? left(i) : 0); };
  const double paint = std::min(0.15, circuit.narrow_width / 40);
  const pugi::xml_node lanes = add_element(road, "lanes");
  if (one_way) add_widths(lanes, circuit, plan, {0, circuit.size()}, left, "laneOffset", "s");
  // CARLA drops a lane's successor if that is the lane itself, or leads straight back to it.
  constexpr std::size_t sections = 3;
  for (std::size_t k = 0; k < sections; ++k) {
    const Stretch stretch{k * circuit.size() / sections, (k + 1) * circuit.size() / sections};
    const pugi::xml_node section =
        add_element(lanes, "laneSection", {{"s", xml_number(plan.stations()[stretch.first])}});
    const auto add_driving_lane = [&](const char* side, const char* id, const WidthAt& width) {
      const pugi::xml_node lane =
          add_element(add_element(section, side), "lane", {{"id", id}, {"type", "driving"}, {"level", "false"}});
      const pugi::xml_node link = add_element(lane, "link");
      for (const char* neighbour : {"predecessor", "successor"}) add_element(link, neighbour, {{"id", id}});
      add_widths(lane, circuit, plan, stretch, width, "width", "sOffset");
      add_road_mark(lane, "solid", paint);
    };
    if (!one_way) add_driving_lane("left", "1", left);
    add_road_mark(
        add_element(add_element(section, "center"), "lane", {{"id", "0"}, {"type", "none"}, {"level", "false"}}),
        one_way ? "solid" : "broken", paint);
    add_driving_lane("right", "-1", right);
  }
}

}  // namespace

ExportedFiles write_opendrive(const ExportCircuit& circuit, const ExportOptions& options) {
  const std::string name = xml_text(circuit.title());
  pugi::xml_document document;
  const pugi::xml_node root = add_element(document, "OpenDRIVE");
  add_element(root, "header", {{"revMajor", "1"}, {"revMinor", "4"}, {"name", name}});
  const pugi::xml_node road =
      add_element(root, "road", {{"name", name}, {"length", ""}, {"id", "1"}, {"junction", "-1"}});
  const pugi::xml_node link = add_element(road, "link");
  add_element(link, "predecessor", {{"elementType", "road"}, {"elementId", "1"}, {"contactPoint", "end"}});
  add_element(link, "successor", {{"elementType", "road"}, {"elementId", "1"}, {"contactPoint", "start"}});
  add_element(road, "type", {{"s", "0"}, {"type", "rural"}});
  const PlanView plan(circuit, add_element(road, "planView"));
  road.attribute("length").set_value(xml_number(plan.length()).c_str());
  if (!circuit.is_flat) {
    add_profile(add_element(road, "elevationProfile"), "elevation", circuit, plan, &GateLevel::center,
                0.002 * circuit.mean_width);
    add_profile(add_element(road, "lateralProfile"), "superelevation", circuit, plan, &GateLevel::bank, 0.002);
  }
  add_lanes(road, circuit, plan, options.one_way);
  return {{circuit.stem + ".xodr", encode_xml(document)}};
}

}  // namespace trackgen::detail::exchange
