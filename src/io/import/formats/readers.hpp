#pragma once

// From a file's bytes to circuits in the file's own coordinates. Bad input throws std::invalid_argument with
// the place and the cause, and the caller adds the file's name.

#include "cells.hpp"
#include "io/import/circuit.hpp"
#include "io/import/options.hpp"
#include "io/unicode.hpp"

#include <functional>
#include <string_view>

namespace trackgen::detail::exchange {

// What a reader needs besides the file.
struct Source {
  ImportOptions options;
  Channels channels;
  std::function<std::string(const std::string&)> read_beside;  // a file that this one names
};

struct FileContent {
  std::vector<ImportCircuit> circuits;
  const char* setting = "";  // the key of the one that only this format has
};

// Tells the format from the content.
FileContent read_circuits(std::string bytes, const Source& source);

// All but the first take text that is decoded.
ImportCircuit read_npy(std::string_view bytes);
ImportCircuit read_csv(std::string_view text, const Source& source);
FileContent read_json(std::string_view text, const Source& source);
FileContent read_xml(std::string_view text, const Source& source);
FileContent read_yaml(std::string_view text, const Source& source);

inline FileContent only(ImportCircuit circuit, const char* setting = "") {
  FileContent content{{}, setting};
  content.circuits.push_back(std::move(circuit));
  return content;
}

[[noreturn]] inline void refuse_file(const std::string& cause) { throw std::invalid_argument(cause); }

// These two are for a file that is `what`, such as "GeoJSON".
[[noreturn]] void refuse_format(const std::string& what);
[[noreturn]] void refuse_channels(const std::string& what);

// The entries of a setting such as "grip, zone".
Cells list_in(const char* key, std::string_view setting);

// For gates whose borders may be either way round. It measures their widths too.
void put_left_first(std::vector<Gate>& gates);

}  // namespace trackgen::detail::exchange
