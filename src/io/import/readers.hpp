#pragma once

// From a file's bytes to circuits in the file's own coordinates. Bad input throws std::invalid_argument with
// the place and the cause, and the caller adds the file's name.

#include "circuit.hpp"

#include <string_view>

namespace trackgen::detail::importing {

// Tells the format from the content.
std::vector<Circuit> read_circuits(std::string bytes);

Circuit read_csv(std::string_view text);
Circuit read_npy(std::string_view bytes);
std::vector<Circuit> read_geojson(std::string_view text);

// UTF-8 without a byte order mark, from UTF-8, UTF-16 or UTF-32.
std::string decoded(std::string bytes);

// With U+FFFD for each byte that is not UTF-8.
std::string mended(std::string_view text);

// Whole UTF-8 characters in at most `most_bytes`, with spaces for control characters.
std::string printable(std::string_view text, std::size_t most_bytes);

// The start of a user's text, in quotes, for a message.
std::string excerpt(std::string_view text);

}  // namespace trackgen::detail::importing
