#include <trackgen/detail/core/text.hpp>

#include "columns.hpp"
#include "json.hpp"
#include "ways.hpp"

namespace trackgen::detail::exchange {
namespace {

// A number, or one in a string, where OpenStreetMap may add the unit. Negative if it is neither.
double width_in(const Json& value) {
  const std::string text = lower_case(text_of(value));
  std::string_view digits = text;
  remove_suffix(digits, "m");
  const std::optional<CellNumber> number = number_in(trimmed(digits));
  return number && number->value <= greatest_number ? number->value : -1;
}

class GeoJsonReader {
 public:
  explicit GeoJsonReader(const Source& source) : options_(source.options), ways_(source, "feature") {}

  std::vector<ImportCircuit> read(const Json& root) {
    const std::string type = lower_case(text_of(member(root, "type")));
    if (type == "featurecollection") {
      const Json& features = list_of(member(root, "features"), "features");
      has_raceway_ = std::any_of(features.begin(), features.end(),
                                 [](const Json& feature) { return tag(feature, "highway") == "raceway"; });
      for (const Json& feature : features) read_feature(feature, features.size() > 1);
    } else if (type == "feature") {
      read_feature(root, false);
    } else if (ways_.begin("", "", false)) {
      read_geometry(root);
    }
    std::vector<ImportCircuit> circuits = ways_.finish();
    if (left_out_ > 0)
      circuits[0].notes.add(
          [&] { return "left out " + std::to_string(left_out_) + " features that are points, scenery or empty"; });
    return circuits;
  }

 private:
  const Json& list_of(const Json& value, const char* what) const {
    if (!value.is_array())
      ways_.place().refuse(std::string("expected a list of ") + what + ", found " + value.type_name());
    return value;
  }

  static std::string tag(const Json& feature, const char* key) {
    return lower_case(text_of(member(member(feature, "properties"), key)));
  }

  // Such as the grounds or a stand, which a download from OpenStreetMap brings along.
  bool is_scenery(const Json& feature) const {
    const auto keys = {"leisure", "landuse", "building", "amenity", "barrier", "natural"};
    return has_raceway_ && tag(feature, "highway") != "raceway" &&
           std::any_of(keys.begin(), keys.end(), [&](const char* key) { return !tag(feature, key).empty(); });
  }

