#pragma once

#include <trackgen/io/track_file.hpp>

namespace trackgen::detail {

// Throws std::invalid_argument for a file that would crash HDF5. It forks, if there is a file.
void require_harmless_header(const std::string& path);

// Like the constructor, but after that test.
TrackReader open_track_file(const std::string& path);

}  // namespace trackgen::detail
