#pragma once

#include <trackgen/pipeline/settings.hpp>

#include <string>
#include <string_view>

namespace trackgen::detail {

// A table of just the keys of a TOML document, each of the kind of its value and without a range, so that a config
// can be compared and written again without knowing its plugins. Every string is text, "auto" too, and whole numbers
// reach to 2^53. Throws std::invalid_argument as apply_toml does.
Settings settings_from_toml(std::string_view toml, const std::string& source);

}  // namespace trackgen::detail
