#include <trackgen/detail/core/text.hpp>

#include "readers.hpp"

#include <nlohmann/json.hpp>

#include <cstring>

namespace trackgen::detail::exchange {
namespace {

using Json = nlohmann::json;

constexpr int most_depth = 64;
constexpr int most_values = 6 * most_points;
constexpr int most_tracks = 10000;

[[noreturn]] void refuse(const std::string& cause) { throw std::invalid_argument(cause); }

Json parse(std::string_view text) {
  // This bounds the parser's memory, since each value comes after one of these.
  if (std::count_if(text.begin(), text.end(), [](char c) { return c == ',' || c == '[' || c == '{'; }) > most_values)
    refuse("it has more values than the limit of " + std::to_string(most_values));
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    refuse("it is not valid JSON: " + printable(what.substr(what.find(' ') + 1), 200));
  }
}

// Null if there is none. The key is in lower case, and the file's may be in any.
const Json& member(const Json& object, const char* key) {
  static const Json none;
  if (!object.is_object()) return none;
  for (auto item = object.begin(); item != object.end(); ++item) {
    if (item.key().size() == std::strlen(key) && lower_case(item.key()) == key) return item.value();
  }
  return none;
}

std::string text_of(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_number() ? value.dump() : "";
}

const Json& list_of(const ImportCircuit& circuit, const Json& value, const char* what) {
  if (!value.is_array()) circuit.refuse(std::string("expected a list of ") + what + ", found " + value.type_name());
  return value;
}

Xy position_of(const ImportCircuit& circuit, int row, const Json& position) {
  if (!position.is_array() || position.size() < 2 || !position[0].is_number() || !position[1].is_number())
    circuit.refuse(row, "expected two numbers, [longitude, latitude]");
  return {position[0].get<double>(), position[1].get<double>()};
}

void append_line(ImportCircuit& circuit, const Json& positions) {
  if (list_of(circuit, positions, "positions").size() + circuit.gates.size() > most_points)
    circuit.refuse("it has more points than the limit of " + std::to_string(most_points));
  for (const Json& position : positions) {
    const int row = count_of(circuit.gates);
    circuit.gates.push_back({position_of(circuit, row, position), {}, {}, row});
  }
}

void read_widths(ImportCircuit& circuit, int side, const std::string& key, const Json& widths) {
  circuit.given = ImportCircuit::Given::widths;
  if (!widths.is_number() && !(widths.is_array() && widths.size() == circuit.gates.size())) {
    circuit.refuse(key + " is not a number, or a list of one for each of the " + std::to_string(circuit.gates.size()) +
                   " positions");
  }
  for (Gate& gate : circuit.gates) {
    const Json& width = widths.is_array() ? widths[gate.row] : widths;
    gate.width[side] = width.is_number() ? width.get<double>() : -1;
    if (gate.width[side] < 0 || gate.width[side] > greatest_number)
      circuit.refuse(gate.row, key + " is not a number from 0 to 1e9");
  }
}

void read_full_width(ImportCircuit& circuit, const Json& width) {
  read_widths(circuit, left_side, "width", width);
  for (Gate& gate : circuit.gates) gate.width.fill(gate.width[left_side] / 2);
}

class GeoJsonReader {
 public:
  std::vector<ImportCircuit> read(const Json& root) {
    const std::string type = lower_case(text_of(member(root, "type")));
    if (type.empty()) refuse("it is JSON but not GeoJSON: expected an object with a \"type\"");
    if (type == "featurecollection") {
      const Json& features = list_of(blank_, member(root, "features"), "features");
      for (std::size_t k = 0; k < features.size(); ++k) {
        if (features.size() > 1) blank_.part = "feature " + std::to_string(k);
        read_feature(features[k]);
      }
    } else if (type == "feature") {
      read_feature(root);
    } else {
      read_geometry(root, Json());
    }
    if (circuits_.empty()) refuse("it has no LineString or Polygon");
    if (left_out_ > 0)
      circuits_[0].notes.add(
          [&] { return "left out " + std::to_string(left_out_) + " features that are points or empty"; });
    return std::move(circuits_);
  }

