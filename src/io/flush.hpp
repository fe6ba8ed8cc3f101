#pragma once

#include <string>
#include <vector>

namespace trackgen::detail {

// Returns once these files or folders would survive a power cut. Throws std::runtime_error if the disk fails.
void flush_to_disk(std::vector<std::string> paths);

// Has the disk begin on what the file holds so far, so that a flush waits only for the rest. It is a hint.
void start_flush(const std::string& path);

// "." for a bare name.
std::string folder_of(const std::string& path);

}  // namespace trackgen::detail
