#include "readers.hpp"

#include <trackgen/detail/core/text.hpp>

#include <utility>

namespace trackgen::detail::exchange {
namespace {

constexpr std::size_t absent = std::string_view::npos;

bool starts_with(std::string_view text, std::string_view start) { return remove_prefix(text, start); }

void refuse_known_binaries(std::string_view bytes) {
  for (const char* signature : {"\x89PNG", "P5\n", "P5\r", "P5 ", "P2\n", "P2\r"}) {
    if (starts_with(bytes, signature))
      refuse_file("it is a PNG or PGM picture, which has no scale; for an occupancy map, name its YAML file instead");
  }
  const std::pair<const char*, const char*> signatures[] = {
      {"\xFF\xD8\xFF", "a JPEG picture"},
      {"\x89HDF", "an HDF5 file"},
      {"\x1F\x8B", "a gzip archive"},
      {"PK\x03\x04", "a ZIP archive, such as .kmz, .xlsx or .npz"},
      {"version https://git-lfs", "a Git LFS pointer"}};
  for (const auto& [signature, what] : signatures) {
    if (starts_with(bytes, signature)) refuse_format(what);
  }
}

// `start` is in lower case.
void refuse_known_logs(std::string_view start) {
  const auto has = [&](std::string_view word) { return start.find(word) != absent; };
  const auto refuse = [](const std::string& what) {
    refuse_file("it is " + what + ", which import does not read; convert it to GPX, or to CSV in decimal degrees");
  };
  if (has("[column names]") || (has("[header]") && has("latitude"))) refuse("a VBO log");
  for (const char* sentence : {"$gp", "$gn", "$gl", "$ga"}) {
    if (has(sentence) && (has("rmc,") || has("gga,") || has("gll,") || has("gsv,"))) refuse("an NMEA log");
  }
}

bool is_json(std::string_view start) {
  const std::size_t inner = start.find_first_not_of(" \t\r\n", 1);
  return start.find("\"coordinates\":") != absent || start[0] == '{' ||
         (start[0] == '[' && inner != absent && (start[inner] == '{' || start[inner] == '['));
}

// By the keys that the formats have at the start of a line, where a table's title has only one of them.
bool is_yaml(std::string_view start) {
  const auto has = [&](const std::string& key) {
    for (std::size_t at = start.find(key); at != absent; at = start.find(key, at + 1)) {
      const std::size_t before = at == 0 ? absent : start.find_last_not_of(" -\"'", at - 1);
      const std::size_t after = start.find_first_not_of(" \"'", at + key.size());
      if ((before == absent || start[before] == '\n' || start[before] == '\r') && after != absent &&
          start[after] == ':')
        return true;
    }
    return false;
  };
  return has("cones_left") || has("cones_right") || (has("track") && has("position")) ||
         (has("image") && (has("resolution") || has("origin")));
}

}  // namespace

void refuse_format(const std::string& what) {
  refuse_file("it is " + what +
              ", which import does not read; it reads CSV, DeepRacer .npy, GeoJSON, tables in JSON, GPX, KML, and the "
              "YAML of ROS maps, FSSIM and PacSim");
}

void refuse_channels(const std::string& what) {
  refuse_file("channels is set, but this is " + what + "; channels come from the named columns of a table");
}

Cells list_in(const char* key, std::string_view setting) {
  Cells entries;
  if (!split(setting, ',', entries)) throw std::invalid_argument(std::string(key) + ": a quote is not closed");
  return entries;
}

void put_left_first(std::vector<Gate>& gates) {
  double leftness = 0;
  for (int i = 0; i < count_of(gates); ++i) {
    leftness += cross(around(gates, i + 1).center - around(gates, i - 1).center,
                      gates[i].border[left_side] - gates[i].border[right_side]);
  }
  for (Gate& gate : gates) {
    if (leftness < 0) gate.swap_sides();
    gate.measure_widths();
  }
}

FileContent read_circuits(std::string bytes, const Source& source) {
  if (starts_with(bytes, "\x93NUMPY")) {
    if (!source.channels.empty()) refuse_channels("a NumPy file");
    return only(read_npy(bytes));
  }
  refuse_known_binaries(bytes);
  const std::string text = decoded(std::exchange(bytes, {}));
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == absent) refuse_file("it is empty");
  const std::string start = lower_case(std::string_view(text).substr(first, 65536));
  if (start.find('\0') != absent) refuse_format("binary data, or UTF-16 without a byte order mark");
  if (is_json(start)) return read_json(text, source);
  if (start[0] == '<' && (start.find("</") != absent || start.find("/>") != absent || starts_with(start, "<?xml") ||
                          start.find("<kml") != absent))
    return read_xml(std::string_view(text).substr(first), source);
  if (is_yaml(start)) return read_yaml(text, source);
  refuse_known_logs(start);
  return only(read_csv(text, source), "columns");
}

}  // namespace trackgen::detail::exchange
