#pragma once

#include "commands.hpp"

namespace trackgen::cli {

// Whether the files are gate courses, by their content, or where that leaves it open by the settings. Throws
// std::invalid_argument if some are roads and some gates, or if a setting is for the other kind.
bool imports_gates(const ImportCommand& options);

}  // namespace trackgen::cli
