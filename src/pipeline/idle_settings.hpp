#pragma once

// A setting is idle while others leave it without effect, as half_width_range does half_width.

#include <trackgen/pipeline/settings.hpp>

namespace trackgen::detail {

// Throws std::invalid_argument if the user gave a setting that is idle.
void refuse_idle_settings(const Settings& settings);

// Resets the idle settings that are not refused, such as a preset's. Stored and given again, they would be.
Settings with_idle_at_defaults(const Settings& settings);

}  // namespace trackgen::detail
