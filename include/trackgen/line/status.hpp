#pragma once

#include <cstdint>

namespace trackgen {

/// Whether a track has a racing line, or else why not. Track files store these numbers.
enum class LineStatus : std::int32_t {
  no_track = 0,
  found = 1,
  too_narrow = 2,
  too_sparse = 3,
  too_long = 4,
  not_converged = 5,
  too_steep = 6,
};

/// The enumerator's name.
const char* name(LineStatus status);

/// The cause in words, with the settings that bear on it.
const char* explain(LineStatus status);

}  // namespace trackgen
