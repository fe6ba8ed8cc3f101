#pragma once

#include <trackgen/pipeline/settings.hpp>

namespace trackgen::detail {

// Throws std::invalid_argument, with the commonest cause, if a trial of these settings gives no valid track or gate
// course. The verdict depends on the settings alone, so all shards of a run come to the same one.
void require_feasible(const Settings& settings);

}  // namespace trackgen::detail
