// The formats that list the centerline's points as they are.

#include "binary.hpp"
#include "formats.hpp"

#include <nlohmann/json.hpp>

namespace trackgen::detail::exchange {
namespace {

std::string centerline_csv(const ExportCircuit& circuit, const char* comma) {
  std::string text = std::string("# x_m") + comma + "y_m" + comma + "w_tr_right_m" + comma + "w_tr_left_m\n";
  for (std::size_t i = 0; i < circuit.size(); ++i) {
    text += decimals(circuit.center(i) + circuit.shift, comma) + comma + decimal(circuit.width(right_side, i)) + comma +
            decimal(circuit.width(left_side, i)) + '\n';
  }
  return text;
}

using OrderedJson = nlohmann::ordered_json;

// To the nanometre, as in the other formats. Further digits only show float32's rounding.
double in_nine_decimals(double length) { return std::round(length * 1e9) / 1e9; }

// element(gate) for each gate, and for the first again.
template <class Element>
OrderedJson closed_array(const ExportCircuit& circuit, Element element) {
  OrderedJson array = OrderedJson::array();
  for (std::size_t i = 0; i <= circuit.size(); ++i) array.push_back(element(circuit.gates[i % circuit.size()]));
  return array;
}

}  // namespace

ExportedFiles write_tum(const ExportCircuit& circuit, const ExportOptions& /*options*/) {
  return {{circuit.stem + ".csv", centerline_csv(circuit, ",")}};
}

ExportedFiles write_bounds(const ExportCircuit& circuit, const ExportOptions& /*options*/) {
  std::string text = "right_bound_x,right_bound_y,right_bound_z,left_bound_x,left_bound_y,left_bound_z\n";
  for (std::size_t row = 0; row <= circuit.size(); ++row) {
    const std::size_t i = row % circuit.size();
    for (const int side : {right_side, left_side}) {
      text += decimals(circuit.border(side, i) + circuit.shift, ",") + ',' + decimal(circuit.levels[i].border[side]);
      text += side == right_side ? ',' : '\n';
    }
  }
  return {{circuit.stem + ".csv", text}};
}

ExportedFiles write_f1tenth(const ExportCircuit& circuit, const ExportOptions& options) {
  const std::string path = circuit.stem + '/' + circuit.stem;
  ExportedFiles files = write_map(circuit, options, path + "_map");
  files.insert(files.begin(), {path + "_centerline.csv", centerline_csv(circuit, ", ")});
  if (!circuit.line.empty()) files.push_back({path + "_raceline.csv", raceline_csv(circuit, /*is_from_north=*/false)});
  return files;
}

ExportedFiles write_deepracer(const ExportCircuit& circuit, const ExportOptions& /*options*/) {
  const int inner = signed_area(circuit.centers()) > 0 ? left_side : right_side;
  std::string bytes = npy_header<double>(circuit.size() + 1, 6);
  for (std::size_t row = 0; row <= circuit.size(); ++row) {
    const Gate& gate = circuit.gates[row % circuit.size()];
    for (const Xy unshifted : {gate.center, gate.border[inner], gate.border[1 - inner]}) {
      const Xy point = unshifted + circuit.shift;
      for (const double value : {point.x, point.y}) append_binary(bytes, value);
    }
  }
  return {{circuit.stem + ".npy", bytes}};
}

ExportedFiles write_geojson(const ExportCircuit& circuit, const ExportOptions& options) {
  const TrackFrame frame = circuit.frame.kind == TrackFrame::Kind::wgs84
                               ? circuit.frame
                               : TrackFrame{TrackFrame::Kind::wgs84, {options.longitude, options.latitude}};
  const auto position = [&](const Gate& gate) {
    const auto [longitude, latitude] = frame.to_source({gate.center.x, gate.center.y});
    if (std::abs(latitude) > 90) throw std::invalid_argument("it would reach past a pole");
    return OrderedJson::array({longitude, latitude});
  };
  const auto widths = [&](int side) {
    return closed_array(circuit, [=](const Gate& gate) { return in_nine_decimals(gate.width[side]); });
  };
  const OrderedJson feature{{"type", "Feature"},
                            {"properties",
                             {{"Name", circuit.title()},
                              {"length", in_nine_decimals(circuit.length)},
                              {"width_left", widths(left_side)},
                              {"width_right", widths(right_side)}}},
                            {"geometry", {{"type", "LineString"}, {"coordinates", closed_array(circuit, position)}}}};
  const OrderedJson collection{{"type", "FeatureCollection"}, {"features", OrderedJson::array({feature})}};
  return {{circuit.stem + ".geojson", collection.dump() + '\n'}};
}

}  // namespace trackgen::detail::exchange
