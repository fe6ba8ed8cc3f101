// The formats that list the centerline's points as they are.

#include "formats.hpp"
#include "names.hpp"

#include <cstring>

namespace trackgen::detail::exporting {
namespace {

std::string centerline_csv(const Circuit& circuit, const char* comma) {
  std::string text = std::string("# x_m") + comma + "y_m" + comma + "w_tr_right_m" + comma + "w_tr_left_m\n";
  for (std::size_t i = 0; i < circuit.size(); ++i) {
    text += decimals(circuit.center[i] + circuit.shift, comma) + comma + decimal(circuit.right_width(i)) + comma +
            decimal(circuit.left_width(i)) + '\n';
  }
  return text;
}

void append_little_endian(std::string& bytes, std::uint64_t value, unsigned size) {
  for (unsigned k = 0; k < size; ++k) bytes += static_cast<char>(value >> (8 * k) & 0xFFU);
}

// NumPy's format 1.0, for float64. The data begins at a multiple of 64 bytes.
std::string npy_header(std::size_t rows, int columns) {
  std::string bytes("\x93NUMPY\x01\x00", 8);
  std::string fields = "{'descr': '<f8', 'fortran_order': False, 'shape': (" + std::to_string(rows) + ", " +
                       std::to_string(columns) + "), }";
  fields.append(63 - (bytes.size() + 2 + fields.size()) % 64, ' ') += '\n';
  append_little_endian(bytes, fields.size(), 2);
  return bytes + fields;
}

bool runs_anticlockwise(const Circuit& circuit) {
  double area = 0;
  for (std::size_t i = 0; i < circuit.size(); ++i) area += cross(circuit.center[i], circuit.center[circuit.next(i)]);
  return area > 0;
}

// element(i) for each point, and for the first again.
template <class Element>
std::string closed_json_array(const Circuit& circuit, Element element) {
  std::string text = "[";
  for (std::size_t i = 0; i < circuit.size(); ++i) text += element(i) + ", ";
  return text + element(0) + ']';
}

}  // namespace

ExportedFiles write_tum(const Circuit& circuit, const ExportOptions& /*options*/) {
  return {{circuit.stem + ".csv", centerline_csv(circuit, ",")}};
}

ExportedFiles write_f1tenth(const Circuit& circuit, const ExportOptions& options) {
  const std::string path = circuit.stem + '/' + circuit.stem;
  ExportedFiles files = write_map(circuit, options, path + "_map");
  files.insert(files.begin(), {path + "_centerline.csv", centerline_csv(circuit, ", ")});
  return files;
}

ExportedFiles write_deepracer(const Circuit& circuit, const ExportOptions& /*options*/) {
  const bool inner_is_left = runs_anticlockwise(circuit);
  const std::vector<Xy>& inner = inner_is_left ? circuit.left : circuit.right;
  const std::vector<Xy>& outer = inner_is_left ? circuit.right : circuit.left;
  std::string bytes = npy_header(circuit.size() + 1, 6);
  for (std::size_t row = 0; row <= circuit.size(); ++row) {
    for (const std::vector<Xy>* line : {&circuit.center, &inner, &outer}) {
      const Xy point = (*line)[row % circuit.size()] + circuit.shift;
      for (const double value : {point.real(), point.imag()}) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &value, sizeof bits);
        append_little_endian(bytes, bits, sizeof bits);
      }
    }
  }
  return {{circuit.stem + ".npy", bytes}};
}

ExportedFiles write_geojson(const Circuit& circuit, const ExportOptions& options) {
  const TrackFrame frame = circuit.frame.kind == TrackFrame::Kind::wgs84
                               ? circuit.frame
                               : TrackFrame{TrackFrame::Kind::wgs84, {options.longitude, options.latitude}};
  const auto position = [&](std::size_t i) {
    const auto [longitude, latitude] = frame.to_source({circuit.center[i].real(), circuit.center[i].imag()});
    if (std::abs(latitude) > 90) throw std::invalid_argument("it would reach past a pole");
    return '[' + decimals({longitude, latitude}, ", ", 14) + ']';
  };
  std::string text = R"({"type": "FeatureCollection", "features": [{"type": "Feature", "properties": {)";
  text += "\n\"Name\": " + json_string(circuit.name.empty() ? circuit.stem : circuit.name);
  text += ",\n\"length\": " + decimal(circuit.length);
  text += ",\n\"width_left\": " + closed_json_array(circuit, [&](auto i) { return decimal(circuit.left_width(i)); });
  text += ",\n\"width_right\": " + closed_json_array(circuit, [&](auto i) { return decimal(circuit.right_width(i)); });
  text += "},\n\"geometry\": {\"type\": \"LineString\", \"coordinates\": " + closed_json_array(circuit, position);
  return {{circuit.stem + ".geojson", text + "}}]}\n"}};
}

}  // namespace trackgen::detail::exporting
