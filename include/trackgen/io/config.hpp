#pragma once

// Settings as text. Bad input throws std::invalid_argument, which names the place and the cause,
// and leaves the settings as they were.

#include <trackgen/pipeline/settings.hpp>

#include <string>
#include <string_view>

namespace trackgen {

/// Sets what a TOML document lists. `source` names it in messages.
void apply_toml(Settings& settings, std::string_view toml, const std::string& source = "TOML text");

/// The same for a file of at most 64 KiB, in UTF-8 or, with a byte order mark, UTF-16 or UTF-32.
void apply_toml_file(Settings& settings, const std::string& path);

/// Sets one "KEY=VALUE". The value is TOML, except that a word or a text needs no quotes.
void apply_assignment(Settings& settings, std::string_view assignment);

/// Every setting that is in use, as a TOML document with its keys in alphabetical order. A text that is empty, as its
/// default is, is left out.
std::string to_toml(const Settings& settings);

}  // namespace trackgen
