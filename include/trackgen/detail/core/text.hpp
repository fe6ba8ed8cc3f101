#pragma once

// Small pieces of messages.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trackgen::detail {

std::string lower_case(std::string_view text);

// In double quotes, with TOML's escapes, so that a user's text cannot act on a terminal or a file.
std::string quote(std::string_view text);

// The shortest decimal that reads back as x.
std::string shortest(double x);

// The double nearest to x's shortest decimal: 0.1 for 0.1F.
double as_written(float x);

// The number that all of `text` spells, in any locale.
std::optional<double> parse_number(std::string_view text);

// With commas between.
std::string join(const std::vector<std::string>& words);

// "; did you mean ...?" with the name nearest to `typed`, or nothing if there are no names.
std::string suggestion(std::string_view typed, const std::vector<std::string>& names);

}  // namespace trackgen::detail
