#pragma once

// From a file's bytes to circuits in the file's own coordinates. Bad input throws std::invalid_argument with
// the place and the cause, and the caller adds the file's name.

#include "circuit.hpp"
#include "io/unicode.hpp"

#include <string_view>

namespace trackgen::detail::exchange {

// Tells the format from the content. The channels are columns of a CSV file.
std::vector<ImportCircuit> read_circuits(std::string bytes, const Channels& channels);

ImportCircuit read_csv(std::string_view text, const Channels& channels);
ImportCircuit read_npy(std::string_view bytes);
// For text that is decoded.
std::vector<ImportCircuit> read_geojson(std::string_view text);

// For a file that is `what`, such as "JSON".
[[noreturn]] void refuse_channels(const std::string& what);

}  // namespace trackgen::detail::exchange
