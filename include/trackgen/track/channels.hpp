#pragma once

// Named values along a track, such as friction. See docs/stages.md. This header needs no Kokkos.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace trackgen {

/// How a channel is read between two points.
enum class Interpolation : std::uint8_t {
  linear,
  hold,  ///< the earlier point's value, as a label needs
};

inline constexpr int max_channels = 16;

struct ChannelSpec {
  std::string name;  ///< [a-z][a-z0-9_]{0,31}
  Interpolation interpolation = Interpolation::linear;

  bool operator==(const ChannelSpec& other) const { return name == other.name && interpolation == other.interpolation; }
  bool operator!=(const ChannelSpec& other) const { return !(*this == other); }
};

/// A channel's index is its place in this list.
using Channels = std::vector<ChannelSpec>;

/// "linear" or "hold".
const char* name(Interpolation interpolation);

namespace detail {

inline constexpr std::size_t max_channel_name = 32;

bool is_channel_name(const std::string& name);

// Throws std::invalid_argument for a bad or repeated name, or too many.
void check_channels(const char* call, const Channels& channels);

// Throws std::invalid_argument, which lists the channels, if none has the name.
int find_channel(const char* call, const Channels& channels, std::string_view name);

// For a message: "the channels friction, zone (hold)", or "no channels".
std::string describe(const Channels& channels);

}  // namespace detail
}  // namespace trackgen
