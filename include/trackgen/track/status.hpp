#pragma once

#include <trackgen/detail/compat/host_device.hpp>

#include <cstdint>

namespace trackgen {

/// Whether a track is sound, or else why its last attempt was not. Track files store these numbers.
enum class TrackStatus : std::uint8_t {
  not_generated = 0,
  valid = 1,
  over_capacity = 2,
  too_short = 3,
  too_long = 4,
  tangled = 5,
  too_thin = 6,
  borders_fold = 7,
  borders_touch = 8,
  out_of_bounds = 9,
  no_centerline = 10,
  crossing = 11,  ///< not valid, but sound apart from passing over itself, so the queries accept it
  no_layout = 12,
  low_bridge = 13,
  rejected = 14,
  gates_clash = 15,  ///< this and the next are of gate courses
  path_blocked = 16,
};

/// Whether the queries accept a track.
TRACKGEN_FUNCTION constexpr bool is_drivable(TrackStatus status) {
  return status == TrackStatus::valid || status == TrackStatus::crossing;
}

/// The enumerator's name.
const char* name(TrackStatus status);

/// The cause in words, with the settings that bear on it.
const char* explain(TrackStatus status);

}  // namespace trackgen
