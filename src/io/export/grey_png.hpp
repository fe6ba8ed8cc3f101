#pragma once

#include <cstdint>
#include <string>

namespace trackgen::detail {

// One byte a pixel, from the top row down.
std::string encode_grey_png(int width, int height, const std::uint8_t* pixels);

}  // namespace trackgen::detail
