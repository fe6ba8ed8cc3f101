// An OpenDRIVE 1.4 road that is its own successor. Its reference line passes through each point of the centerline.

#include <trackgen/detail/core/text.hpp>

#include "formats.hpp"
#include "names.hpp"

#include <algorithm>
#include <functional>

namespace trackgen::detail::exporting {
namespace {

std::string attributes(std::initializer_list<std::pair<const char*, double>> numbers) {
  std::string text;
  for (const auto& [name, value] : numbers) text += std::string(" ") + name + "=\"" + shortest(value + 0.0) + '"';
  return text;
}

// Of the curve b p + c p^2 + d p^3, for p from 0 to 1, by Gauss's three-point rule on equal parts.
double length_of_cubic(Xy b, Xy c, Xy d) {
  constexpr int parts = 8;
  const auto speed = [&](double p) { return std::sqrt(std::norm(b + p * (2.0 * c + 3 * p * d))); };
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

  Leg(const Circuit& circuit, std::size_t i)
      : along(unit(circuit.center[circuit.next(i)] - circuit.center[i])),
        span(std::abs(circuit.center[circuit.next(i)] - circuit.center[i])) {
    const auto reach_at = [&](std::size_t k) {
      const double width = std::max(circuit.left_width(k) + circuit.right_width(k), circuit.narrow_width);
      return std::min(reach(std::abs(std::arg(circuit.tangent(k) / along)), width), span / 2);
    };
    leaving = reach_at(i);
    arriving = reach_at(circuit.next(i));
  }

  bool is_one_cubic() const { return leaving + arriving > 0.9 * span; }
};

// The track's own tangents lean towards the longer segment, which keeps that one straight. But the curvature then
// jumps at each point. Between short and even segments, these are a cubic spline's, for which it hardly does.
std::vector<Xy> headings_of(const Circuit& circuit, const std::vector<Leg>& legs) {
  const std::size_t size = circuit.size();
  std::vector<double> turn(size);
  std::vector<double> turned(size);  // the part of a point's turn that lies before it
  for (std::size_t i = 0; i < size; ++i) {
    turn[i] = std::arg(legs[i].along / legs[circuit.previous(i)].along);
    turned[i] = std::arg(circuit.tangent(i) / legs[circuit.previous(i)].along);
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
          (before * (2 * turn[i] - turned[circuit.next(i)]) + after * (turn[h] - turned[h])) / (2 * (before + after));
    }
  }
  std::vector<Xy> headings(size);
  for (std::size_t i = 0; i < size; ++i) headings[i] = legs[circuit.previous(i)].along * std::polar(1.0, turned[i]);
  return headings;
}

class PlanView {
 public:
  explicit PlanView(const Circuit& circuit) : shift_(circuit.shift) {
    std::vector<Leg> legs;
    for (std::size_t i = 0; i < circuit.size(); ++i) legs.emplace_back(circuit, i);
    const std::vector<Xy> headings = headings_of(circuit, legs);
    for (std::size_t i = 0; i < circuit.size(); ++i) {
      add_leg(legs[i], circuit.center[i], headings[i], circuit.center[circuit.next(i)], headings[circuit.next(i)]);
      stations_.push_back(length_);
    }
  }

  double length() const { return length_; }
  // The arc length at each point, and at the first again.
  const std::vector<double>& stations() const { return stations_; }
  const std::string& xml() const { return xml_; }

 private:
  void add_leg(const Leg& leg, Xy from, Xy heading, Xy to, Xy end_heading) {
    if (leg.is_one_cubic()) return add_cubic(from, heading, to, end_heading);
    add_cubic(from, heading, from + leg.leaving * leg.along, leg.along);
    add_piece(from + leg.leaving * leg.along, leg.along, leg.span - leg.leaving - leg.arriving, "<line/>");
    add_cubic(to - leg.arriving * leg.along, leg.along, to, end_heading);
  }

