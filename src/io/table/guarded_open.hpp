#pragma once

#include <trackgen/io/track_file.hpp>

namespace trackgen::detail {

// Like the constructor, but a file that would crash HDF5 is refused too. It forks.
TrackReader open_track_file(const std::string& path);

}  // namespace trackgen::detail
