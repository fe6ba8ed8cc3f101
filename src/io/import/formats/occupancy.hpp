#pragma once

#include "readers.hpp"

#include <cstdint>

namespace trackgen::detail::exchange {

struct GreyPicture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> greys;  // row after row from the top
};

// PNG or PGM.
GreyPicture decode_picture(std::string_view bytes);

struct OccupancyMap {
  GreyPicture picture;
  std::array<bool, 256> is_free{};
  double resolution = 0;
  Xy origin{};  // the picture's lower left corner
  double yaw = 0;
};

// The ring of free space. If there are several, `ring` counts them from 1 by the size of their infields.
ImportCircuit road_in(const OccupancyMap& map, int ring);

}  // namespace trackgen::detail::exchange