 private:
  void read_feature(const Json& feature) {
    if (!feature.is_object()) blank_.refuse(std::string("expected a Feature, found ") + feature.type_name());
    const Json& properties = member(feature, "properties");
    blank_.name = printable(text_of(member(properties, "name")), 1024);
    read_geometry(member(feature, "geometry"), properties);
  }

  // NOLINTNEXTLINE(misc-no-recursion): most_depth bounds it
  void read_geometry(const Json& geometry, const Json& properties, int depth = 0) {
    if (depth > most_depth)
      blank_.refuse("its GeometryCollections are nested deeper than the limit of " + std::to_string(most_depth));
    const std::string type = lower_case(text_of(member(geometry, "type")));
    const Json& coordinates = member(geometry, "coordinates");
    const std::size_t first = circuits_.size();
    if (type == "linestring") {
      append_line(start_track(), coordinates);
    } else if (type == "multilinestring") {
      read_lines(coordinates);
    } else if (type == "polygon") {
      read_polygon(coordinates);
    } else if (type == "multipolygon") {
      for (const Json& rings : list_of(blank_, coordinates, "polygons")) read_polygon(rings);
    } else if (type == "geometrycollection") {
      for (const Json& inner : list_of(blank_, member(geometry, "geometries"), "geometries"))
        read_geometry(inner, Json(), depth + 1);
    } else if (geometry.is_null() || type == "point" || type == "multipoint") {
      ++left_out_;
    } else {
      blank_.refuse("the geometry's type is " + excerpt(text_of(member(geometry, "type"))) +
                    ", expected LineString or Polygon");
    }
    const Json& left = member(properties, "width_left");
    const Json& right = member(properties, "width_right");
    const Json& both = member(properties, "width");
    for (std::size_t k = first; k < circuits_.size(); ++k) {
      if (left.is_null() && right.is_null()) {
        if (both.is_number()) read_full_width(circuits_[k], both);
        continue;
      }
      read_widths(circuits_[k], left_side, "width_left", left);
      read_widths(circuits_[k], right_side, "width_right", right);
    }
  }

  // A line goes on from the one before it, until a loop is closed.
  void read_lines(const Json& lines) {
    bool is_open = false;
    for (const Json& line : list_of(blank_, lines, "lines")) {
      if (list_of(blank_, line, "positions").empty()) continue;
      ImportCircuit& circuit = is_open ? circuits_.back() : start_track();
      const int row = count_of(circuit.gates);
      append_line(circuit, line);
      if (is_open && circuit.gates[row].center != circuit.gates[row - 1].center)
        circuit.refuse(row, "this line of the MultiLineString does not start where the one before it ends");
      is_open = circuit.gates.front().center != circuit.gates.back().center;
    }
  }

  void read_polygon(const Json& rings) {
    if (list_of(blank_, rings, "rings").size() != 1)
      blank_.refuse("the Polygon has " + std::to_string(rings.size()) + " rings, expected one: the centerline");
    append_line(start_track(), rings[0]);
  }

  ImportCircuit& start_track() {
    if (count_of(circuits_) == most_tracks)
      refuse("it has more tracks than the limit of " + std::to_string(most_tracks));
    ImportCircuit& circuit = circuits_.emplace_back(blank_);
    circuit.row_word = "position";
    circuit.repeats_first_point = true;
    circuit.frame.kind = TrackFrame::Kind::wgs84;
    return circuit;
  }

  ImportCircuit blank_;  // has the name and the place of the feature in hand
  std::vector<ImportCircuit> circuits_;
  int left_out_ = 0;
};

}  // namespace

std::vector<ImportCircuit> read_geojson(std::string_view text) { return GeoJsonReader().read(parse(text)); }

}  // namespace trackgen::detail::exchange
