#pragma once

#include "io/table/file_kind.hpp"

namespace trackgen::detail {

// Throws std::invalid_argument for a file that would crash HDF5. It forks, if there is a file.
void require_harmless_header(const std::string& path);

// Like the constructors, but after that test.
TrackReader open_track_file(const std::string& path);
GateReader open_gate_file(const std::string& path);

// Returns use(reader), with the reader of the file's own kind.
template <class Use>
auto with_reader(const std::string& path, Use use) {
  require_harmless_header(path);
  if (is_file_of(gate_file, path)) {
    GateReader reader(path);
    return use(reader);
  }
  TrackReader reader(path);
  return use(reader);
}

}  // namespace trackgen::detail