  // Hermite's, as seen from its start, at the speed that best follows an arc of a circle.
  void add_cubic(Xy from, Xy heading, Xy to, Xy end_heading) {
    const Xy end = (to - from) / heading;
    const Xy turn = end_heading / heading;
    const Xy b = std::abs(end) / std::pow(std::cos(std::arg(turn) / 4), 2);
    const Xy c = 3.0 * end - 2.0 * b - b * turn;
    const Xy d = end - b - c;
    add_piece(from, heading, length_of_cubic(b, c, d),
              "<paramPoly3" + attributes({{"aU", 0}, {"bU", b.real()}, {"cU", c.real()}, {"dU", d.real()}}) +
                  attributes({{"aV", 0}, {"bV", 0}, {"cV", c.imag()}, {"dV", d.imag()}}) + " pRange=\"normalized\"/>");
  }

  void add_piece(Xy from, Xy heading, double length, const std::string& shape) {
    const Xy start = from + shift_;
    xml_ += "      <geometry" + attributes({{"s", length_}, {"x", start.real()}, {"y", start.imag()}}) +
            attributes({{"hdg", std::arg(heading)}, {"length", length}}) + '>' + shape + "</geometry>\n";
    length_ += length;
  }

  Xy shift_;
  double length_ = 0;
  std::vector<double> stations_{0.0};
  std::string xml_;
};

using WidthAt = std::function<double(std::size_t)>;

// Linear from point to point, or one record if the width is constant but for rounding.
std::string width_records(const Circuit& circuit, const PlanView& plan, const WidthAt& width, const char* opening,
                          const char* station) {
  bool varies = false;
  for (std::size_t i = 0; i < circuit.size(); ++i) varies |= std::abs(width(i) - width(0)) > 2e-5 * circuit.mean_width;
  std::string xml;
  for (std::size_t i = 0; i < (varies ? circuit.size() : 1); ++i) {
    const double s = plan.stations()[i];
    const double run = plan.stations()[i + 1] - s;
    const double slope = varies && run > 0 ? (width(circuit.next(i)) - width(i)) / run : 0;
    xml += opening + attributes({{station, s}, {"a", width(i)}, {"b", slope}, {"c", 0}, {"d", 0}}) + "/>\n";
  }
  return xml;
}

std::string side_with_one_lane(const Circuit& circuit, const PlanView& plan, const std::string& side,
                               const WidthAt& width) {
  const std::string id = side == "left" ? "id=\"1\"" : "id=\"-1\"";
  return "        <" + side + ">\n          <lane " + id + " type=\"driving\" level=\"false\">\n" +
         "            <link><predecessor " + id + "/><successor " + id + "/></link>\n" +
         width_records(circuit, plan, width, "            <width", "sOffset") + "          </lane>\n        </" + side +
         ">\n";
}

std::string lanes(const Circuit& circuit, const PlanView& plan, bool one_way) {
  const WidthAt left = [&](std::size_t i) { return circuit.left_width(i); };
  const WidthAt right = [&](std::size_t i) { return circuit.right_width(i) + (one_way ? left(i) : 0); };
  std::string xml = one_way ? width_records(circuit, plan, left, "      <laneOffset", "s") : "";
  xml += "      <laneSection s=\"0\">\n";
  if (!one_way) xml += side_with_one_lane(circuit, plan, "left", left);
  xml += "        <center><lane id=\"0\" type=\"none\" level=\"false\"/></center>\n";
  return xml + side_with_one_lane(circuit, plan, "right", right) + "      </laneSection>\n";
}

}  // namespace

ExportedFiles write_opendrive(const Circuit& circuit, const ExportOptions& options) {
  const PlanView plan(circuit);
  const std::string name = "name=" + xml_attribute(circuit.name.empty() ? circuit.stem : circuit.name);
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<OpenDRIVE>\n";
  xml += R"(  <header revMajor="1" revMinor="4" )" + name + "/>\n";
  xml += "  <road " + name + attributes({{"length", plan.length()}}) + R"( id="1" junction="-1">
    <link>
      <predecessor elementType="road" elementId="1" contactPoint="end"/>
      <successor elementType="road" elementId="1" contactPoint="start"/>
    </link>
)";
  xml += "    <planView>\n" + plan.xml() + "    </planView>\n";
  xml += "    <lanes>\n" + lanes(circuit, plan, options.one_way) + "    </lanes>\n  </road>\n</OpenDRIVE>\n";
  return {{circuit.stem + ".xodr", xml}};
}

}  // namespace trackgen::detail::exporting
