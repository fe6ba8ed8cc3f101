// An OpenDRIVE 1.4 road that is its own successor. Its reference line passes through each point of the centerline
// along the track's own tangent, so the lanes' edges pass through the borders' points.

#include <trackgen/core/text.hpp>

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

class PlanView {
 public:
  explicit PlanView(const Circuit& circuit) : shift_(circuit.shift) {
    for (std::size_t i = 0; i < circuit.size(); ++i) {
      add_segment(circuit, i);
      stations_.push_back(length_);
    }
  }

  double length() const { return length_; }
  // The arc length at each point, and at the first again.
  const std::vector<double>& stations() const { return stations_; }
  const std::string& xml() const { return xml_; }

 private:
  // How far from a point the curve is back on the segment, if it sets off at `angle` to it. On the way it strays by
  // 4/27 of reach times angle, and its least radius is reach / (4 angle). So this keeps it within 1 % of the width,
  // unless the lanes need more room to turn.
  static double reach(double angle, double width) {
    const double close = width * std::min(2.0, 0.01 * 27 / (4 * std::max(angle, 1e-9)));
    return std::max(close, 2.5 * width * angle);
  }

  // One cubic across a long segment would bulge, so there the middle is a line.
  void add_segment(const Circuit& circuit, std::size_t i) {
    const std::size_t j = circuit.next(i);
    const Xy from = circuit.center[i];
    const Xy to = circuit.center[j];
    const Xy along = unit(to - from);
    const double span = std::abs(to - from);
    const auto reach_at = [&](std::size_t k) {
      const double width = std::max(circuit.left_width(k) + circuit.right_width(k), circuit.narrow_width);
      return std::min(reach(std::abs(std::arg(circuit.tangent(k) / along)), width), span / 2);
    };
    const double leaving = reach_at(i);
    const double arriving = reach_at(j);
    if (leaving + arriving > 0.9 * span) return add_cubic(from, circuit.tangent(i), to, circuit.tangent(j));
    add_cubic(from, circuit.tangent(i), from + leaving * along, along);
    add_piece(from + leaving * along, along, span - leaving - arriving, "<line/>");
    add_cubic(to - arriving * along, along, to, circuit.tangent(j));
  }

  // Hermite's, as seen from its start.
  void add_cubic(Xy from, Xy heading, Xy to, Xy end_heading) {
    const Xy end = (to - from) / heading;
    const Xy b = std::abs(end);
    const Xy end_velocity = b * end_heading / heading;
    const Xy c = 3.0 * end - 2.0 * b - end_velocity;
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
