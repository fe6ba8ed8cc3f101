#pragma once

#include <string>
#include <vector>

namespace trackgen::detail {

// Returns once these files or folders would survive a power cut. Throws std::runtime_error if the disk fails.
void flush_to_disk(std::vector<std::string> paths);

// "." for a bare name.
std::string folder_of(const std::string& path);

}  // namespace trackgen::detail
