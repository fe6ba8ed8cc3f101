#pragma once

#include <cstdint>

namespace trackgen {

/// Gives env e the track with index `first + e` of the base seed. Its seed is hash32(base) + index,
/// so neighbouring base seeds share no tracks, and shards of one run need only differ in `first`.
struct SeedRange {
  std::uint32_t base = 0;
  std::uint32_t first = 0;
};

}  // namespace trackgen
