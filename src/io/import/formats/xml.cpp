// GPX and KML.

#include <trackgen/detail/core/text.hpp>

#include "table.hpp"
#include "ways.hpp"

#include <pugixml.hpp>

namespace trackgen::detail::exchange {
namespace {

using Elements = std::vector<pugi::xml_node>;

// In lower case, and without its namespace.
std::string local_name(const char* name) {
  const std::string_view whole = name;
  return lower_case(whole.substr(whole.find(':') + 1));
}

// The outermost ones with any of these names, in the order of the file.
Elements elements_in(pugi::xml_node top, std::initializer_list<std::string_view> names) {
  Elements found;
  for (pugi::xml_node node = top.first_child(); !node.empty();) {
    const bool is_wanted = std::count(names.begin(), names.end(), local_name(node.name())) > 0;
    if (is_wanted) found.push_back(node);
    if (!is_wanted && !node.first_child().empty()) {
      node = node.first_child();
      continue;
    }
    while (node != top && node.next_sibling().empty()) node = node.parent();
    node = node != top ? node.next_sibling() : pugi::xml_node();
  }
  return found;
}

std::string_view text_of_child(pugi::xml_node node, std::string_view name) {
  return node.find_child([=](pugi::xml_node child) { return local_name(child.name()) == name; }).text().get();
}

std::string_view own_name(pugi::xml_node node) { return text_of_child(node, "name"); }

// `height` names the third cell.
TableReader table_of_degrees(const Source& source, const char* row_word, const char* height) {
  return {TableHeader({"lon", "lat", height}), source, row_word};
}

ImportCircuit read_gpx_points(const Elements& points, const Source& source) {
  if (count_of(points) > most_points)
    refuse_file("it has more points than the limit of " + std::to_string(most_points));
  TableReader table = table_of_degrees(source, "point", "ele");
  Cells cells;
  for (int k = 0; k < count_of(points); ++k) {
    cells = {"", "", trimmed(text_of_child(points[k], "ele"))};
    for (const pugi::xml_attribute attribute : points[k].attributes()) {
      const std::string name = local_name(attribute.name());
      if (name == "lon" || name == "lat") cells[name == "lon" ? 0 : 1] = trimmed(attribute.value());
    }
    table.add(cells, k);
  }
  return table.finish();
}

// A recording's segments are parts of one drive. Waypoints count only where there is nothing else.
std::vector<ImportCircuit> read_gpx(pugi::xml_node root, const Source& source) {
  const Elements lines = elements_in(root, {"trk", "rte"});
  if (count_of(lines) > most_lines) refuse_file("it has more lines than the limit of " + std::to_string(most_lines));
  std::vector<ImportCircuit> circuits;
  for (int k = 0; k < count_of(lines); ++k) {
    const Elements points = elements_in(lines[k], {"trkpt", "rtept"});
    if (points.empty()) continue;
    ImportCircuit& circuit = circuits.emplace_back(read_gpx_points(points, source));
    circuit.name = printable(own_name(lines[k]), 1024);
    if (lines.size() > 1) circuit.part = "track " + std::to_string(k);
  }
  if (circuits.empty()) circuits.push_back(read_gpx_points(elements_in(root, {"wpt"}), source));
  return circuits;
}

// <coordinates> has all points, with commas within each. A gx:Track has a <coord> for each, with blanks.
void read_kml_line(pugi::xml_node line, bool has_altitudes, const Source& source, WayMap& ways) {
  TableReader table = table_of_degrees(source, "position", has_altitudes ? "altitude" : "-");
  Cells cells;
  int row = 0;
  for (const pugi::xml_node node : elements_in(line, {"coordinates", "coord"})) {
    std::string text;
    for (const char c : std::string_view(node.text().get())) {
      const bool is_space = c == ' ' || c == '\t' || c == '\r' || c == '\n';
      if (c == ',' && !text.empty() && text.back() == ' ') text.pop_back();
      if (!is_space || (!text.empty() && text.back() != ',' && text.back() != ' ')) text += is_space ? ' ' : c;
    }
    const bool is_one_point = local_name(node.name()) == "coord";
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view point = rest.substr(0, is_one_point ? rest.size() : rest.find(' '));
      rest.remove_prefix(std::min(point.size() + 1, rest.size()));
      split(point, is_one_point ? ' ' : ',', cells);
      table.add(cells, row++);
    }
  }
  ImportCircuit read = table.finish();
  ImportCircuit& added = ways.add_line();
  added.gates = std::move(read.gates);
  added.repairs = read.repairs;
}

std::vector<ImportCircuit> read_kml(pugi::xml_node root, const Source& source) {
  WayMap ways(source, "placemark");
  const Elements placemarks = elements_in(root, {"placemark"});
  for (const pugi::xml_node placemark : placemarks) {
    if (!ways.begin(own_name(placemark), "", placemarks.size() > 1)) continue;
    for (const pugi::xml_node shape :
         elements_in(placemark, {"linestring", "polygon", "linearring", "multitrack", "track"})) {
      const Elements rings =
          local_name(shape.name()) == "polygon" ? elements_in(shape, {"linearring"}) : Elements{shape};
      if (rings.size() > 2) ways.place().refuse("the Polygon has more than two rings, which would be its borders");
      // Heights above the ground say nothing of the ground's own.
      const bool is_relative = lower_case(text_of_child(shape, "altitudemode")).find("relative") != std::string::npos;
      for (const pugi::xml_node ring : rings) read_kml_line(ring, !is_relative, source, ways);
      if (rings.size() == 2) ways.pair_last_lines();
    }
  }
  return ways.finish();
}

}  // namespace

FileContent read_xml(std::string_view text, const Source& source) {
  // This bounds the parser's memory.
  if (std::count_if(text.begin(), text.end(), [](char c) { return c == '<' || c == '='; }) > most_values)
    refuse_file("it has more tags and attributes than the limit of " + std::to_string(most_values));
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (parsed.status != pugi::status_ok) {
    const std::string_view before = text.substr(0, parsed.offset);
    refuse_file("it is not valid XML: line " + std::to_string(1 + std::count(before.begin(), before.end(), '\n')) +
                ": " + parsed.description());
  }
  const pugi::xml_node root = document.document_element();
  const std::string kind = local_name(root.name());
  if (kind != "gpx" && kind != "kml")
    refuse_format(kind == "opendrive" ? "OpenDRIVE" : "XML of the kind " + excerpt(root.name()));
  if (!source.channels.empty()) refuse_channels(kind == "gpx" ? "GPX" : "KML");
  return kind == "gpx" ? FileContent{read_gpx(root, source)} : FileContent{read_kml(root, source), "skip"};
}

}  // namespace trackgen::detail::exchange
