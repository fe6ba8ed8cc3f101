#include "readers.hpp"

#include <utility>

namespace trackgen::detail::exchange {
namespace {

bool starts_with(std::string_view text, std::string_view start) { return text.substr(0, start.size()) == start; }

[[noreturn]] void refuse_format(const std::string& what) {
  throw std::invalid_argument(
      "it is " + what + ", which import does not read; it reads centerline and cone CSV, DeepRacer .npy and GeoJSON");
}

void refuse_known_binaries(std::string_view bytes) {
  const std::pair<const char*, const char*> signatures[] = {{"\x89PNG", "a PNG picture"},
                                                            {"\xFF\xD8\xFF", "a JPEG picture"},
                                                            {"P5\n", "a PGM picture"},
                                                            {"\x89HDF", "an HDF5 file"},
                                                            {"\x1F\x8B", "a gzip archive"},
                                                            {"PK\x03\x04", "a ZIP archive, such as .xlsx or .npz"},
                                                            {"version https://git-lfs", "a Git LFS pointer"}};
  for (const auto& [signature, what] : signatures) {
    if (starts_with(bytes, signature)) refuse_format(what);
  }
}

void refuse_known_texts(std::string_view start) {
  const auto has = [&](std::string_view word) { return start.find(word) != std::string_view::npos; };
  if (start[0] == '<' && (has("</") || has("/>") || has("<?xml")))
    refuse_format(has("<OpenDRIVE") ? "OpenDRIVE" : "XML");
  if (has("cones_left:") || has("cones_right:")) refuse_format("FSSIM's YAML");
  if (has("image:") && has("resolution:")) refuse_format("the YAML of an occupancy map");
}

bool is_json(std::string_view start) {
  const std::size_t inner = start.find_first_not_of(" \t\r\n", 1);
  return start.find("\"coordinates\":") != std::string_view::npos || start[0] == '{' ||
         (start[0] == '[' && inner != std::string_view::npos && (start[inner] == '{' || start[inner] == '['));
}

}  // namespace

void refuse_channels(const std::string& what) {
  throw std::invalid_argument("channels is set, but this is " + what +
                              "; channels come from the named columns of a centerline CSV");
}

std::vector<ImportCircuit> read_circuits(std::string bytes, const Channels& channels) {
  std::vector<ImportCircuit> circuits;
  if (starts_with(bytes, "\x93NUMPY")) {
    if (!channels.empty()) refuse_channels("a NumPy file");
    circuits.push_back(read_npy(bytes));
    return circuits;
  }
  refuse_known_binaries(bytes);
  const std::string text = decoded(std::exchange(bytes, {}));
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string::npos) throw std::invalid_argument("it is empty");
  const std::string_view start = std::string_view(text).substr(first, 4096);
  if (start.find('\0') != std::string_view::npos) refuse_format("binary data, or UTF-16 without a byte order mark");
  if (is_json(start)) {
    if (!channels.empty()) refuse_channels("JSON");
    return read_geojson(text);
  }
  refuse_known_texts(start);
  circuits.push_back(read_csv(text, channels));
  return circuits;
}

}  // namespace trackgen::detail::exchange
