#pragma once

#include "readers.hpp"

#include <nlohmann/json.hpp>

namespace trackgen::detail::exchange {

using Json = nlohmann::json;

// Null if there is none. The key is in lower case, and the file's may be in any.
const Json& member(const Json& object, std::string_view key);

// Of a string or a number, and otherwise empty.
std::string text_of(const Json& value);

std::vector<ImportCircuit> read_geojson(const Json& root, const Source& source);

}  // namespace trackgen::detail::exchange
