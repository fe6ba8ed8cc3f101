#pragma once

#include <cstdint>

namespace trackgen {

/// Gives env e the track with index `first + e` of the base seed. Two base seeds share tracks only by chance, and the
/// shards of one run need only differ in `first`.
struct SeedRange {
  std::uint32_t base = 0;
  std::uint32_t first = 0;
};

/// The track indices [first, first + count). A count of 0 stands for all of them.
struct TrackRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Among this many tracks of a base seed, no two attempts share a seed.
inline constexpr std::uint32_t distinct_tracks = 30'000'000;

}  // namespace trackgen