  void read_feature(const Json& feature, bool is_one_of_several) {
    const Json& properties = member(feature, "properties");
    const std::string use = tag(feature, "raceway") + tag(feature, "service") +
                            (has_raceway_ ? tag(feature, "description").substr(0, 20) : "");
    if (!ways_.begin(text_of(member(properties, "name")), use, is_one_of_several)) return;
    if (!feature.is_object()) ways_.place().refuse(std::string("expected a Feature, found ") + feature.type_name());
    if (is_scenery(feature)) {
      ++left_out_;
      return;
    }
    const std::size_t first = ways_.lines().size();
    positions_ = 0;
    read_geometry(member(feature, "geometry"));
    if (positions_ > 0 && properties.is_object() && !options_.replace_widths && !options_.borders)
      read_widths(properties, first);
    if (text_of(member(properties, "oneway")) != "-1") return;
    for (std::size_t k = first; k < ways_.lines().size(); ++k) {
      std::vector<Gate>& gates = ways_.lines()[k].gates;
      std::reverse(gates.begin(), gates.end());
      for (Gate& gate : gates) std::swap(gate.width[left_side], gate.width[right_side]);
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): the parser has bounded the depth
  void read_geometry(const Json& geometry) {
    const std::string type = lower_case(text_of(member(geometry, "type")));
    const Json& coordinates = member(geometry, "coordinates");
    if (type == "linestring") {
      read_line(coordinates);
    } else if (type == "multilinestring") {
      for (const Json& line : list_of(coordinates, "lines")) {
        if (!list_of(line, "positions").empty()) read_line(line);
      }
    } else if (type == "polygon") {
      read_polygon(coordinates);
    } else if (type == "multipolygon") {
      for (const Json& rings : list_of(coordinates, "polygons")) read_polygon(rings);
    } else if (type == "geometrycollection") {
      for (const Json& inner : list_of(member(geometry, "geometries"), "geometries")) read_geometry(inner);
    } else if (geometry.is_null() || type == "point" || type == "multipoint") {
      ++left_out_;
    } else {
      ways_.place().refuse("the geometry's type is " + excerpt(text_of(member(geometry, "type"))) +
                           ", expected LineString or Polygon");
    }
  }

  void read_line(const Json& positions) {
    ImportCircuit& line = ways_.add_line();
    if (list_of(positions, "positions").size() > most_points)
      line.refuse("it has more points than the limit of " + std::to_string(most_points));
    for (const Json& position : positions) {
      if (!position.is_array() || position.size() < 2 || !position[0].is_number() || !position[1].is_number())
        line.refuse(positions_, "expected two numbers, [longitude, latitude]");
      line.gates.push_back({{position[0].get<double>(), position[1].get<double>()}, {}, {}, positions_++});
      const double height = position.size() > 2 && position[2].is_number() ? position[2].get<double>() : NAN;
      line.gates.back().elevation = std::abs(height) <= greatest_number ? height : NAN;
    }
  }

  void read_polygon(const Json& rings) {
    if (list_of(rings, "rings").empty() || rings.size() > 2) {
      ways_.place().refuse("the Polygon has " + std::to_string(rings.size()) +
                           " rings, expected one for the centerline, or two for the borders");
    }
    for (const Json& ring : rings) read_line(ring);
    if (rings.size() == 2) ways_.pair_last_lines();
  }

  // For the lines from `first` on. The properties go by the names of a table's columns.
  void read_widths(const Json& properties, std::size_t first) {
    Cells keys;
    for (auto item = properties.begin(); item != properties.end(); ++item) {
      if (!item->is_null() && !(item->is_string() && text_of(*item).empty())) keys.emplace_back(item.key());
    }
    const TableHeader header(keys);
    const auto read = [&](Meaning meaning, int side, double share) {
      if (!header.has(meaning)) ways_.place().refuse("it has the width on one side only");
      const std::string key(keys[header.column(meaning) - 1]);
      read_width(key, properties[key], first, side, share);
    };
    for (const int side : {left_side, right_side}) {
      if (header.has(Meaning::left) || header.has(Meaning::right)) {
        read(side == left_side ? Meaning::left : Meaning::right, side, 1);
      } else if (header.has_widths()) {
        header.has(Meaning::full_width) ? read(Meaning::full_width, side, 0.5) : read(Meaning::half_width, side, 1);
      }
    }
  }

  void read_width(const std::string& key, const Json& widths, std::size_t first, int side, double share) {
    const std::string remedy = "; --set replace_widths=true takes half_width instead";
    const std::vector<Gate>& only_line = ways_.lines()[first].gates;
    const bool is_closed = count_of(only_line) == positions_ && only_line.front().center == only_line.back().center;
    const auto size = static_cast<int>(widths.size());
    if (widths.is_array() && size != positions_ && !(is_closed && size > 0 && size == positions_ - 1)) {
      ways_.place().refuse(excerpt(key) + " is not a number, or a list of one for each of the " +
                           std::to_string(positions_) + " positions" + remedy);
    }
    for (std::size_t k = first; k < ways_.lines().size(); ++k) {
      ImportCircuit& line = ways_.lines()[k];
      if (line.given != ImportCircuit::Given::lines) line.given = ImportCircuit::Given::widths;
      const double constant = widths.is_array() ? 0 : width_in(widths);
      for (Gate& gate : line.gates) {
        gate.width[side] = share * (widths.is_array() ? width_in(widths[gate.row % size]) : constant);
        if (gate.width[side] < 0)
          line.refuse(gate.row, excerpt(key) + " is not a number of metres from 0 to 1e9" + remedy);
      }
    }
  }

  const ImportOptions& options_;
  WayMap ways_;
  int positions_ = 0;  // of the feature in hand
  int left_out_ = 0;
  bool has_raceway_ = false;
};

}  // namespace

std::vector<ImportCircuit> read_geojson(const Json& root, const Source& source) {
  return GeoJsonReader(source).read(root);
}

}  // namespace trackgen::detail::exchange
